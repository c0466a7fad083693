package rules

import (
	"context"
	"encoding/binary"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// large reports whether a lookup's table is better joined by partitions than held in a map.
func (s *search) large() bool {
	const largestHeld, heldFactor = 8 << 20, 64
	if s.source.Batched != nil {
		return false
	}
	size := s.source.Whole.Size()
	return size > largestHeld || scratch.Shares(heldFactor*size) > 1
}

// matches are the rows of a table that have one key.
type matches struct {
	count int
	// rows has the part, the line and the sized cells of as many as the lookup needs.
	rows []byte
}

// join finds the matches of every row that reaches a step. Its outcome is their count, and then their rows.
func (s *search) join(b *binder, g *partitioning, step int) error {
	rows, err := s.cutTable(b.ctx, g, b.env)
	if err != nil {
		return err
	}
	asked, err := g.cut(b.ctx, &recorder{program: b.program, step: step, record: b.stages[step].where(s.ask)})
	if err != nil {
		return err
	}
	answers := make([]stream, g.count)
	err = g.work(b.ctx, func(out *writer) func(int) error {
		j := &joiner{several: s.several}
		return func(partition int) error {
			j.reset()
			if err := rows.each(b.ctx, partition, j.hold); err != nil {
				return err
			}
			defer out.finish(&answers[partition])
			return asked.each(b.ctx, partition, func(block blockID, records run) {
				j.keys.each(records, func(record keyed) {
					if answer := j.answer(record); answer != nil {
						out.add(&answers[partition], record.origin(block), answer)
					}
				})
			})
		}
	})
	if err == nil {
		s.fields = packedFields(len(s.taken))
		s.joined, err = g.gather(b.ctx, answers)
	}
	return err
}

// cutTable sends the key and the taken cells of each of the table's rows to its partition.
func (s *search) cutTable(ctx context.Context, g *partitioning, env *Env) (*partitions, error) {
	p, err := newProgram(ctx, Source{Table: s.source.Whole}, nil, env)
	if err != nil {
		return nil, err
	}
	taken := make([]column, len(s.taken))
	for i, c := range s.taken {
		taken[i].slot = c
	}
	return g.cut(ctx, &recorder{program: p, record: func(w *worker) error {
		record := s.appendTableKey(w.cutter.open(), &w.parser, w.cells)
		return w.cutter.close(w.originAt(w.at), w.appendCells(record, w.gather(taken)), len(record))
	}})
}

// ask sends a row's key to its partition. If that fails, so will a scan, which rejects the row.
func (s *search) ask(w *worker) error {
	from := w.originAt(w.position(s.asker))
	if applies, _ := w.test(s.condition); !applies {
		return nil
	}
	w.scope = s.scope
	if s.keyOf(&w.Probe, w, nil) != nil {
		return nil //nolint:nilerr // see above
	}
	return w.cutter.add(from, w.key)
}

// joiner holds the rows of a table, a partition at a time.
type joiner struct {
	several string
	keys    keySet
	matches []matches // by the number that follows each key
	rows    []byte    // the first of each key
	record  []byte
}

func (j *joiner) reset() {
	j.keys.reset()
	j.matches = j.matches[:0]
	j.rows = j.rows[:0]
}

func (j *joiner) hold(block blockID, records run) {
	j.keys.each(records, func(record keyed) { j.holdRow(record.origin(block), record) })
}

func (j *joiner) holdRow(from origin, record keyed) {
	cells := record.rest()
	appendRow := func(dst []byte) []byte {
		dst = binary.AppendUvarint(dst, uint64(from.block.part()))
		return append(binary.AppendUvarint(dst, uint64(from.line)), cells...)
	}
	number, vacancy := j.keys.find(record)
	if number == nil {
		j.record = append(j.record[:0], record[:record.keyEnd()]...)
		j.record = binary.LittleEndian.AppendUint32(j.record, uint32(len(j.matches)))
		j.keys.keep(from.block, j.record, vacancy)
		start := len(j.rows)
		j.rows = appendRow(j.rows)
		j.matches = append(j.matches, matches{1, j.rows[start:len(j.rows):len(j.rows)]})
		return
	}
	m := &j.matches[binary.LittleEndian.Uint32(number)]
	m.count++
	switch {
	case j.several == "last":
		m.rows = appendRow(m.rows[:0])
	case j.several == "all", j.several != "first" && m.count == 2: // a message names the first two
		m.rows = appendRow(m.rows)
	}
}

func (j *joiner) answer(record keyed) []byte {
	number, _ := j.keys.find(record)
	if number == nil {
		return nil
	}
	m := &j.matches[binary.LittleEndian.Uint32(number)]
	j.record = append(binary.AppendUvarint(j.record[:0], uint64(m.count)), m.rows...)
	return j.record
}

// findJoined returns the matches that the lookup needs of a row's, and how many it has in all.
func (s *search) findJoined(w *worker, row origin) (found []Found, count int, err error) {
	answer, ok := w.outcome(s.joined, s.mark, row)
	if !ok {
		return nil, 0, s.keyOf(&w.Probe, w, nil)
	}
	count, answer = cutNumber(answer)
	w.found, w.foundCells = w.found[:0], w.foundCells[:0]
	for len(answer) > 0 {
		var part, line int
		var packed []byte
		part, answer = cutNumber(answer)
		line, answer = cutNumber(answer)
		packed, answer = cutSized(answer)
		start := len(w.foundCells)
		w.foundCells = append(w.foundCells, w.unpacker.Split(s.fields, packed)...)
		place := table.Place{Origin: s.source.Whole.Parts[part].Origin, Line: line}
		w.found = append(w.found, Found{place, w.foundCells[start:]})
	}
	return w.found, count, nil
}

// packedFields returns the projection onto the first n fields of a packed row.
func packedFields(n int) *table.Projection {
	part := table.Part{Fields: make([]int, n)}
	for i := range part.Fields {
		part.Fields[i] = i
	}
	return part.ProjectAll()
}
