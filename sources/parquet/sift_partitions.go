package parquet

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/bucket"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// Records that do not fit in memory are cut into partitions in temporary files, by the hashes
// of their keys. Each is then sifted in a round of its own.

const (
	// mostPartitions keeps within the usual limit on open files.
	mostPartitions = 500
	// partitionBuffers is the memory for records on their way to the partitions.
	partitionBuffers = 16 << 20
	// A row in a piece has its hash, its number, the sizes of its compared and its carried record, and then those.
	spilledHead = 8 + 4 + 4 + 4
)

type partition struct {
	disk     scratch.Disk
	mu       sync.Mutex
	pieces   []piece
	heldRows int
}

// piece is some rows of the nth of the sifter's groups.
type piece struct {
	group int
	rows  []byte
}

func (s *sifter) siftPartitions(ctx context.Context, readers []*siftReader, n int, rounds *task) (int, error) {
	defer rounds.finish()
	if n > mostPartitions {
		return 0, errNotWorthwhile
	}
	groups, partitions := s.groups(), make([]partition, n)
	defer func() {
		for i := range partitions {
			partitions[i].disk.Close()
		}
	}()
	var taken atomic.Int64
	err := parallel.Together(ctx, len(readers), func(ctx context.Context, worker int) error {
		c := &cutter{reader: readers[worker], partitions: partitions, buffers: make([]pieceBuffer, n)}
		c.pieceSize = min(64<<10, partitionBuffers/n/len(readers))
		for g := int(taken.Add(1)) - 1; g < len(groups); g = int(taken.Add(1)) - 1 {
			if err := guard(func() error { return c.cut(ctx, g, groups[g]) }); err != nil {
				return err
			}
		}
		return nil
	})
	clear(readers) // and with them their pages
	discarded := 0
	for i := 0; i < n && err == nil; i++ {
		var lost int
		lost, err = s.siftPartition(ctx, groups, &partitions[i], s.memory()/int64(n))
		discarded += lost
		partitions[i].disk.Close()
		rounds.advance(rounds.size / int64(n))
	}
	return discarded, err
}

func (s *sifter) siftPartition(ctx context.Context, all []*siftedGroup, p *partition, memory int64) (int, error) {
	slices.SortStableFunc(p.pieces, func(a, b piece) int { return a.group - b.group })
	byGroup := bucket.By(p.pieces, func(p piece) int { return p.group })
	var groups []*siftedGroup
	for _, pieces := range byGroup {
		groups = append(groups, all[pieces[0].group])
	}
	r := newRound(s, groups, memory)
	defer r.region.Close()
	return r.sift(ctx, p.heldRows, parallel.Workers(), func(ctx context.Context, w *classifier, n int) error {
		batch := &spilledBatch{compared: groups[n].part.compared.layout}
		for _, piece := range byGroup[n] {
			for rest := piece.rows; len(rest) > 0 && ctx.Err() == nil; {
				rest = batch.take(rest)
				if err := w.classify(ctx, &r.groups[n], batch); err != nil {
					return err
				}
			}
		}
		return ctx.Err()
	})
}

// cutter is one goroutine's share of cutting.
type cutter struct {
	reader     *siftReader
	partitions []partition
	buffers    []pieceBuffer // by partition
	pieceSize  int

	compared, carried passingRecords
}

type pieceBuffer struct {
	rows  []byte
	count int
}

// cut sends the rows of the nth group to their partitions.
func (c *cutter) cut(ctx context.Context, n int, g *siftedGroup) error {
	if g.part.file.groups[g.number].NumRows > math.MaxUint32 {
		return errNotWorthwhile
	}
	held, row := g.source == c.reader.held, uint32(0)
	err := c.reader.read(ctx, g, func() error {
		compared, err := c.compared.of(c.reader, g.part.compared)
		if err != nil {
			return err
		}
		carried, err := c.carried.of(c.reader, g.part.carried)
		if err != nil {
			return err
		}
		for i, hash := range c.reader.keyHashes() {
			to := partitionOf(hash, len(c.partitions))
			c.buffers[to].add(hash, row, compared.at(i), carried.at(i))
			row++
			if len(c.buffers[to].rows) < c.pieceSize {
				continue
			}
			if err := c.flush(to, n, held); err != nil {
				return err
			}
		}
		return nil
	})
	for to := 0; to < len(c.buffers) && err == nil; to++ {
		err = c.flush(to, n, held)
	}
	return err
}

// partitionOf mixes a hash, of which a class takes both ends.
func partitionOf(hash uint64, partitions int) int {
	const odd = 0x9e3779b97f4a7c15
	return int(hash * odd >> 32 * uint64(partitions) >> 32)
}

func (b *pieceBuffer) add(hash uint64, number uint32, compared, carried []byte) {
	rows := binary.LittleEndian.AppendUint64(b.rows, hash)
	rows = binary.LittleEndian.AppendUint32(rows, number)
	rows = binary.LittleEndian.AppendUint32(rows, uint32(len(compared)))
	rows = binary.LittleEndian.AppendUint32(rows, uint32(len(carried)))
	b.rows = append(append(rows, compared...), carried...)
	b.count++
}

func (c *cutter) flush(to, group int, held bool) error {
	buffer, into := &c.buffers[to], &c.partitions[to]
	if buffer.count == 0 {
		return nil
	}
	kept := piece{group, scratch.Copy(&into.disk, buffer.rows)}
	into.mu.Lock()
	defer into.mu.Unlock()
	into.pieces = append(into.pieces, kept)
	if held {
		into.heldRows += buffer.count
	}
	*buffer = pieceBuffer{rows: buffer.rows[:0]}
	return into.disk.Err()
}

// spilledBatch is a keyedBatch of rows from a piece.
type spilledBatch struct {
	// compared tells that share from the carried one.
	compared *layout
	n        int
	hashes   [batchSize]uint64
	numbers  [batchSize]uint32
	// records are the compared ones and the carried ones.
	records [2][batchSize][]byte
}

// take fills the batch with the first of some rows, and returns the rest.
func (b *spilledBatch) take(rows []byte) (rest []byte) {
	for b.n = 0; b.n < batchSize && len(rows) > 0; b.n++ {
		head := take(&rows, spilledHead)
		b.hashes[b.n] = binary.LittleEndian.Uint64(head)
		b.numbers[b.n] = binary.LittleEndian.Uint32(head[8:])
		b.records[0][b.n] = take(&rows, int(binary.LittleEndian.Uint32(head[12:])))
		b.records[1][b.n] = take(&rows, int(binary.LittleEndian.Uint32(head[16:])))
	}
	return rows
}

func (b *spilledBatch) keyHashes() []uint64  { return b.hashes[:b.n] }
func (b *spilledBatch) rowNumbers() []uint32 { return b.numbers[:b.n] }

func (b *spilledBatch) pack(s share, starts []uint32, room func(size int) ([]byte, error)) (records, error) {
	own := b.records[0][:b.n]
	if s.layout != b.compared {
		own = b.records[1][:b.n]
	}
	starts[0] = 0
	for i, record := range own {
		starts[i+1] = starts[i] + uint32(len(record))
	}
	data, err := room(int(starts[b.n]))
	if err != nil {
		return records{}, err
	}
	for i, record := range own {
		copy(data[starts[i]:], record)
	}
	return records{data, starts[:b.n+1]}, nil
}
