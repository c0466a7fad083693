package suppress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// Same returns a text that is the same for targets that pick the same differences, whatever their caps.
func (t *Target) Same() string {
	c := *t
	for _, group := range fieldGroups {
		fields := slices.Clone(*group.of(&c))
		for i := range fields {
			fields[i].Name = table.FoldName(fields[i].Name)
		}
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
		*group.of(&c) = fields
	}
	if c.Kind == "" && len(c.Values) > 0 {
		c.Kind = "value"
	}
	missing := slices.Sorted(slices.Values(c.MissingFrom))
	parts := []any{
		c.Key,
		table.FoldName(c.Column),
		c.Kind,
		c.When,
		missing,
		c.Values,
		c.Stored,
		c.Contents,
		c.sameTables(),
	}
	return fmt.Sprintf("%d %t %q", c.Scope, c.Duplicate && c.Scope != Pinned, parts)
}

// Equal reports whether two targets that TargetOf gave are of one difference, with the same values.
func (t *Target) Equal(other Target) bool {
	return t.Kind == other.Kind && t.Column == other.Column && t.Duplicate == other.Duplicate &&
		slices.Equal(t.Key, other.Key) && slices.Equal(t.MissingFrom, other.MissingFrom) &&
		slices.Equal(t.Values, other.Values) && slices.Equal(t.Stored, other.Stored) &&
		slices.Equal(t.Contents, other.Contents)
}

// Merge returns the change that makes a list say what some imported rows say, and
// the entries that no row is about. A row that is in the list already changes
// nothing. uses may be nil.
func Merge(entries []*Entry, uses []Use, rows []Imported, today time.Time) (change Change, others []*Entry, err error) {
	if rows, err = distinctRows(rows); err != nil {
		return change, nil, err
	}
	matches, claimed := matchRows(entries, uses, rows)
	for i, row := range rows {
		entry, old := row.Entry, matches[i]
		if old != nil {
			entry.ID = old.ID
			if row.Stamped {
				entry.Expires = old.Expires // a report has no place for it
			}
			if slices.Contains(old.Editors(), entry.Author) {
				entry.Author = old.Author // an edit never takes their place
			}
			if entry.Same() == old.Same() && entry.Cap == old.Cap && sameNote(entry.Note, old.Note) {
				continue
			}
			// A row of an export still has the name of whoever gave the owner before.
			if entry.Owner != old.Owner && entry.Author == old.Author {
				entry.Unsign()
			}
			if row.Stamped && old.Expired(today) {
				entry.Expires = time.Time{}
			}
		}
		entry.ID = cmp.Or(entry.ID, entry.usualID())
		if old != nil {
			change.Replace = append(change.Replace, entry)
		} else {
			change.Add = append(change.Add, entry)
		}
	}
	return change, slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return claimed[e] }), nil
}

func sameNote(row, old Note) bool {
	return row.Verdict == old.Verdict && row.Reason == old.Reason && row.Expires.Equal(old.Expires) &&
		row.Owner == old.Owner && row.Comment == old.Comment &&
		cmp.Or(row.Author, old.Author) == old.Author && cmp.Or(row.Date, old.Date).Equal(old.Date)
}

// distinctRows drops the repeats of a difference that a report shows on several sheets.
func distinctRows(rows []Imported) (distinct []Imported, err error) {
	first := map[string]Imported{}
	for _, row := range rows {
		identity := row.ID + row.Same()
		other, seen := first[identity]
		switch {
		case !seen || !row.Stamped:
			first[identity] = row
			distinct = append(distinct, row)
		case !sameNote(row.Note, other.Note):
			return nil, fmt.Errorf(
				"%s: this difference has another verdict, reason or owner at %s; keep one",
				row.Place,
				other.Place,
			)
		}
	}
	return distinct, nil
}

// matchRows finds the entry that each row is a version of: one with its id and
// target, or else its target, or else its id.
func matchRows(entries []*Entry, uses []Use, rows []Imported) (matches []*Entry, claimed map[*Entry]bool) {
	matches = make([]*Entry, len(rows))
	claimed = map[*Entry]bool{}
	active := map[*Entry]bool{}
	for i, use := range uses {
		active[entries[i]] = use.State == Active || entries[i].Held() && use.Hits > 0
	}
	identities := []func(*Entry) string{
		func(e *Entry) string { return e.ID + " " + e.Same() },
		(*Entry).Same,
		func(e *Entry) string { return e.ID },
	}
	for pass, identity := range identities {
		free := map[string][]*Entry{}
		for _, entry := range entries {
			if !claimed[entry] {
				name := identity(entry)
				free[name] = append(free[name], entry)
			}
		}
		for i := range rows {
			if matches[i] != nil {
				continue
			}
			name := identity(&rows[i].Entry)
			if len(free[name]) == 0 {
				continue
			}
			entry := free[name][0]
			// An old report must not displace an entry that covers today's values.
			byIDAlone := pass == len(identities)-1
			if byIDAlone && rows[i].Stamped && (uses == nil || active[entry]) {
				continue
			}
			matches[i] = entry
			free[name] = free[name][1:]
			claimed[entry] = true
		}
	}
	return matches, claimed
}
