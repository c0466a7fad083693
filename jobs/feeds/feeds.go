// Package feeds opens the sources, applies their rules,
// builds those that derive from others, and compares them.
package feeds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/database"
)

// Feeds are a job's sources and tables on one date. Each is opened when first
// needed, once. Any goroutine may use them.
type Feeds struct {
	// Shelf, if it is set before anything is opened, has what other feeds read too.
	Shelf *sources.Shelf
	// Kept, if it is set likewise, gives each source as it was after its rules, and nothing is read.
	Kept func(name string) (compare.Source, error)

	job      *job.Job
	asOf     time.Time
	progress *table.Progress
	// countOnly leaves unread the rows that can be counted without.
	countOnly bool
	// deferring leaves the rows of Parquet files to the comparison, which reads what it needs.
	deferring bool

	mu      sync.Mutex
	opening map[string]func() (*Source, error)
	// dependencies has, for each source, those that it has asked for.
	dependencies map[string][]string
	connections  map[string]func() (*database.Source, error)
	surveys      map[*table.Table]*sharedSurvey
	// kindsSoFar has, for each source, what its files are, and kinds the same once all of them are read.
	kindsSoFar, kinds map[string]sources.Kinds
	// scenario, if set, has rows that take the place of files.
	scenario *job.Scenario
	closers  []func()
	inputs   []Input
	// read are the tables of the files and databases that were opened.
	read   []*table.Table
	hashes map[string]*hashedFile
}

// Open returns the feeds of a job. Close them when done.
func Open(j *job.Job, asOf time.Time, progress *table.Progress) *Feeds {
	return &Feeds{
		job:          j,
		asOf:         asOf,
		progress:     progress,
		opening:      map[string]func() (*Source, error){},
		dependencies: map[string][]string{},
		connections:  map[string]func() (*database.Source, error){},
		surveys:      map[*table.Table]*sharedSurvey{},
		kinds:        map[string]sources.Kinds{},
		kindsSoFar:   map[string]sources.Kinds{},
	}
}

// Close releases every file and connection.
func (f *Feeds) Close() {
	for _, closer := range slices.Backward(f.closers) {
		closer()
	}
	f.closers = nil
}

func (f *Feeds) onClose(closer func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closers = append(f.closers, closer)
}

// Source returns a source or a table of the job, after its rules.
func (f *Feeds) Source(ctx context.Context, name string) (*Source, error) {
	source, err := f.source(ctx, name, false)
	if err == nil {
		_, err = f.confirm(ctx, source, forAnyUse)
	}
	return source, err
}

// source is Source, whose spellings may be a guess that is yet to be confirmed.
func (f *Feeds) source(ctx context.Context, name string, guessing bool) (*Source, error) {
	definition, err := f.job.Source(name)
	if err != nil {
		return nil, err
	}
	if err := checkOnePipe(f.job); err != nil {
		return nil, err
	}
	f.mu.Lock()
	open := f.opening[name]
	if open == nil {
		open = sync.OnceValues(func() (*Source, error) { return f.open(ctx, definition, guessing) })
		f.opening[name] = open
	}
	f.mu.Unlock()
	return open()
}

// Sources returns the sources that the job compares.
func (f *Feeds) Sources(ctx context.Context) ([]*Source, error) {
	return f.openAll(ctx, f.job.SourceNames())
}

// openAll opens sources side by side.
func (f *Feeds) openAll(ctx context.Context, names []string) ([]*Source, error) {
	return openEach(names, func(name string) (*Source, error) { return f.Source(ctx, name) })
}

// guessSources is Sources for run, which confirms their spellings.
func (f *Feeds) guessSources(ctx context.Context) ([]*Source, error) {
	return openEach(f.job.SourceNames(), func(name string) (*Source, error) { return f.source(ctx, name, true) })
}

func openEach(names []string, open func(name string) (*Source, error)) ([]*Source, error) {
	opened := make([]*Source, len(names))
	err := parallel.Each(len(names), func(i int) (err error) {
		opened[i], err = open(names[i])
		return err
	})
	return opened, err
}

// Align compares the sources with a record of every row, for picking the best values.
func (f *Feeds) Align(ctx context.Context) (*compare.Result, error) {
	options := f.job.Compare
	options.EveryRow = true
	return f.compare(ctx, options)
}

// Job returns the job whose feeds these are.
func (f *Feeds) Job() *job.Job { return f.job }

// AsOf returns the date of the feeds.
func (f *Feeds) AsOf() time.Time { return f.asOf }

func (f *Feeds) compare(ctx context.Context, options compare.Options) (*compare.Result, error) {
	opened, err := f.guessSources(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.prepare(opened); err != nil {
		return nil, err
	}
	result, err := f.run(ctx, opened, options)
	if errors.As(err, new(compare.ColumnError)) {
		if at := slices.IndexFunc(opened, func(s *Source) bool { return s.sheets != nil }); at >= 0 {
			s := opened[at]
			err = fmt.Errorf("%w (sheet %s was read of %s; --sheet chooses among %s)",
				err, words.Quote(s.sheets[0]), s.Table.Parts[0].Origin.File, words.QuoteAll(s.sheets))
		}
	}
	return result, blameSource(err, opened)
}

// prepare readies open sources for being set against each other.
func (f *Feeds) prepare(opened []*Source) error {
	if f.Kept != nil {
		return nil // that was done before they were kept
	}
	if err := f.checkDistinct(opened); err != nil {
		return err
	}
	if err := checkSeveral(opened); err != nil {
		return err
	}
	nameByPosition(opened)
	return nil
}

// TableNotes checks that the reference tables that were used so far held still,
// and returns the notes of reading them.
func (f *Feeds) TableNotes(ctx context.Context) ([]note.Note, error) {
	var notes []note.Note
	for _, definition := range f.job.Tables {
		if f.opening[definition.Name] == nil {
			continue
		}
		t, err := f.Source(ctx, definition.Name)
		if err != nil {
			return nil, err
		}
		if err := t.Table.Verify(); err != nil {
			return nil, err
		}
		notes = append(notes, note.AllAbout(t.Name, t.Table.AllNotes())...)
		if first, count := t.FirstRejected(1); count > 0 {
			n := note.Warn("table-rejections", "table %s rejected %s, the first at %s: %s",
				t.Name, words.Count(count, "row"), first[0].Place, first[0].Message())
			notes = append(notes, n.About(t.Name))
		}
	}
	return notes, nil
}

func forComparing(opened []*Source) []compare.Source {
	sources := make([]compare.Source, len(opened))
	for i, source := range opened {
		sources[i] = source.Source
	}
	return sources
}
