package compare

import (
	"bytes"
	"context"
	"math/bits"
	"slices"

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
	// fractions tells, by column, whether a number in it has decimals.
	fractions []bool

	// work counts the rows hashed by trials.
	work   int
	hashes []uint64
	seen   []seenKey
}

type seenKey struct {
	hash uint64
	in   SourceSet
}

// profile reads some columns of every source: only its first block, or given
// such a sample, all of it.
func (p *plan) profile(
	ctx context.Context,
	columns []int,
	sample *profile,
	progress *table.Progress,
) (*profile, error) {
	type reader struct {
		splitter table.Splitter
		parser   table.Parser
		chunks   [][][]uint64
	}
	pr := &profile{fractions: make([]bool, len(p.columns))}
	for s, source := range p.sources {
		// If the hashes of all rows would not fit in memory, the first rows must do.
		readers := make([]reader, 1)
		var left int64
		if sample != nil {
			left = source.Table.Size() / int64(scratch.Shares(sample.memoryFor(p, len(columns))))
			progress.Expect(left)
			if left == source.Table.Size() {
				readers = make([]reader, parallel.Workers())
			}
		}
		err := source.Table.Scan(ctx, len(readers), func(worker, part int, block *table.Block) error {
			r := &readers[worker]
			projection := p.project(s, source.Table.Parts[part], columns)
			chunk := make([][]uint64, len(p.columns))
			for _, c := range columns {
				chunk[c] = make([]uint64, len(block.Rows))
			}
			for i, span := range block.Rows {
				r.parser.Reset()
				for k, cell := range r.splitter.Split(projection, block.Row(span)) {
					c := columns[k]
					value := r.parser.Value(&p.readings[s][c], cell).AsBool()
					chunk[c][i] = xxh3.HashSeed(value.Text, uint64(c)<<8|uint64(value.Kind))
					if sample == nil && value.Kind == table.Number && bytes.IndexByte(value.Text, '.') >= 0 {
						pr.fractions[c] = true
					}
				}
			}
			r.chunks = append(r.chunks, chunk)
			size := int64(len(block.Data))
			source.Table.Parts[part].Rows.Release(block)
			progress.Advance(size)
			if len(readers) > 1 {
				return nil
			}
			pr.bytes += size
			left -= size
			if left <= 0 {
				return table.ErrStop
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		pr.chunks = append(pr.chunks, nil)
		pr.rows = append(pr.rows, 0)
		for _, r := range readers {
			for _, chunk := range r.chunks {
				pr.chunks[s] = append(pr.chunks[s], chunk)
				pr.rows[s] += len(chunk[columns[0]])
			}
		}
	}
	return pr, nil
}

// memoryFor estimates, from a sample, what a profile of all rows would take.
func (pr *profile) memoryFor(p *plan, columns int) int64 {
	var size int64
	for _, source := range p.sources {
		size += source.Table.Size()
	}
	const perRow, perCell = 96, 24 // with room for trials and garbage
	rowBytes := max(1, pr.bytes/int64(max(1, pr.total())))
	return size / rowBytes * int64(perRow+perCell*columns)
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

// trial is how a set of columns does as a key.
type trial struct {
	unique bool
	// paired counts the rows, over all sources, that have a partner.
	paired int
}

// try tests a set of columns, and stops at the first repeat unless told to go on.
func (pr *profile) try(key []int, despiteRepeats bool) trial {
	size := 1 << bits.Len(uint(pr.total()*3/2))
	pr.seen = slices.Grow(pr.seen[:0], size)[:size]
	clear(pr.seen)
	pr.work += size / 16
	result := trial{unique: true}
	for s, chunks := range pr.chunks {
		for _, chunk := range chunks {
			for _, hash := range pr.keyHashes(chunk, key) {
				seen := pr.find(hash)
				switch {
				case seen.in.Has(s) && !despiteRepeats:
					return trial{}
				case seen.in.Has(s):
					result.unique = false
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
	return result
}

func (pr *profile) keyHashes(chunk [][]uint64, key []int) []uint64 {
	pr.hashes = append(pr.hashes[:0], chunk[key[0]]...)
	for _, c := range key[1:] {
		for i, hash := range chunk[c] {
			pr.hashes[i] += hash
		}
	}
	pr.work += len(pr.hashes)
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

// unpaired returns the profile of the rows that the key just tried left alone.
func (pr *profile) unpaired(key []int) *profile {
	rest := &profile{rows: make([]int, len(pr.rows))}
	for s, chunks := range pr.chunks {
		var kept [][]uint64
		for _, chunk := range chunks {
			for i, hash := range pr.keyHashes(chunk, key) {
				if pr.find(hash).in.Len() > 1 {
					continue
				}
				rest.rows[s]++
				if kept == nil {
					kept = make([][]uint64, len(chunk))
				}
				for c, column := range chunk {
					if column != nil {
						kept[c] = append(kept[c], column[i])
					}
				}
			}
		}
		rest.chunks = append(rest.chunks, nil)
		if kept != nil {
			rest.chunks[s] = [][][]uint64{kept}
		}
	}
	return rest
}
