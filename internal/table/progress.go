package table

import "sync/atomic"

// Progress counts work done against work expected, in bytes of input. Any
// goroutine may use it, and a nil Progress counts nothing.
type Progress struct {
	done, expected atomic.Int64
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
