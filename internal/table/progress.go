package table

import (
	"io"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/words"
)

// Progress counts work done against work expected, in bytes. Any goroutine may
// use it, and a nil Progress counts nothing.
type Progress struct {
	done, expected atomic.Int64
	stage          atomic.Pointer[string]
}

// Begin starts a stage of the work, such as "writing out.xlsx", and counts from nothing again.
func (p *Progress) Begin(stage string) {
	if p != nil {
		p.done.Store(0)
		p.expected.Store(0)
		p.stage.Store(&stage)
	}
}

// Stage returns the last that was begun, if any was.
func (p *Progress) Stage() string {
	if p == nil || p.stage.Load() == nil {
		return ""
	}
	return *p.stage.Load()
}

// Expect announces n more bytes of work.
func (p *Progress) Expect(n int64) {
	if p != nil {
		p.expected.Add(n)
	}
}

// Advance records n bytes of work as done.
func (p *Progress) Advance(n int64) {
	if p != nil {
		p.done.Add(n)
	}
}

// Bytes returns the work done and the work expected so far.
func (p *Progress) Bytes() (done, expected int64) {
	if p == nil {
		return 0, 0
	}
	return p.done.Load(), p.expected.Load()
}

// Megabytes is Bytes in words, and is empty while there is nothing to tell.
func (p *Progress) Megabytes() string {
	done, expected := p.Bytes()
	switch {
	case expected > 0:
		return words.Number(done/1e6) + " of " + words.Number(max(done, expected)/1e6) + " MB"
	case done >= 1e6:
		return words.Number(done/1e6) + " MB"
	}
	return ""
}

// Counting returns a writer that counts what it passes on to w as work done.
func (p *Progress) Counting(w io.Writer) io.Writer { return counting{w, p} }

type counting struct {
	to       io.Writer
	progress *Progress
}

func (c counting) Write(data []byte) (int, error) {
	n, err := c.to.Write(data)
	c.progress.Advance(int64(n))
	return n, err
}
