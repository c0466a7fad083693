package reports

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed" // for the page's style and script
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

var (
	//go:embed html.css
	htmlStyle string
	//go:embed html.js
	htmlScript string
)

// writeHTML writes one file that needs nothing else. The summary is markup. The
// sections are JSON, of which the script draws a page at a time.
func writeHTML(ctx context.Context, w *bufio.Writer, d *Document) error {
	// The policy lets the page run its own script and style, and load nothing.
	fmt.Fprintf(w, `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
`+job.PageMark+`
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src '%s'; script-src '%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
</head>
<body>
<header><h1>%[3]s</h1><p>%[5]s</p></header>
`, digest(htmlStyle), digest(htmlScript), escaped(d.Title), htmlStyle, escaped(d.Subtitle))
	writeHTMLSummary(w, d)
	w.WriteString("<noscript><p>The tables of this report need JavaScript. Open the file in a browser.</p></noscript>\n")
	if err := writeHTMLSections(ctx, w, d.Sections); err != nil {
		return err
	}
	for _, part := range d.Parts {
		const head = `<article><header><h1>%s</h1><a href="#">Back to the tables</a></header>` + "\n"
		fmt.Fprintf(w, head, escaped(visible(part.Title)))
		writeHTMLSummary(w, part)
		if err := writeHTMLSections(ctx, w, part.Sections); err != nil {
			return err
		}
		w.WriteString("</article>\n")
	}
	if len(d.Parts) > 0 && len(listed(d.Appendices)) > 0 {
		w.WriteString("<header class=\"appendices\"><h1>Appendices</h1></header>\n")
	}
	if err := writeHTMLSections(ctx, w, d.Appendices); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "<script>%s</script>\n</body>\n</html>\n", htmlScript)
	return err
}

