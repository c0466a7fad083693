package query

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/history"
)

// fixedTable is a table that every history has.
type fixedTable struct {
	name, columns string
	// each adds the rows of one run. A table without it has all, which adds those of every run.
	each addRows
	all  func(*session, context.Context, *relation) error
}

type addRows func(*session, context.Context, *relation, *history.Run) error

const figureColumns = "partial open explained rows_paired rows_different " +
	"cells_compared cells_different cells_uncompared paired overall"

func fixedTables(h *history.History) []fixedTable {
	runs := fixedTable{
		name:    "runs",
		each:    (*session).addRun,
		columns: "run date last recorded author result " + figureColumns + " job",
	}
	tables := []fixedTable{runs}
	about := "run date "
	if h.HasTables() {
		about += tableColumn + " "
		columns := about + "last result error missing_from key " + figureColumns
		tables = append(tables, fixedTable{name: "tables", each: (*session).addTables, columns: columns})
	}
	differences := "last id kind key column state since outliers missing_from verdict open reason author "
	differences += strings.Join(h.SourceNames(), " ") + " " + ownerColumn(h.SourceNames())
	tables = append(tables, []fixedTable{
		{name: "sources", each: inEachTable((*session).addSources), columns: about + "source rows only missing rejected"},
		{name: "inputs", each: inEachTable((*session).addInputs), columns: about + "source path size modified sha256"},
		{name: "differences", each: inEachTable((*session).addDifferences), columns: about + differences},
		{name: "changes", all: (*session).addChanges, columns: about + "source key column from to"},
		{name: "arrivals", all: (*session).addArrivals, columns: about + "source key event"},
	}...)
	// A source may have had the name first.
	if table.FindName(h.SourceNames(), "matches") < 0 {
		tables = append(
			tables,
			fixedTable{name: "matches", each: inEachTable((*session).addMatches), columns: about + matchColumns},
		)
	}
	return tables
}

func fraction(rate compare.Rate) number {
	const places = 5
	return number(rate.Fraction(places))
}

func (s *session) isLast(run *history.Run) bool { return s.last[run.ID] }

func (s *session) addRun(ctx context.Context, r *relation, run *history.Run) error {
	job, err := s.history.JobText(ctx, run)
	if err != nil {
		return err
	}
	row := []any{run.ID, run.Day(), s.isLast(run), run.Recorded.Format(time.RFC3339), run.Author, run.Status}
	row = append(row, figuresOf(run)...)
	return r.add(append(row, string(job))...)
}

// figuresOf goes with figureColumns.
func figuresOf(run *history.Run) []any {
	return []any{
		run.Partial,
		run.Open,
		run.Explained,
		run.Rows.Paired,
		run.Rows.Different,
		run.Cells.Compared,
		run.Cells.Different,
		run.Cells.Uncompared,
		fraction(run.Cells.Paired()),
		fraction(run.Cells.Overall()),
	}
}

func (s *session) addSources(_ context.Context, r *relation, run *history.Run) error {
	for _, source := range run.Sources {
		err := r.add(s.about(run, source.Name, source.Rows, source.Only, source.Missing, source.Rejected)...)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addInputs(_ context.Context, r *relation, run *history.Run) error {
	for _, input := range run.Inputs {
		row := s.about(run, input.Source, input.Path)
		if input.SHA256 != "" {
			row = append(row, input.Size, input.Modified.Format(time.RFC3339), input.SHA256)
		}
		if err := r.add(row...); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addDifferences(ctx context.Context, r *relation, run *history.Run) error {
	if run.Open+run.Explained == 0 {
		return nil
	}
	ages, err := s.history.AgesOf(ctx, run)
	if err != nil {
		return err
	}
	loaded, err := s.history.Load(ctx, run)
	if err != nil {
		return err
	}
	defer loaded.Close()
	result, rulings := loaded.Result, loaded.Rulings
	in := result.Inspect()
	last := s.isLast(run)
	for i := range result.Differences {
		d := &result.Differences[i]
		ruling := rulings[i]
		age := ages.Of(i)
		var key string
		reason := ruling.Reason
		if d.Record != nil {
			key = in.KeyText(d.Record)
		}
		switch {
		case reason != "":
		case ruling.Finding != nil:
			reason = ruling.Finding.Reason
		case d.Kind == compare.KindRejected:
			reason = d.Record.Rejection.Message()
		}
		missingFrom := result.Names(result.Missing(d))
		if d.Kind == compare.KindTable {
			missingFrom = run.MissingFrom
		}
		row := s.about(
			run,
			last,
			in.ID(d),
			d.Kind.String(),
			key,
			result.ColumnOf(d),
			age.State.String(),
			age.Since.Format(time.DateOnly),
			strings.Join(result.Names(d.Outliers), ", "),
			strings.Join(missingFrom, ", "),
			ruling.Verdict,
			ruling.Open,
			reason,
			ruling.Author,
		)
		for _, name := range s.sources {
			var value table.Value
			at := slices.IndexFunc(result.Sources, func(s compare.SourceSummary) bool { return s.Name == name })
			if at >= 0 && d.Kind.OfCell() {
				kind := in.Unconverted(d.Record, at, d.Column).Kind
				value = table.Value{Kind: kind, Text: []byte(in.Plain(d.Record, at, d.Column))}
			}
			if at >= 0 && d.Kind == compare.KindFormula {
				value = table.Value{Kind: table.Text, Text: []byte(in.Stored(d, at))}
			}
			if at >= 0 && d.Kind.OfAside() && d.In.Has(at) {
				value = table.Value{Kind: table.Text, Text: []byte(result.Aside(d).Texts[at])}
			}
			row = append(row, value)
		}
		if err := r.add(append(row, ruling.Owner)...); err != nil {
			return err
		}
	}
	return nil
}

// ownerColumn gives way to a source of that name.
func ownerColumn(sources []string) string {
	if table.FindName(sources, "owner") >= 0 {
		return "difference_owner"
	}
	return "owner"
}

func (s *session) addChanges(ctx context.Context, r *relation) error {
	written := func(text string) table.Value {
		return table.Value{Kind: valueOf([]byte(text)).Kind, Text: []byte(text)}
	}
	notes, err := s.history.Changes(ctx, history.Filter{}, func(c history.Change) error {
		return r.add(s.about(c.Run, c.Source, compare.KeyText(c.Key), c.Column, written(c.From), written(c.To))...)
	})
	s.notes = append(s.notes, notes...)
	return err
}

func (s *session) addArrivals(ctx context.Context, r *relation) error {
	notes, err := s.history.Arrivals(ctx, history.Filter{}, func(a history.Arrival) error {
		return r.add(s.about(a.Run, a.Source, compare.KeyText(a.Key), string(a.Event))...)
	})
	s.notes = append(s.notes, notes...)
	return err
}
