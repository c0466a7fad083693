package tableset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

// Import says what spreadsheet or report to take suppressions from.
type Import struct {
	Path    string
	Options sources.Options
	// Scope and Verdict are for the rows that give none.
	Scope   suppress.Scope
	Verdict string
	// Table, if set, is for the rows that name none.
	Table string
	// Replace also removes the entries that the file lacks.
	Replace bool
}

// Importing is what an import would do.
type Importing struct {
	// Change adds and replaces entries, and Removed are those that are to go.
	Change  suppress.Change
	Removed []*suppress.Entry
	// Rows counts the suppressions in the file.
	Rows  int
	Notes []note.Note
}

// Import reads a file, and returns what would make the list say what it says.
func (l *List) Import(ctx context.Context, from Import) (*Importing, error) {
	known, err := l.importing(from)
	if err != nil {
		return nil, err
	}
	rows, notes, err := suppress.Import(ctx, from.Path, from.Options, known)
	if err == nil {
		err = l.checkVerdicts(rows)
	}
	if err == nil {
		err = l.checkImported(rows)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; nothing was imported", err)
	}
	if from.Replace && (len(rows) == 0 || rows[0].Stamped) {
		return nil, errors.New("--replace needs a whole list, and this is a report or has no rows; nothing was imported")
	}
	importing := &Importing{Rows: len(rows), Notes: notes}
	var unassigned []suppress.Target
	for _, row := range rows {
		if row.Unassigns() {
			unassigned = append(unassigned, row.Target)
		}
	}
	rows = slices.DeleteFunc(rows, func(row suppress.Imported) bool { return row.Unassigns() })
	change, others, err := suppress.Merge(l.Entries, l.Uses(), rows, l.Session.Today)
	if err != nil {
		return nil, err
	}
	importing.Change = change
	if !from.Replace {
		importing.Removed = suppress.Assignments(others, unassigned)
	} else {
		// The list of one table says nothing of the others.
		ofTable := suppress.Filter{Table: table.QuoteGlob(known.Table), Wholly: true}
		for _, i := range ofTable.Pick(others, nil, l.AsOf) {
			importing.Removed = append(importing.Removed, others[i])
		}
	}
	return importing, nil
}

// importing returns what is known of the job, for reading a file.
func (l *List) importing(from Import) (suppress.Importing, error) {
	known := suppress.Importing{
		Key:     l.Job.Compare.Key,
		Sources: l.Job.SourceNames(),
		Scope:   from.Scope,
		Verdict: cmp.Or(from.Verdict, l.Job.Allowed.Undecided()),
		Many:    l.Job.ComparesMany(),
		Table:   from.Table,
	}
	if l.Set == nil {
		return known, nil
	}
	known.Many = l.Set.One() == nil
	known.Keys = map[string][]string{}
	for r := range l.Set.Reviews() {
		known.Keys[table.FoldName(r.Job.TableName())] = r.Result.KeyNames()
	}
	var usual suppress.Target
	if from.Table != "" {
		var err error
		if usual.Tables, err = l.Set.TablesFor([]string{from.Table}, usual.Scope); err != nil {
			return known, fmt.Errorf("--in-table: %w", err)
		}
		known.Table = usual.Tables[0]
	}
	_, known.Key = l.Set.NamesFor(&usual)
	return known, nil
}

// checkVerdicts refuses a row whose verdict the job does not allow.
func (l *List) checkVerdicts(rows []suppress.Imported) error {
	for _, row := range rows {
		if err := l.Job.Allowed.Check(row.Verdict); err != nil && !row.FollowsUp() {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
	}
	return nil
}

// checkImported refuses a row whose table, column, key or formula is misspelt, unless the list has it already.
func (l *List) checkImported(rows []suppress.Imported) error {
	if l.Set == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, entry := range l.Entries {
		listed[entry.Same()] = true
	}
	// Most rows are for the same tables as many others.
	byTables := map[string][]*review.Review{}
	for _, row := range rows {
		if listed[row.Same()] {
			continue
		}
		tables := fmt.Sprintf("%s %q", row.Scope, row.Tables)
		reviews, seen := byTables[tables]
		if !seen {
			if err := l.Set.checkTables(&row.Target); err != nil {
				return fmt.Errorf("%s: %w", row.Place, err)
			}
			reviews = l.Set.ReviewsFor(&row.Target)
			byTables[tables] = reviews
		}
		if err := checkNames(&row.Target, reviews); err != nil {
			return fmt.Errorf("%s: %w", row.Place, err)
		}
	}
	return nil
}

// checkTables lets a table pass that resembles none. It may be absent today.
func (s *Set) checkTables(t *suppress.Target) error {
	many := s.One() == nil
	if err := t.CheckPlace(many); err != nil && many {
		return suppress.ErrNoTable
	} else if err != nil {
		return fmt.Errorf("%w; import it into the job that it is from", err)
	}
	known := s.allNames()
	names, _ := t.TableNames()
	for _, name := range names {
		if table.FindName(known, name) >= 0 {
			continue
		}
		if near, ok := words.Nearest(name, known); ok {
			return fmt.Errorf("there is no table %s; did you mean %s?", words.Quote(name), words.Quote(near))
		}
	}
	return nil
}

// checkNames fails if a target's names are wrong in each of its tables that has rows to go by.
func checkNames(t *suppress.Target, reviews []*review.Review) (err error) {
	for _, r := range reviews {
		if r.Result.LacksTable() && r.Result.Empty() {
			continue
		}
		if err = t.CheckNames(r.Result); err == nil {
			return nil
		}
	}
	return err
}
