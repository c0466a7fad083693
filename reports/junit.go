package reports

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// A failure lists no more than this, because CI servers refuse a large file.
const junitRows, junitCharacters = 1000, 200

// junitRowsInAll is what the failures of many tables share.
const junitRowsInAll = 20 * junitRows

// writeJUnit writes a test case per check. A document without checks is one
// case, which fails if its headline does.
func writeJUnit(ctx context.Context, w *bufio.Writer, d *Document) error {
	checks := []Check{{Name: d.Title, Details: d.Data}}
	if d.Checks != nil {
		checks = d.Checks()
	} else if d.Headline.Failed {
		checks[0].Failure = d.Headline.Text
	}
	failures, faults := 0, 0
	for _, check := range checks {
		if check.Failure != "" {
			failures++
		}
		if check.Error != "" {
			faults++
		}
	}
	const format = `name="%s" tests="%d" failures="%d" errors="%d"`
	counts := fmt.Sprintf(format, escaped(d.Title), len(checks), failures, faults)
	fmt.Fprintf(w, "%s<testsuites %s>\n  <testsuite %[2]s>\n    <properties>\n", xml.Header, counts)
	for _, total := range d.Totals {
		value := output.AppendXML(nil, total.Value.Text)
		fmt.Fprintf(w, "      <property name=\"%s\" value=\"%s\"/>\n", escaped(total.Name), value)
	}
	w.WriteString("    </properties>\n")
	for _, check := range checks {
		rows := junitRows
		if check.Table != "" {
			rows = min(rows, max(junitRowsInAll/max(failures, 1), 1))
		}
		if err := writeTestCase(ctx, w, cmp.Or(check.Table, d.Title), check, rows); err != nil {
			return err
		}
	}
	w.WriteString("    <system-out>")
	for _, fact := range d.factsAndNotes() {
		fmt.Fprintf(w, "%s: %s\n", escaped(fact.Label), escaped(fact.Text))
	}
	_, err := w.WriteString("</system-out>\n  </testsuite>\n</testsuites>\n")
	return err
}

func writeTestCase(ctx context.Context, w *bufio.Writer, class string, check Check, rows int) error {
	var details bytes.Buffer
	if check.Details.Rows != nil {
		e, err := excerptOf(ctx, check.Details, rows, junitCharacters, visible)
		if err != nil {
			return err
		}
		shown := output.TableOf("", check.Details.Columns, e.rows)
		if err := output.WriteTable(ctx, &details, output.Text, shown, output.Options{}); err != nil {
			return err
		}
		details.WriteString(e.omitted())
	}
	body := bytes.ReplaceAll(output.AppendXML(nil, details.Bytes()), []byte("&#10;"), []byte("\n"))
	fmt.Fprintf(w, `    <testcase classname="%s" name="%s"`, escaped(class), escaped(check.Name))
	switch {
	case check.Error != "":
		fmt.Fprintf(w, ">\n      <error message=\"%s\"/>\n    </testcase>\n", escaped(check.Error))
	case check.Failure != "":
		fmt.Fprintf(w, ">\n      <failure message=\"%s\">%s</failure>\n    </testcase>\n", escaped(check.Failure), body)
	case len(body) > 0:
		fmt.Fprintf(w, ">\n      <system-out>%s</system-out>\n    </testcase>\n", body)
	default:
		w.WriteString("/>\n")
	}
	return nil
}

// escaped returns one line of text for XML or HTML.
func escaped(text string) []byte { return output.AppendXML(nil, []byte(words.Printable(text))) }
