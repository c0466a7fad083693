package reports

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
)

// writeText renders everything as plain text. A document of one table is just that table.
func writeText(ctx context.Context, w *bufio.Writer, d *Document) error {
	sections := d.listed()
	if !d.hasSummary() && len(sections) == 1 {
		return output.WriteTable(ctx, w, output.Text, sections[0].Table, output.Options{})
	}
	heading := func(text, rule string) {
		fmt.Fprintf(w, "%s\n%s\n", visible(text), strings.Repeat(rule, output.Width([]byte(visible(text)))))
	}
	section := func(t output.Table) error {
		w.WriteByte('\n')
		heading(t.Name, "=")
		return output.WriteTable(ctx, w, output.Text, t, output.Options{})
	}
	heading(d.Title, "=")
	if d.Subtitle != "" {
		fmt.Fprintln(w, visible(d.Subtitle))
	}
	if d.Headline.Word != "" {
		fmt.Fprintf(w, "\n%s\n\n", visible(d.Headline.String()))
	}
	width := labelWidth(d.Facts)
	for _, fact := range d.Facts {
		fmt.Fprintf(w, "%-*s  %s\n", width, visible(fact.Label), visible(fact.Text))
	}
	for _, note := range d.Notes {
		fmt.Fprintf(w, "%-*s  %s\n", width, "Note", visible(note))
	}
	for _, breakdown := range d.Breakdowns {
		if err := section(breakdown.table()); err != nil {
			return err
		}
	}
	for _, s := range sections {
		if err := section(s.Table); err != nil {
			return err
		}
	}
	return nil
}

func labelWidth(facts []Fact) int {
	width := 0
	for _, fact := range facts {
		width = max(width, output.Width([]byte(visible(fact.Label))))
	}
	return width
}
