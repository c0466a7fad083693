package reports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// arranger applies a layout to the tables of a set.
type arranger struct {
	job.Layout
	*stack
	set     *tableset.Set
	reviews []*review.Review
	// terms say how the differences were picked.
	terms []string
	// wanted are the verdicts that were asked for, as they are stored.
	wanted []string
	notes  []note.Note
}

func (l *arranger) fault(term job.Term, err error) error {
	return &yamlfile.Error{File: l.set.Job.Path, Line: term.Line, Err: err}
}

// plain reports whether the layout leaves the report as it is without one.
func (l *arranger) plain() bool { return l.terms == nil && !l.shapes() }

// shapes reports whether the layout has columns or an order of its own.
func (l *arranger) shapes() bool { return len(l.Columns)+len(l.Group)+len(l.Sort)+len(l.Sums) > 0 }

// compileEach compiles a term for each review, leaving nil for a table that lacks something
// that it names. It is an error if every table with rows does: the columns of the others may be unknown.
func compileEach[T any](l *arranger, term job.Term, compile func(string, suppress.Subject) (*T, error)) ([]*T, error) {
	compiled := make([]*T, len(l.reviews))
	var failure error
	fits := false
	for i, r := range l.reviews {
		own, err := compile(term.Formula, r.Subject())
		if err == nil {
			compiled[i] = own
		}
		if !r.Result.Empty() {
			fits = fits || err == nil
			failure = cmp.Or(failure, err)
		}
	}
	if failure != nil && !fits {
		return nil, l.fault(term, failure)
	}
	return compiled, nil
}

// pick returns, for each review, the positions of the differences to list, or nil for all.
func (l *arranger) pick(ctx context.Context) (only [][]int, err error) {
	only = make([][]int, len(l.reviews))
	if len(l.Verdicts) > 0 {
		wanted, err := l.wantedVerdicts()
		if err != nil {
			return nil, err
		}
		for i, r := range l.reviews {
			only[i] = positionsWhere(r, func(ruling suppress.Ruling) bool { return slices.Contains(wanted, ruling.Verdict()) })
		}
	}
	if l.Narrows() {
		if err := l.pickWork(only); err != nil {
			return nil, err
		}
	}
	if one := l.set.One(); l.Filter == nil || one != nil && one.Result.Empty() {
		return only, nil
	}
	l.terms = append(l.terms, "for which "+l.Filter.Formula)
	return only, l.filter(ctx, only)
}

// filter narrows what is picked of each review.
func (l *arranger) filter(ctx context.Context, only [][]int) error {
	tests, err := compileEach(l, *l.Filter, suppress.Compile)
	if err != nil {
		return err
	}
	var unfit []string
	var failure error
	failed := 0
	for i, r := range l.reviews {
		if len(r.Result.Differences) == 0 {
			continue
		}
		if tests[i] == nil {
			only[i] = []int{}
			unfit = append(unfit, r.Job.TableName())
			continue
		}
		found, err := tests[i].Select(ctx, only[i])
		if err != nil {
			return err
		}
		only[i] = append(append([]int{}, found.Positions...), found.Failed...)
		failed += len(found.Failed)
		failure = cmp.Or(failure, found.Failure)
	}
	if failure != nil && l.outside() {
		const text = "the filter failed on %s, which may not be for this outside party; mend it. The first is at %w"
		return l.fault(*l.Filter, fmt.Errorf(text, words.Count(failed, "difference"), failure))
	}
	if failure != nil {
		const text = "the report's filter failed on %s, which it lists so that none is hidden; first at %v"
		l.notes = append(l.notes, note.Warn("formula-failed", text, words.Count(failed, "difference"), failure))
	}
	if unfit != nil {
		l.terms = append(l.terms, "not in "+tableset.Name(unfit)+", where the filter names something that is not there")
	}
	return nil
}

const unknownVerdict = "unknown-verdict"

// wantedVerdicts refuses what looks like a misspelt verdict, whose empty report
// would pass for good news.
func (l *arranger) wantedVerdicts() (wanted []string, err error) {
	known := l.knownVerdicts()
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
		l.notes = append(l.notes, note.Warn(unknownVerdict, "%s", unknown))
	}
	l.wanted = wanted
	l.terms = append(l.terms, "with the verdict "+strings.Join(wanted, " or "))
	return wanted, nil
}

