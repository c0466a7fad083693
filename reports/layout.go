package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// LaidOut returns the report of a comparison with the differences that a layout
// picks, open and explained, in one table. Its summary is that of the whole comparison.
func LaidOut(ctx context.Context, r *review.Review, layout job.Layout) (*Document, error) {
	l := &arranger{Layout: layout, review: r, subject: r.Subject()}
	only, err := l.pick(ctx)
	if err != nil {
		return nil, err
	}
	l.comparison = newComparison(r, only)
	l.picked = strings.Join(l.terms, ", and ")
	if only == nil && len(l.Columns)+len(l.Group)+len(l.Sort)+len(l.Sums) == 0 {
		d := l.document()
		d.Title = cmp.Or(l.Title, d.Title)
		return d, nil
	}
	return l.arrange(ctx)
}

// arranger applies a layout to a review.
type arranger struct {
	job.Layout
	*comparison
	review  *review.Review
	subject suppress.Subject
	// terms say how the differences were picked.
	terms []string
	notes []note.Note
}

func (l *arranger) fault(term job.Term, err error) error {
	return &yamlfile.Error{File: l.review.Job.Path, Line: term.Line, Err: err}
}

// pick returns the positions of the differences to list, or nil for all.
func (l *arranger) pick(ctx context.Context) (only []int, err error) {
	if len(l.Verdicts) > 0 {
		if only, err = l.withVerdicts(); err != nil {
			return nil, err
		}
	}
	if l.Filter == nil || l.review.Result.Empty() {
		return only, nil
	}
	test, err := suppress.Compile(l.Filter.Formula, l.subject)
	if err != nil {
		return nil, l.fault(*l.Filter, err)
	}
	found, err := test.Select(ctx, only)
	l.terms = append(l.terms, "for which "+l.Filter.Formula)
	if found.Failure != nil {
		const text = "the report's filter failed on %s, which it lists so that none is hidden; first at %v"
		failed := words.Count(len(found.Failed), "difference")
		l.notes = append(l.notes, note.Warn("formula-failed", text, failed, found.Failure))
	}
	return append(found.Positions, found.Failed...), err
}

// withVerdicts refuses what looks like a misspelt verdict, whose empty report
// would pass for good news.
func (l *arranger) withVerdicts() ([]int, error) {
	known := append(l.review.Verdicts(), suppress.Divergent, suppress.NoProof)
	for verdict := range l.review.Outcome.Verdicts {
		known = append(known, verdict)
	}
	for _, rule := range l.review.Job.Verdicts {
		known = append(known, rule.Name)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	var wanted []string
	for _, typed := range l.Verdicts {
		name := suppress.VerdictName(typed)
		wanted = append(wanted, name)
		if slices.Contains(known, name) {
			continue
		}
		unknown := "no rule or suppression has the verdict " + words.Quote(name)
		// A job's report must not stop its runs on the day that a verdict's last suppression is pruned.
		if _, near := words.Nearest(name, known); near || l.Name == "" {
			return nil, fmt.Errorf("%s; %s", unknown, words.Suggest(name, known))
		}
		l.notes = append(l.notes, note.Warn("unknown-verdict", "%s", unknown))
	}
	l.terms = append(l.terms, "with the verdict "+strings.Join(wanted, " or "))
	only := []int{}
	for i, ruling := range l.review.Outcome.Rulings {
		if slices.Contains(wanted, ruling.Verdict()) {
			only = append(only, i)
		}
	}
	return only, nil
}

func (l *arranger) arrange(ctx context.Context) (*Document, error) {
	groups, err := l.fields(l.Group)
	if err != nil {
		return nil, err
	}
	columns, err := l.fields(l.Columns)
	if err != nil {
		return nil, err
	}
	sums, err := l.fields(l.Sums)
	if err != nil {
		return nil, err
	}
	starts, err := l.order(ctx)
	if err != nil {
		return nil, err
	}
	d := l.document()
	d.Title = cmp.Or(l.Title, d.Title)
	d.Notes = append(d.Notes, l.notes...)
	var list Section
	if len(columns) > 0 {
		list = Section{Table: l.differences("Differences", l.listed(), ledBy(groups, columns)), Lead: len(groups)}
		d.Sections = nil
		d.Data = list.Table
		d.writeJSON = nil
	} else {
		listing := func(fields []field) output.Table { return l.differences("Differences", l.listed(), fields) }
		list = l.editable(ledBy(groups, l.fullFields()), listing)
		d.Sections = slices.DeleteFunc(l.wholeRowSections(), func(s Section) bool { return s.SheetOnly })
	}
	d.Sections = append([]Section{list}, d.Sections...)
	if len(groups)+len(sums) > 0 {
		d.Sections = append([]Section{{Table: l.subtotals(groups, sums, starts), Lead: len(groups)}}, d.Sections...)
	}
	return d, nil
}

// ledBy puts the fields of the grouping first, unless they are there already.
func ledBy(groups, fields []field) []field {
	lacking := slices.DeleteFunc(slices.Clone(groups), func(group field) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return table.FoldName(f.name) == table.FoldName(group.name) })
	})
	return append(lacking, fields...)
}

// fields returns a field for each term: the ordinary report's of that name, or else the formula's result.
func (l *arranger) fields(terms []job.Term) ([]field, error) {
	var fields []field
	for _, term := range terms {
		if f, ok := l.ordinary(term.Formula); ok {
			if term.Heading != term.Formula {
				f.name = term.Heading
			}
			fields = append(fields, f)
			continue
		}
		measure, err := l.measure(term)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field{term.Heading, func(at *cursor) output.Cell {
			cell, value, err := measure.Of(at.position)
			if err != nil {
				return at.remark("n/a")
			}
			return output.Cell{Text: cell.Bytes, Value: value}
		}})
	}
	return fields, nil
}

func (l *arranger) measure(term job.Term) (*suppress.Measure, error) {
	if l.Result.Empty() {
		term.Formula = "nil" // its columns may be unknown
	}
	measure, err := suppress.CompileMeasure(term.Formula, l.subject)
	if err != nil {
		return nil, l.fault(term, err)
	}
	return measure, nil
}

// ordinary finds a field that formulas lack, or that the ordinary report shows better.
func (l *arranger) ordinary(name string) (field, bool) {
	fields := slices.Concat(
		l.keyFields(""),
		l.sourceFields("*", (*cursor).shown),
		l.noteFields(),
		l.findingFields(),
		l.lineFields(),
		[]field{
			{"Column", (*cursor).place},
			textField("Kind", (*cursor).kind),
			textField("Verdict", (*cursor).verdict),
			textField("Reason", (*cursor).reason),
			textField("Difference id", (*cursor).id),
			textField("Id", (*cursor).id),
			{"Gap", (*cursor).gap},
		},
	)
	wanted := table.FoldName(strings.Trim(name, "`"))
	at := slices.IndexFunc(fields, func(f field) bool { return table.FoldName(f.name) == wanted })
	if at < 0 {
		return field{}, false
	}
	if at == len(fields)-1 {
		fields[at].name = l.gapName()
	}
	return fields[at], true
}
