package store

import (
	"context"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
)

// pageBlocks is how many blocks share a page of the index.
const pageBlocks = 32

// indexWriter hands out the blocks of a part to several workers, and stores their entries
// in the order of the blocks, so that the same rows always give the same pages.
type indexWriter struct {
	sink Sink

	taking sync.Mutex
	cursor table.Cursor
	taken  int

	mu    sync.Mutex
	pages []Hash
	// page has the entries that follow the stored pages, and early those that came before their turn.
	page  []entry
	early map[int]entry
}

// next is that of a cursor, and numbers the block.
func (x *indexWriter) next(block *table.Block) (number int, more bool, err error) {
	x.taking.Lock()
	defer x.taking.Unlock()
	more, err = x.cursor.Next(block)
	x.taken++
	return x.taken - 1, more, err
}

func (x *indexWriter) enter(ctx context.Context, number int, e entry) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.early == nil {
		x.early = map[int]entry{}
	}
	x.early[number] = e
	for {
		turn := len(x.pages)*pageBlocks + len(x.page)
		e, came := x.early[turn]
		if !came {
			return nil
		}
		delete(x.early, turn)
		x.page = append(x.page, e)
		if len(x.page) < pageBlocks {
			continue
		}
		if err := x.flush(ctx); err != nil {
			return err
		}
	}
}

func (x *indexWriter) flush(ctx context.Context) error {
	hash, err := x.sink.Blob(ctx, encodePage(x.page))
	x.pages = append(x.pages, hash)
	x.page = x.page[:0]
	return err
}

// finish returns the pages, once every block is entered.
func (x *indexWriter) finish(ctx context.Context) (_ []Hash, err error) {
	if len(x.page) > 0 {
		err = x.flush(ctx)
	}
	return x.pages, err
}
