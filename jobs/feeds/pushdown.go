package feeds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/pushdown"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/database"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Explain returns the SQL by which Compare would push down.
func (f *Feeds) Explain(ctx context.Context) (string, error) {
	if f.job.Pushdown == job.PushNever {
		return "", errors.New("there is no SQL to explain, because pushdown is turned off")
	}
	server, plan, err := f.planPushdown(ctx)
	if reason, _ := obstacle(err); reason != "" {
		return "", fmt.Errorf("there is no SQL to explain: every row would be read, because %s", reason)
	}
	if err != nil {
		return "", err
	}
	server.Close()
	return plan.Explain(), nil
}

// Compare compares the job's sources: inside the database if it may, can and should, and
// otherwise by reading every row. A note may say why. One source alone has
// no differences but its rejected rows. With keepRows, it pushes down only if the
// job asks for that, so that Sources can give the rows afterwards.
func (f *Feeds) Compare(ctx context.Context, keepRows bool) (*compare.Result, []note.Note, error) {
	if err := f.job.CheckSettings(nil); err != nil {
		return nil, nil, err
	}
	asked := f.job.Pushdown == job.PushAlways
	f.mu.Lock()
	alreadyRead := slices.ContainsFunc(f.job.Sources, func(s job.Source) bool { return f.opening[s.Name] != nil })
	f.mu.Unlock()
	var notes []note.Note
	if f.job.Pushdown != job.PushNever && (asked || !keepRows) && !alreadyRead {
		result, chosen, err := f.pushDown(ctx, asked)
		reason, expected := obstacle(err)
		switch {
		case reason == "" && (err != nil || chosen.Push):
			return result, pushedNotes(chosen), err
		case reason == "":
			notes = append(notes, streamedNote(chosen.Reason+"; --pushdown has the server compare them"))
		case expected || asked:
			notes = append(notes, streamedNote(reason))
		}
	}
	f.deferring = f.job.Pushdown != job.PushNever && !keepRows && !alreadyRead && f.comparesAsRead()
	options := f.job.Compare
	options.EveryReading = keepRows
	result, err := f.compare(ctx, options)
	return result, notes, err
}

func pushedNotes(chosen pushdown.Choice) []note.Note {
	if chosen.Reason == "" {
		return nil
	}
	const text = "the server discarded the identical rows, because %s; --no-pushdown reads every row"
	return []note.Note{note.Inform("pushdown", text, chosen.Reason)}
}

func streamedNote(reason string) note.Note {
	return note.Inform("no-pushdown", "every row was read, without pushdown, because %s", reason)
}

// comparesAsRead reports whether the rows of the sources are only aligned by key, just as they are read.
func (f *Feeds) comparesAsRead() bool {
	changesRows := func(s job.Source) bool { return s.Rules != nil || s.Merge != nil || len(s.Join) > 0 }
	return !f.job.Compare.Match.On() && !slices.ContainsFunc(slices.Concat(f.job.Sources, f.job.Tables), changesRows)
}

// obstacle returns what keeps a comparison from being pushed down, if err is
// such a thing, and whether a user could have expected pushdown.
func obstacle(err error) (reason string, expected bool) {
	var apart *database.Apart
	switch {
	case errors.As(err, &apart):
		return apart.Reason, apart.Nearly
	case errors.As(err, new(compare.Unproven)):
		return err.Error(), true
	case sqldb.Refused(err):
		return "the server refused its SQL (" + err.Error() + ")", true
	}
	return "", false
}

// pushDown gives no result if it was not asked for, and reading every row is the better choice.
func (f *Feeds) pushDown(ctx context.Context, asked bool) (*compare.Result, pushdown.Choice, error) {
	chosen := pushdown.Choice{Push: true}
	server, plan, err := f.planPushdown(ctx)
	if err != nil {
		return nil, chosen, err
	}
	defer server.Close()
	if !asked {
		if chosen, err = plan.Choose(ctx); err != nil || !chosen.Push {
			return nil, chosen, err
		}
	}
	result, err := f.runPlan(ctx, server, plan)
	return result, chosen, err
}

