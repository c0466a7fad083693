// Package suppress keeps the list of differences that analysts have explained,
// and applies it to a result.
package suppress

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamllist"
)

// Scope is how much an entry covers.
type Scope uint8

// The scopes, from narrow to wide.
const (
	// Pinned covers one difference for as long as its values stay the same.
	Pinned Scope = iota
	// AnyValue covers one key and column, whatever the values.
	AnyValue
	// Pattern covers every difference with a column, a kind, a form of key, or that a formula holds for.
	Pattern
)

// ScopeNames are the names of the scopes, in order.
var ScopeNames = []string{"pinned", "any-value", "pattern"}

func (s Scope) String() string { return ScopeNames[s] }

// Field is a name and its text: a part of a key, or what one source holds.
// Histories store it by its tags.
type Field struct {
	Name string `json:"Name"`
	Text string `json:"Text"`
}

// Target says which differences an entry covers.
type Target struct {
	Scope Scope
	// Tables are for a job that compares many. A pattern may have several, which are globs, and any other has one.
	Tables []string
	// Key has a field per key column. In a pattern the texts are globs, and columns may be left out.
	Key []Field
	// Column is empty for a row, and in a pattern that covers all columns.
	Column string
	// Kind is the name of a compare.Kind. Empty means a cell, but see matcher.speaksOf and Test.narrow.
	Kind string
	// When is a formula that narrows a pattern. If it tests kind, an empty Kind means any at all.
	When string

	// MissingFrom names the sources that lack the row or column.
	MissingFrom []string
	// Duplicate says that it is about surplus copies of a key, and not about missing rows.
	Duplicate bool
	// Values pins a cell, by source. Stored pins its type or number format, and
	// Contents a fingerprint of an unpaired row.
	Values, Stored, Contents []Field

	// Cap is the most differences a pattern may cover, or 0. Past it, it covers none.
	Cap int
}

// Note is what the analyst says about the differences. Saving it signs it, unless it has an author.
type Note struct {
	Verdict string
	Reason  string
	// An entry with an Owner or a Comment has neither of those. See FollowUp.
	Owner, Comment string

	Author string
	Date   time.Time
	// Expires is the last day on which the entry applies, or zero.
	Expires time.Time
}

// Entry is one suppression.
type Entry struct {
	// ID starts as the id of the difference that was tagged.
	ID string
	Target
	Note

	written yamllist.Written
}

// Expired reports whether the entry has stopped applying on a date.
func (n Note) Expired(asOf time.Time) bool { return !n.Expires.IsZero() && asOf.After(n.Expires) }

// Check fails if the entry is incomplete, or could be read in two ways.
func (e *Entry) Check() error {
	if err := e.check(); err != nil {
		return err
	}
	if err := e.checkTables(); err != nil {
		return err
	}
	row := e.Kind == compare.KindRow.String() || e.Kind == compare.KindRejected.String()
	pins := len(e.Values)+len(e.Stored)+len(e.Contents) > 0
	switch {
	case row && e.Column != "":
		return fmt.Errorf("a suppression of kind %s has no column; remove one or the other", e.Kind)
	case e.Duplicate && e.Kind != compare.KindRow.String():
		return errors.New("only a row can be a duplicate; set kind: row")
	case e.Scope != Pinned && pins:
		return fmt.Errorf("a suppression of scope %s is not pinned to values; remove the scope or the values", e.Scope)
	case e.Scope == Pattern:
		return e.checkPattern()
	}
	return e.checkNarrow(row)
}

func (n Note) check() error {
	if n.FollowsUp() {
		return n.checkFollowUp()
	}
	if _, err := ParseVerdict(n.Verdict); err != nil {
		return err
	}
	if strings.TrimSpace(n.Reason) == "" {
		return errors.New("a suppression needs a reason; say why the difference is acceptable")
	}
	return nil
}

// checkNarrow checks a target that is about one difference. row is set if that is a whole row.
func (t *Target) checkNarrow(row bool) error {
	column := t.Kind == compare.KindColumn.String()
	switch {
	case t.Cap > 0:
		return errors.New("only a suppression of scope pattern has a cap; remove it")
	case t.When != "":
		return errors.New("only a suppression of scope pattern has a formula; set scope: pattern")
	case t.OfAside() && len(t.Key) > 0:
		return fmt.Errorf("a suppression of kind %s has no key; remove it", t.Kind)
	case !column && !t.OfAside() && len(t.Key) == 0:
		return errors.New("this suppression has no key; give one, or set scope: pattern")
	case t.OfTable() && t.Column == "" && len(t.MissingFrom) == 0:
		return errors.New("this suppression does not say which sources lack the table; give missing_from")
	case t.OfTable():
		return nil
	case !row && t.Column == "":
		return errors.New("this suppression has no column; give one, or set kind: row")
	case t.Scope == Pinned && (row && len(t.Contents) == 0 || !row && !column && len(t.Values) == 0):
		return errors.New("this suppression is pinned to no values; give them, or set scope: any-value")
	}
	return nil
}

