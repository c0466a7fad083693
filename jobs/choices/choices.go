// Package choices keeps the values that analysts chose for the golden record, and
// makes that record from them and the job's policy.
package choices

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/approval"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Choice is an analyst's pick for one field of the golden record. It holds for as
// long as every source's value is the one that the analyst saw.
type Choice struct {
	// Target has the key, the column and the pinned values.
	suppress.Target
	// Source names the winner. If it is empty, Value is the analyst's own.
	Source, Value  string
	Reason, Author string
	Date           time.Time
	// Difference is the id of the one that it was made on. It may be empty.
	Difference string

	// id names the field. It is not written.
	id      string
	written yamllist.Written
	// unit names the fields of its repeating group, or only itself, and listed is
	// set if a source has several items there. Only Field sets them.
	unit   []string
	listed bool
}

// Change is an edit of a list of choices.
type Change = yamllist.Change[Choice]

// List is the format of a job's list of choices.
var List = &yamllist.Format[Choice]{
	Field:     "choices",
	Noun:      "choice",
	Comment:   "Values that analysts chose for the golden record.",
	Version:   "1",
	NewReader: func() func(*yamlfile.Node) (*Choice, error) { return read },
	Render:    (*Choice).render,
	Check:     (*Choice).check,
	Order:     func(a, b *Choice) int { return a.Compare(&b.Target) },
	Parts: func(c *Choice) yamllist.Parts {
		return yamllist.Parts{ID: &c.id, Author: &c.Author, Date: &c.Date, Written: &c.written}
	},
	Describe:   (*Choice).tell,
	Supersedes: func(c, before *Choice) bool { return c.Same() != before.Same() },
}

func (c *Choice) tell() yamllist.Told {
	return yamllist.Told{
		ID:     cmp.Or(c.Difference, c.ID()),
		About:  c.Describe(),
		Says:   "golden " + cmp.Or(c.Source, words.Quote(c.Value)),
		Terms:  c.DescribePin(),
		Reason: c.Reason,
	}
}

// By names its author, and any editors.
func (c *Choice) By() string { return c.written.By(c.Author) }

// Standing says whether the choice has the approval that its job asks for.
func (c *Choice) Standing() approval.Standing { return c.written.Standing() }

// ErrManyTables says why there is no golden record where the sources hold many tables.
var ErrManyTables = errors.New("a golden record is made of one table, and these sources hold many; " +
	"give that table a job of its own")

// CheckJob fails for the job of one of many tables, whose choices could not be told from another's.
func CheckJob(j *job.Job) error {
	if j.TableName() != "" {
		return ErrManyTables
	}
	return nil
}

// Load reads a job's choices, those that are not approved too. A job that has no file has none.
func Load(j *job.Job) ([]*Choice, error) {
	if j.Path == "" {
		return nil, nil
	}
	return List.Judged(j.ChoicesPath(), j.Policy())
}

func fieldID(t *suppress.Target) string {
	id := strconv.Quote(t.Column)
	for _, part := range t.Key {
		id += strconv.Quote(part.Text)
	}
	return id
}

func read(node *yamlfile.Node) (*Choice, error) {
	c := &Choice{}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"id":     yamlfile.String(&c.Difference),
		"key":    suppress.ReadFields(&c.Key),
		"column": yamlfile.String(&c.Column),
		"values": suppress.ReadFields(&c.Values),
		"source": yamlfile.String(&c.Source),
		"value":  yamlfile.String(&c.Value),
		"reason": yamlfile.String(&c.Reason),
		"author": yamlfile.String(&c.Author),
		"date":   yamlfile.Parsed(&c.Date, words.ParseDate),
	})
	if err != nil {
		return nil, err
	}
	hasValue := yamlfile.Get(yamlfile.Clone(node), "value") != nil
	if hasValue == (c.Source != "") {
		return nil, errors.New("a choice needs either the source that wins, or a value")
	}
	c.id = fieldID(&c.Target)
	return c, c.check()
}

func (c *Choice) check() error {
	var holders []string
	for _, value := range c.Values {
		holders = append(holders, value.Name)
	}
	switch {
	case len(c.Key) == 0 || c.Column == "" || len(c.Values) == 0:
		return errors.New("a choice needs a key, a column, and the values that it was made among")
	case c.Source != "" && !slices.Contains(holders, c.Source):
		remedy := words.Suggest(c.Source, holders)
		return fmt.Errorf("there is no source %s with this field; %s", words.Quote(c.Source), remedy)
	case strings.TrimSpace(c.Reason) == "":
		return errors.New("a choice needs a reason; say why this value is the right one")
	}
	return nil
}

// render writes the choice over a mapping.
func (c *Choice) render(node *yamlfile.Node) {
	var source, value, date *yamlfile.Node
	if c.Source != "" {
		source = yamlfile.Scalar(c.Source)
	} else {
		value = yamlfile.Scalar(c.Value)
	}
	if !c.Date.IsZero() {
		date = yamlfile.Bare(c.Date.Format(time.DateOnly))
	}
	if c.Difference != "" {
		yamlfile.Set(node, "id", yamlfile.Scalar(c.Difference))
	}
	yamlfile.Set(node, "key", suppress.FieldsNode(c.Key))
	yamlfile.Set(node, "column", yamlfile.Scalar(c.Column))
	yamlfile.Set(node, "values", suppress.FieldsNode(c.Values))
	yamlfile.Set(node, "source", source)
	yamlfile.Set(node, "value", value)
	yamlfile.Set(node, "reason", yamlfile.Scalar(c.Reason))
	yamlfile.Set(node, "author", yamlfile.Scalar(c.Author))
	yamlfile.Set(node, "date", date)
}

// Field returns the field of a result's difference, with its values, for a choice to be made on.
func Field(r *compare.Result, difference int) (*Choice, error) {
	d := &r.Differences[difference]
	if d.Kind != compare.KindValue {
		return nil, fmt.Errorf("this is a difference of %s; only among different values is there one to choose", d.Kind)
	}
	in := r.Inspect()
	target := suppress.TargetOf(r, in, d, suppress.Pinned)
	choice := &Choice{Target: target, Difference: in.ID(d), id: fieldID(&target)}
	unit := r.Unit(d.Column)
	for _, c := range unit {
		choice.unit = append(choice.unit, fieldID(&suppress.Target{Key: target.Key, Column: r.Columns[c].Name}))
		for s := range d.Record.In.All() {
			choice.listed = choice.listed || len(unit) > 1 && in.Cell(d.Record, s, c).Type == table.TypeList
		}
	}
	return choice, nil
}

// Choose returns the change that makes a choice for the field, in the place of
// any earlier one in its group. source names the winner, or is empty for the analyst's own value.
func (c *Choice) Choose(source, value, reason string) (Change, error) {
	choice := Choice{Target: c.Target, Source: source, Value: value, Reason: reason, Difference: c.Difference, id: c.id}
	switch {
	case source != "":
		return Change{Remove: c.unit, Add: []Choice{choice}}, choice.check()
	case c.listed:
		return Change{}, fmt.Errorf("%s is part of a repeating group, which is won whole; choose a source",
			words.Quote(c.Column))
	}
	return Change{Remove: []string{c.id}, Add: []Choice{choice}}, choice.check()
}

// Forget returns the change that removes the choice for the field.
func (c *Choice) Forget() Change { return Change{Remove: c.unit} }

// IsAmong reports whether one of some choices is for the field.
func (c *Choice) IsAmong(choices []*Choice) bool {
	return slices.ContainsFunc(choices, func(other *Choice) bool { return slices.Contains(c.unit, other.id) })
}
