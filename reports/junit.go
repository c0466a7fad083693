package reports

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"fmt"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
)

// A failure lists no more than this, because CI servers refuse a large file.
const junitRows, junitCharacters = 1000, 200

// writeJUnit writes a test case per check. A document without checks is one
// case, which fails if its headline does.
func writeJUnit(ctx context.Context, w *bufio.Writer, d *Document) error {
	checks := []Check{{Name: d.Title, Details: d.Data}}
	if d.Checks != nil {
		checks = d.Checks()
	} else if d.Headline.Failed {
		checks[0].Failure = d.Headline.Text
	}
	failures := 0
	for _, check := range checks {
		if check.Failure != "" {
			failures++
		}
	}
	counts := fmt.Sprintf(`name="%s" tests="%d" failures="%d" errors="0"`, escaped(d.Title), len(checks), failures)
	fmt.Fprintf(w, "%s<testsuites %s>\n  <testsuite %[2]s>\n    <properties>\n", xml.Header, counts)
	for _, total := range d.Totals {
		value := output.AppendXML(nil, total.Value.Text)
		fmt.Fprintf(w, "      <property name=\"%s\" value=\"%s\"/>\n", escaped(total.Name), value)
	}
	w.WriteString("    </properties>\n")
	for _, check := range checks {
		if err := writeTestCase(ctx, w, d.Title, check); err != nil {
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

func writeTestCase(ctx context.Context, w *bufio.Writer, suite string, check Check) error {
	var details bytes.Buffer
	if check.Details.Rows != nil {
		e, err := excerptOf(ctx, check.Details, junitRows, junitCharacters, visible)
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
	fmt.Fprintf(w, `    <testcase classname="%s" name="%s"`, escaped(suite), escaped(check.Name))
	switch {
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
