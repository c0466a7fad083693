package suppress

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// StampHeading heads the column of a report that holds stamps.
const StampHeading = "Pin (for tieout suppress import)"

// AppendStamp appends a pinned target as one line of the list's own format, with
// the verdict and reason that a report shows beside it. The values in a workbook's
// cells are for people, and may be rounded, retyped or cut; an import pins these.
func AppendStamp(dst []byte, t *Target, verdict, reason string) []byte {
	dst = append(append(dst, "{kind: "...), t.Kind...)
	text := func(name, text string) {
		if text != "" {
			dst = append(dst, ", "...)
			dst = append(dst, name...)
			dst = append(dst, ": "...)
			dst = strconv.AppendQuote(dst, text)
		}
	}
	fields := func(name string, fields []Field) {
		for i, field := range fields {
			dst = append(dst, ", "...)
			if i == 0 {
				dst = append(append(dst, name...), ": {"...)
			}
			dst = strconv.AppendQuote(dst, field.Name)
			dst = append(dst, ": "...)
			dst = strconv.AppendQuote(dst, field.Text)
			if i == len(fields)-1 {
				dst = append(dst, '}')
			}
		}
	}
	text("table", t.TablesText())
	fields("key", t.Key)
	text("column", t.Column)
	if len(t.MissingFrom) > 0 {
		dst = append(dst, ", missing_from: ["...)
		for i, name := range t.MissingFrom {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = strconv.AppendQuote(dst, name)
		}
		dst = append(dst, ']')
	}
	if t.Duplicate {
		dst = append(dst, ", duplicate: true"...)
	}
	fields("values", t.Values)
	fields("stored", t.Stored)
	fields("contents", t.Contents)
	text("verdict", verdict)
	text("reason", reason)
	return append(dst, '}')
}

// parseStamp reads what AppendStamp wrote.
func parseStamp(text string) (Entry, error) {
	reader := newEntryReader()
	document, err := yamlfile.Parse([]byte(text))
	if err == nil {
		err = yamlfile.Fields(document.Content[0], reader.fields)
	}
	if err != nil || reader.entry.Kind == "" {
		return Entry{}, fmt.Errorf("the column %q is not as tieout wrote it, so the values to pin are not known; "+
			"export the report again", StampHeading)
	}
	return reader.entry, nil
}

// readReport reads the verdicts and reasons that were typed into a sheet of a
// report. A reason alone gets the given verdict.
func readReport(ctx context.Context, t *table.Table, long *longTexts, verdict string) (rows []Imported, err error) {
	// The sources' own columns may have these names too, but hardly side by side.
	names, ruled := t.Names(), -1
	for at := 1; at < len(names) && ruled < 0; at++ {
		if strings.HasPrefix(names[at-1], "Verdict") && strings.HasPrefix(names[at], "Reason") {
			ruled = at - 1
		}
	}
	if ruled < 0 {
		const apart = `%s: the columns "Verdict" and "Reason" are not side by side; put them back as they were`
		return nil, fmt.Errorf(apart, t.Parts[0].Origin)
	}
	stamp := slices.Index(names, StampHeading)
	id := slices.Index(names, "Difference id")
	err = t.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		for _, at := range []int{stamp, ruled + 1} {
			if err := long.restore(&cells[at]); err != nil {
				return fmt.Errorf("%s: %w", place, err)
			}
		}
		text := func(at int) string { return string(bytes.TrimSpace(cells[at].Bytes)) }
		entry, typed, err := typedEntry(text(stamp), text(ruled), text(ruled+1), verdict)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		if typed && id >= 0 {
			entry.ID = text(id)
		}
		if typed {
			rows = append(rows, Imported{Entry: entry, Place: place, Stamped: true})
		}
		return nil
	})
	return rows, err
}

// typedEntry returns the entry for a row of a report, unless that says what it said when it was written.
func typedEntry(stamp, verdict, reason, usual string) (entry Entry, typed bool, err error) {
	verdict = VerdictName(verdict)
	if verdict == Divergent || verdict == NoProof {
		verdict = ""
	}
	if verdict == "" && reason == "" {
		return entry, false, nil
	}
	if entry, err = parseStamp(stamp); err != nil {
		return entry, false, err
	}
	// A workbook may have changed line ends and control characters.
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.IsControl(r) || '␀' <= r && r <= '␡' {
				return -1
			}
			return r
		}, text)
	}
	if verdict == entry.Verdict && letters(reason) == letters(entry.Reason) {
		return entry, false, nil
	}
	entry.Verdict = cmp.Or(verdict, usual)
	entry.Reason = reason
	return entry, true, entry.Check()
}