// digest names a script or style in a policy. Browsers read CRLF, which a checkout on Windows may have, as LF.
func digest(source string) string {
	sum := sha256.Sum256(bytes.ReplaceAll([]byte(source), []byte("\r\n"), []byte("\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func writeHTMLSummary(w *bufio.Writer, d *Document) {
	if !d.hasSummary() {
		return
	}
	if h := d.Headline; h.Word != "" {
		const headline = `<p class="headline failed-%t"><strong>%s</strong> %s</p>` + "\n"
		fmt.Fprintf(w, headline, h.Failed, escaped(h.badge()), escaped(h.Text))
	}
	if d.Contents != nil {
		writeHTMLContents(w, *d.Contents)
	}
	w.WriteString("<div class=\"summary\">\n<div class=\"card\"><h2>Summary</h2><dl>\n")
	for _, fact := range d.factsAndNotes() {
		fmt.Fprintf(w, "<dt>%s</dt><dd>%s</dd>\n", escaped(fact.Label), escaped(fact.Text))
	}
	w.WriteString("</dl></div>\n")
	for _, b := range d.Breakdowns {
		writeHTMLBreakdown(w, b)
	}
	w.WriteString("</div>\n")
	if !d.SignOff {
		return
	}
	w.WriteString(`<div class="sign-off"><h2>Sign-off</h2>`)
	for _, signer := range signers {
		fmt.Fprintf(w, "<p><span>%s</span>", signer)
		for _, name := range signFields {
			fmt.Fprintf(w, "<small>%s</small>", name)
		}
		w.WriteString("</p>")
	}
	w.WriteString("</div>\n")
}

// writeHTMLContents writes the names as sections do, since the script links those that are the same.
func writeHTMLContents(w *bufio.Writer, b Breakdown) {
	b.Rows = slices.Clone(b.Rows)
	for i, row := range b.Rows {
		b.Rows[i] = append([]output.Cell{{Text: output.Visible(row[0].Text)}}, row[1:]...)
	}
	w.WriteString("<nav>")
	writeHTMLBreakdown(w, b)
	w.WriteString("</nav>\n")
}

var htmlMarks = [...]string{output.Differs: "differs", output.Explained: "explained", output.Remark: "remark"}

func writeHTMLBreakdown(w *bufio.Writer, b Breakdown) {
	line := func(start, tag string, row []output.Cell) {
		w.WriteString(start)
		for i, cell := range row {
			class := htmlMarks[cell.Mark]
			if b.numeric(i) {
				class = strings.TrimSpace("number " + class)
			}
			if class != "" {
				class = ` class="` + class + `"`
			}
			fmt.Fprintf(w, "<%s%s>%s</%[1]s>", tag, class, escaped(string(cell.Text)))
		}
	}
	class := "card"
	if b.Wide {
		class += " wide"
	}
	fmt.Fprintf(w, "<div class=%q><h2>%s</h2><table>\n", class, escaped(b.Name))
	line("<tr>", "th", b.table().Header())
	if b.Bars > 0 {
		w.WriteString("<th></th>")
	}
	bars := b.bars()
	for i, row := range b.Rows {
		w.WriteString("</tr>\n")
		start := "<tr>"
		if slices.Contains(b.Strong, i) {
			start = `<tr class="strong">`
		}
		line(start, "td", row)
		if b.Bars == 0 {
			continue
		}
		w.WriteString(`<td class="bars"><svg aria-hidden="true">`)
		for _, bar := range bars[i] {
			const rect = `<rect x="%.2f%%" width="%.2f%%" height="100%%" fill="#%s"/>`
			fmt.Fprintf(w, rect, 100*bar.start, 100*bar.length, bar.colour)
		}
		w.WriteString("</svg></td>")
	}
	w.WriteString("</tr>\n</table>")
	for _, note := range b.Footnotes {
		fmt.Fprintf(w, "<small>%s</small>", escaped(note))
	}
	w.WriteString("</div>\n")
}

func writeHTMLSections(ctx context.Context, w *bufio.Writer, sections []Section) error {
	for _, section := range listed(sections) {
		if err := writeHTMLSection(ctx, w, section); err != nil {
			return err
		}
	}
	return nil
}

// writeHTMLSection writes the header and the rows in chunks, because a browser's strings have a limit.
func writeHTMLSection(ctx context.Context, w *bufio.Writer, s Section) error {
	const open, chunkBytes = `<script type="application/json">[`, 1 << 20
	class := ""
	switch {
	case s.Index:
		class = ` class="index"`
	case s.Starts != nil:
		class = ` class="stacked"`
	}
	fmt.Fprintf(w, "<section%s><h2>%s</h2>\n%s", class, escaped(s.Name), open)
	w.Write(appendHTMLRow(nil, s.Header()))
	size := 0
	err := s.Stream(ctx, w, func(dst []byte, row []output.Cell) []byte {
		if size > chunkBytes {
			dst = append(dst, "]</script>\n"+open...)
			size = 0
		} else {
			dst = append(dst, ",\n"...)
		}
		dst = appendHTMLRow(dst, row)
		size += len(dst)
		return dst
	})
	w.WriteString("]</script>\n</section>\n")
	return err
}

// appendHTMLRow appends an array of the cells' texts. Then comes a string with a
// digit per cell: its mark, plus 4 for a number. Last are the position and the
// value of each cell that would not sort by its text.
func appendHTMLRow(dst []byte, row []output.Cell) []byte {
	start := len(dst)
	dst = append(dst, '[')
	for i := range row {
		dst = append(output.AppendJSON(dst, output.Visible(row[i].Text)), ',')
	}
	dst = append(dst, '"')
	for i := range row {
		flags := int64(row[i].Mark)
		if row[i].Value.Kind == table.Number {
			flags += 4
		}
		dst = strconv.AppendInt(dst, flags, 10)
	}
	dst = append(dst, '"')
	for i := range row {
		if value := row[i].Value; (value.Kind == table.Number || value.Kind == table.Date) && !plainlyWritten(&row[i]) {
			dst = append(dst, ',')
			dst = strconv.AppendInt(dst, int64(i), 10)
			dst = append(dst, ',')
			dst = output.AppendJSON(dst, value.Text)
		}
	}
	dst = append(dst, ']')
	// With no < in it, data cannot end the script element.
	if bytes.IndexByte(dst[start:], '<') >= 0 {
		dst = append(dst[:start], bytes.ReplaceAll(dst[start:], []byte("<"), []byte(`\u003c`))...)
	}
	return dst
}

// plainlyWritten reports whether a cell's text is its value, but for zeros after a decimal point.
func plainlyWritten(cell *output.Cell) bool {
	rest, ok := bytes.CutPrefix(cell.Text, cell.Value.Text)
	return ok && len(bytes.TrimLeft(rest, ".0")) == 0
}