func (l *arranger) knownVerdicts() []string {
	known := []string{suppress.Divergent, suppress.NoProof}
	rules := slices.Clone(l.set.Job.Verdicts)
	for _, r := range l.reviews {
		known = append(known, r.Verdicts()...)
		known = slices.AppendSeq(known, maps.Keys(r.Outcome.Verdicts))
		rules = append(rules, r.Job.Verdicts...)
	}
	for _, rule := range rules {
		known = append(known, rule.Name)
	}
	if l.set.One() == nil {
		// Some may be about a table that failed today.
		for _, entry := range l.set.Listed.All() {
			if !entry.FollowsUp() {
				known = append(known, entry.Verdict)
			}
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}

func positionsWhere(r *review.Review, wanted func(suppress.Ruling) bool) []int {
	only := []int{}
	for i, ruling := range r.Outcome.Rulings.All() {
		if wanted(ruling) {
			only = append(only, i)
		}
	}
	return only
}

// arrange gives a document the picked differences, open and explained, in one table.
func (l *arranger) arrange(ctx context.Context, d *Document) error {
	groups, err := l.fields(l.Group)
	if err != nil {
		return err
	}
	columns, err := l.fields(l.Columns)
	if err != nil {
		return err
	}
	sums, err := l.fields(l.Sums)
	if err != nil {
		return err
	}
	starts, err := l.order(ctx)
	if err != nil {
		return err
	}
	listing := l.listing("Differences", everyOne)
	var list Section
	switch {
	case len(columns) > 0:
		fields := ledBy(l.tableFields(tableHeading), ledBy(groups, columns))
		list = sectionOf(fields, listing, len(groups))
		d.Sections = nil
		d.Data = listing(fields)
		if !l.outside() {
			d.Data = withErrorColumn(l.set, fields, listing)
		}
		d.writeJSON = nil
	case l.outside():
		list = sectionOf(ledBy(groups, l.outsideFields()), listing, l.lead())
	default:
		list = l.editable(ledBy(groups, l.fullFields()), listing)
		d.Sections = slices.DeleteFunc(l.wholeRowSections(), func(s Section) bool { return s.SheetOnly })
	}
	if l.outside() {
		list.withField = nil // which is how a page would come by the whole records
	} else {
		d.Notes = append(d.Notes, l.notes...)
	}
	if l.shapes() {
		d.forSigning = nil
	}
	list.Starts = l.starts(everyOne)
	d.Sections = append([]Section{list}, d.Sections...)
	if len(groups)+len(sums) > 0 {
		d.Sections = append([]Section{{Table: l.subtotals(groups, sums, starts), Lead: len(groups)}}, d.Sections...)
	}
	return nil
}

// ledBy puts the fields of the grouping first, unless they are there already.
func ledBy(groups, fields []field) []field {
	lacking := slices.DeleteFunc(slices.Clone(groups), func(group field) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return table.SameName(f.name, group.name) })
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
		fields = append(fields, cellField(term.Heading, func(at *cursor) output.Cell {
			cell, known := measure(at.of, at.position)
			if !known {
				return at.remark("n/a")
			}
			return cell
		}))
	}
	return fields, nil
}

// measure returns what gives a formula's result for a difference, unless it fails or does not fit its table.
func (l *arranger) measure(term job.Term) (func(c *comparison, i int) (output.Cell, bool), error) {
	compiled, err := compileEach(l, term, suppress.CompileMeasure)
	if err != nil {
		return nil, err
	}
	measures := map[*comparison]*suppress.Measure{}
	for i, c := range l.tables {
		measures[c] = compiled[i]
	}
	return func(c *comparison, i int) (output.Cell, bool) {
		measure := measures[c]
		if measure == nil {
			return output.Cell{}, false
		}
		cell, value, err := measure.Of(i)
		return output.Cell{Text: cell.Bytes, Value: value}, err == nil
	}, nil
}

// ordinary finds a field that formulas lack, or that the ordinary report shows better.
func (l *arranger) ordinary(name string) (field, bool) {
	fields := slices.Concat(
		l.tableFields(tableHeading),
		l.keyFields(),
		l.namedFields("*", dataRole, (*cursor).shown),
		l.noteFields(),
		l.findingFields(),
		l.allFollowUpFields(),
		l.namedFields("* line", referenceRole, (*cursor).line),
		l.namedFields("* row", referenceRole, (*cursor).line),
		[]field{
			columnField,
			kindField,
			verdictField,
			textField("Reason", (*cursor).reason),
			idField,
			textField("Id", (*cursor).id).as(referenceRole),
			cellField("Gap", (*cursor).gap).as(gapRole),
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
