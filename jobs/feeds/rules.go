package feeds

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/database"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// Env returns what formulas and lookups may know of the job. They belong to the
// source with the given name, or to none.
func (f *Feeds) Env(ctx context.Context, name string) rules.Env {
	return rules.Env{
		Calendar: f.job.CalendarOn(f.asOf),
		Table:    func(ctx context.Context, table string) (rules.Reference, error) { return f.reference(ctx, name, table) },
		Reading: func(t *table.Table, column int) (table.Reading, error) {
			s, err := f.survey(ctx, t, name)
			if err != nil {
				return table.Reading{}, err
			}
			return f.reading(ctx, s.Survey, t, column, s.source)
		},
		Progress: f.progress,
	}
}

// reading returns how rules read a column of a table, which is the named source's.
func (f *Feeds) reading(
	ctx context.Context,
	s *spelling.Survey,
	t *table.Table,
	column int,
	source string,
) (table.Reading, error) {
	if f.isText(t.Columns[column].Name) {
		return s.AsText(column), nil
	}
	return s.Reading(ctx, column, source)
}

func (f *Feeds) isText(column string) bool {
	return slices.ContainsFunc(f.job.Compare.Columns, func(c compare.ColumnOptions) bool {
		return c.Text && table.SameName(c.Name, column)
	})
}

// sharedSurvey is the whole survey of one table. Several sources may look things up in it.
type sharedSurvey struct {
	sync.Mutex
	*spelling.Survey
	source string
}

// survey returns the survey of a table. If it has none yet, the table is the named source's.
func (f *Feeds) survey(ctx context.Context, t *table.Table, source string) (*sharedSurvey, error) {
	f.mu.Lock()
	s := f.surveys[t]
	if s == nil {
		s = &sharedSurvey{source: source}
		f.surveys[t] = s
	}
	f.mu.Unlock()
	s.Lock()
	defer s.Unlock()
	var err error
	if s.Survey == nil {
		s.Survey, err = spelling.Take(ctx, t, f.progress)
	}
	return s, err
}

// reference opens a table for the lookups of a source. A database is asked only
// for the rows that they want, unless its rows need work first.
func (f *Feeds) reference(ctx context.Context, from, name string) (rules.Reference, error) {
	if given := f.standIn(name); given != nil {
		return rules.Reference{Whole: given}, nil
	}
	definition, err := f.job.Source(name)
	if err != nil {
		return rules.Reference{}, err
	}
	if definition.Rules == nil && definition.Merge == nil && definition.Options.ReadsPlainly() {
		paths, options, err := f.job.Resolve(definition, f.asOf)
		if err != nil {
			return rules.Reference{}, err
		}
		if len(paths) == 1 && sources.IsURL(paths[0]) {
			options.Shelf = f.Shelf
			return f.connect(ctx, name, options.Database(paths[0]))
		}
	}
	opened, err := f.needs(ctx, from, []string{name})
	if err != nil {
		return rules.Reference{}, err
	}
	_, err = f.survey(ctx, opened[0].Table, name)
	return rules.Reference{Whole: opened[0].Table}, err
}

func (f *Feeds) connect(ctx context.Context, name string, options database.Options) (rules.Reference, error) {
	f.mu.Lock()
	connect := f.connections[name]
	if connect == nil {
		connect = sync.OnceValues(func() (*database.Source, error) {
			connection, err := database.Connect(ctx, options)
			if err == nil {
				f.onClose(func() { _ = connection.Close() }) // it only read
			}
			return connection, err
		})
		f.connections[name] = connect
	}
	f.mu.Unlock()
	connection, err := connect()
	return rules.Reference{Batched: connection}, err
}

// needs opens the sources that another is built on, unless they lead back to it.
func (f *Feeds) needs(ctx context.Context, from string, names []string) ([]*Source, error) {
	var leadsBack func(name string) bool
	leadsBack = func(name string) bool { return name == from || slices.ContainsFunc(f.dependencies[name], leadsBack) }
	f.mu.Lock()
	at := slices.IndexFunc(names, leadsBack)
	if at < 0 {
		f.dependencies[from] = append(f.dependencies[from], names...)
	}
	f.mu.Unlock()
	if at >= 0 {
		return nil, fmt.Errorf("%s is built on %s, which is built on it; "+
			"to look a source up in itself, list its file again under tables", words.Quote(from), words.Quote(names[at]))
	}
	return f.openAll(ctx, names)
}

// applyRules makes a source the output of its rules.
func (f *Feeds) applyRules(ctx context.Context, source *Source, input rules.Source) error {
	pipeline, err := source.definition.Rules.Apply(ctx, input, f.Env(ctx, source.Name))
	if err != nil {
		return err
	}
	f.adopt(source, pipeline)
	if pipeline.OnlyRenames() {
		return nil
	}
	survey, err := f.survey(ctx, pipeline.Base, source.Name)
	if err == nil {
		source.keepSpellings(survey.Readings())
	}
	return err
}

// adopt gives a source the rows and the accounts of a pipeline.
func (f *Feeds) adopt(source *Source, pipeline *rules.Pipeline) {
	f.onClose(func() { _ = pipeline.Table.Close() })
	source.Table = pipeline.Table
	source.pipeline = pipeline
	inherited := source.Rejected
	source.Rejected = func(yield func(*compare.Rejection) bool) {
		if inherited != nil {
			for rejection := range inherited {
				if !yield(rejection) {
					return
				}
			}
		}
		source.rejections(yield)
	}
	source.Steps = source.steps
}

// keepSpellings states the spellings of a source's rules' input for their output,
// since the rows and columns that showed them may not get through.
func (s *Source) keepSpellings(known []table.Reading) {
	s.known = known
	for i, column := range s.pipeline.Columns {
		if column.From < 0 {
			s.Computed = append(s.Computed, i)
			continue
		}
		if found := known[column.From].Spelling; !found.Undecided() && found != (table.Spelling{}) {
			s.Table.Columns[i].Reading.Spelling = found
		}
	}
}

func (s *Source) rejections(yield func(*compare.Rejection) bool) {
	var rejection compare.Rejection
	var parser table.Parser
	for r := range s.pipeline.Rejected() {
		parser.Reset()
		rejection.Columns = rejection.Columns[:0]
		for i, column := range r.Columns {
			rejection.Columns = append(rejection.Columns, column.Final)
			if column.From >= 0 {
				r.Cells[i] = parser.Plain(&s.known[column.From], r.Cells[i])
			}
		}
		rejection.Place = r.Place
		rejection.Reason = append(rejection.Reason[:0], r.Message...)
		rejection.Row = table.AppendPacked(rejection.Row[:0], r.Cells)
		if !yield(&rejection) {
			return
		}
	}
}

func (s *Source) steps() []compare.Step {
	var steps []compare.Step
	for _, count := range s.pipeline.Counts() {
		steps = append(steps, compare.Step{
			Name:     count.Step.Name,
			File:     count.Step.File,
			Line:     count.Step.Line,
			In:       count.In,
			Out:      count.Out,
			Filtered: count.Filtered,
			Rejected: count.Rejected,
		})
	}
	return steps
}
