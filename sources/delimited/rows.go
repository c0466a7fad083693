package delimited

import (
	"bytes"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// rows is the body of a delimited file. Its blocks point into the file itself, unless it is in an odd style.
type rows struct {
	Dialect
	shape
	layout    grid.Options
	file      *input.File
	origin    table.Origin
	text      []byte // from the line after the header, up to any trailer
	firstLine int

	// header is the row to skip wherever it comes again, if there is one.
	header       []byte
	quotedHeader bool
	// rule is the line of dashes below the header, if it has one.
	rule []byte
	// margins has the starts of the page titles.
	margins map[int]bool

	style func() (style, error)
	// odd is set once some rows had to be rewritten.
	odd            atomic.Bool
	short, repeats atomic.Int64
	plain          plainStretches
}

func (r *rows) Size() int64   { return int64(len(r.text)) }
func (r *rows) Verify() error { return r.file.Verify() }

func (r *rows) Release(block *table.Block) {
	// A piece of the file reaches as far as the file does, and a rewritten block does not.
	piece, whole := block.Data[:cap(block.Data)], r.text[:cap(r.text)]
	if len(piece) > 0 && len(whole) > 0 && &piece[len(piece)-1] == &whole[len(whole)-1] {
		r.file.Release(block.Data)
	}
}

func (r *rows) lineAt(offset int) int { return r.firstLine + countLines(r.text[:offset]) }

func (r *rows) Close() error {
	r.file.Close()
	return nil
}

func (r *rows) Notes() []note.Note {
	notes := grid.RepeatNotes(r.origin, int(r.repeats.Load()))
	if r.odd.Load() {
		if s, err := r.style(); err == nil && s.escapes && r.Escapes == Found {
			escapes := note.Inform("escapes", `backslashes are read as escapes, and \N as empty`)
			notes = append(notes, escapes.At(r.origin.String()))
		}
	}
	short := r.short.Load()
	if short == 0 {
		return notes
	}
	n := note.Warn("short-rows", "%s %s fewer fields than the header; the rest count as empty",
		words.Count(short, "row"), words.Pick(short, "has", "have"))
	return append(notes, n.At(r.origin.String()))
}

// cut fills block with the rows that start between from and to. The lines of the boundary count from
// the first of them. It gives up if they cannot be used as they stand, or have a fault for rewrite to name.
func (r *rows) cut(from, to int, block *table.Block) (end boundary, done bool) {
	scan := newScanner(r.text, r.Separator, from)
	var splitter table.Splitter
	end.at = from
	block.Rows = block.Rows[:0]
	// Validating first brings the stretch into the cache while there is work to do.
	validated := max(from, to-utf8.UTFMax)
	for validated < to && !utf8.RuneStart(r.text[validated]) {
		validated++
	}
	if !fastutf8.Valid(r.text[from:validated]) {
		return end, false
	}
	for end.at < to {
		if r.cutUsual(scan, from, to, &end, block); end.at >= to {
			break
		}
		row, err := scan.row(end.at)
		if err != nil {
			return end, false
		}
		text := r.text[end.at:row.end]
		if len(text) > 0 && (isPadding(text[0]) || text[len(text)-1] == 0) {
			return end, false
		}
		if row.fields > r.width && bytes.IndexByte(text, '"') >= 0 {
			return end, false
		}
		if !r.blank(text, &splitter) && (!r.maySkip(text) || !r.skips(text, &end)) {
			if row.fields != r.width || row.fields > r.fields && r.fields > 0 || len(text) > table.MaxCellBytes {
				if len(text) > table.MaxRowBytes || r.check(splitter.Fields(r.Separator, text), &end) != nil {
					return end, false
				}
			}
			span := table.Span{Start: uint32(end.at - from), End: uint32(row.end - from), Line: uint32(end.line)}
			block.Rows = append(block.Rows, span)
		}
		end.at = row.next
		end.line += row.lines
	}
	block.Data = r.text[from:end.at]
	return end, !scan.stray && utf8.Valid(r.text[validated:end.at]) && r.readsPlainly(block.Data)
}

// cutUsual takes rows from a boundary on, for as long as each is a line without quotes that cut would
// take without a second look. Most are, and a loop that asks no more than that is quicker.
func (r *rows) cutUsual(scan *scanner, from, to int, end *boundary, block *table.Block) {
	if len(r.Separator) > 1 || r.width > r.fields && r.fields > 0 || end.at >= scan.horizon {
		return
	}
	scan.lookFrom(end.at)
	text, at := scan.text[:scan.horizon], end.at
	// The line must end before the next quote, and have no CR but just before its LF.
	for at < to && scan.lf < scan.quote && scan.cr >= scan.lf-1 {
		row := text[at:min(scan.lf, scan.cr)]
		if len(row) == 0 || !r.startsFilled(row) || row[len(row)-1] == 0 || r.maySkip(row) {
			break
		}
		span := table.Span{Start: uint32(at - from), End: uint32(at + len(row) - from), Line: uint32(end.line)}
		if bytes.Count(row, scan.pattern)+1 != r.width {
			break
		}
		block.Rows = append(block.Rows, span)
		end.line++
		at = scan.lf + 1
		if scan.cr < at {
			scan.cr = scan.find('\r', at)
		}
		if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
			scan.lf = at + n
		} else {
			scan.lf = len(text)
		}
	}
	end.at = at
}

// startsFilled reports whether a row's first byte shows that it is not blank.
func (r *rows) startsFilled(row []byte) bool {
	return row[0] > '"' && row[0] < utf8.RuneSelf && row[0] != r.Separator[0]
}

// maySkip rules out nearly every row of data, at the cost of a byte or two.
func (r *rows) maySkip(row []byte) bool {
	return r.margins != nil || len(r.header) > 0 && row[len(row)-1] == r.header[len(r.header)-1] &&
		(len(row) == len(r.header) || row[0] == input.BOM[0])
}

// skips reports whether the row at a boundary is a page's title or header, and counts the latter.
func (r *rows) skips(row []byte, at *boundary) bool {
	if r.isHeader(row) {
		at.repeats++
		return true
	}
	return r.margins[at.at]
}

// blank reports whether a row has no filled field.
func (r *rows) blank(row []byte, splitter *table.Splitter) bool {
	for _, c := range row {
		switch {
		case c <= ' ', c == '"', c == r.Separator[0] && len(r.Separator) == 1:
		case c < utf8.RuneSelf && c != r.Separator[0]:
			return false
		default:
			// Only white space outside ASCII and longer separators remain in doubt.
			return !slices.ContainsFunc(splitter.Fields(r.Separator, row), isFilled)
		}
	}
	return !slices.ContainsFunc(splitter.Fields(r.Separator, row), isFilled)
}

func isFilled(cell table.Cell) bool { return !cell.Blank() }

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
