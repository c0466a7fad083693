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
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
)

var (
	//go:embed html.css
	htmlStyle string
	//go:embed html_rows.js
	htmlRows string
	//go:embed html_grid.js
	htmlGrid string
	//go:embed html_record.js
	htmlRecord string
	//go:embed html_print.js
	htmlPrint string
	//go:embed html.js
	htmlStart string
)

// writeHTML writes one file that needs nothing else. The summary is markup. The
// sections are lines of text, of which the script draws a page at a time.
func writeHTML(ctx context.Context, w *bufio.Writer, d *Document) error {
	script := `"use strict";` + "\n" + htmlRows + htmlGrid + htmlRecord + htmlPrint + htmlStart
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
`, digest(htmlStyle), digest(script), escaped(d.Title), htmlStyle)
	writeHTMLFront(w, d, fmt.Sprintf("<p>%s</p>", escaped(d.Subtitle)))
	w.WriteString("<noscript><p>The tables of this report need JavaScript. Open the file in a browser.</p></noscript>\n")
	records := newRecordBook(d.Full)
	if err := writeHTMLSections(ctx, w, d.Sections, records); err != nil {
		return err
	}
	for _, part := range d.Parts {
		w.WriteString("<article>")
		writeHTMLFront(w, part, `<a href="#">Back to the tables</a>`)
		if err := writeHTMLSections(ctx, w, part.Sections, records); err != nil {
			return err
		}
		w.WriteString("</article>\n")
	}
	if len(d.Parts) > 0 && len(listed(d.Appendices)) > 0 {
		w.WriteString("<header class=\"appendices\"><h1>Appendices</h1></header>\n")
	}
	if err := writeHTMLSections(ctx, w, d.Appendices, records); err != nil {
		return err
	}
	if err := writeHTMLData(w, "shapes", records.shapes); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "<script>%s</script>\n</body>\n</html>\n", script)
	return err
}

// digest names a script or style in a policy. Browsers read CRLF, which a checkout on Windows may have, as LF.
func digest(source string) string {
	sum := sha256.Sum256(bytes.ReplaceAll([]byte(source), []byte("\r\n"), []byte("\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// writeHTMLFront writes what is printed on one page: the title, some markup beside it, and the summary.
func writeHTMLFront(w *bufio.Writer, d *Document, beside string) {
	const head = `<div class="front summarised-%t"><header><h1>%s</h1>%s</header>` + "\n"
	fmt.Fprintf(w, head, d.hasSummary(), escaped(visible(d.Title)), beside)
	if d.hasSummary() {
		writeHTMLSummary(w, d)
	}
	w.WriteString("</div>\n")
}

func writeHTMLSummary(w *bufio.Writer, d *Document) {
	if h := d.Headline; h.Word != "" {
		const headline = `<p class="headline failed-%t"><strong>%s</strong> %s</p>` + "\n"
		fmt.Fprintf(w, headline, h.Failed, escaped(h.badge()), escaped(h.Text))
	}
	w.WriteString("<div class=\"summary\">\n")
	if d.Causes != nil {
		writeHTMLBreakdown(w, *d.Causes, "card causes")
	}
	w.WriteString("<div class=\"card facts\"><h2>" + factsHeading + "</h2><dl>\n")
	for _, fact := range d.factsAndNotes() {
		fmt.Fprintf(w, "<dt>%s</dt><dd>%s</dd>\n", escaped(fact.Label), escaped(fact.Text))
	}
	w.WriteString("</dl></div>\n")
	if d.Contents != nil {
		writeHTMLContents(w, *d.Contents)
	}
	for _, b := range d.Breakdowns {
		writeHTMLBreakdown(w, b, "card")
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
	writeHTMLBreakdown(w, b, "card")
	w.WriteString("</nav>\n")
}

var htmlMarks = [...]string{output.Differs: "differs", output.Explained: "explained", output.Remark: "remark"}

func writeHTMLBreakdown(w *bufio.Writer, b Breakdown, class string) {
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
