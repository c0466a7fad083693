package suppress

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// In returns the target for one of many tables, unless it names its own, or the name is empty.
func (t Target) In(name string) Target {
	if name == "" || len(t.Tables) > 0 {
		return t
	}
	if t.Scope == Pattern {
		name = table.QuoteGlob(name)
	}
	t.Tables = []string{name}
	return t
}

// TableNames parts the target's tables into plain names and globs.
func (t *Target) TableNames() (names, globs []string) {
	if t.Scope != Pattern {
		return t.Tables, nil
	}
	for _, glob := range t.Tables {
		if name, plain := table.UnquoteGlob(glob); plain {
			names = append(names, name)
		} else {
			globs = append(globs, glob)
		}
	}
	return names, globs
}

// IsFor reports whether the target is about a table. The only one of a job has no name.
func (t *Target) IsFor(name string) bool {
	if name == "" {
		return len(t.Tables) == 0
	}
	names, globs := t.TableNames()
	fits := func(glob string) bool { return table.MatchName(glob, name) }
	return table.FindName(names, name) >= 0 || slices.ContainsFunc(globs, fits)
}

// ForSeveral reports whether the target may be about more than one table.
func (t *Target) ForSeveral() bool {
	if len(t.Tables) != 1 {
		return len(t.Tables) > 1
	}
	_, globs := t.TableNames()
	return len(globs) > 0
}

// sameTables returns texts that are the same for targets that name the same tables.
func (t *Target) sameTables() []string {
	var folded []string
	for _, name := range t.Tables {
		folded = append(folded, table.FoldName(name))
	}
	slices.Sort(folded)
	return slices.Compact(folded)
}

func (t *Target) checkTables() error {
	switch {
	case slices.ContainsFunc(t.Tables, func(name string) bool { return strings.TrimSpace(name) == "" }):
		return errors.New("this suppression has a table with no name; give one, or remove it")
	case t.Scope != Pattern && len(t.Tables) > 1:
		return errors.New("only a suppression of scope pattern is for several tables; keep one")
	}
	return nil
}

// CheckPlace fails if the target can cover nothing in a job that compares many tables, or in one that does not.
func (t *Target) CheckPlace(many bool) error {
	switch {
	case many && len(t.Tables) == 0:
		return errors.New("it names no table, and the job compares many")
	case !many && len(t.Tables) > 0:
		return errors.New("it names a table, and the job compares only one")
	}
	return nil
}

// TablesText returns the target's tables as a line of text. ParseTables reads a pattern's.
func (t *Target) TablesText() string {
	if t.Scope != Pattern {
		return strings.Join(t.Tables, "")
	}
	texts := slices.Clone(t.Tables)
	for i, name := range texts {
		if strings.ContainsAny(name, `,"`) || strings.TrimSpace(name) != name {
			texts[i] = strconv.Quote(name)
		}
	}
	return strings.Join(texts, ", ")
}

// ParseTables reads the tables of a pattern. Commas part them, and one that has a comma is in quotes.
func ParseTables(text string) []string {
	var names []string
	for {
		text = strings.TrimLeft(text, ", \t\r\n")
		if text == "" {
			return names
		}
		var name string
		if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
			name, _ = strconv.Unquote(quoted) // it was just found sound
			text = text[len(quoted):]
		} else {
			name, text, _ = strings.Cut(text, ",")
			name = strings.TrimSpace(name)
		}
		names = append(names, name)
	}
}
