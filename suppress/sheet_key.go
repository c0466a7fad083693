package suppress

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Many tables have many keys, and a column for each name would leave a sheet nearly all
// blanks. So theirs has two columns for each part of a key: its name, and its text.

func keyHeadings(part int) (name, text string) {
	if part == 0 {
		return "key_column", "key"
	}
	suffix := "_" + strconv.Itoa(part+1)
	return "key_column" + suffix, "key" + suffix
}

func keyColumns(entries []*Entry) []sheetColumn {
	if !NameTables(entries) {
		return groupColumns(entries, keyGroup)
	}
	parts := 1
	for _, entry := range entries {
		parts = max(parts, len(entry.Key))
	}
	var columns []sheetColumn
	for part := range parts {
		cell := func(text func(Field) string) func(*Entry) string {
			return func(e *Entry) string {
				if part >= len(e.Key) {
					return ""
				}
				return cmp.Or(escapeCell(text(e.Key[part])), `""`)
			}
		}
		name, text := keyHeadings(part)
		columns = append(columns,
			sheetColumn{name, cell(func(f Field) string { return f.Name })},
			sheetColumn{text, cell(func(f Field) string { return f.Text })},
		)
	}
	return columns
}

// keyPart has the places of the columns for one part of a key. That of the name may be -1.
type keyPart struct{ name, text int }

func (r *sheetReader) findKeyParts() {
	for {
		name, text := keyHeadings(len(r.keyParts))
		at := r.take(text)
		if at < 0 {
			return
		}
		r.keyParts = append(r.keyParts, keyPart{r.take(name), at})
	}
}

// readKey returns the key of a row's entry. A key of one column needs no name.
func (r *sheetReader) readKey(entry *Entry, cells []table.Cell) (key []Field, err error) {
	for n, part := range r.keyParts {
		named := part.name >= 0 && !cells[part.name].Blank()
		if cells[part.text].Blank() && (!named || entry.Scope == Pattern) {
			continue
		}
		field := Field{Text: unescapeCell(string(cells[part.text].Bytes))}
		switch own := r.Keys[table.FoldName(cmp.Or(entry.TablesText(), r.Table))]; {
		case named:
			field.Name = unescapeCell(string(cells[part.name].Bytes))
		case n == 0 && len(own) == 1:
			field.Name = own[0]
		default:
			heading, _ := keyHeadings(n)
			return nil, fmt.Errorf("column %s: this row is for no table with a key of one column; "+
				"name its table, or this part of its key under %q", words.Quote(r.names[part.text]), heading)
		}
		key = append(key, field)
	}
	return key, nil
}
