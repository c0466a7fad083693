package job

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// narrowing is what --where and --columns leave of a source. Its Rules end with them.
type narrowing struct {
	where, columns []string
	// own are the rules that the job gives it.
	own *rules.Rules
}

// Narrowed reports whether flags keep some of the source's rows or columns out.
func (s *Source) Narrowed() bool { return len(s.narrowing.where)+len(s.narrowing.columns) > 0 }

// OwnRules returns the source's rules without those that flags stand for. They may be nil.
func (s *Source) OwnRules() *rules.Rules {
	if s.Narrowed() {
		return s.narrowing.own
	}
	return s.Rules
}

// narrow gives the sources the rules that --where and --columns stand for. own are the job's own options.
func (j *Job) narrow(o Overrides, own *compare.Options) error {
	if len(o.Where)+len(o.Columns) == 0 {
		return nil
	}
	for i := range j.Sources {
		source := &j.Sources[i]
		columns, err := j.columnsOf(source.Name, o.Columns)
		if err != nil {
			return err
		}
		source.narrowing = narrowing{j.conditionsOf(source.Name, o.Where), columns, source.OwnRules()}
		if !source.Narrowed() {
			continue
		}
		steps, err := rules.Narrowing(source.Name, source.narrowing.where, columns)
		if err != nil {
			return err
		}
		source.Rules = rules.Join(source.narrowing.own, steps.Optional(j.Optional, j.keyColumns()))
	}
	j.forgetUnselected(own)
	return nil
}

// conditionsOf returns the conditions that are for all sources, or for the named one.
func (j *Job) conditionsOf(source string, texts []string) (conditions []string) {
	for _, text := range texts {
		name, rest, cut := strings.Cut(text, "=")
		isComparison := strings.HasPrefix(rest, "=") // in left=="x", left is a column
		switch {
		case !cut || isComparison || !slices.Contains(j.SourceNames(), name):
			conditions = append(conditions, text)
		case name == source:
			conditions = append(conditions, rest)
		}
	}
	return conditions
}

// columnsOf returns the columns that the named source is to keep, the key among
// them, or nil for all. A list for it alone outranks one for all sources.
func (j *Job) columnsOf(source string, texts []string) ([]string, error) {
	lists := map[string][]string{}
	for _, text := range texts {
		name, list, cut := strings.Cut(text, "=")
		if !cut || !slices.Contains(j.SourceNames(), name) {
			name, list = "", text
		}
		reader := csv.NewReader(strings.NewReader(list))
		reader.TrimLeadingSpace = true
		columns, err := reader.Read()
		if err != nil || slices.Contains(columns, "") {
			return nil, fmt.Errorf("--columns: %s is not a list of columns; give one such as isin,coupon", words.Quote(list))
		}
		lists[name] = append(lists[name], columns...)
	}
	columns := lists[source]
	if columns == nil {
		columns = lists[""]
	}
	if columns == nil {
		return nil, nil
	}
	key := slices.DeleteFunc(j.keyColumns(), func(name string) bool { return rules.Selects(columns, name) })
	return append(key, columns...), nil
}

// keyColumns returns those of the key, and of any that may take its place in one of many tables.
func (j *Job) keyColumns() []string {
	columns := slices.Clone(j.Compare.Key)
	for _, next := range j.Compare.NextKeys {
		columns = append(columns, next.Columns...)
	}
	return columns
}

// forgetUnselected drops what the job itself says about columns that no source keeps.
func (j *Job) forgetUnselected(own *compare.Options) {
	isGone := func(name string) bool {
		return !slices.ContainsFunc(j.Sources, func(s Source) bool {
			return s.narrowing.columns == nil || rules.Selects(s.narrowing.columns, name)
		})
	}
	if j.Pair != nil {
		j.excuseUnselected(isGone)
		return
	}
	j.Compare.Ignore = slices.DeleteFunc(j.Compare.Ignore, func(name string) bool {
		return slices.Contains(own.Ignore, name) && isGone(name) && !compare.LooksLikeAside(name)
	})
	j.Compare.Columns = slices.DeleteFunc(j.Compare.Columns, func(c compare.ColumnOptions) bool {
		isOwn := slices.ContainsFunc(own.Columns, func(other compare.ColumnOptions) bool { return other.Name == c.Name })
		return isOwn && isGone(c.Name)
	})
}

// excuseUnselected is forgetUnselected for one of many tables, which keeps all its
// columns if it has none of those selected. What the job says of them then still holds.
func (j *Job) excuseUnselected(isGone func(name string) bool) {
	o := &j.Compare
	excuse := func(name string, setting *optional.Setting) *optional.Setting {
		if setting != nil || !isGone(name) {
			return setting
		}
		return new(optional.Log).OfJob(name)
	}
	for _, name := range o.Ignore {
		o.OptionalIgnore[name] = excuse(name, o.OptionalIgnore[name])
	}
	for i := range o.Columns {
		o.Columns[i].Optional = excuse(o.Columns[i].Name, o.Columns[i].Optional)
	}
}

// steps returns the rules by which a saved job narrows the source in the same way.
func (n narrowing) steps() (steps []*yamlfile.Node) {
	add := func(name string, body *yamlfile.Node) {
		step := yamlfile.Map()
		yamlfile.Set(step, name, body)
		steps = append(steps, step)
	}
	for _, condition := range n.where {
		add("where", yamlfile.Scalar(condition))
	}
	if n.columns != nil {
		add("select", yamlfile.InlineList(n.columns))
	}
	return steps
}
