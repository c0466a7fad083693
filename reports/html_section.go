package reports

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

func writeHTMLSections(ctx context.Context, w *bufio.Writer, sections []Section, records *recordBook) error {
	for _, s := range listed(sections) {
		class, write := "", writeHTMLRows
		switch {
		case s.verbatim:
			class, write = "verbatim", writeHTMLLines
		case s.Index:
			class = "index"
		case s.Starts != nil:
			class = "stacked"
		}
		fmt.Fprintf(w, "<section class=%q><h2>%s</h2>\n", class, escaped(s.Name))
		if err := write(ctx, w, &s, records); err != nil {
			return err
		}
		w.WriteString("</section>\n")
	}
	return nil
}

func writeHTMLLines(ctx context.Context, w *bufio.Writer, s *Section, _ *recordBook) error {
	fmt.Fprintf(w, "<small>%s</small><pre>\n", escaped(s.Columns[0]))
	err := s.Stream(ctx, w, func(dst []byte, row []output.Cell) []byte {
		return append(append(dst, escaped(string(row[0].Text))...), '\n')
	})
	w.WriteString("</pre>")
	return err
}

// writeHTMLRows writes the rows and their records in chunks, because a browser's strings have a limit.
// What it learns of the columns follows, so that the page need not go through the rows to open.
func writeHTMLRows(ctx context.Context, w *bufio.Writer, s *Section, records *recordBook) error {
	const chunkBytes = 1 << 20
	columns := make([]htmlColumn, len(s.Columns))
	for i, name := range s.Columns {
		columns[i] = htmlColumn{Name: visible(name), Role: s.role(i), seen: map[string]int{}}
	}
	t := s.Table
	if s.withField != nil {
		t = s.withField(cellField("", records.number))
	}
	var chunk []byte
	flush := func() error {
		records.flush(w)
		err := writeHTMLChunk(w, `class="rows"`, chunk)
		chunk = chunk[:0]
		return err
	}
	err := t.Each(ctx, func(row []output.Cell) error {
		chunk = appendHTMLRow(chunk, row, columns, s.Index)
		if len(chunk)+len(records.lines) < chunkBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	if err := flush(); err != nil {
		return err
	}
	return writeHTMLData(w, "columns", columns)
}

// writeHTMLChunk writes lines of visible text, which it changes. With no < in them, they cannot end
// the script element. A form feed, which visible text never has, stands for that.
func writeHTMLChunk(w *bufio.Writer, attributes string, lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	for rest := lines; ; {
		at := bytes.IndexByte(rest, '<')
		if at < 0 {
			break
		}
		rest[at] = '\f'
		rest = rest[at+1:]
	}
	fmt.Fprintf(w, `<script type="text/plain" %s>`, attributes)
	w.Write(lines[:len(lines)-1])
	_, err := w.WriteString("</script>\n")
	return err
}

// writeHTMLData writes a value as JSON, in which the encoder escapes <.
func writeHTMLData(w *bufio.Writer, class string, value any) error {
	fmt.Fprintf(w, `<script type="application/json" class=%q>`, class)
	err := json.NewEncoder(w).Encode(value)
	w.WriteString("</script>\n")
	return err
}

// appendHTMLRow appends a line whose parts are separated by tabs. First are the cells' texts. Then comes
// a digit for each cell: its mark, plus 4 for a number. Then the number of its record, if it has one.
// Last are the position and the value of each cell that would not sort by its text.
func appendHTMLRow(dst []byte, row []output.Cell, columns []htmlColumn, index bool) []byte {
	cells := row[:len(columns)]
	for i := range cells {
		text := output.Visible(cells[i].Text)
		columns[i].add(&cells[i], text, index)
		dst = append(append(dst, text...), '\t')
	}
	for i := range cells {
		flags := '0' + byte(cells[i].Mark)
		if cells[i].Value.Kind == table.Number {
			flags += 4
		}
		dst = append(dst, flags)
	}
	dst = append(dst, '\t')
	if len(row) > len(cells) {
		dst = append(dst, row[len(cells)].Text...)
	}
	for i := range cells {
		if kind := cells[i].Value.Kind; (kind == table.Number || kind == table.Date) && !plainlyWritten(&cells[i]) {
			dst = strconv.AppendInt(append(dst, '\t'), int64(i), 10)
			dst = append(append(dst, '\t'), cells[i].Value.Text...)
		}
	}
	return append(dst, '\n')
}

// plainlyWritten reports whether a cell's text is its value, but for zeros after a decimal point.
func plainlyWritten(cell *output.Cell) bool {
	rest, ok := bytes.CutPrefix(cell.Text, cell.Value.Text)
	return ok && len(bytes.TrimLeft(rest, ".0")) == 0
}

// htmlColumn is what the page knows of a column before it reads a row.
type htmlColumn struct {
	Name string `json:"name"`
	Role role   `json:"role"`
	// It is numeric if it has numbers and no text.
	HasNumbers bool `json:"hasNumbers"`
	HasText    bool `json:"hasText"`
	Decimals   int  `json:"decimals"`
	// Values are all that it holds and Counts their rows, unless it is no use as a filter.
	Values []string `json:"values"`
	Counts []int    `json:"counts"`

	// seen has the place of each value, and last that of the latest.
	seen map[string]int
	last int
}

// mostChoices is how many values a column may have to get a filter that its role does not ask for.
const mostChoices = 100

// add takes note of a cell. Only in a list of tables is a marked cell a word of ours, and worth a filter.
func (c *htmlColumn) add(cell *output.Cell, text []byte, index bool) {
	if cell.Value.Kind == table.Number {
		c.HasNumbers = true
	} else if len(text) > 0 && cell.Mark != output.Remark {
		c.HasText = true
	}
	if c.Role == gapRole {
		c.Decimals = max(c.Decimals, sharedDecimals(cell))
	}
	if c.seen == nil {
		return
	}
	c.count(text)
	marked := !index && (cell.Mark == output.Differs || cell.Mark == output.Explained)
	if c.Role != filterRole && c.Role != ageRole && (marked || c.Role == referenceRole || len(c.Values) > mostChoices) {
		c.seen, c.Values, c.Counts = nil, nil, nil
	}
}

func (c *htmlColumn) count(text []byte) {
	if c.Values == nil || c.Values[c.last] != string(text) {
		var known bool
		if c.last, known = c.seen[string(text)]; !known {
			c.last = len(c.Values)
			c.seen[string(text)] = c.last
			c.Values = append(c.Values, string(text))
			c.Counts = append(c.Counts, 0)
		}
	}
	c.Counts[c.last]++
}
