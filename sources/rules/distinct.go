package rules

import (
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// distinct keeps the first of the rows that are equal in some columns, or in all.
type distinct []string

func parseDistinct(node *yamlfile.Node) (filter, error) {
	var columns []string
	err := yamlfile.Strings(&columns)(node)
	if yamlfile.IsText(node) && (node.Value == "true" || node.Value == "all") {
		columns = nil
	}
	return distinct(columns), err
}

func (d distinct) bind(b *binder) (link, error) {
	columns, err := b.findAll(d)
	if len(d) == 0 {
		columns = slices.Clone(b.columns)
	}
	for _, c := range columns {
		b.need(c.slot)
	}
	asker := b.newAsker()
	mark := b.newBookmark()
	var repeats *outcomes
	record := func(w *worker) error {
		record, _ := w.appendKeyOf(w.cutter.open(), columns)
		return w.cutter.close(w.originAt(w.position(asker)), record, len(record))
	}
	b.stage.prepare = func(step int) (err error) {
		repeats, err = b.findRepeats(&recorder{b.program, step, b.stages[step].where(record), slotsOf(columns)})
		return err
	}
	return each(func(w *worker) error {
		if _, repeated := w.outcome(repeats, mark, w.originAt(w.position(asker))); repeated {
			return errFiltered
		}
		return nil
	}), err
}

// findRepeats gives an outcome to each row whose key has come before.
func (b *binder) findRepeats(rows *recorder) (*outcomes, error) {
	repeats, err := b.keep(b.ctx, func(out *writer, repeats *stream) error {
		var seen keySet
		seen.reset()
		_, err := rows.inOrder(b.ctx, &seen, noteRepeats(&seen, out, repeats))
		return err
	})
	if errors.Is(err, errOutgrown) {
		err = b.partition(b.ctx, b.input.Size(), func(g *partitioning) (err error) {
			repeats, err = b.findRepeatsByPartition(g, rows)
			return err
		})
	}
	return repeats, err
}

func (b *binder) findRepeatsByPartition(g *partitioning, rows *recorder) (*outcomes, error) {
	cut, err := g.cut(b.ctx, rows)
	if err != nil {
		return nil, err
	}
	repeats := make([]stream, g.count)
	err = g.work(b.ctx, func(out *writer) func(int) error {
		var seen keySet
		return func(partition int) error {
			seen.reset()
			defer out.finish(&repeats[partition])
			return cut.each(b.ctx, partition, noteRepeats(&seen, out, &repeats[partition]))
		}
	})
	if err != nil {
		return nil, err
	}
	return g.gather(b.ctx, repeats)
}

// noteRepeats returns what enters new keys in a set, and adds the rows with the others to a stream.
func noteRepeats(seen *keySet, out *writer, repeats *stream) func(blockID, run) {
	return func(block blockID, records run) {
		seen.each(records, func(record keyed) {
			if found, vacancy := seen.find(record); found == nil {
				seen.keep(block, record, vacancy)
			} else {
				out.add(repeats, record.origin(block), nil)
			}
		})
	}
}

func (b *binder) newAsker() int {
	b.askers++
	return b.askers - 1
}
