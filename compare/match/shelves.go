package match

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// shelf is the rows that make one book: a large account, or several small ones.
type shelf struct {
	accounts []accountRows
	// first counts the rows on the shelves before it.
	first int
}

type accountRows struct {
	name string
	rows [2][]int32
}

func (s *shelf) len() (rows int) {
	for i := range s.accounts {
		rows += len(s.accounts[i].rows[0]) + len(s.accounts[i].rows[1])
	}
	return rows
}

// fewestInBook is how many rows it takes to tell rare words from common ones.
const fewestInBook = 8000

// shelve cuts the rows by account, in the order of the accounts' names.
func (m *matcher) shelve(ctx context.Context) ([]shelf, error) {
	var bySide [2]map[string][]int32
	names := map[string]bool{}
	for s, layout := range m.layouts {
		var err error
		if bySide[s], err = layout.rowsByAccount(ctx); err != nil {
			return nil, err
		}
		for name := range bySide[s] {
			names[name] = true
		}
	}
	var shelves []shelf
	total := 0
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if len(shelves) == 0 || total-shelves[len(shelves)-1].first >= fewestInBook {
			shelves = append(shelves, shelf{first: total})
		}
		last := &shelves[len(shelves)-1]
		last.accounts = append(last.accounts, accountRows{name, [2][]int32{bySide[0][name], bySide[1][name]}})
		total += len(bySide[0][name]) + len(bySide[1][name])
	}
	if n := len(shelves); n > 1 && total-shelves[n-1].first < fewestInBook/4 {
		shelves[n-2].accounts = append(shelves[n-2].accounts, shelves[n-1].accounts...)
		shelves = shelves[:n-1]
	}
	return shelves, nil
}

// accountSorter numbers the accounts that one goroutine meets.
type accountSorter struct {
	*Reader
	numbers map[string]int32
	counts  []int
	last    []byte
	number  int32
}

func (a *accountSorter) next(part int, row []byte) int32 {
	a.split(part, row)
	if name := a.Account(); a.last == nil || !bytes.Equal(name, a.last) {
		a.last = append(slices.Grow(a.last[:0], 1), name...)
		var known bool
		if a.number, known = a.numbers[string(name)]; !known {
			a.number = int32(len(a.counts))
			a.numbers[string(name)] = a.number
			a.counts = append(a.counts, 0)
		}
	}
	a.counts[a.number]++
	return a.number
}

// rowsByAccount returns the indexes of each account's rows, in order.
func (l *Layout) rowsByAccount(ctx context.Context) (map[string][]int32, error) {
	side := l.side
	indexes := scratch.Array[int32](side.Disk, side.Len())
	if side.Len() == 0 {
		return nil, nil
	}
	if !l.HasAccounts() {
		for i := range indexes {
			indexes[i] = int32(i)
		}
		return map[string][]int32{"": indexes}, nil
	}
	narrow := l.forAccounts()
	sorters := make([]accountSorter, parallel.Workers())
	for i := range sorters {
		sorters[i] = accountSorter{Reader: narrow.NewReader(), numbers: map[string]int32{}}
	}
	numbers := scratch.Array[int32](side.Disk, side.Len())
	sortedBy := make([]int, len(side.runs))
	err := parallel.Share(ctx, len(side.runs), func(_ context.Context, worker, n int) error {
		r, sorter := &side.runs[n], sorters[worker]
		for i, span := range r.Rows {
			numbers[r.first+i] = sorter.next(r.part, r.Row(span))
		}
		sortedBy[n], sorters[worker] = worker, sorter
		return nil
	})
	if err != nil {
		return nil, err
	}
	lists := roomFor(sorters, indexes)
	byName := map[string][]int32{}
	for n := range side.runs {
		r, own := &side.runs[n], lists[sortedBy[n]]
		for i := r.first; i < r.first+len(r.Rows); i++ {
			list := own[numbers[i]]
			*list = append(*list, int32(i))
		}
	}
	for worker := range sorters {
		for name, number := range sorters[worker].numbers {
			byName[name] = *lists[worker][number]
		}
	}
	return byName, nil
}

// roomFor divides some room among the accounts, and returns their empty lists by sorter and number.
func roomFor(sorters []accountSorter, room []int32) [][]*[]int32 {
	counts := map[string]int{}
	for i := range sorters {
		for name, number := range sorters[i].numbers {
			counts[name] += sorters[i].counts[number]
		}
	}
	shared := map[string]*[]int32{}
	for name, n := range counts {
		shared[name] = new(room[:0:n])
		room = room[n:]
	}
	lists := make([][]*[]int32, len(sorters))
	for i := range sorters {
		lists[i] = make([]*[]int32, len(sorters[i].counts))
		for name, number := range sorters[i].numbers {
			lists[i][number] = shared[name]
		}
	}
	return lists
}

// forAccounts returns the layout that splits no more of a row than names its account. Those columns come first.
func (l *Layout) forAccounts() *Layout {
	if l.currencies {
		return l
	}
	narrow := *l
	narrow.projections = l.side.project(l.columns[:slices.Max(l.within)+1])
	return &narrow
}
