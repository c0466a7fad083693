package rules

import (
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// speller makes rows of the groups of a folder, on one goroutine.
type speller struct {
	splitter table.Splitter
	cells    []table.Cell
	texts    []byte
	block    outcomeBlock
	arena    scratch.Arena
}

// keyCells returns the cells that a group's first row has in the columns grouped by, until the next call.
func (s *speller) keyCells(f *folder, key []byte, group state) []table.Cell {
	s.cells = s.cells[:0]
	if packed := group.cells(len(f.terms)); len(packed) > 0 {
		s.cells = append(s.cells, s.splitter.Split(f.fields, packed)[:len(f.by)]...)
		return s.cells
	}
	for len(key) > 0 {
		var text []byte
		text, key = cutSized(key[1:])
		s.cells = append(s.cells, table.Cell{Bytes: text})
	}
	return s.cells
}

// appendRow appends the packed row that a group becomes.
func (s *speller) appendRow(dst []byte, f *folder, key []byte, group state) []byte {
	s.keyCells(f, key, group)
	s.texts = s.texts[:0]
	for i := range f.terms {
		var cell table.Cell
		a := f.load(group.figure(i))
		cell, s.texts = a.result(f.aggregates[i].kind, s.texts)
		s.cells = append(s.cells, cell)
	}
	return table.AppendPacked(dst, s.cells)
}

// write adds the rows of all of a folder's groups to a stream.
func (s *speller) write(f *folder, out *writer, to *stream) {
	for _, some := range f.keys.runs {
		for rest := some.entries; len(rest) > 0; {
			var entry keyed
			entry, rest = rest.nextKeyed()
			s.block.Data = s.appendRow(s.block.Data[:0], f, entry.key(), entry.rest())
			out.add(to, entry.origin(some.block), s.block.Data)
		}
	}
	out.finish(to)
}

// fill gives a block the rows of some groups, but for those with a flag.
func (s *speller) fill(into *outcomeBlock, f *folder, runs []entryRun, unless byte) {
	b := &s.block
	b.Data, b.Rows, b.spots = b.Data[:0], b.Rows[:0], b.spots[:0]
	for _, some := range runs {
		for rest := some.entries; len(rest) > 0; {
			var entry keyed
			entry, rest = rest.nextKeyed()
			if group := state(entry.rest()); group[0]&unless == 0 {
				from, start := entry.origin(some.block), len(b.Data)
				b.Data = s.appendRow(b.Data, f, entry.key(), group)
				b.Rows = append(b.Rows, table.Span{Start: uint32(start), End: uint32(len(b.Data)), Line: from.line})
				b.spots = append(b.spots, from.spot)
			}
		}
	}
	into.Block = table.Block{Data: s.arena.Copy(b.Data), Rows: slices.Clone(b.Rows)}
	into.spots = slices.Clone(b.spots)
}

// byBlock returns the folder's entries, block by block.
func (f *folder) byBlock() (blocks [][]entryRun) {
	for runs := f.keys.runs; len(runs) > 0; {
		n := 1
		for n < len(runs) && runs[n].block == runs[0].block {
			n++
		}
		blocks = append(blocks, runs[:n])
		runs = runs[n:]
	}
	return blocks
}

// outcomes returns the groups of a folder that has them all. Their rows are
// made when they are first asked for, which those of twins may never be.
func (f *folder) outcomes() *outcomes {
	// No number is longer, nor what packing adds to a cell.
	const longestNumber = 4 << 10
	blocks := f.byBlock()
	o := &outcomes{blocks: make([]outcomeBlock, len(blocks))}
	o.largest = f.longestKey + len(f.terms)*(f.longestCell+longestNumber)
	spellers := &sync.Pool{New: func() any { return new(speller) }}
	for i, runs := range blocks {
		b := &o.blocks[i]
		b.id = runs[0].block
		for _, some := range runs {
			b.count += some.count
			b.size += len(some.entries) - keyedHeader*some.count
		}
		b.fill = sync.OnceFunc(func() {
			s, _ := spellers.Get().(*speller)
			defer spellers.Put(s)
			s.fill(b, f, runs, 0)
		})
	}
	return o
}