func (t *Target) checkPattern() (err error) {
	switch {
	case t.When != "":
		_, err = formula.ParseCondition(t.When)
	case t.Column == "" && t.Kind == "" && len(t.Key) == 0:
		err = errors.New("this pattern would cover everything; give it a column, a kind, a key or a formula")
	}
	return err
}

// OfTable reports whether the target is about a table that some source lacks.
func (t *Target) OfTable() bool { return t.Kind == compare.KindTable.String() }

// OfAside reports whether the target is about a line outside the table, a check or a
// missing table. Its column is then the name of that.
func (t *Target) OfAside() bool {
	kind := slices.Index(compare.KindNames, t.Kind)
	return kind >= 0 && compare.Kind(kind).OfAside()
}

// Keyless reports whether the target is about differences that belong to no row.
func (t *Target) Keyless() bool { return t.OfAside() || t.Kind == compare.KindColumn.String() }

// Describe says in a few words what the target covers.
func (t *Target) Describe() string {
	if len(t.Tables) == 0 {
		return t.DescribeInTable()
	}
	return words.List(t.Tables) + ": " + t.DescribeInTable()
}

// DescribeInTable is Describe for where the table is plain to see.
func (t *Target) DescribeInTable() string {
	var parts []string
	for _, part := range t.Key {
		parts = append(parts, part.Text)
	}
	key, what := compare.KeyText(parts), t.Column
	switch {
	case t.OfTable():
		what = t.describeLack() + " (table)"
	case t.Keyless():
		what = strings.TrimSpace(t.Column + " (" + t.Kind + ")")
	case t.Duplicate:
		what = "(duplicate)"
	case t.Column == "" && t.Kind != "":
		what = "(" + t.Kind + ")"
	}
	if t.Scope == Pattern && key == "" && !t.OfTable() {
		key = "*"
	}
	if t.When != "" {
		what = strings.TrimSpace(what + " when " + t.When)
	}
	return strings.TrimSpace(key + " " + what)
}

// describeLack says which sources lack the table that a target is about, if it is particular.
func (t *Target) describeLack() string {
	if len(t.MissingFrom) > 0 {
		return compare.MissingTableName(t.MissingFrom)
	}
	return cmp.Or(t.Column, "missing")
}

// DescribeCap says how many differences the target may cover, if it has a cap.
func (t *Target) DescribeCap() string {
	if t.ForSeveral() {
		return words.Count(t.Cap, "difference") + " in each table"
	}
	return words.Count(t.Cap, "difference")
}

// KeepComments has the entry written with the comments of one that it replaces.
func (e *Entry) KeepComments(old *Entry) { e.written = old.written.Comments() }

// Revised returns the entry with another target and note. Whoever changes more
// than the expiry or the cap gives it a new date, and the list names them beside its author.
func (e *Entry) Revised(target Target, note Note) Entry {
	revised := Entry{ID: e.ID, Target: target, Note: note}
	revised.Author, revised.Date = e.Author, e.Date
	if note.Verdict != e.Verdict || note.Reason != e.Reason || target.Same() != e.Target.Same() {
		revised.Unsign()
	}
	return revised
}

// Unsign has the note signed by whoever saves it next.
func (n *Note) Unsign() { n.Author, n.Date = "", time.Time{} }

// DescribePin says for how long the target keeps covering a difference.
func (t *Target) DescribePin() string {
	switch {
	case t.OfTable():
		return "while " + t.DescribeState()
	case t.Scope == Pattern:
		return "at any value, and for differences that appear later"
	case t.Scope == AnyValue:
		return "at any value"
	case len(t.Contents) > 0:
		return "while " + t.DescribeState() + ", and its contents stay the same"
	}
	return "while " + t.DescribeState()
}

// DescribeState says what a pinned target is pinned to.
func (t *Target) DescribeState() string {
	switch {
	case t.OfTable():
		return "the table is " + t.describeLack()
	case t.Kind == compare.KindRejected.String():
		return "the row is rejected for the same reason"
	case t.Duplicate:
		return "the row is a duplicate"
	case len(t.Contents) > 0:
		return "the row is missing from " + words.List(t.MissingFrom)
	case len(t.Values) == 0:
		return "the column is missing from " + words.List(t.MissingFrom)
	}
	pins := make([]string, len(t.Values))
	for i, value := range t.Values {
		pins[i] = value.Name + " is " + words.Quote(value.Text)
		if i < len(t.Stored) && t.Kind != compare.KindSpelling.String() {
			pins[i] += " (" + t.Stored[i].Text + ")"
		}
	}
	return words.List(pins)
}
