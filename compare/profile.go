package compare

import (
	"context"
	"iter"
	"math/bits"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// profile holds a hash of every value in some columns, so that sets of those
// columns can be tried as a key without reading the sources again.
type profile struct {
	// chunks are by source. A chunk is by column of the plan, and then by row.
	chunks [][][][]uint64
	rows   []int // by source
	bytes  int64 // of the rows in a sample
	// numerals are those of a sample's first blocks, by column.
	numerals []numerals

	hashes []uint64
	seen   []seenKey
}

// trialBytes is the memory that a trial may need for each row.
const trialBytes = 96

type seenKey struct {
	hash     uint64
	in       SourceSet
	repeated bool
}

func (p *plan) newProfile() *profile {
	return &profile{chunks: make([][][][]uint64, len(p.sources)), rows: make([]int, len(p.sources))}
}

func (pr *profile) add(source int, chunk [][]uint64, rows int) {
	pr.chunks[source] = append(pr.chunks[source], chunk)
	pr.rows[source] += rows
}

// sampleProfile reads some columns of the first blocks of every source.
func (p *plan) sampleProfile(ctx context.Context, columns []int, blocks func(*table.Table) int) (*profile, error) {
	pr := p.newProfile()
	pr.numerals = make([]numerals, len(p.columns))
	var mu sync.Mutex
	err := parallel.Each(len(p.sources), func(s int) error {
		t := p.sources[s].Table
		return t.Scan(ctx, 1, func(_, number int, block *table.Block) error {
			part := t.Parts[number]
			if rows := t.SampleRows(); blocks(t) == 1 && rows < len(block.Rows) {
				block = &table.Block{Data: block.Data[:block.Rows[rows-1].End], Rows: block.Rows[:rows], Line: block.Line}
			}
			chunk := p.hashCells(s, part, block, columns)
			mu.Lock()
			defer mu.Unlock()
			if len(pr.chunks[s]) == 0 {
				p.countNumerals(pr.numerals, s, part, block, columns)
			}
			pr.add(s, chunk, len(block.Rows))
			pr.bytes += int64(len(block.Data))
			if len(pr.chunks[s]) < blocks(t) {
				return nil
			}
			return table.ErrStop
		})
	})
	return pr, err
}

// wholeProfile reads some columns of all rows, into the store if there is one.
func (p *plan) wholeProfile(
	ctx context.Context,
	columns []int,
	store *scratch.Store,
	progress *table.Progress,
) (*profile, error) {
	pr := p.newProfile()
	var mu sync.Mutex
	for s, source := range p.sources {
		progress.Expect(source.Table.Size())
		err := source.Table.Scan(ctx, parallel.Workers(), func(_, number int, block *table.Block) (err error) {
			part := source.Table.Parts[number]
			chunk := p.hashCells(s, part, block, columns)
			progress.Advance(int64(len(block.Data)))
			part.Rows.Release(block)
			for c := 0; c < len(chunk) && store != nil && err == nil; c++ {
				chunk[c], err = scratch.Keep(store, chunk[c])
			}
			mu.Lock()
			defer mu.Unlock()
			pr.add(s, chunk, len(block.Rows))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return pr, nil
}

// hashCells returns the chunk of a block.
func (p *plan) hashCells(source int, part *table.Part, block *table.Block, columns []int) [][]uint64 {
	var splitter table.Splitter
	var parser table.Parser
	projection := p.project(source, part, columns)
	chunk := make([][]uint64, len(p.columns))
	for _, c := range columns {
		chunk[c] = make([]uint64, len(block.Rows))
	}
	for i, span := range block.Rows {
		parser.Reset()
		for k, cell := range splitter.Split(projection, block.Row(span)) {
			chunk[columns[k]][i] = p.hashCell(&parser, source, columns[k], cell)
		}
	}
	return chunk
}

func (p *plan) hashCell(parser *table.Parser, source, c int, cell table.Cell) uint64 {
	value := parser.Value(&p.readings[source][c], cell).AsBool()
	return xxh3.HashSeed(value.Text, uint64(c)<<8|uint64(value.Kind))
}

// head returns the first rows of a large profile, among which a repeat is cheaper to find, or nil.
func (pr *profile) head() *profile {
	const chunks = 16
	if !slices.ContainsFunc(pr.chunks, func(own [][][]uint64) bool { return len(own) >= 4*chunks }) {
		return nil
	}
	head := &profile{chunks: make([][][][]uint64, len(pr.rows)), rows: make([]int, len(pr.rows))}
	for s, own := range pr.chunks {
		for _, chunk := range own[:min(len(own), chunks)] {
			head.add(s, chunk, len(slices.MaxFunc(chunk, func(a, b []uint64) int { return len(a) - len(b) })))
		}
	}
	return head
}

// memoryFor estimates, from a sample, what a profile of all rows would take.
func (pr *profile) memoryFor(p *plan, columns int) int64 {
	var size int64
	for _, source := range p.sources {
		size += source.Table.Size()
	}
	const perCell = 24 // with room for garbage
	rowBytes := max(1, pr.bytes/int64(max(1, pr.total())))
	return size / rowBytes * int64(trialBytes+perCell*columns)
}

func (pr *profile) total() int {
	total := 0
	for _, n := range pr.rows {
		total += n
	}
	return total
}

// pairable is the most rows that any key could pair.
func (pr *profile) pairable() int {
	rows := append([]int{0}, slices.Sorted(slices.Values(pr.rows))...)
	return pr.total() - rows[len(rows)-1] + rows[len(rows)-2]
}

// half and nearlyAll report whether so many paired rows are that much of what could be paired.
func (pr *profile) half(paired int) bool      { return 2*paired >= pr.pairable() }
func (pr *profile) nearlyAll(paired int) bool { return 100*paired >= 99*pr.pairable() }

// trial is how a set of columns does as a key.
type trial struct {
	// fits is set if it repeats no more than it may. Otherwise nothing is counted.
	fits bool
	// paired counts the rows, over all sources, that have a partner. A key counts once in each.
	paired  int
	surplus counts
}

// try tests a set of columns. It stops once they repeat more than is allowed, unless that is nil.
func (pr *profile) try(key []int, allowed *leeway) trial {
	result := trial{fits: true}
	for part := range pr.shares() {
		if !pr.enter(key, part, allowed, &result) {
			return trial{}
		}
	}
	return result
}

// share is one of the equal parts into which keys are divided, so that each part fits in memory.
type share struct{ number, of uint64 }

func (s share) has(hash uint64) bool { return (hash>>32)*s.of>>32 == s.number }

func (pr *profile) shares() iter.Seq[share] {
	of := uint64(scratch.Shares(trialBytes * int64(pr.total())))
	return func(yield func(share) bool) {
		for number := range of {
			if !yield(share{number, of}) {
				return
			}
		}
	}
}

// enter fills pr.seen with a share of the keys, and reports whether it got through them.
func (pr *profile) enter(key []int, part share, allowed *leeway, result *trial) bool {
	rows := pr.total()
	if part.of > 1 {
		rows = rows/int(part.of) + 256 // shares are only about equal
	}
	size := 1 << bits.Len(uint(rows*3/2))
	pr.seen = slices.Grow(pr.seen[:0], size)[:size]
	clear(pr.seen)
	for s, chunks := range pr.chunks {
		for _, chunk := range chunks {
			for _, hash := range pr.keyHashes(chunk, key) {
				if !part.has(hash) {
					continue
				}
				seen := pr.find(hash)
				switch {
				case seen.in.Has(s):
					seen.repeated = true
					result.surplus[s]++
					if allowed != nil && !allowed.admits(result.surplus[:len(pr.rows)]) {
						return false
					}
				case seen.in.Len() == 1:
					result.paired += 2
				case seen.in != 0:
					result.paired++
				}
				seen.hash = hash
				seen.in |= 1 << s
			}
		}
	}
	return true
}

func (pr *profile) keyHashes(chunk [][]uint64, key []int) []uint64 {
	pr.hashes = append(pr.hashes[:0], chunk[key[0]]...)
	for _, c := range key[1:] {
		for i, hash := range chunk[c] {
			pr.hashes[i] += hash
		}
	}
	return pr.hashes
}

func (pr *profile) find(hash uint64) *seenKey {
	mask := uint64(len(pr.seen) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if seen := &pr.seen[at]; seen.in == 0 || seen.hash == hash {
			return seen
		}
	}
}

// unpaired returns the profile of the rows that a key leaves alone, or does not tell apart.
func (pr *profile) unpaired(key []int) *profile {
	rest := &profile{chunks: make([][][][]uint64, len(pr.rows)), rows: make([]int, len(pr.rows))}
	for part := range pr.shares() {
		pr.enter(key, part, nil, new(trial))
		for s, chunks := range pr.chunks {
			var kept [][]uint64
			for _, chunk := range chunks {
				for i, hash := range pr.keyHashes(chunk, key) {
					if !part.has(hash) {
						continue
					}
					if seen := pr.find(hash); seen.in.Len() < 2 || seen.repeated {
						kept = appendRow(kept, chunk, i)
					}
				}
			}
			if kept != nil {
				rest.add(s, kept, len(kept[key[0]]))
			}
		}
	}
	return rest
}

func appendRow(to, from [][]uint64, row int) [][]uint64 {
	if to == nil {
		to = make([][]uint64, len(from))
	}
	for c, column := range from {
		if column != nil {
			to[c] = append(to[c], column[row])
		}
	}
	return to
}
