package patterns

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
)

// Remedy is a way to settle a pattern in the job, for this run and all later ones.
type Remedy struct {
	// Kind names it in a word or two, and Effect says what it does from now on.
	Kind, Effect string
	// Zone is the likeliest time zone, if it sets one for the sources in local.
	Zone table.Zone
	// Tables are those of many that it changes, or nil for all.
	Tables []string

	local []string
	edit  job.Edit
	// when is the formula, if it is a verdict rule.
	when string
	// spanning, if set, gives its edit of a job for many tables.
	spanning func(Terms) job.Edit
}

// IsVerdict reports whether the remedy is a verdict rule, which takes a name and a reason.
func (m *Remedy) IsVerdict() bool { return m.when != "" }

// Terms are what a verdict rule says besides its formula, or else another zone than
// the remedy's own. Cap, Expires and Zone may be zero.
type Terms struct {
	Verdict, Reason string
	Cap             int
	Expires         time.Time
	Zone            table.Zone
}

// Edit returns the change to the job.
func (m *Remedy) Edit(terms Terms) job.Edit {
	if m.spanning != nil {
		return m.spanning(terms)
	}
	if !m.IsVerdict() {
		return job.Together(m.zoneEdit(terms), m.edit)
	}
	return func(top *yamlfile.Node) {
		rule := mapping("name", yamlfile.Scalar(terms.Verdict))
		yamlfile.Set(rule, "when", formulaNode(m.when))
		if terms.Reason != "" {
			yamlfile.Set(rule, "reason", yamlfile.Scalar(terms.Reason))
		}
		if terms.Cap > 0 {
			yamlfile.Set(rule, "cap", yamlfile.Bare(strconv.Itoa(terms.Cap)))
		}
		if !terms.Expires.IsZero() {
			yamlfile.Set(rule, "expires", yamlfile.Bare(terms.Expires.Format(time.DateOnly)))
		}
		job.AddVerdict(rule)(top)
	}
}

func (m *Remedy) zoneEdit(terms Terms) job.Edit {
	return forEach(m.local, func(source string) job.Edit { return job.SetZone(source, cmp.Or(terms.Zone, m.Zone)) })
}

// YAML returns the lines that an edit adds to a job.
func YAML(edit job.Edit) ([]string, error) {
	top := yamlfile.Map()
	edit(top)
	text, err := yamlfile.Format(top)
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), err
}

// Verdict returns a name for the cause.
func (p *Pattern) Verdict() string {
	return cmp.Or(plainCauses[p.cause].verdict, review.DefaultVerdict)
}

// Remedies returns those that suit the pattern, the one that hides least first.
func (p *Pattern) Remedies(ctx context.Context, reviewed *review.Review, progress *table.Progress) ([]Remedy, error) {
	r := reviewed.Result
	if p.cause == nearKey {
		return p.keyRemedies(r), nil
	}
	var remedies []Remedy
	when, err := p.Condition(ctx, reviewed, progress)
	if when != "" {
		remedies = append(remedies, Remedy{
			Kind:   "verdict",
			Effect: "Such differences stay counted, and are explained in every run.",
			when:   when,
		})
	}
	// No source has an item column, so no setting can name it.
	if slices.ContainsFunc(p.columns, func(c int) bool { return r.Columns[c].Item }) {
		return remedies, err
	}
	columns := p.ColumnNames(r)
	switch p.cause {
	case rounding, floatNoise:
		remedies = append(remedies, toleranceRemedy("Numbers", p.tolerance(r), columns))
	case timeShift:
		remedies = append(remedies, toleranceRemedy("Dates and times", p.timeTolerance(), columns))
	case lostZeros:
		remedies = append(remedies, typeRemedy(p.conversion(), columns))
	// How a system stores its values is nothing to explain, so these settings go before a verdict.
	case booleans, numberText, float32s, sameJSON, sameList, reordered:
		remedies = slices.Insert(remedies, 0, typeRemedy(p.conversion(), columns))
	case timeRounding:
		remedies = slices.Insert(remedies, 0, toleranceRemedy("Times", p.timeTolerance(), columns))
	case timeZone:
		remedies = slices.Insert(remedies, 0, p.zoneRemedy(r))
	case letterCase:
		remedies = append(remedies, anyCase(columns))
	case pair:
		remedies = append(remedies, p.decoding(r, p.odd)...)
	case recoded:
		remedies = p.withRecoding(r, remedies)
	case scale, signFlip:
		remedies = append(p.converting(r), remedies...)
	case outside, outsideDate:
		columns = []string{p.a} // it is ignored by its name, as a column is
	}
	if len(columns) > 0 {
		at := len(remedies)
		if p.isTimeStamp(r) {
			at = 0 // a rule on today's two times would be of no use tomorrow
		}
		remedies = slices.Insert(remedies, at, Remedy{
			Kind:   "ignore",
			Effect: "No run will report any difference there, whatever its cause.",
			edit:   forEach(columns, func(column string) job.Edit { return job.SetIgnored(column, true) }),
		})
	}
	return remedies, err
}

// isTimeStamp reports whether each source has one date and time in all its rows, such as that of its export.
func (p *Pattern) isTimeStamp(r *compare.Result) bool {
	return p.cause == pair && len(p.Positions) >= r.Rows.Paired &&
		dateAndTime().MatchString(p.a) && dateAndTime().MatchString(p.b)
}

var dateAndTime = words.Pattern(`^\d{4}-\d\d-\d\dT`)

func toleranceRemedy(what, limit string, columns []string) Remedy {
	return Remedy{
		Kind:   "tolerance",
		Effect: what + " no more than " + limit + " apart will count as equal.",
		edit:   forEach(columns, func(column string) job.Edit { return job.SetColumn(column, "tolerance", limit) }),
	}
}

func anyCase(columns []string) Remedy {
	return Remedy{
		Kind:   "ignore case",
		Effect: "ACME will equal Acme there.",
		edit:   forEach(columns, func(column string) job.Edit { return job.SetColumn(column, "ignore_case", "true") }),
	}
}

func forEach(names []string, edit func(name string) job.Edit) job.Edit {
	return func(top *yamlfile.Node) {
		for _, name := range names {
			edit(name)(top)
		}
	}
}

// tolerance returns the least that rounding calls for.
func (p *Pattern) tolerance(r *compare.Result) string {
	if p.cause == floatNoise {
		return "0.0000000001%"
	}
	half, _ := table.ParseTolerance(halfUnit(p.n)) // it is a number
	in := r.Inspect()
	for _, i := range p.Positions {
		if low, high := extremes(in, &r.Differences[i]); !half.Allows([]table.Value{low, high}) {
			return unit(p.n)
		}
	}
	return halfUnit(p.n)
}

func mapping(name string, value *yamlfile.Node) *yamlfile.Node {
	node := yamlfile.Map()
	yamlfile.Set(node, name, value)
	return node
}

// formulaNode is in single quotes if it has double ones, so that they need no escapes.
func formulaNode(text string) *yamlfile.Node {
	node := yamlfile.Scalar(text)
	if strings.Contains(text, `"`) {
		node.Style = yaml.SingleQuotedStyle
	}
	return node
}
