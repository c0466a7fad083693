package suppress

import (
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// StampHeading heads the column of a report that holds stamps.
const StampHeading = "Pin (for tieout suppress import)"

// The headings of the columns of a report in which people give an owner, and write a comment.
const (
	OwnerHeading   = "Owner"
	CommentHeading = "New comment"
)

// Shown is what a report says beside a difference.
type Shown struct {
	Verdict, Reason, Owner string
	Comments               int
}

// AppendStamp appends a pinned target as one line of the list's own format, with
// what a report shows beside it. The values in a workbook's
// cells are for people, and may be rounded, retyped or cut; an import pins these.
func AppendStamp(dst []byte, t *Target, shown Shown) []byte {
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
	text("verdict", shown.Verdict)
	text("reason", shown.Reason)
	text("owner", shown.Owner)
	if shown.Comments > 0 {
		text("comments", strconv.Itoa(shown.Comments))
	}
	return append(dst, '}')
}

// parseStamp reads what AppendStamp wrote.
func parseStamp(text string) (Target, Shown, error) {
	var shown Shown
	reader := newEntryReader()
	reader.fields["verdict"] = yamlfile.String(&shown.Verdict)
	reader.fields["reason"] = yamlfile.String(&shown.Reason)
	reader.fields["owner"] = yamlfile.String(&shown.Owner)
	reader.fields["comments"] = yamlfile.Parsed(&shown.Comments, strconv.Atoi)
	document, err := yamlfile.Parse([]byte(text))
	if err == nil {
		err = yamlfile.Fields(document.Content[0], reader.fields)
	}
	if err != nil || reader.entry.Kind == "" {
		return Target{}, shown, fmt.Errorf("the column %q is not as tieout wrote it, so the values to pin are not known; "+
			"export the report again", StampHeading)
	}
	return reader.entry.Target, shown, nil
}
