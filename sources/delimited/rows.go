package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

// rows is the body of a delimited file. Its blocks point into the file itself.
type rows struct {
	file      *input.File
	origin    table.Origin
	text      []byte // from the line after the header
	firstLine int
	separator string
	// fields is how many the header has, and named how far its names reach. Both
	// are 0 without a header.
	fields, named int

	short atomic.Int64
}

func (r *rows) Size() int64                { return int64(len(r.text)) }
func (r *rows) Release(block *table.Block) { r.file.Release(block.Data) }
func (r *rows) Verify() error              { return r.file.Verify() }

func (r *rows) Close() error {
	r.file.Close()
	return nil
}

func (r *rows) Notes() []note.Note {
	short := r.short.Load()
	if short == 0 {
		return nil
	}
	n := note.Warn("short-rows", "%s %s fewer fields than the header; the rest count as empty",
		words.Count(short, "row"), words.Pick(short, "has", "have"))
	return []note.Note{n.At(r.origin.String())}
}

func (r *rows) Blocks() table.Cursor {
	c := &cursor{rows: r, last: make(chan boundary, 1)}
	c.last <- boundary{line: r.firstLine}
	return c
}

// cursor cuts the text into equal stretches, and gives each caller the rows that
// start in one. Only reading from the top shows whether a line end lies inside
// quotes, so each caller assumes that the first one in its stretch does not,
// scans, and then checks with the caller before it. A wrong guess is scanned again.
type cursor struct {
	rows *rows

	mu   sync.Mutex
	at   int
	last chan boundary
}

// boundary is where one stretch's rows ended. Its channel is closed empty if they failed.
type boundary struct {
	at, line, short int
}

func (c *cursor) Next(block *table.Block) (bool, error) {
	for {
		c.mu.Lock()
		from := c.at
		before := c.last
		after := make(chan boundary, 1)
		if from >= len(c.rows.text) {
			c.mu.Unlock()
			return false, nil
		}
		c.at, c.last = from+table.BlockSize, after
		c.mu.Unlock()

		ok, err := c.rows.stretch(from, before, after, block)
		if !ok || len(block.Rows) > 0 {
			return ok, err
		}
	}
}

func (r *rows) stretch(from int, before <-chan boundary, after chan<- boundary, block *table.Block) (bool, error) {
	defer close(after)
	to := min(from+table.BlockSize, len(r.text))
	guess := from
	if from > 0 {
		guess = to
		if end := bytes.IndexAny(r.text[from-1:to], "\r\n"); end >= 0 {
			guess = afterLineEnd(r.text, from-1+end)
		}
	}
	end, err := r.cut(guess, to, block)
	start, ok := <-before
	if !ok {
		return false, nil
	}
	if start.at != guess {
		end, err = r.cut(start.at, to, block)
	}
	block.Line = start.line
	end.line += start.line
	end.short += start.short
	if err != nil {
		return false, fmt.Errorf("%s: %w", r.origin.At(end.line), err)
	}
	if to == len(r.text) {
		r.short.Store(int64(end.short))
	}
	after <- end
	return true, nil
}

// cut fills block with the rows that start between from and to. The lines of the
// boundary count from the first of them, up to the faulty one if there is an error.
func (r *rows) cut(from, to int, block *table.Block) (boundary, error) {
	scan := newScanner(r.text, r.separator, from)
	var splitter table.Splitter
	end := boundary{at: from}
	block.Rows = block.Rows[:0]
	// Validating first brings the stretch into the cache while there is work to do.
	validated := max(from, to-utf8.UTFMax)
	for validated < to && !utf8.RuneStart(r.text[validated]) {
		validated++
	}
	valid := fastutf8.Valid(r.text[from:validated])
	for end.at < to {
		row, err := scan.row(end.at)
		if err != nil {
			end.line += row.lines - 1
			return end, err
		}
		text := r.text[end.at:row.end]
		if !r.blank(text, &splitter) {
			if row.fields != r.fields || len(text) > table.MaxCellBytes {
				if err := r.check(text, row.fields, &splitter); err != nil {
					return end, err
				}
				if row.fields < r.named {
					end.short++
				}
			}
			span := table.Span{Start: uint32(end.at - from), End: uint32(row.end - from), Line: uint32(end.line)}
			block.Rows = append(block.Rows, span)
		}
		end.at = row.next
		end.line += row.lines
	}
	block.Data = r.text[from:end.at]
	if !valid || !utf8.Valid(r.text[validated:end.at]) {
		line, err := validate(block.Data)
		return boundary{line: line}, err
	}
	return end, nil
}

// blank reports whether a row has no filled field.
func (r *rows) blank(row []byte, splitter *table.Splitter) bool {
	for _, c := range row {
		switch {
		case c == r.separator[0] && len(r.separator) == 1, c <= ' ', c == '"':
		case c < utf8.RuneSelf:
			return false
		default:
			// Only white space and separators outside ASCII remain in doubt.
			return !slices.ContainsFunc(splitter.Fields(r.separator, row), isFilled)
		}
	}
	return !slices.ContainsFunc(splitter.Fields(r.separator, row), isFilled)
}

func isFilled(cell table.Cell) bool { return !cell.Blank() }

// check looks into a row that is very long, or has an unexpected number of fields.
func (r *rows) check(row []byte, fields int, splitter *table.Splitter) error {
	overlong := r.fields > 0 && fields > r.fields
	switch {
	case len(row) > table.MaxRowBytes:
		return table.ErrRowTooLarge
	case !overlong && len(row) <= table.MaxCellBytes:
		return nil
	}
	for i, cell := range splitter.Fields(r.separator, row) {
		if len(cell.Bytes) > table.MaxCellBytes {
			return table.ErrCellTooLarge
		}
		if overlong && i >= r.named && isFilled(cell) {
			return fmt.Errorf(
				"this row has %d fields and the header has %d; put quotes around a value that contains %s, "+
					"name the extra column, or give the header's line with --header-row",
				fields, r.named, words.Quote(r.separator))
		}
	}
	return nil
}

// validate returns an error, and how many lines precede it, if text is not UTF-8.
func validate(text []byte) (int, error) {
	if fastutf8.Valid(text) {
		return 0, nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size <= 1 {
			return countLines(text[:at]), input.ErrNotUTF8
		}
		at += size
	}
}
