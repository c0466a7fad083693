package suppress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Importing is what is known of a job, for reading a spreadsheet of its suppressions.
type Importing struct {
	// Key and Sources let a column be headed isin or alpha, for key.isin or values.alpha.
	Key, Sources []string
	// Scope and Verdict are for the rows that give none.
	Scope   Scope
	Verdict string
	// Many is set if the job compares many tables, and Table is then for the rows that name none.
	Many  bool
	Table string
	// Keys go by the folded names of many tables. They say what a column headed key holds in each row.
	Keys map[string][]string
}

// ErrNoTable is the fault of a row that names none of a job's many tables.
var ErrNoTable = errors.New(`this row names no table, and the job compares many; ` +
	`give it in a column headed "table", or for all rows with --in-table`)

// place gives an entry that names no table the one for such rows. Its id is from a job
// of one table, and the same as that of a like difference in any other, so it gets a new one.
func (job Importing) place(entry *Entry) {
	if job.Table == "" || len(entry.Tables) > 0 {
		return
	}
	entry.Target = entry.In(job.Table)
	if entry.ID != "" {
		entry.ID = fmt.Sprintf("%016x", xxh3.HashString(entry.ID+" "+table.FoldName(job.Table)))
	}
}

// Imported is an entry from a spreadsheet. Its author and date may be missing.
type Imported struct {
	Entry
	Place table.Place
	// Stamped is set if it was typed into a report.
	Stamped bool
}

// headings are the names that people give to the fields of an entry, folded.
var headings = map[string][]string{
	"id":           {"suppression", "suppression id", "difference id", "id"},
	"scope":        {"scope"},
	"table":        {"table", "table name", "sheet"},
	"column":       {"column", "column name", "field", "field name"},
	"kind":         {"kind"},
	"missing_from": {"missing from"},
	"duplicate":    {"duplicate"},
	"when":         {"when", "formula", "condition"},
	"cap":          {"cap", "limit"},
	"verdict":      {"verdict", "cause", "category"},
	"reason":       {"reason", "explanation", "comment", "comments", "note", "notes", "why"},
	"author":       {"author", "by", "who", "added by", "approved by", "analyst"},
	"date":         {"date", "added", "added on", "date added"},
	"expires": {
		"expires", "expires on", "expiry", "expiry date", "expiration", "expiration date", "until", "valid until",
	},
}

// sheetReader knows which column of a spreadsheet holds what.
type sheetReader struct {
	Importing
	*entryReader
	names []string
	// taken marks the columns whose meaning is known.
	taken   []bool
	columns map[string]int
	// groups go with fieldGroups.
	groups [4][]namedColumn
	// keyParts take the place of the key's group in a sheet of many tables.
	keyParts []keyPart
}

type namedColumn struct {
	name string
	at   int
}

// readSheet reads a list of suppressions from a table, and names the columns that
// it made no use of. It fails at the first row that is not a sound entry.
func readSheet(
	ctx context.Context,
	t *table.Table,
	long *longTexts,
	job Importing,
) (rows []Imported, unused []string, err error) {
	r := &sheetReader{Importing: job, entryReader: newEntryReader(), names: t.Names(), columns: map[string]int{}}
	r.fields[approval.EditorsField] = yamlfile.Text(func(text string) error {
		r.entry.written.SetEditors(strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' }))
		return nil
	})
	if unused, err = r.findColumns(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", t.Parts[0].Origin, err)
	}
	err = t.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
		for at := range cells {
			if err := long.restore(&cells[at]); err != nil {
				return fmt.Errorf("%s: %w", place, err)
			}
		}
		entries, err := r.row(cells)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		for _, entry := range entries {
			rows = append(rows, Imported{Entry: entry, Place: place})
		}
		return nil
	})
	return rows, unused, err
}

// take claims the free column with the first of some headings that one has, and returns its place or -1.
func (r *sheetReader) take(names ...string) int {
	for _, name := range names {
		for at := range r.names {
			if !r.taken[at] && table.SameName(r.names[at], name) {
				r.taken[at] = true
				return at
			}
		}
	}
	return -1
}

func (r *sheetReader) addToGroup(group int, name string, at int) {
	if at >= 0 {
		r.groups[group] = append(r.groups[group], namedColumn{name, at})
	}
}

// ofTables reports whether the sheet's rows may name tables. To a team with a job of
// one table, such a column in a sheet of their own is a remark like any other.
func (r *sheetReader) ofTables() bool {
	return r.Many || slices.Contains(r.names, "suppression") && slices.Contains(r.names, "table")
}

// findGroups finds the columns of fieldGroups. Bare names count only in a group that has no heading such as key.isin.
func (r *sheetReader) findGroups() error {
	for at, name := range r.names {
		prefix, rest, _ := strings.Cut(strings.TrimSpace(name), ".")
		for g, group := range fieldGroups {
			if rest != "" && strings.EqualFold(prefix, group.name) {
				r.addToGroup(g, rest, at)
				r.taken[at] = true
			}
		}
	}
	if r.ofTables() && r.groups[keyGroup] == nil {
		r.findKeyParts()
	}
	for g, names := range [][]string{keyGroup: r.Key, valuesGroup: r.Sources} {
		if len(r.groups[g]) > 0 || g == keyGroup && r.keyParts != nil {
			continue
		}
		for _, name := range names {
			at := r.take(name)
			suffixed := r.take(name + " value")
			if at >= 0 && suffixed >= 0 {
				return fmt.Errorf("the columns %s and %s could both hold the value of %s; remove or rename one",
					words.Quote(r.names[at]), words.Quote(r.names[suffixed]), words.Quote(name))
			}
			r.addToGroup(g, name, max(at, suffixed))
		}
	}
	if len(r.Key) == 1 && r.groups[keyGroup] == nil {
		r.addToGroup(keyGroup, r.Key[0], r.take("key"))
	}
	return nil
}

