package delimited

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// cutFooter moves the end of the rows before their last n filled lines.
func (r *rows) cutFooter(n int) grid.LeftOut {
	footer := grid.LeftOut{Setting: "skip_footer"}
	for range n {
		start, written := r.rowBefore(len(r.text))
		if len(written) == 0 {
			break
		}
		r.text = r.text[:start]
		row := r.split(written)
		footer.AddBefore(row.Written(r.Separator))
		footer.KeepBefore(row)
	}
	return footer
}

// cutTrailers moves the end of the rows before their trailers, and returns those.
func (r *rows) cutTrailers(body []grid.Row) ([]grid.Row, error) {
	columns := max(r.named, 1)
	if r.fields == 0 {
		columns = r.width
	}
	last, starts := r.rowsBefore(len(r.text), func(row grid.Row) bool { return row.MayBeMargin(columns) })
	trailers := grid.Trailers(last, columns, body)
	if len(trailers) == 0 {
		return nil, nil
	}
	starts = starts[len(last)-len(trailers):]
	line := r.lineAt(starts[0])
	r.file.Release(r.text)
	if lines, err := validate(r.text[starts[0]:]); err != nil {
		return nil, fmt.Errorf("%s: %w", r.origin.At(line+lines), err)
	}
	for i := range trailers {
		trailers[i].Line = line + countLines(r.text[starts[0]:starts[i]])
	}
	r.text = r.text[:starts[0]]
	return trailers, nil
}

// findPages marks the titles and rules around each repeat of the header, for the passes to skip.
func (r *rows) findPages(ctx context.Context, pages *grid.Pages) error {
	defer r.file.Release(r.text)
	r.margins = map[int]bool{}
	line, counted := r.firstLine, 0
	for at := 0; ctx.Err() == nil; {
		found := bytes.Index(r.text[at:], r.header)
		if found < 0 {
			break
		}
		start := at + found
		at = lineEnd(r.text, start+len(r.header))
		for start > 0 && isPadding(r.text[start-1]) {
			start--
		}
		if start > 0 && !isLineEnd(r.text[start-1]) || !r.isHeader(r.text[start:at]) {
			continue
		}
		above, starts := r.rowsBefore(start, pages.MayHold)
		for i := range above {
			if starts[i] >= counted {
				line += countLines(r.text[counted:starts[i]])
				counted = starts[i]
			}
			above[i].Line = line
		}
		for _, title := range starts[len(above)-pages.Break(above):] {
			r.margins[title] = true
		}
		if next := afterLineEnd(r.text, at); r.rule != nil && bytes.Equal(r.text[next:lineEnd(r.text, next)], r.rule) {
			r.margins[next] = true
		}
	}
	return ctx.Err()
}

// rowsBefore returns the filled rows before end, and their starts, back to the first that fails a test.
func (r *rows) rowsBefore(end int, test func(grid.Row) bool) (found []grid.Row, starts []int) {
	for len(found) < grid.MarginRows {
		start, written := r.rowBefore(end)
		// Such a line may be the end of a longer row.
		partial := bytes.Count(written, []byte(`"`))%2 == 1 ||
			bytes.HasSuffix(bytes.TrimRight(r.text[:start], "\r\n"), []byte(`\`))
		if len(written) == 0 || partial || r.margins[start] || r.isHeader(written) {
			break
		}
		row := r.marginRow(start, written)
		found = append(found, row)
		starts = append(starts, start)
		if len(row.Cells) == 0 || !test(row) {
			break
		}
		end = start
	}
	slices.Reverse(found)
	slices.Reverse(starts)
	return found, starts
}

// marginRow reads a row, and how it stands among the others.
func (r *rows) marginRow(start int, written []byte) grid.Row {
	row := r.split(written)
	row.Short = len(new(table.Splitter).Fields(r.Separator, written)) < r.width
	if r.isSentence(row, written) {
		row.Cells = []string{string(bytes.Trim(written, " \f"))}
	}
	above, previous := r.rowBefore(start)
	gap := r.text[above+len(previous) : start]
	blankLines := countLines(gap)
	if len(previous) > 0 {
		blankLines--
	}
	row.Apart = blankLines > 0
	row.StartsPage = bytes.IndexByte(gap, '\f') >= 0 || written[0] == '\f'
	return row
}

// isSentence reports whether a row may be a sentence that nobody quoted, with a space after each comma.
func (r *rows) isSentence(row grid.Row, written []byte) bool {
	return len(row.Cells) > 1 && strings.Count(row.Cells[0], " ") >= 2 && !bytes.Contains(written, []byte(`"`)) &&
		bytes.Count(written, []byte(r.Separator)) == bytes.Count(written, []byte(r.Separator+" ")) &&
		!bytes.Contains(r.header, []byte(r.Separator+" "))
}

// rowBefore returns the last filled row before end, and where it starts. It has no text if there is none.
func (r *rows) rowBefore(end int) (start int, written []byte) {
	var splitter table.Splitter
	for text := r.text[:end]; len(text) > 0; {
		window := max(0, len(text)-table.BlockSize)
		start := window + bytes.LastIndexAny(text[window:], "\r\n") + 1
		if start == window && window > 0 {
			return end, nil // too long to be a footer
		}
		start = quotedRowStart(text, start, window)
		if !r.blank(bytes.TrimLeft(text[start:], "\x00"), &splitter) {
			return start, text[start:]
		}
		text = text[:max(0, start-1)]
	}
	return 0, nil
}

func (r *rows) split(written []byte) grid.Row {
	return grid.NewRow(0, new(table.Splitter).Fields(r.Separator, trimPadding(bytes.TrimLeft(written, "\x00\f"))))
}

// quotedRowStart returns where the last row starts, given where the last line
// does. They differ if that line closes a quoted field, as a disclaimer's may.
func quotedRowStart(text []byte, lastLine, earliest int) int {
	quotes := func(from, to int) int { return bytes.Count(text[from:to], []byte(`"`)) }
	if quotes(lastLine, len(text))%2 == 0 || !bytes.HasSuffix(bytes.TrimRight(text, ",;|\t "), []byte(`"`)) {
		return lastLine
	}
	for end := lastLine; end > earliest; {
		start := earliest + bytes.LastIndexAny(text[earliest:end-1], "\r\n") + 1
		if quotes(start, end)%2 == 1 {
			if text[start] == '"' {
				return start
			}
			break
		}
		end = start
	}
	return lastLine
}

// isHeader reports whether a row repeats the header, as at the top of a page or where files were joined.
func (r *rows) isHeader(row []byte) bool {
	return r.header != nil && bytes.Equal(bareLine(row), r.header)
}

func bareLine(row []byte) []byte {
	return trimPadding(bytes.TrimPrefix(bytes.TrimLeft(row, "\x00\f"), []byte(input.BOM)))
}

// underlines reports whether a row is the dashes below a header, and not dashes for missing values.
func underlines(row, header grid.Row) bool {
	long, fitting := true, true
	for i, cell := range row.Cells {
		if strings.Trim(cell, "-=") != "" || i >= len(header.Cells) {
			return false
		}
		long = long && len(cell) >= 3
		fitting = fitting && len(cell) >= utf8.RuneCountInString(header.Cells[i])
	}
	return len(row.Cells) == len(header.Cells) && (long || fitting && len(row.Written("")) >= 2*len(row.Cells)+1)
}
