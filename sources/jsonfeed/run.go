package jsonfeed

import (
	"bytes"
	"context"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/sources/nested"
)

// topLevel stands for the closing bracket of values that follow each other
// outside any array, as in JSON Lines.
const topLevel = 0

// next passes what follows a record, and reports whether another does.
func (r *reader) next(closer byte) bool {
	if closer == topLevel {
		return !r.ended()
	}
	more := r.more(closer)
	r.peek()
	return more
}

// records spools records until one starts at or past limit, and reports whether one does.
func (r *reader) records(closer byte, limit int) bool {
	for more := true; more; more = r.next(closer) {
		if r.at >= limit && limit < len(r.text) {
			return true
		}
		r.record(false)
	}
	return false
}

// run spools a run of one or more records that starts at the feed's reader,
// and leaves that reader after the run.
//
// A long run is cut where records seem to start, and the stretches are read at
// once. A cut may prove to lie inside a record; the stretch before it then ends
// somewhere else, and the one after is thrown away and read again from there.
func (f *feed) run(closer byte) {
	if f.current.peek() == '[' && f.current.header == nil {
		f.current.readHeader()
		if !f.current.next(closer) {
			return
		}
	}
	limits := append(f.cuts(closer), len(f.text))
	readers := []*reader{f.current}
	for _, cut := range limits[:len(limits)-1] {
		readers = append(readers, f.newReader(cut, f.current.depth))
	}
	more := make([]bool, len(readers))
	err := parallel.Together(f.ctx, len(readers), func(_ context.Context, i int) error {
		more[i] = readers[i].records(closer, limits[i])
		return nil
	})
	if !f.current.check(err) {
		return
	}
	for i, goesOn := 1, more[0]; goesOn; i++ {
		if f.current.at != limits[i-1] {
			goesOn = f.current.records(closer, limits[i])
			continue
		}
		f.finishPiece()
		f.current, goesOn = readers[i], more[i]
	}
}

// cuts returns places that probably start a record, and that share the rest of
// the text evenly among the workers. They look like the start of the second record.
func (f *feed) cuts(closer byte) []int {
	start := f.current.at
	pieces := min(f.workers, (len(f.text)-start)/f.leastPiece)
	if pieces < 2 || f.current.header != nil || f.wasCut {
		return nil
	}
	f.wasCut = true
	probe := f.newReader(start, f.current.depth)
	probe.skip()
	end := probe.at
	if !probe.next(closer) || probe.peek() != '{' {
		return nil
	}
	lead := probe.at - (end - 1)
	mark := f.text[end-1 : probe.at+1]
	if !bytes.ContainsRune(mark, '\n') && probe.enter('}') {
		probe.name()
		mark = f.text[end-1 : probe.at]
	}
	var cuts []int
	for i, from := 1, start; i < pieces; i++ {
		from = max(from, start+(len(f.text)-start)/pieces*i)
		n := bytes.Index(f.text[from:], mark)
		if n < 0 {
			break
		}
		from += n + lead
		cuts = append(cuts, from)
	}
	return cuts
}

// finishPiece sets aside the rows of the feed's reader.
func (f *feed) finishPiece() {
	f.current.report()
	f.pieces = append(f.pieces, nested.Piece{Rows: f.current.rows, Lines: f.line})
	f.line += f.current.countLines()
}
