package delimited

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
)

// explainMisfit replaces the error of the row at start if it, or a later one, is a header that would fit it.
func (r *rows) explainMisfit(err error, start int, s style) error {
	if errors.Is(err, table.ErrCellTooLarge) {
		return err
	}
	rest := readSample(r.text[start:], r.lineAt(start), s, 0)
	for i, row := range rest.rows {
		fields := rest.extents[0].fields
		if fields <= r.fields || rest.extents[i].fields < fields || !grid.HeadsTable(rest.rows[i:]) {
			continue
		}
		advice := r.layout.Advice("header-row", fmt.Sprint(row.Line))
		if i > 0 {
			return fmt.Errorf("this row has %d fields and those above have %d; line %d looks like a header that fits, "+
				"so use %s to read from there on, or else correct this row", fields, r.fields, row.Line, advice)
		}
		return fmt.Errorf("a second table starts here, with %d columns where the first has %d; "+
			"to read from here on, use %s; for the first table alone, %s",
			fields, r.fields, advice, r.layout.Advice("skip-footer", fmt.Sprint(r.footerFrom(start, s))))
	}
	return err
}

// footerFrom returns the skip_footer that leaves out the row at start, its title and all below.
func (r *rows) footerFrom(start int, s style) int {
	n := r.layout.SkipFooter + r.trailerRows
	if _, above := r.rowBefore(start); r.fields > 1 && len(r.split(above).Cells) == 1 {
		n++
	}
	reader := newReader(r.text, s, 0)
	for at := start; at < len(r.text); {
		row, err := reader.row(at)
		if err != nil {
			break
		}
		if slices.ContainsFunc(reader.cells(), isFilled) {
			n++
		}
		at = row.next
	}
	return n
}
