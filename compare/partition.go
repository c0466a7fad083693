package compare

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
)

const (
	// workingFactor is the memory that a pass may need per byte of input: for the
	// index and the held rows, and for a record of every row if all differ.
	workingFactor = 4
	// mostPartitions keeps within the usual limit on open files.
	mostPartitions = 800
	// partitionBuffers is the memory for rows on their way to the partitions.
	partitionBuffers = 32 << 20
	// fewestMoved is how many records are worth a temporary file.
	fewestMoved = 200
)

// pass aligns all rows. Sources that are too large for memory are first cut by
// key into partitions, each of which is then aligned like a small comparison.
func (p *plan) pass(ctx context.Context, progress *table.Progress) (*tally, error) {
	if p.itemised() {
		return newTally(p), nil
	}
	rest := new(scratch.Disk)
	defer rest.Close()
	tables, identical, err := p.rowsToAlign(ctx, rest, progress)
	if err != nil {
		return nil, err
	}
	found, err := p.alignTables(ctx, tables, progress)
	if rules.Aborted(err) && !slices.Equal(tables, p.tables()) {
		// Which of several faults comes first depends on the sizes of the whole tables.
		return p.alignTables(ctx, p.tables(), progress)
	}
	if err == nil {
		found.everywhere += identical
	}
	return found, err
}

func sizeOfAll(tables []*table.Table) (size int64) {
	for _, t := range tables {
		size += t.Size()
	}
	return size
}

func (p *plan) alignTables(ctx context.Context, tables []*table.Table, progress *table.Progress) (*tally, error) {
	total := newTally(p)
	err := p.eachPartition(ctx, tables, p.views, progress, func(some []*table.Table) error {
		return align(ctx, p, some, total, progress)
	})
	if err != nil {
		total.overflow.close()
		return nil, err
	}
	return total, nil
}

// partitionsFor returns into how many some tables must be cut for each to be aligned in memory.
func partitionsFor(tables []*table.Table) int {
	return scratch.Shares(workingFactor * sizeOfAll(tables))
}

// eachPartition passes some tables to do, whole or else a partition at a time. do must advance the progress.
func (p *plan) eachPartition(
	ctx context.Context,
	tables []*table.Table,
	views [][]*view,
	progress *table.Progress,
	do func([]*table.Table) error,
) error {
	progress.Expect(sizeOfAll(tables))
	partitions := make([]partition, min(partitionsFor(tables), mostPartitions))
	if len(partitions) == 1 {
		return do(tables)
	}
	defer func() {
		for i := range partitions {
			partitions[i].disk.Close()
		}
	}()
	progress.Expect(sizeOfAll(tables))
	err := p.cut(ctx, tables, views, partitions, progress)
	for i := 0; i < len(partitions) && err == nil; i++ {
		err = do(partitions[i].tables)
		partitions[i].disk.Close()
	}
	return err
}

// partition is the rows of every source whose keys have certain hashes.
type partition struct {
	disk scratch.Disk
	// tables have the sources' columns and parts, with spools for rows.
	tables []*table.Table
	mu     sync.Mutex
	spool  *table.Spool // of the part being cut
}

// cut distributes the rows of all sources among the partitions.
func (p *plan) cut(
	ctx context.Context,
	tables []*table.Table,
	views [][]*view,
	partitions []partition,
	progress *table.Progress,
) error {
	seed := rand.Uint64()
	partitioners := make([]partitioner, parallel.Workers())
	for i := range partitioners {
		partitioners[i] = partitioner{
			worker:     newWorker(p, nil, seed),
			partitions: partitions,
			buffers:    make([]table.Block, len(partitions)),
			limit:      max(16<<10, min(table.BlockSize, partitionBuffers/len(partitions)/len(partitioners))),
		}
	}
	for s, t := range tables {
		for i := range partitions {
			partitions[i].tables = append(partitions[i].tables, &table.Table{Columns: t.Columns})
		}
		for number, part := range t.Parts {
			for i := range partitions {
				into := &partitions[i]
				share := *part
				into.spool = &table.Spool{}
				share.Rows = into.spool
				into.tables[s].Parts = append(into.tables[s].Parts, &share)
			}
			one := table.Table{Parts: []*table.Part{part}}
			err := one.Skim(ctx, len(partitioners), func(worker, _ int, block *table.Block) error {
				defer part.Rows.Release(block)
				progress.Advance(int64(len(block.Data)))
				return partitioners[worker].distribute(views[s][number], block)
			})
			if err != nil {
				return err
			}
			for i := range partitioners {
				if err := partitioners[i].flushAll(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// partitioner is one goroutine's share of cutting.
type partitioner struct {
	*worker
	partitions []partition
	buffers    []table.Block // by partition
	limit      int
}

func (p *partitioner) distribute(v *view, block *table.Block) error {
	for _, span := range block.Rows {
		row := block.Row(span)
		p.keys = p.appendKey(p.keys[:0], v, row)
		i := int(uint64(p.hash(p.keys)) * uint64(len(p.partitions)) >> slots.HashBits)
		buffer := &p.buffers[i]
		if len(buffer.Data)+len(row) > p.limit || len(buffer.Rows) >= p.limit/8 {
			if err := p.flush(i); err != nil {
				return err
			}
		}
		start := len(buffer.Data)
		buffer.Data = append(buffer.Data, row...)
		line := uint32(block.Line) + span.Line
		buffer.Rows = append(buffer.Rows, table.Span{Start: uint32(start), End: uint32(len(buffer.Data)), Line: line})
	}
	return nil
}

func (p *partitioner) flush(i int) error {
	buffer, into := &p.buffers[i], &p.partitions[i]
	if len(buffer.Rows) == 0 {
		return nil
	}
	kept := buffer.CopyTo(&into.disk)
	buffer.Data, buffer.Rows = buffer.Data[:0], buffer.Rows[:0]
	into.mu.Lock()
	defer into.mu.Unlock()
	into.spool.AddBlock(kept)
	return into.disk.Err()
}

func (p *partitioner) flushAll() error {
	for i := range p.buffers {
		if err := p.flush(i); err != nil {
			return err
		}
	}
	return nil
}

// moveToDisk moves records once memory is short, in order so that they are read back in order.
func (t *tally) moveToDisk(records []*Record) {
	if len(records) == 0 {
		return
	}
	if t.overflow == nil && len(t.records)+len(t.held)+len(records) >= fewestMoved && scratch.Short() {
		// The heap also holds the index of the pass, which is garbage by now.
		runtime.GC()
		if scratch.Short() {
			t.startOverflow()
		}
	}
	if t.overflow == nil {
		return
	}
	putInOrder(records, records, t.overflow.disk)
	var rows [MaxSources]row
	for i, r := range records {
		records[i] = t.overflow.save(new(r.draft(rows[:])))
		records[i].patch = r.patch
	}
}
