package reports

import (
	"bufio"
	"bytes"
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/output"
)

// writeMarkdown writes the flavour that GitHub and GitLab render.
func writeMarkdown(ctx context.Context, w *bufio.Writer, d *Document) error {
	return writeMarkdownUnder(ctx, w, d, "#")
}

// writeMarkdownUnder writes a document, or a part of one, whose title has the given marks.
func writeMarkdownUnder(ctx context.Context, w *bufio.Writer, d *Document, marks string) error {
	text := func(s string) []byte { return appendMarkdown(nil, []byte(s)) }
	tables := func(tables ...footedTable) error {
		for _, t := range tables {
			if t.Name != d.Title && t.Name != "" {
				fmt.Fprintf(w, "\n%s# %s\n", marks, text(t.Name))
			}
			if err := writeMarkdownTable(ctx, w, t); err != nil {
				return err
			}
			for _, note := range t.footnotes {
				fmt.Fprintf(w, "\n%s\n", text(note))
			}
		}
		return nil
	}
	fmt.Fprintf(w, "%s %s\n", marks, text(d.Title))
	if d.Subtitle != "" {
		fmt.Fprintf(w, "\n%s\n", text(d.Subtitle))
	}
	if d.Headline.Word != "" {
		fmt.Fprintf(w, "\n**%s**: %s\n", text(d.Headline.badge()), text(d.Headline.Text))
	}
	if err := tables(footed(d.causes(), nil)...); err != nil {
		return err
	}
	if d.Causes != nil {
		fmt.Fprintf(w, "\n%s# %s\n", marks, factsHeading)
	}
	if b := d.Contents; b != nil {
		if err := tables(footedTable{Table: output.TableOf("", b.Columns, b.Rows), footnotes: b.Footnotes}); err != nil {
			return err
		}
	}
	if len(d.Facts)+len(d.Notes) > 0 {
		w.WriteByte('\n')
	}
	for _, fact := range d.factsAndNotes() {
		fmt.Fprintf(w, "- **%s:** %s\n", text(fact.Label), text(fact.Text))
	}
	if err := tables(footed(d.Breakdowns, d.Sections)...); err != nil {
		return err
	}
	for _, part := range d.Parts {
		w.WriteByte('\n')
		if err := writeMarkdownUnder(ctx, w, part, marks+"#"); err != nil {
			return err
		}
	}
	return tables(footed(nil, d.Appendices)...)
}

func writeMarkdownTable(ctx context.Context, w *bufio.Writer, t footedTable) error {
	if t.verbatim {
		w.WriteByte('\n')
		return writeLines(ctx, w, t.Table, "    ") // which makes them a block of code
	}
	shape, err := output.Measure(ctx, t.Table)
	if err != nil {
		return err
	}
	if shape.Rows == 0 {
		_, err := w.WriteString("\n" + none + "\n")
		return err
	}
	w.WriteByte('\n')
	w.Write(appendMarkdownRow(nil, t.Header()))
	for _, numeric := range shape.Numeric {
		w.WriteString("|---")
		if numeric {
			w.WriteByte(':')
		}
	}
	w.WriteString("|\n")
	return t.Stream(ctx, w, appendMarkdownRow)
}

func appendMarkdownRow(dst []byte, row []output.Cell) []byte {
	for i := range row {
		cell, emphasis := &row[i], ""
		if cell.Mark == output.Remark {
			emphasis = "*"
		}
		dst = append(dst, "| "...)
		dst = append(dst, emphasis...)
		dst = appendMarkdown(dst, cell.Text)
		dst = append(dst, emphasis...)
		dst = append(dst, ' ')
	}
	return append(dst, "|\n"...)
}

// appendMarkdown escapes whatever could start markup or a link inside a line.
func appendMarkdown(dst, text []byte) []byte {
	text = output.Visible(text)
	for i, c := range text {
		switch c {
		case '\\', '`', '*', '[', ']', '<', '>', '&', '|', '~', '$', '#', '!', '@', '{':
			dst = append(dst, '\\')
		case '_':
			// Between two letters it means nothing, and column names are full of them.
			if i == 0 || i == len(text)-1 || !isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1]) {
				dst = append(dst, '\\')
			}
		case '/', '.':
			if bytes.HasSuffix(text[:i], []byte(":")) || bytes.HasSuffix(text[:i], []byte("www")) {
				dst = append(dst, '\\')
			}
		}
		dst = append(dst, c)
	}
	return dst
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
