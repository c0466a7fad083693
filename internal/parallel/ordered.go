package parallel

import (
	"context"
	"io"
	"sync"
)

// WriteInOrder has n pieces of text made on all cores, and writes them in their order. produce appends a piece to
// a buffer. A core that is ahead goes on to the next piece, since waking it up would take as long as making one.
func WriteInOrder(ctx context.Context, to io.Writer, n int, produce func(dst []byte, worker, piece int) []byte) error {
	// That is enough to go on while another program has taken the core of the piece that is due.
	const aheadPerWorker = 32
	q := &queue{to: to, slots: make([]slot, aheadPerWorker*Workers())}
	q.moved.L = &q.mu
	return Share(ctx, n, func(ctx context.Context, worker, piece int) error {
		own := &q.slots[piece%len(q.slots)]
		buffer, err := q.awaitRoom(ctx, piece)
		if err != nil {
			return err
		}
		own.text = produce(buffer, worker, piece)
		return q.hand(own)
	})
}

// queue has the pieces that wait for earlier ones.
type queue struct {
	to    io.Writer
	slots []slot

	mu sync.Mutex
	// written counts the pieces, and moved tells of each.
	written int
	moved   sync.Cond
	writing bool
	// waiting counts the bytes that are ready. spare are the buffers that have been written, the latest last.
	waiting int
	spare   [][]byte
}

type slot struct {
	text  []byte
	ready bool
}

// awaitRoom waits until a piece has a slot and is not too far ahead, and returns an empty buffer for it.
func (q *queue) awaitRoom(ctx context.Context, piece int) (buffer []byte, _ error) {
	const mostWaiting = 8 << 20
	q.mu.Lock()
	defer q.mu.Unlock()
	isFull := func() bool {
		ahead := piece - q.written
		return (ahead >= len(q.slots) || ahead > Workers() && q.waiting > mostWaiting) && ctx.Err() == nil
	}
	if isFull() {
		defer context.AfterFunc(ctx, q.wake)()
	}
	for isFull() {
		q.moved.Wait()
	}
	if last := len(q.spare) - 1; last >= 0 {
		buffer, q.spare = q.spare[last][:0], q.spare[:last]
	}
	return buffer, ctx.Err()
}

func (q *queue) wake() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.moved.Broadcast()
}

// hand marks a slot as ready, and writes all whose turn has come unless another goroutine is at that.
func (q *queue) hand(own *slot) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	own.ready = true
	q.waiting += len(own.text)
	for !q.writing {
		next := &q.slots[q.written%len(q.slots)]
		if !next.ready {
			break
		}
		q.writing = true
		q.mu.Unlock()
		_, err := q.to.Write(next.text)
		q.mu.Lock()
		if err != nil {
			return err // with writing still set, so that nothing follows
		}
		q.writing, next.ready = false, false
		q.waiting -= len(next.text)
		q.spare = append(q.spare, next.text)
		q.written++
		q.moved.Broadcast()
	}
	return nil
}
