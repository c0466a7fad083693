package differences

import (
	"context"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
)

const (
	// debounce lets a burst of typing end before a search starts.
	debounce = 20 * time.Millisecond
	// searchSlice is how long a search runs before its hits so far are shown.
	searchSlice = 50 * time.Millisecond
)

// finder holds the differences that match the typed text, sorted. No edit changes
// those, so after a tag only the filter is applied again.
type finder struct {
	index *browse.Index
	text  string
	hits  []int
	fuzzy bool

	running             bool
	stop, stopPreparing context.CancelFunc
}

func (s *Screen) openFind() {
	find := &dialog.Find{Hint: "key, column or value", Changed: s.setFind, Move: s.list.Move}
	find.Input.Offer(s.find.text)
	s.host.Open(find)
}

func (s *Screen) setFind(text string) {
	keep := -1
	s.find.text = text
	if text == "" {
		keep = s.current()
	}
	s.search(keep, debounce)
}

// search finds and sorts afresh. It selects the difference at keep, or else the first.
func (s *Screen) search(keep int, delay time.Duration) {
	if s.find.running {
		s.find.stop()
	}
	if s.find.text == "" && s.where.test == nil && s.order == browse.KeyOrder {
		s.find.hits = s.find.index.Sorted(s.order)
		s.find.fuzzy = false
		s.find.running = false
		s.refilter(keep)
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	s.find.running, s.find.stop = true, stop
	s.advance(ctx, s.find.index.Search(s.find.text, s.order).Where(s.where.test), keep, delay)
}

// advance runs a search for a while, shows what it has, and goes on.
func (s *Screen) advance(ctx context.Context, search *browse.Search, keep int, delay time.Duration) {
	s.host.Go(func() func() {
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
		finished := false
		end := time.Now().Add(searchSlice)
		for !finished && ctx.Err() == nil && time.Now().Before(end) {
			finished = search.Step()
		}
		hits, fuzzy := search.Hits()
		failure := search.Failure()
		return func() {
			if ctx.Err() != nil {
				return
			}
			// With nothing yet, the last search's hits stay, so that the list does not flash.
			s.find.running = !finished
			if finished || len(hits) > 0 {
				s.find.hits = hits
				s.find.fuzzy = fuzzy
				s.where.failure = failure
				s.refilter(keep)
			}
			if !finished {
				s.advance(ctx, search, keep, 0)
			}
		}
	})
}

func (s *Screen) setFilter(filter browse.Filter) {
	s.filter = filter
	s.list.Refit()
	s.refilter(s.current())
}

// refilter lists the hits that pass the filter. It selects the difference at
// keep, or the one that follows it if it is gone.
func (s *Screen) refilter(keep int) {
	s.list.EndRange()
	// Rulings are read in their own order: in that of the hits, most would miss the cache.
	rulings := s.review.Outcome.Rulings
	sieve := s.filter.Sieve(s.review.Result)
	admitted := sieve.Sift(rulings)
	for _, tag := range s.tags.pending {
		for _, i := range tag.positions {
			admitted.Put(i, sieve.Admits(i, s.ruling(i)))
		}
	}
	rows := slices.Grow(s.list.Rows[:0], len(s.find.hits))
	cursor := 0
	for _, i := range s.find.hits {
		if i == keep {
			cursor = len(rows)
		}
		if admitted.Has(i) {
			rows = append(rows, i)
		}
	}
	s.list.SetRows(rows, cursor)
	if len(rows) == 0 {
		s.page = nil
	}
}

// ruling returns the ruling on a difference, as it will be once the tags on their way are saved.
func (s *Screen) ruling(i int) suppress.Ruling {
	for _, tag := range slices.Backward(s.tags.pending) {
		if tag.set.Has(i) {
			tag.ruling.FollowUp = s.review.Outcome.Rulings.At(i).FollowUp
			return tag.ruling
		}
	}
	return s.review.Outcome.Rulings.At(i)
}
