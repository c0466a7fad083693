// Package browse filters, searches and sorts the differences of a result.
package browse

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/search"
)

// pageSize is how many differences are made searchable at a time.
const pageSize = 4096

// Index finds and sorts the differences of a result. It builds its parts when
// they are first needed, and any goroutine may use it.
type Index struct {
	result *compare.Result
	pages  []func() *page
	// disk, if set, has the pages. If it fails, memory will do.
	disk   *scratch.Disk
	orders [len(OrderNames)]func() []int
}

// page holds the searchable texts of some differences, end to end.
type page struct {
	text []byte
	ends []int
}

// NewIndex returns the index of a result.
func NewIndex(r *compare.Result) *Index {
	const bytesForEach = 400 // with those of the result itself
	x := &Index{result: r}
	x.disk = scratch.DiskOf(x, bytesForEach*int64(len(r.Differences)))
	for differences := range slices.Chunk(r.Differences, pageSize) {
		x.pages = append(x.pages, sync.OnceValue(func() *page { return x.newPage(differences) }))
	}
	for order := range x.orders {
		x.orders[order] = sync.OnceValue(func() []int { return x.sort(Order(order)) })
	}
	return x
}

// Prepare builds what a search needs, so that the first one is quick. It starts
// at the far end, so that a search that does not wait for it shares the work.
func (x *Index) Prepare(ctx context.Context) {
	for _, build := range slices.Backward(x.pages) {
		if ctx.Err() == nil {
			build()
		}
	}
}

func (x *Index) newPage(differences []compare.Difference) *page {
	r := x.result
	p := &page{ends: make([]int, 1, len(differences)+1)}
	in := r.Inspect()
	for i := range differences {
		if i == 64 {
			p.text = slices.Grow(p.text, min(1<<20, len(p.text)*len(differences)/60))
		}
		p.text = appendSearchable(p.text, r, in, &differences[i])
		p.ends = append(p.ends, len(p.text))
	}
	if x.disk != nil {
		p.text, p.ends = scratch.Copy(x.disk, p.text), scratch.Copy(x.disk, p.ends)
	}
	runtime.KeepAlive(x)
	return p
}

// appendSearchable appends a difference's key, column and values. The values of
// an unpaired row are all its cells.
func appendSearchable(text []byte, r *compare.Result, in *compare.Inspector, d *compare.Difference) []byte {
	if name := r.ColumnOf(d); name != "" {
		text = append(search.AppendFolded(text, []byte(name)), search.FieldEnd)
	}
	if aside := r.Aside(d); aside != nil {
		for _, line := range aside.Texts {
			text = append(search.AppendFolded(text, []byte(line)), search.FieldEnd)
		}
	}
	if d.Record == nil {
		return text
	}
	first := d.Record.In.First()
	for _, column := range r.Key {
		text = append(search.AppendFolded(text, in.Cell(d.Record, first, column).Bytes), ' ')
	}
	text = append(text, search.FieldEnd)
	if d.Column >= 0 {
		for source := range d.In.All() {
			text = append(search.AppendFolded(text, in.Cell(d.Record, source, d.Column).Bytes), search.FieldEnd)
			if d.Kind == compare.KindFormula {
				text = append(search.AppendFolded(text, []byte(in.Stored(d, source))), search.FieldEnd)
			}
		}
		return text
	}
	if rejection := d.Record.Rejection; rejection != nil {
		text = append(search.AppendFolded(text, rejection.Reason), search.FieldEnd)
	}
	for column := range r.Columns {
		if r.Columns[column].Role != compare.KeyPart {
			text = append(search.AppendFolded(text, in.Cell(d.Record, first, column).Bytes), search.FieldEnd)
		}
	}
	return text
}

func (x *Index) searchable(i int) []byte {
	p := x.pages[i/pageSize]()
	return p.text[p.ends[i%pageSize]:p.ends[i%pageSize+1]]
}

// Search looks through the differences a step at a time, so that the first hits
// can be shown while it goes on.
type Search struct {
	index *Index
	query search.Query
	order Order
	where condition
	done  int
	exact []int
	loose []search.Hit
}

// Search starts to look for typed text. With none, every difference is a hit.
func (x *Index) Search(typed string, order Order) *Search {
	return &Search{index: x, query: search.Parse(typed), order: order}
}

// Step looks through some more differences, and reports whether that was all.
func (s *Search) Step() (finished bool) {
	positions := s.index.Sorted(s.order)
	if len(s.query) == 0 && s.where.test == nil {
		s.exact = positions
		return true
	}
	passed, taken := s.where.next(positions[s.done:])
	if len(s.query) == 0 {
		s.exact = append(s.exact, passed...)
		passed = nil
	}
	for _, i := range passed {
		text := s.index.searchable(i)
		if matches, exact := s.query.Match(text); exact {
			s.exact = append(s.exact, i)
		} else if matches && len(s.exact) == 0 {
			if score, ok := s.query.Score(text); ok {
				s.loose = append(s.loose, search.Hit{Position: i, Score: score})
			}
		}
	}
	s.done += taken
	return s.done == len(positions)
}

// Hits returns what was found so far. Differences that hold the words as typed
// are the hits, in order. Only if there are none are the fuzzy matches, best
// first: mixed in, they would be marked and tagged with the others.
func (s *Search) Hits() (positions []int, fuzzy bool) {
	if len(s.exact) > 0 || len(s.loose) == 0 {
		return slices.Clip(s.exact), false
	}
	return search.BestFirst(s.loose), true
}
