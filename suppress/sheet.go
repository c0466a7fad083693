package suppress

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// fieldGroups are the parts of a target that take a column for each of their names, as in values.alpha.
var fieldGroups = []struct {
	name string
	of   func(*Target) *[]Field
}{
	{"key", func(t *Target) *[]Field { return &t.Key }},
	{"values", func(t *Target) *[]Field { return &t.Values }},
	{"stored", func(t *Target) *[]Field { return &t.Stored }},
	{"contents", func(t *Target) *[]Field { return &t.Contents }},
}

// The places in fieldGroups.
const (
	keyGroup = iota
	valuesGroup
	storedGroup
	contentsGroup
)

// notPinned stands for a source or a key column that other entries have, and this one does not.
const notPinned = "(none)"

type sheetColumn struct {
	name string
	text func(*Entry) string
}

// Sheet returns a list as a table that Import reads back without loss. Every
// cell is text, so that no spreadsheet turns 007 into 7.
func Sheet(entries []*Entry) output.Table {
	plain := func(name string, text func(*Entry) string) sheetColumn {
		return sheetColumn{name, func(e *Entry) string { return escapeCell(text(e)) }}
	}
	columns := slices.Concat(
		[]sheetColumn{
			plain("suppression", func(e *Entry) string { return e.ID }),
			plain("scope", func(e *Entry) string { return e.Scope.String() }),
		},
		tableColumn(entries),
		keyColumns(entries),
		[]sheetColumn{plain("column", func(e *Entry) string { return e.Column })},
		groupColumns(entries, valuesGroup),
		[]sheetColumn{
			plain("verdict", func(e *Entry) string { return e.Verdict }),
			plain("reason", func(e *Entry) string { return e.Reason }),
			plain("author", func(e *Entry) string { return e.Author }),
			plain("date", func(e *Entry) string { return dayText(e.Date) }),
			plain("expires", func(e *Entry) string { return dayText(e.Expires) }),
			plain("kind", func(e *Entry) string { return e.Kind }),
			plain("missing_from", func(e *Entry) string { return strings.Join(e.MissingFrom, ", ") }),
			plain("when", func(e *Entry) string { return e.When }),
			plain("cap", func(e *Entry) string { return capText(e.Cap) }),
		},
		editorsColumn(entries),
		followUpColumns(entries),
		duplicateColumn(entries),
		groupColumns(entries, storedGroup),
		groupColumns(entries, contentsGroup),
	)
	names := make([]string, len(columns))
	rows := make([][]output.Cell, len(entries))
	textFormat := table.FormatOf("@")
	for c, column := range columns {
		names[c] = column.name
		for i, entry := range entries {
			rows[i] = append(rows[i], output.Cell{Text: []byte(column.text(entry)), Format: textFormat})
		}
	}
	return output.TableOf("Suppressions", names, rows)
}

// tableColumn is there only if some entry needs it.
func tableColumn(entries []*Entry) []sheetColumn {
	if !NameTables(entries) {
		return nil
	}
	return []sheetColumn{{"table", func(e *Entry) string { return escapeCell(e.TablesText()) }}}
}

// NameTables reports whether some of the entries name a table.
func NameTables(entries []*Entry) bool {
	return slices.ContainsFunc(entries, func(e *Entry) bool { return len(e.Tables) > 0 })
}

// editorsColumn is there only if some entry needs it. A name may have a comma, so each has a line.
func editorsColumn(entries []*Entry) []sheetColumn {
	if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Editors() != nil }) {
		return nil
	}
	text := func(e *Entry) string { return escapeCell(strings.Join(e.Editors(), "\n")) }
	return []sheetColumn{{approval.EditorsField, text}}
}

// followUpColumns are there only if some entry needs them.
func followUpColumns(entries []*Entry) []sheetColumn {
	if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.FollowsUp() }) {
		return nil
	}
	return []sheetColumn{
		{"owner", func(e *Entry) string { return escapeCell(e.Owner) }},
		{"comment", func(e *Entry) string { return escapeCell(e.Comment) }},
	}
}

// duplicateColumn is there only if some entry needs it.
func duplicateColumn(entries []*Entry) []sheetColumn {
	if !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Duplicate }) {
		return nil
	}
	return []sheetColumn{{"duplicate", func(e *Entry) string { return strconv.FormatBool(e.Duplicate) }}}
}

func capText(limit int) string {
	if limit == 0 {
		return ""
	}
	return strconv.Itoa(limit)
}

func dayText(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}

func groupColumns(entries []*Entry, group int) []sheetColumn {
	var columns []sheetColumn
	seen := map[string]bool{}
	of := fieldGroups[group].of
	for _, entry := range entries {
		for _, field := range *of(&entry.Target) {
			if !seen[field.Name] {
				seen[field.Name] = true
				columns = append(columns, sheetColumn{
					name: fieldGroups[group].name + "." + field.Name,
					text: func(e *Entry) string { return fieldCell(*of(&e.Target), field.Name) },
				})
			}
		}
	}
	return columns
}

func fieldCell(fields []Field, name string) string {
	switch at := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); {
	case len(fields) == 0:
		return ""
	case at < 0:
		return notPinned
	case fields[at].Text == "" || fields[at].Text == notPinned:
		return strconv.Quote(fields[at].Text)
	default:
		return escapeCell(fields[at].Text)
	}
}

// escapeCell puts quotes around text that a spreadsheet or unescapeCell would change.
func escapeCell(text string) string {
	odd := func(r rune) bool { return !strconv.IsPrint(r) && r != '\n' }
	if unescapeCell(text) != text || strings.ContainsFunc(text, odd) {
		return strconv.Quote(text)
	}
	return text
}

func unescapeCell(text string) string {
	text = strings.TrimSpace(text)
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	// CSV has this mark before text that a spreadsheet would run.
	if rest, marked := strings.CutPrefix(text, "'"); marked && strings.IndexAny(rest, "=+-@＝＋－＠") == 0 {
		return rest
	}
	return text
}
