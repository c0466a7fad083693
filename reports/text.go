package reports

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// writeText renders everything as plain text. A document of one table is just that table.
func writeText(ctx context.Context, w *bufio.Writer, d *Document) error {
	tables := d.tables()
	if !d.hasSummary() && len(tables) == 1 {
		return output.WriteTable(ctx, w, output.Text, tables[0].Table, output.Options{})
	}
	writeHeading(w, d.Title)
	if d.Subtitle != "" {
		fmt.Fprintln(w, visible(d.Subtitle))
	}
	if d.Headline.Word != "" {
		fmt.Fprintf(w, "\n%s\n\n", visible(d.Headline.String()))
	}
	facts := d.factsAndNotes()
	width := labelWidth(facts)
	for _, fact := range facts {
		fmt.Fprintf(w, "%s  %s\n", output.AppendPadded(nil, []byte(visible(fact.Label)), width, false), visible(fact.Text))
	}
	for _, t := range tables {
		w.WriteByte('\n')
		writeHeading(w, t.Name)
		if err := output.WriteTable(ctx, w, output.Text, t.Table, output.Options{}); err != nil {
			return err
		}
		for _, note := range t.footnotes {
			fmt.Fprintln(w, words.Printable(note))
		}
	}
	return nil
}

func writeHeading(w *bufio.Writer, text string) {
	shown := output.Visible([]byte(text))
	fmt.Fprintf(w, "%s\n%s\n", shown, strings.Repeat("=", output.Width(shown)))
}

func labelWidth(facts []Fact) int {
	width := 0
	for _, fact := range facts {
		width = max(width, output.Width(output.Visible([]byte(fact.Label))))
	}
	return width
}
