package reports

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// writeText renders everything as plain text. A document of one table is just that table.
func writeText(ctx context.Context, w *bufio.Writer, d *Document) error {
	if all := listed(slices.Concat(d.Sections, d.Appendices)); !d.hasSummary() && len(all) == 1 {
		return output.WriteTable(ctx, w, output.Text, all[0].Table, output.Options{})
	}
	if err := writeTextBody(ctx, w, d, "="); err != nil {
		return err
	}
	for _, part := range d.Parts {
		w.WriteString("\n\n")
		if err := writeTextBody(ctx, w, part, "-"); err != nil {
			return err
		}
	}
	return writeTextTables(ctx, w, footed(nil, d.Appendices), "=")
}

// writeTextBody writes a summary and its sections, whose headings it underlines with a rule.
func writeTextBody(ctx context.Context, w *bufio.Writer, d *Document, rule string) error {
	writeHeading(w, d.Title, "=")
	if d.Subtitle != "" {
		fmt.Fprintln(w, visible(d.Subtitle))
	}
	if d.Headline.Word != "" {
		fmt.Fprintf(w, "\n%s\n", visible(d.Headline.String()))
	}
	if err := writeTextTables(ctx, w, footed(d.causes(), nil), rule); err != nil {
		return err
	}
	if d.Headline.Word != "" || d.Causes != nil {
		w.WriteByte('\n')
	}
	if d.Causes != nil {
		writeHeading(w, factsHeading, rule)
	}
	if b := d.Contents; b != nil {
		if err := writeTextTable(ctx, w, footedTable{Table: b.table(), footnotes: b.Footnotes}); err != nil {
			return err
		}
		w.WriteByte('\n')
	}
	facts := d.factsAndNotes()
	width := labelWidth(facts)
	for _, fact := range facts {
		fmt.Fprintf(w, "%s  %s\n", output.AppendPadded(nil, []byte(visible(fact.Label)), width, false), visible(fact.Text))
	}
	return writeTextTables(ctx, w, footed(d.Breakdowns, d.Sections), rule)
}

func writeTextTables(ctx context.Context, w *bufio.Writer, tables []footedTable, rule string) error {
	for _, t := range tables {
		w.WriteByte('\n')
		writeHeading(w, t.Name, rule)
		if err := writeTextTable(ctx, w, t); err != nil {
			return err
		}
	}
	return nil
}

func writeTextTable(ctx context.Context, w *bufio.Writer, t footedTable) error {
	if t.verbatim {
		return writeLines(ctx, w, t.Table, "")
	}
	if err := output.WriteTable(ctx, w, output.Text, t.Table, output.Options{}); err != nil {
		return err
	}
	for _, note := range t.footnotes {
		fmt.Fprintln(w, words.Printable(note))
	}
	return nil
}

// writeLines writes a verbatim table's heading, and then each line after a prefix.
func writeLines(ctx context.Context, w *bufio.Writer, t output.Table, prefix string) error {
	fmt.Fprintf(w, "%s:\n\n", t.Columns[0])
	return t.Stream(ctx, w, func(dst []byte, row []output.Cell) []byte {
		return fmt.Appendln(dst, prefix+words.Printable(string(row[0].Text)))
	})
}

func writeHeading(w *bufio.Writer, text, rule string) {
	shown := output.Visible([]byte(text))
	fmt.Fprintf(w, "%s\n%s\n", shown, strings.Repeat(rule, output.Width(shown)))
}

func labelWidth(facts []Fact) int {
	width := 0
	for _, fact := range facts {
		width = max(width, output.Width(output.Visible([]byte(fact.Label))))
	}
	return width
}
