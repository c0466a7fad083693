package history

import (
	"context"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
)

// index keeps what was read to find tables in their runs, since the next table is mostly on the same page.
type index struct {
	mu          sync.Mutex
	names       map[store.Hash]nameList
	directories map[store.Hash][]store.Hash
	pages       map[store.Hash][]*Run
}

// nameList is the tables of a run. places has their positions by their folded names.
type nameList struct {
	names  []string
	places map[string]int
}

func newIndex() *index {
	return &index{
		names:       map[store.Hash]nameList{},
		directories: map[store.Hash][]store.Hash{},
		pages:       map[store.Hash][]*Run{},
	}
}

func (h *History) names(ctx context.Context, run *Run) (nameList, error) {
	h.index.mu.Lock()
	defer h.index.mu.Unlock()
	listed, known := h.index.names[run.Tables.Names]
	if known {
		return listed, nil
	}
	if err := h.reader.Value(ctx, run.Tables.Names, &listed.names); err != nil {
		return listed, err
	}
	listed.places = make(map[string]int, len(listed.names))
	for at, name := range listed.names {
		listed.places[table.FoldName(name)] = at
	}
	h.index.names[run.Tables.Names] = listed
	return listed, nil
}

// page returns the page of a run that has the table at a position.
func (h *History) page(ctx context.Context, run *Run, at int) ([]*Run, error) {
	h.index.mu.Lock()
	defer h.index.mu.Unlock()
	directory, err := cached(ctx, h.reader, h.index.directories, run.Tables.Pages)
	if err != nil {
		return nil, err
	}
	// There is room to go through every run table by table, and through two runs in any order.
	if len(h.index.pages) > 2*(len(h.Runs)+len(directory)) {
		clear(h.index.pages)
	}
	return cached(ctx, h.reader, h.index.pages, directory[at/store.PageTables])
}

func cached[T any](ctx context.Context, reader store.Reader, cache map[store.Hash]T, hash store.Hash) (T, error) {
	value, known := cache[hash]
	if known {
		return value, nil
	}
	err := reader.Value(ctx, hash, &value)
	if err == nil {
		cache[hash] = value
	}
	return value, err
}
