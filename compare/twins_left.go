package compare

import (
	"cmp"
	"container/heap"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/bucket"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// leftRows are copies of some rows that are no twins, in their order.
type leftRows struct {
	view *view
	table.Block
}

func (l *leftRows) add(r *row) {
	start := len(l.Data)
	l.Data = append(l.Data, r.bytes...)
	l.Rows = append(l.Rows, table.Span{Start: uint32(start), End: uint32(len(l.Data)), Line: uint32(r.line)})
}

// leftovers are all the rows that are no twins. Rules must be given them in the order of their lines.
type leftovers struct {
	blocks []leftRows
	// disk is set if they come from partitions, whose lines interleave.
	disk *scratch.Disk
}

func (l *leftovers) add(blocks []leftRows) {
	for _, some := range blocks {
		if l.disk != nil {
			some.Block = some.CopyTo(l.disk)
		}
		l.blocks = append(l.blocks, some)
	}
}

// spools returns the rows by source and part of some tables.
func (l *leftovers) spools(ctx context.Context, tables []*table.Table) ([][]table.Spool, error) {
	spools := make([][]table.Spool, len(tables))
	for source, t := range tables {
		spools[source] = make([]table.Spool, len(t.Parts))
	}
	slices.SortFunc(l.blocks, func(a, b leftRows) int { return cmp.Compare(a.Rows[0].Line, b.Rows[0].Line) })
	for _, blocks := range bucket.By(l.blocks, func(some leftRows) *view { return some.view }) {
		into := &spools[blocks[0].view.source][blocks[0].view.part]
		if l.disk != nil {
			l.merge(ctx, blocks, into)
			continue
		}
		for _, some := range blocks {
			into.AddBlock(some.Block)
		}
	}
	if l.disk != nil {
		l.disk.DropPagesPeriodically()
	}
	return spools, cmp.Or(ctx.Err(), l.disk.Err())
}

// merge adds the rows of some blocks, which are sorted by their first lines, to a spool in order.
func (l *leftovers) merge(ctx context.Context, blocks byNextLine, into *table.Spool) {
	var merged leftRows
	for len(blocks) > 0 && ctx.Err() == nil {
		first := &blocks[0]
		merged.add(&row{bytes: first.Row(first.Rows[0]), line: int(first.Rows[0].Line)})
		if first.Rows = first.Rows[1:]; len(first.Rows) > 0 {
			heap.Fix(&blocks, 0)
		} else {
			heap.Pop(&blocks)
		}
		if len(merged.Data) > table.BlockSize || len(blocks) == 0 {
			into.AddBlock(merged.CopyTo(l.disk))
			merged.Data, merged.Rows = merged.Data[:0], merged.Rows[:0]
			l.disk.DropPages()
		}
	}
}

// byNextLine is a heap of blocks.
type byNextLine []leftRows

func (h byNextLine) Len() int           { return len(h) }
func (h byNextLine) Less(a, b int) bool { return h[a].Rows[0].Line < h[b].Rows[0].Line }
func (h byNextLine) Swap(a, b int)      { h[a], h[b] = h[b], h[a] }
func (h *byNextLine) Push(block any)    { *h = append(*h, block.(leftRows)) }

func (h *byNextLine) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
