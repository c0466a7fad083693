package delimited

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
)

// sample is the first filled rows of a file, read with one separator.
type sample struct {
	rows    []grid.Row
	extents []extent
	// fault is what stopped it early, at faultLine.
	fault     error
	faultLine int
}

// readSample reads from the top of text, whose first line has the given number.
// It reads on to throughLine at least.
func readSample(text []byte, line int, separator string, throughLine int) sample {
	var s sample
	var splitter table.Splitter
	scan := newScanner(text, separator, 0)
	for at := 0; at < len(text); {
		// Very long rows end the sample early, once there are a few.
		enough := len(s.rows) >= grid.SampleRows || at >= 4<<20 && len(s.rows) >= 3
		if enough && line > throughLine {
			break
		}
		row, err := scan.row(at)
		if err != nil {
			s.fault, s.faultLine = err, line+row.lines-1
			break
		}
		if filled := grid.NewRow(line, splitter.Fields(separator, text[at:row.end])); len(filled.Cells) > 0 {
			s.rows = append(s.rows, filled)
			s.extents = append(s.extents, row)
		}
		at, line = row.next, line+row.lines
	}
	return s
}

var separatorLine = words.Pattern(`^"?(?i:sep)=([^"\r\n])"?[,;\t ]*(\r\n|\r|\n|$)`)

// cutSeparatorLine removes the first line if it is Excel's "sep=;".
func cutSeparatorLine(text []byte) (rest []byte, separator string) {
	match := separatorLine().FindSubmatch(text[:min(len(text), table.MaxColumns)])
	if match == nil {
		return text, ""
	}
	return text[len(match[0]):], string(match[1])
}

// findSeparator returns the separator under which the first rows look most like a
// table. On a tie the comma loses, as it is the one most often found inside values.
func findSeparator(text []byte, line int, layout grid.Options) string {
	best, bestScore := ",", 0
	head := text[:min(len(text), table.BlockSize)]
	for _, separator := range []string{"\t", ";", "|", ","} {
		if !bytes.Contains(head, []byte(separator)) {
			continue
		}
		if score := readSample(text, line, separator, layout.HeaderRow).score(layout); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// score rates a sample by the rows that agree with its header on the number of
// fields. It is 0 if the separator does not divide the header.
func (s sample) score(layout grid.Options) int {
	if len(s.rows) == 0 {
		return 0
	}
	header, err := grid.FindHeader(s.rows, layout)
	if err != nil {
		return 0
	}
	header = max(header, 0)
	fields := s.extents[header].fields
	if fields < 2 {
		return 0
	}
	agreeing := 0
	for _, row := range s.extents[header:] {
		switch {
		case row.fields == fields:
			agreeing += 2
		case row.fields > 1:
			agreeing++
		}
	}
	// Without a header, one value that happens to hold a semicolon proves nothing.
	if layout.NoHeader && agreeing <= len(s.rows) {
		return 0
	}
	return agreeing*(table.MaxColumns+1) + len(s.rows[header].Cells)
}
