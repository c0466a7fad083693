// Package matches keeps what analysts have said of rows that no key pairs: that some
// are a match, or that they are none. It also lays those rows out for matching by hand.
package matches

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
)

// Entry is an analyst's decision on some rows. It holds wherever they move, for as long as none changes.
type Entry struct {
	ID string
	// Table is set if the job has many.
	Table string
	// Apart is set if the rows are no match.
	Apart          bool
	Rows           []Pinned
	Reason, Author string
	Date           time.Time

	written yamllist.Written
}

// Pinned is a row of an entry. Its text is for people, and only its pin finds it.
type Pinned struct {
	compare.Pin
	Text string
}

// Change is an edit of a list of matches.
type Change = yamllist.Change[Entry]

// List is the format of a job's list of matches.
var List = &yamllist.Format[Entry]{
	Field:     "matches",
	Noun:      "match",
	Comment:   "Rows that analysts matched, or parted.",
	Version:   "1",
	NewReader: func() func(*yamlfile.Node) (*Entry, error) { return read },
	Render:    (*Entry).render,
	Check:     (*Entry).check,
	Order:     func(a, b *Entry) int { return cmp.Or(strings.Compare(a.Table, b.Table), strings.Compare(a.ID, b.ID)) },
	Parts: func(e *Entry) yamllist.Parts {
		return yamllist.Parts{ID: &e.ID, Author: &e.Author, Date: &e.Date, Written: &e.written}
	},
	Describe:   (*Entry).tell,
	Supersedes: func(e, before *Entry) bool { return e.Apart != before.Apart },
}

// Load reads a job's entries, those that are not approved too. A job that has no file has none.
func Load(j *job.Job) ([]*Entry, error) {
	if j.Path == "" {
		return nil, nil
	}
	return List.Judged(j.MatchesPath(), j.Policy())
}

// Of returns those of some entries that are about a table, which has no name unless it is one of many.
func Of(entries []*Entry, name string) []*Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !table.SameName(e.Table, name) })
}

// Decisions returns, for the engine, those of some entries that have their effect.
func Decisions(entries []*Entry) (decisions []compare.Decision) {
	for _, e := range List.InForce(entries) {
		decision := compare.Decision{ID: e.ID, Apart: e.Apart}
		for _, row := range e.Rows {
			decision.Rows = append(decision.Rows, row.Pin)
		}
		decisions = append(decisions, decision)
	}
	return decisions
}

// By names its author, and any editors.
func (e *Entry) By() string { return e.written.By(e.Author) }

// Standing says whether the entry has the approval that its job asks for.
func (e *Entry) Standing() approval.Standing { return e.written.Standing() }

// Says is the entry's decision in a word.
func (e *Entry) Says() string {
	if e.Apart {
		return "parted"
	}
	return "matched"
}

// Describe names all its rows, since whoever approves it sees no more than that.
func (e *Entry) Describe() string {
	var parts []string
	for _, source := range e.Sources() {
		parts = append(parts, source+": "+strings.Join(e.Texts(source), " + "))
	}
	text := strings.Join(parts, "; ")
	if e.Table != "" {
		return e.Table + ", " + text
	}
	return text
}

// Sources names those that it has rows of.
func (e *Entry) Sources() (names []string) {
	for _, row := range e.Rows {
		if !slices.Contains(names, row.Source) {
			names = append(names, row.Source)
		}
	}
	return names
}

// Texts returns those of its rows in a source.
func (e *Entry) Texts(source string) (texts []string) {
	for _, row := range e.Rows {
		if row.Source == source {
			texts = append(texts, row.Text)
		}
	}
	return texts
}

func (e *Entry) tell() yamllist.Told {
	terms := "while its rows stay as they are"
	return yamllist.Told{ID: e.ID, About: e.Describe(), Says: e.Says(), Terms: terms, Reason: e.Reason}
}

// idOfRows is the same for the same rows, in any order.
func (e *Entry) idOfRows() string {
	pins := make([]string, len(e.Rows))
	for i, row := range e.Rows {
		pins[i] = strconv.Quote(row.Source) + strconv.Quote(row.Contents)
	}
	slices.Sort(pins)
	return fmt.Sprintf("%016x", xxh3.HashString(e.Table+strings.Join(pins, "")))
}

func read(node *yamlfile.Node) (*Entry, error) {
	e := &Entry{}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"id":      yamlfile.String(&e.ID),
		"table":   yamlfile.String(&e.Table),
		"matched": e.readRows,
		"parted":  e.readRows,
		"reason":  yamlfile.String(&e.Reason),
		"author":  yamlfile.String(&e.Author),
		"date":    yamlfile.Parsed(&e.Date, words.ParseDate),
	})
	if err != nil {
		return nil, err
	}
	e.Apart = yamlfile.Has(node, "parted")
	if e.Apart == yamlfile.Has(node, "matched") {
		return nil, errors.New("an entry has its rows under either matched or parted")
	}
	e.ID = cmp.Or(e.ID, e.idOfRows())
	return e, e.check()
}

func (e *Entry) readRows(node *yamlfile.Node) error {
	return yamlfile.Pairs(node, func(source, rows *yamlfile.Node) error {
		return yamlfile.Each(func(node *yamlfile.Node) error {
			row := Pinned{Pin: compare.Pin{Source: source.Value}}
			err := yamlfile.Fields(node, map[string]yamlfile.Reader{
				"row":      yamlfile.String(&row.Text),
				"contents": yamlfile.String(&row.Contents),
			})
			e.Rows = append(e.Rows, row)
			return err
		})(rows)
	})
}

func (e *Entry) check() error {
	switch {
	case len(e.Rows) < 2:
		return errors.New("a match needs two rows or more")
	case slices.ContainsFunc(e.Rows, func(row Pinned) bool { return row.Contents == "" }):
		return errors.New("each row needs its contents, which tieout match add writes")
	case strings.TrimSpace(e.Reason) == "":
		return errors.New("a match needs a reason; say why these rows belong together, or do not")
	}
	return nil
}

// render writes the entry over a mapping.
func (e *Entry) render(node *yamlfile.Node) {
	var name, date *yamlfile.Node
	if e.Table != "" {
		name = yamlfile.Scalar(e.Table)
	}
	if !e.Date.IsZero() {
		date = yamlfile.Bare(e.Date.Format(time.DateOnly))
	}
	bySource := yamlfile.Map()
	for _, row := range e.Rows {
		own := yamlfile.Inline(yamlfile.Map())
		yamlfile.Set(own, "row", yamlfile.Scalar(row.Text))
		yamlfile.Set(own, "contents", yamlfile.Scalar(row.Contents))
		list := yamlfile.ListAt(bySource, row.Source)
		list.Content = append(list.Content, own)
	}
	rows := map[string]*yamlfile.Node{e.Says(): bySource}
	yamlfile.Set(node, "id", yamlfile.Scalar(e.ID))
	yamlfile.Set(node, "table", name)
	yamlfile.Set(node, "matched", rows["matched"])
	yamlfile.Set(node, "parted", rows["parted"])
	yamlfile.Set(node, "reason", yamlfile.Scalar(e.Reason))
	yamlfile.Set(node, "author", yamlfile.Scalar(e.Author))
	yamlfile.Set(node, "date", date)
}
