package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/tieout-dev/tieout/internal/table"
)

func (r *rows) Blocks() table.Cursor {
	start := newEnding()
	start.settle(&boundary{line: r.firstLine})
	return &cursor{rows: r, last: start}
}

// cursor cuts the text into equal stretches, and gives each caller the rows that
// start in one. Only reading from the top shows whether a line end lies inside
// quotes, so each caller assumes that the first one in its stretch does not,
// scans, and then checks with the caller before it. A wrong guess is scanned again.
type cursor struct {
	rows *rows

	mu sync.Mutex
	at int
	// last is the ending of the latest stretch, and earlier that of the one before it.
	last, earlier *ending
}

// boundary is where one stretch's rows ended.
type boundary struct {
	at, line, short, repeats int
}

// after turns a boundary that counts from another into one that counts from the top.
func (b boundary) after(start *boundary) *boundary {
	return &boundary{b.at, start.line + b.line, start.short + b.short, start.repeats + b.repeats}
}

// ending is a boundary that is yet to be found. It stays nil if the rows have failed.
type ending struct {
	once     sync.Once
	known    chan struct{}
	boundary *boundary
}

func newEnding() *ending { return &ending{known: make(chan struct{})} }

// settle sets the boundary, unless that has been done.
func (e *ending) settle(b *boundary) {
	e.once.Do(func() {
		e.boundary = b
		close(e.known)
	})
}

func (e *ending) isKnown() bool {
	select {
	case <-e.known:
		return true
	default:
		return false
	}
}

// stretch is one caller's share of the text.
type stretch struct {
	from int
	// earlier and before are the endings of the two stretches before it.
	earlier, before, own *ending
}

func (c *cursor) Next(block *table.Block) (bool, error) {
	for {
		s, more := c.take()
		if !more {
			return false, nil
		}
		ok, err := c.rows.fill(s, block)
		if !ok || len(block.Rows) > 0 {
			return ok, err
		}
	}
}

func (c *cursor) take() (s stretch, more bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at >= len(c.rows.text) {
		return s, false
	}
	s = stretch{c.at, c.earlier, c.last, newEnding()}
	c.at, c.earlier, c.last = s.from+table.BlockSize, s.before, s.own
	return s, true
}

// fill gives a block the rows of a stretch.
func (r *rows) fill(s stretch, block *table.Block) (bool, error) {
	defer s.own.settle(nil)
	to := min(s.from+table.BlockSize, len(r.text))
	guess := s.from
	if s.from > 0 {
		guess = to
		if end := bytes.IndexAny(r.text[s.from-1:to], "\r\n"); end >= 0 {
			guess = afterLineEnd(r.text, s.from-1+end)
		}
	}
	end, done := r.cutOnce(guess, to, block)
	var err error
	// A wrong guess makes a clean file look odd, so that is not worth a rewrite.
	if !done && r.odd.Load() {
		end, err = r.rewrite(guess, to, block)
		done = true
	}
	start := r.startOf(s)
	if start == nil {
		return false, nil
	}
	if start.at != guess {
		end, done = r.cutOnce(start.at, to, block)
		err = nil
	}
	if !done {
		r.odd.Store(true)
		end, err = r.rewrite(start.at, to, block)
	}
	block.Line = start.line
	whole := end.after(start)
	if errors.As(err, new(placedError)) {
		return false, err
	}
	if err != nil {
		return false, fmt.Errorf("%s: %w", r.origin.At(whole.line), err)
	}
	if to == len(r.text) {
		r.short.Store(int64(whole.short))
		r.repeats.Store(int64(whole.repeats))
	}
	s.own.settle(whole)
	return true, nil
}

// startOf returns where the rows before a stretch end. If their caller is late, another program has
// likely taken its core, and cutting them a second time is far quicker than waiting for that.
func (r *rows) startOf(s stretch) *boundary {
	if !s.before.isKnown() && s.earlier.isKnown() && s.earlier.boundary != nil && !r.odd.Load() {
		start := s.earlier.boundary
		if end, done := r.cutOnce(start.at, s.from, new(table.Block)); done {
			s.before.settle(end.after(start))
		}
	}
	<-s.before.known
	return s.before.boundary
}
