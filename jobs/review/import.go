package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/note"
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
	known := suppress.Importing{
		Key:     l.Job.Compare.Key,
		Sources: l.Job.SourceNames(),
		Scope:   from.Scope,
		Verdict: from.Verdict,
	}
	if l.Review != nil {
		known.Key = l.Review.Result.KeyNames()
	}
	rows, notes, err := suppress.Import(ctx, from.Path, from.Options, known)
	if err == nil {
		err = l.checkImported(rows)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; nothing was imported", err)
	}
	if from.Replace && (len(rows) == 0 || rows[0].Stamped) {
		return nil, errors.New("--replace needs a whole list, and this is a report or has no rows; nothing was imported")
	}
	change, others, err := suppress.Merge(l.Entries, l.Uses(), rows, l.Session.Today)
	if err != nil {
		return nil, err
	}
	importing := &Importing{Change: change, Rows: len(rows), Notes: notes}
	if from.Replace {
		importing.Removed = others
	}
	return importing, nil
}

// checkImported refuses a row whose column, key or formula is misspelt, unless the list has it already.
func (l *List) checkImported(rows []suppress.Imported) error {
	if l.Review == nil {
		return nil
	}
	listed := map[string]bool{}
	for _, entry := range l.Entries {
		listed[entry.Same()] = true
	}
	for _, row := range rows {
		if !listed[row.Same()] {
			if err := row.CheckNames(l.Review.Result); err != nil {
				return fmt.Errorf("%s: %w", row.Place, err)
			}
		}
	}
	return nil
}