// runPlan closes the server as soon as it has done its part.
func (f *Feeds) runPlan(ctx context.Context, server *database.Server, plan *pushdown.Plan) (*compare.Result, error) {
	tables, discarded, err := plan.Run(ctx)
	server.Close()
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		defer t.Close() //nolint:errcheck // it only frees temporary files
	}
	opened, err := f.afterRules(ctx, tables)
	if err != nil {
		return nil, err
	}
	options := f.job.Compare
	options.Discarded = discarded
	result, err := compare.Run(ctx, forComparing(opened), options, f.progress)
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		for s, t := range tables {
			f.inputs = append(f.inputs, Input{opened[s].Name, t.Parts[0].Origin})
		}
	}
	return result, err
}

// planPushdown returns the server that has all the sources, which is the caller's to close, and the SQL for it.
func (f *Feeds) planPushdown(ctx context.Context) (*database.Server, *pushdown.Plan, error) {
	databases, err := f.databases()
	if err != nil {
		return nil, nil, err
	}
	if err := database.CheckTogether(databases); err != nil {
		return nil, nil, err
	}
	if err := f.checkPushable(); err != nil {
		return nil, nil, err
	}
	server, err := database.Together(ctx, databases)
	if err != nil {
		return nil, nil, err
	}
	plan, err := f.planOn(ctx, server)
	if err != nil {
		server.Close()
		return nil, nil, err
	}
	return server, plan, nil
}

func (f *Feeds) planOn(ctx context.Context, server *database.Server) (*pushdown.Plan, error) {
	var empty []*table.Table
	for _, member := range server.Members {
		empty = append(empty, member.Empty())
	}
	opened, err := f.afterRules(ctx, empty)
	if err != nil {
		return nil, err
	}
	if err := f.checkDistinct(opened); err != nil {
		return nil, err
	}
	described := make([]pushdown.Source, len(opened))
	for s, source := range opened {
		described[s] = pushdown.Source{
			Source: source.Source,
			From:   source.baseColumns(),
			Nulls:  source.definition.Options.Nulls,
		}
	}
	return pushdown.New(server, described, f.job.Compare)
}

// databases returns the table or query behind each source.
func (f *Feeds) databases() ([]database.Options, error) {
	var databases []database.Options
	for i := range f.job.Sources {
		definition := &f.job.Sources[i]
		isURL := definition.URL != "" && len(definition.Given) == 0 ||
			len(definition.Given) == 1 && sources.IsURL(definition.Given[0])
		if !isURL || len(definition.Join) > 0 {
			return nil, &database.Apart{Reason: fmt.Sprintf("source %s is not a table or a query", words.Quote(definition.Name))}
		}
		urls, options, err := f.job.Resolve(definition, f.asOf)
		if err != nil {
			return nil, err
		}
		options.Shelf = f.Shelf
		databases = append(databases, options.Database(urls[0]))
	}
	if len(databases) < 2 || len(databases) > compare.MaxSources {
		return nil, &database.Apart{Reason: "the job has " + words.Count(len(databases), "source")}
	}
	return databases, nil
}

func (f *Feeds) checkPushable() error {
	if f.job.Compare.Match.On() {
		return compare.Unproven("matching goes by what is rare among all rows")
	}
	for _, source := range f.job.Sources {
		if source.Rules == nil {
			continue
		}
		if step, found := source.Rules.BeyondNames(); found {
			name := words.Quote(source.Name)
			return compare.Unproven(fmt.Sprintf("source %s has a rule that does more than name columns (%s)", name, step))
		}
	}
	return nil
}

// afterRules makes the job's sources of tables that stand for them.
func (f *Feeds) afterRules(ctx context.Context, tables []*table.Table) ([]*Source, error) {
	opened := make([]*Source, len(tables))
	for s, t := range tables {
		definition := &f.job.Sources[s]
		definition.Options.Declare(t)
		source := &Source{Source: compare.Source{Name: definition.Name, Table: t}, definition: definition}
		source.Zone = definition.Options.Zone
		opened[s] = source
		if definition.Rules == nil {
			continue
		}
		if err := f.applyRules(ctx, source, rules.Source{Table: t}); err != nil {
			return nil, err
		}
		if t.Census != nil {
			source.Table.Census = &table.Census{Rows: t.Census.Rows}
			for _, from := range source.baseColumns() {
				source.Table.Census.Columns = append(source.Table.Census.Columns, t.Census.Columns[from])
			}
		}
	}
	return opened, nil
}

// baseColumns gives the place that each column had before rules that only name columns.
func (s *Source) baseColumns() []int {
	places := make([]int, len(s.Table.Columns))
	for i := range places {
		places[i] = i
		if s.pipeline != nil {
			places[i] = s.pipeline.Columns[i].From
		}
	}
	return places
}
