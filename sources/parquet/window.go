package parquet

import (
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// window reads a column of a row group a page at a time, since the group may be larger than memory.
type window struct {
	file io.ReaderAt
	// unread is the end of buffer. The column goes on at offset in the file, for beyond bytes.
	buffer, unread []byte
	offset, beyond int64
}

// leastRead is enough for several small pages, and for nearly any header.
const leastRead = 64 << 10

// open moves to another column, and keeps the buffer.
func (w *window) open(file io.ReaderAt, offset, size int64) {
	*w = window{file: file, buffer: w.buffer, offset: offset, beyond: size}
}

// fill reads on until so many bytes are unread, or all that the column has.
func (w *window) fill(b *budget, wanted int) error {
	kept := int64(len(w.unread))
	if int64(wanted) <= kept || w.beyond == 0 {
		return nil
	}
	more := min(max(int64(wanted)-kept, leastRead), w.beyond)
	if err := resize(b, &w.buffer, kept+more); err != nil {
		return err
	}
	copy(w.buffer, w.unread)
	w.unread = w.buffer
	w.offset += more
	w.beyond -= more
	return readAt(w.file, w.buffer[kept:], w.offset-more)
}

// next returns a page, which is valid until the next call.
func (w *window) next(b *budget) (header format.PageHeader, page []byte, _ error) {
	// Only decoding a header tells how long it is.
	for wanted := 1; ; wanted = 2 * len(w.unread) {
		if err := w.fill(b, wanted); err != nil {
			return header, nil, err
		}
		header = format.PageHeader{}
		rest, err := unmarshal(w.unread, &header)
		if err == nil {
			w.unread = rest
			break
		}
		if w.beyond <= 0 {
			return header, nil, damaged("a page's header cannot be read")
		}
	}
	size := int(header.CompressedPageSize)
	if err := w.fill(b, size); err != nil {
		return header, nil, err
	}
	return header, take(&w.unread, size), nil
}

// readersFor returns how many groups of some files may be read at once, for their pages to take little of the budget.
func readersFor(files ...*file) int { return max(1, parallel.Workers()/crowding(files...)) }

// crowding is how many times their share of the budget the readers would take, if every core had one.
func crowding(files ...*file) int {
	// A reader has a page of each column, as it is stored and unpacked. Few are larger than usualPage.
	const usualPage, copies, share = 4 << 20, 3, 8
	var most int64
	for _, f := range files {
		for _, group := range f.groups {
			var size int64
			for i := range group.Columns {
				size += copies * min(max(group.Columns[i].Pages.PackedSize, 0), usualPage)
			}
			most = max(most, size)
		}
	}
	return scratch.Shares(share * most * int64(parallel.Workers()))
}

// poolOf hands out n things to goroutines, which wait for one and give it back.
func poolOf[T any](n int, create func() T) chan T {
	pool := make(chan T, n)
	for range n {
		pool <- create()
	}
	return pool
}
