package rules

import (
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
		from := w.originAt(w.position(asker))
		key, _ := w.keyOf(columns)
		return w.cutter.add(from, key, key)
	}
	b.stage.prepare = func(step int) error {
		return b.partition(b.ctx, b.input.Size(), func(g *partitioning) (err error) {
			repeats, err = b.findRepeats(g, step, record)
			return err
		})
	}
	return each(func(w *worker) error {
		if _, repeated := w.outcome(repeats, mark, w.originAt(w.position(asker))); repeated {
			return errFiltered
		}
		return nil
	}), err
}

// findRepeats gives an outcome to each row whose key has come before. record sends a row's key to its partition.
func (b *binder) findRepeats(g *partitioning, step int, record op) (*outcomes, error) {
	rows, err := g.cut(b.ctx, b.program, step, b.stages[step].where(record))
	if err != nil {
		return nil, err
	}
	repeats := make([]stream, g.count)
	err = g.work(b.ctx, func(out *writer) func(int) error {
		seen := keySet{seed: g.seed}
		return func(partition int) error {
			seen.reset()
			defer out.finish(&repeats[partition])
			return rows.each(b.ctx, partition, func(from origin, key []byte) {
				if number, place := seen.find(key); number < 0 {
					seen.add(key, place)
				} else {
					out.add(&repeats[partition], from, nil)
				}
			})
		}
	})
	if err != nil {
		return nil, err
	}
	return g.gather(b.ctx, repeats)
}

func (b *binder) newAsker() int {
	b.askers++
	return b.askers - 1
}