func (r *sheetReader) findColumns() (unused []string, err error) {
	r.taken = make([]bool, len(r.names))
	if err := r.findGroups(); err != nil {
		return nil, err
	}
	var lacking []string
	for _, field := range slices.Sorted(maps.Keys(headings)) {
		if field == "table" && !r.ofTables() {
			continue
		}
		r.columns[field] = r.take(headings[field]...)
		if r.columns[field] < 0 {
			lacking = append(lacking, headings[field]...)
		}
	}
	r.columns[approval.EditorsField] = r.take("edited by")
	// A comment is the reason, unless the sheet has both.
	r.columns["owner"] = r.take("owner", "assigned to", "assignee")
	r.columns["comment"] = r.take("comment", CommentHeading)
	if r.groups[keyGroup] == nil && r.keyParts == nil {
		lacking = append(lacking, r.Key...)
	}
	for at, name := range r.names {
		if r.taken[at] {
			continue
		}
		// Passing over a misspelt expiry or key would widen what the entries cover.
		folded := []rune(table.FoldName(name))
		near := slices.IndexFunc(lacking, func(known string) bool {
			return len(known) > 3 && words.Distance(folded, []rune(table.FoldName(known))) == 1
		})
		if near >= 0 {
			meant := words.Quote(lacking[near])
			return nil, fmt.Errorf("the heading %s is not understood; did you mean %s?", words.Quote(name), meant)
		}
		unused = append(unused, name)
	}
	if r.columns["reason"] < 0 && r.columns["owner"] < 0 && r.columns["comment"] < 0 {
		return nil, errors.New(`no column is headed "reason"; tieout suppress export writes a sheet with all the headings`)
	}
	return unused, nil
}

// row returns an entry for each of the verdict, the owner and the comment that a row has.
func (r *sheetReader) row(cells []table.Cell) ([]Entry, error) {
	r.entry = Entry{Target: Target{Scope: r.Scope}, Note: Note{Verdict: r.Verdict}}
	text := func(field string) string {
		if at := r.columns[field]; at >= 0 {
			return unescapeCell(string(cells[at].Bytes))
		}
		return ""
	}
	verdict := VerdictName(text("verdict"))
	followsUp := text("owner") != "" || text("comment") != ""
	unexplained := verdict == Divergent || verdict == "" && (followsUp || r.columns["reason"] < 0)
	untagged := verdict == NoProof || unexplained && text("reason") == ""
	if untagged && !followsUp {
		return nil, nil
	}
	// In this order, the scope is known before the table.
	for _, field := range slices.Sorted(maps.Keys(r.columns)) {
		if value := text(field); value != "" && (field != "verdict" || verdict != Divergent && !untagged) {
			if err := r.fields[field](nodeFor(field, value, r.entry.Scope)); err != nil {
				return nil, fmt.Errorf("column %s: %w", words.Quote(r.names[r.columns[field]]), cmp.Or(errors.Unwrap(err), err))
			}
		}
	}
	entry := r.entry
	for g, columns := range r.groups {
		*fieldGroups[g].of(&entry.Target) = readGroup(columns, cells, entry.Scope == Pattern)
	}
	if r.keyParts != nil {
		var err error
		if entry.Key, err = r.readKey(&entry, cells); err != nil {
			return nil, err
		}
	}
	entries := entry.split(!untagged)
	err := checkImported(entries)
	if err != nil && r.Many && r.Table == "" && len(entry.Tables) == 0 {
		err = ErrNoTable // which may be why its key was not found
	}
	return entries, err
}

// split parts what one row says into entries. tagged is set if it has a verdict or a reason.
func (e Entry) split(tagged bool) (entries []Entry) {
	wide := e.Widened(max(e.Scope, AnyValue))
	if e.Owner != "" {
		entries = append(entries, Assignment(wide, e.Owner))
	}
	if e.Comment != "" {
		entries = append(entries, Comment(wide, e.Comment, 0))
	}
	if tagged {
		e.Owner, e.Comment = "", ""
		return append([]Entry{e}, entries...)
	}
	// In an exported list, the row is that very entry.
	if len(entries) == 1 && e.Scope != Pinned {
		entries[0].ID = cmp.Or(e.ID, entries[0].ID)
	}
	for i := range entries {
		entries[i].Author, entries[i].Date, entries[i].Expires = e.Author, e.Date, e.Expires
	}
	return entries
}

// nodeFor returns a cell as the list's file would have it.
func nodeFor(field, text string, scope Scope) *yamlfile.Node {
	switch field {
	case "table":
		if scope == Pattern {
			return yamlfile.InlineList(ParseTables(text))
		}
	case "missing_from":
		return yamlfile.InlineList(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }))
	case "scope", "kind":
		text = strings.ReplaceAll(table.FoldName(text), " ", "-")
	case "date", "expires":
		text = strings.TrimSuffix(text, "T00:00:00")
		if strings.EqualFold(text, "never") {
			text = ""
		}
	}
	return yamlfile.Scalar(text)
}

// readGroup takes a blank among filled cells for an empty value, but in a pattern for any.
func readGroup(columns []namedColumn, cells []table.Cell, pattern bool) (fields []Field) {
	if !slices.ContainsFunc(columns, func(c namedColumn) bool { return !cells[c.at].Blank() }) {
		return nil
	}
	for _, column := range columns {
		if text := strings.TrimSpace(string(cells[column.at].Bytes)); text != notPinned && (text != "" || !pattern) {
			fields = append(fields, Field{column.name, unescapeCell(text)})
		}
	}
	return fields
}
