package delimited

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

// sample is the first filled rows of a file, read with one separator.
type sample struct {
	rows    []grid.Row
	extents []extent
	// starts are where the rows begin, and quoted whether they do with a quote.
	starts []int
	quoted []bool
	// fault is what stopped it early, at faultLine.
	fault     error
	faultLine int
}

// readSample reads from the top of text, whose first line has the given number.
// It reads on to throughLine at least.
func readSample(text []byte, line int, assumed style, throughLine int) sample {
	var s sample
	quoting := newReader(text, assumed, 0)
	literal := newReader(text, style{separator: assumed.separator, escapes: assumed.escapes}, 0)
	for at := 0; at < len(text); {
		// Very long rows end the sample early, once there are a few.
		enough := len(s.rows) >= grid.SampleRows || at >= 4<<20 && len(s.rows) >= 3
		if enough && line > throughLine {
			break
		}
		if bytes.HasPrefix(text[at:], []byte(input.BOM)) {
			at += len(input.BOM) // where files were joined
		}
		reader := quoting
		row, err := reader.row(at)
		if errors.Is(err, errUnclosedQuote) && assumed.separator == "\t" {
			reader = literal // the pass finds out whether quotes are text
			row, err = reader.row(at)
		}
		if err != nil {
			s.fault, s.faultLine = err, line+row.lines-1
			break
		}
		if filled := grid.NewRow(line, reader.cells()); len(filled.Cells) > 0 {
			s.add(filled, row, at, bytes.HasPrefix(text[at:], []byte(`"`)) && reader == quoting)
		}
		at, line = row.next, line+row.lines
	}
	return s
}

func (s *sample) add(row grid.Row, e extent, start int, quoted bool) {
	s.rows = append(s.rows, row)
	s.extents = append(s.extents, e)
	s.starts = append(s.starts, start)
	s.quoted = append(s.quoted, quoted)
}

// from returns the sample from one of its rows on.
func (s sample) from(row int) sample {
	return sample{rows: s.rows[row:], extents: s.extents[row:], starts: s.starts[row:], quoted: s.quoted[row:]}
}

// without returns the rows that are neither repeats of a header nor undivided, as titles and trailers are.
func (s sample) without(header grid.Row) sample {
	var kept sample
	for i, row := range s.rows {
		if (s.extents[i].fields > 1 || len(header.Cells) == 1) && !slices.Equal(row.Cells, header.Cells) {
			kept.add(row, s.extents[i], s.starts[i], s.quoted[i])
		}
	}
	return kept
}

// usualWidth returns the number of fields, from least up, that most rows have.
func (s sample) usualWidth(least int) int {
	counts := map[int]int{}
	usual := least
	for _, row := range s.extents {
		if row.fields < least {
			continue
		}
		counts[row.fields]++
		if lead := counts[row.fields] - counts[usual]; lead > 0 || lead == 0 && row.fields < usual {
			usual = row.fields
		}
	}
	return usual
}
