package match

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// chunk is one goroutine's share of reading a book.
type chunk struct {
	readers   [2]*Reader
	tokenizer tokenizer
	// keys are those of its items' text. Until they are numbered, the items' from and to point here.
	keys []key
	// recent has where the keys of some texts already are. Names and memos come again and again.
	recent [1 << 12]seenText
	// date is the last day that was read, and businessDay its number.
	date, businessDay int32
	_                 table.Pad
}

type seenText struct {
	hash     uint64
	from, to int32
}

func (c *chunk) addKeys(text []byte) {
	if len(text) == 0 {
		return
	}
	hash := xxh3.Hash(text)
	seen := &c.recent[hash%uint64(len(c.recent))]
	if seen.hash == hash {
		c.keys = append(c.keys, c.keys[seen.from:seen.to]...)
		return
	}
	from := int32(len(c.keys))
	c.keys = c.tokenizer.appendKeys(c.keys, text)
	*seen = seenText{hash, from, int32(len(c.keys))}
}

// chunkRows is how many rows are worth a goroutine of their own. Most books are one chunk.
const chunkRows = 1 << 16

// read makes the rows of a shelf the book's items.
func (b *book) read(ctx context.Context, s *shelf) error {
	total := s.len()
	b.accounts = len(s.accounts)
	b.items = scratch.Grow(b.disk, b.items[:0], total+total/8)
	for a := range s.accounts {
		for side, rows := range s.accounts[a].rows {
			for _, row := range rows {
				b.items = append(b.items, item{row: row, account: int32(a), side: uint8(side)})
			}
		}
	}
	for k := range b.keys {
		b.keys[k] = scratch.Reuse(b.disk, b.keys[k], total)
	}
	count := (total + chunkRows - 1) / chunkRows
	for len(b.chunks) < count {
		b.chunks = append(b.chunks, chunk{readers: [2]*Reader{b.layouts[0].NewReader(), b.layouts[1].NewReader()}})
	}
	err := parallel.Share(ctx, count, func(_ context.Context, _, n int) error {
		c := &b.chunks[n]
		c.keys = c.keys[:0]
		clear(c.recent[:])
		for i := n * chunkRows; i < min((n+1)*chunkRows, total); i++ {
			b.readItem(c, i)
		}
		if b.disk != nil && count > 1 {
			c.keys = scratch.Copy(b.disk, c.keys)
		}
		return nil
	})
	if err != nil || !b.Rules.ByAmount() {
		return err
	}
	b.numberWords(b.items, b.chunks)
	b.buckets.reset(total)
	for i := range b.items {
		if x := &b.items[i]; !x.has(sumless) {
			x.bucket = b.buckets.of(x.account, x.amount)
			b.buckets.list[x.bucket].lines++
		}
	}
	return nil
}

func (b *book) readItem(c *chunk, i int) {
	x := &b.items[i]
	r := c.readers[x.side]
	part, line, row := r.row(int(x.row))
	r.split(part, row)
	x.line = int32(line)
	x.hash = xxh3.Hash(row)
	if r.Layout.side.Taken.Has(int(x.row)) {
		x.is |= taken
	}
	if len(b.refusals) > 0 && b.refusals[rowID{x.row, x.side}] != nil {
		x.is |= refused
	}
	var state amountState
	x.amount, state = r.amount()
	x.is |= [...]traits{noAmount: sumless, badAmount: sumless | unread}[state]
	if state == noAmount && r.balance >= 0 && !r.cells[r.balance].Blank() {
		x.is |= statesBalance
	}
	x.day = c.dayOf(r, b.matcher)
	for k, pass := range b.keyed {
		switch own := &b.Rules.Passes[pass]; {
		case r.keys[pass] == nil:
			b.keys[k][i] = 0
		case own.Kind == Group:
			b.keys[k][i] = r.groupKey(r.keys[pass])
		default:
			b.keys[k][i] = r.key(r.keys[pass], own.Loosely)
		}
	}
	x.from = int32(len(c.keys))
	if state == hasAmount {
		for _, at := range r.text {
			c.addKeys(r.cells[at].Bytes)
		}
	}
	x.to = int32(len(c.keys))
}

// dayOf returns the business day of the current row. Where a source has no dates, all rows are of one day.
func (c *chunk) dayOf(r *Reader, m *matcher) int32 {
	if !m.dated() {
		return 0
	}
	date := r.day()
	if date == noDay {
		return noDay
	}
	if date != c.date {
		c.date, c.businessDay = date, int32(m.Calendar.Through(int(date)))
	}
	return c.businessDay - int32(r.roles.Lag)
}

// key hashes the values of some of the current row's cells. It is 0 if all are empty.
func (r *Reader) key(places []int, loosely bool) uint64 {
	r.buf = r.buf[:0]
	for _, at := range places {
		if value := r.value(at); loosely {
			r.buf = appendBare(r.buf, value.Text, value.Kind == table.Number)
		} else {
			r.buf = append(r.buf, value.Text...)
		}
		r.buf = append(r.buf, 0xff)
	}
	if len(r.buf) == len(places) {
		return 0
	}
	return xxh3.Hash(r.buf) | 1
}

// groupKey is key for the rows of one source, which writes a value in one way. A date counts as its day,
// and does not make a group of rows whose other cells are empty.
func (r *Reader) groupKey(places []int) (key uint64) {
	filled := false
	for _, at := range places {
		if text := r.cells[at].Bytes; at == r.date {
			key = key*31 + mix(uint64(r.day()))
			filled = filled || len(places) == 1 && r.day() != noDay
		} else if len(text) > 0 {
			key = key*31 + xxh3.Hash(text)
			filled = filled || !r.cells[at].Blank() && !r.readings[at].Nulls.Has(text)
		}
	}
	return (key | 1) * uint64(count(filled))
}

// keysOfPass returns the items' keys for the current pass.
func (b *book) keysOfPass() []uint64 { return b.keys[slices.Index(b.keyed, b.pass)] }
