package table

import (
	"cmp"
	"context"
	"errors"
	"unsafe"

	"github.com/tieout-dev/tieout/internal/parallel"
)

// ErrStop ends a scan early, without making it fail.
var ErrStop = errors.New("scan stopped")

// Visit is given each block of a scan, with the numbers of its worker and its
// part. The block's Rows are reused once it returns.
type Visit func(worker, part int, block *Block) error

// Scan passes every block to visit, on the given number of goroutines. One
// worker sees the blocks in order.
func (t *Table) Scan(ctx context.Context, workers int, visit Visit) error {
	return t.scan(ctx, workers, false, visit)
}

// Skim is Scan for a visit that copies whatever it keeps. The bytes of rows that
// are computed as they are scanned are then reused, too, once it returns.
func (t *Table) Skim(ctx context.Context, workers int, visit Visit) error {
	return t.scan(ctx, workers, true, visit)
}

func (t *Table) scan(ctx context.Context, workers int, fleeting bool, visit Visit) error {
	for p, part := range t.Parts {
		cursor := part.Rows.Blocks()
		err := parallel.Together(ctx, workers, func(ctx context.Context, worker int) error {
			block := Block{fleeting: fleeting}
			for ctx.Err() == nil {
				if more, err := cursor.Next(&block); !more || err != nil {
					return err
				}
				if err := visit(worker, p, &block); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
		if errors.Is(err, ErrStop) {
			return nil
		}
		if err != nil {
			// A file that is being rewritten looks malformed; name the real cause.
			if changed := t.Verify(); changed != nil {
				return changed
			}
			return err
		}
	}
	return nil
}

// Place is where a row came from.
type Place struct {
	Origin Origin
	Line   int
}

func (p Place) String() string { return p.Origin.At(p.Line) }

// EachRow visits the rows in order, in flat memory. The cells are valid during
// the call. The next blocks are made ready on another core meanwhile.
func (t *Table) EachRow(ctx context.Context, visit func(place Place, cells []Cell) error) error {
	type ready struct {
		part *Part
		Block
	}
	blocks := make(chan ready, 8)
	ctx, stop := context.WithCancel(ctx)
	var scanErr error
	go func() {
		defer close(blocks)
		scanErr = t.Scan(ctx, 1, func(_, p int, block *Block) error {
			blocks <- ready{t.Parts[p], *block}
			block.Rows = nil // handed over
			return nil
		})
	}()
	err := parallel.Guard(func() error {
		var splitter Splitter
		for block := range blocks {
			projection := block.part.ProjectAll()
			for _, span := range block.Rows {
				place := Place{block.part.Origin, block.Line + int(span.Line)}
				cells := splitter.Split(projection, block.Row(span))
				if err := visit(place, cells); err != nil {
					return err
				}
			}
			block.part.Rows.Release(&block.Block)
		}
		return scanErr
	})
	stop()
	for range blocks { //nolint:revive // the scan must end before its table can be closed
	}
	if errors.Is(err, ErrStop) {
		err = nil
	}
	changed := t.Verify()
	return cmp.Or(changed, err)
}

// Pad keeps what one goroutine writes for every row out of the cache lines of
// another. Sharing a line can double the time of a scan.
type Pad [128]byte

// Apart returns n items that share no cache line with anything else.
func Apart[T any](n int) []T {
	margin := int(unsafe.Sizeof(Pad{})/max(1, unsafe.Sizeof(*new(T)))) + 1
	return make([]T, n+2*margin)[margin : margin+n : margin+n]
}
