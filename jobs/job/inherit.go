package job

import (
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/suppress"
)

// layer is the top of a job, or an entry, as it is laid on the job of one table.
type layer struct {
	job   *Job
	place string
	// log is nil under the table's very name, where every setting must apply.
	log *optional.Log
}

// inherit returns the job of one table: the top, then the globs that fit, then its own entry.
func (j *Job) inherit(p *Pair) (*Job, error) {
	own := *j
	own.Pair = p
	own.Optional = new(optional.Log)
	own.Verdicts = nil
	o := &own.Compare
	o.Key, o.Ignore, o.Columns, o.Groups = nil, nil, nil, nil
	o.OptionalIgnore = map[string]*optional.Setting{}

	top := layer{job: &own, place: j.Path, log: own.Optional}
	top.setKey(j.Compare.Key)
	top.add(&j.Compare, j.Verdicts)
	own.Sources = slices.Clone(j.Sources)
	for i := range own.Sources {
		source := &own.Sources[i]
		source.location = p.Locations[source.Name]
		source.Expect = nil
		top.addChecks(source, j.Sources[i].Expect)
		source.Rules = source.Rules.Optional(top.log, j.Compare.Key)
		source.narrowing.own = source.narrowing.own.Optional(top.log, j.Compare.Key)
	}
	for _, e := range j.entriesOf(p.Name) {
		l := layer{job: &own, place: yamlfile.Place(j.Path, e.line)}
		if e.isGlob() {
			l.log = own.Optional
		}
		if err := l.apply(e); err != nil {
			return nil, err
		}
	}
	return &own, nil
}

func (l layer) setting(field string, names ...string) *optional.Setting {
	if l.log == nil {
		return nil
	}
	return l.log.OfJob(l.place + ": " + field + " " + words.QuoteAll(names))
}

func (l layer) setKey(key []string) {
	if len(key) == 0 {
		l.job.Compare.PreferKey(nil, nil)
		return
	}
	l.job.Compare.PreferKey(key, l.setting("key", key...))
}

// add lays on the settings that add up.
func (l layer) add(from *compare.Options, verdicts []*suppress.Rule) {
	o := &l.job.Compare
	for _, name := range from.Ignore {
		l.unignore(name)
		o.Ignore = append(o.Ignore, name)
		if l.log != nil {
			o.OptionalIgnore[name] = l.setting("ignore", name)
		}
	}
	for _, column := range from.Columns {
		column.Optional = l.setting("column", column.Name)
		o.Columns = append(o.Columns, column)
	}
	for _, group := range from.Groups {
		o.Groups = slices.DeleteFunc(o.Groups, func(earlier compare.GroupOptions) bool {
			replaced := table.SameName(earlier.Name, group.Name)
			if replaced {
				earlier.Optional.Outranked()
			}
			return replaced
		})
		group.Optional = l.setting("group", group.Name)
		o.Groups = append(o.Groups, group)
	}
	// The first rule that matches wins, so those that outrank come first.
	var first []*suppress.Rule
	for _, rule := range verdicts {
		first = append(first, rule.Optional(l.log))
	}
	l.job.Verdicts = append(first, l.job.Verdicts...)
}

func (l layer) unignore(name string) {
	o := &l.job.Compare
	o.Ignore = slices.DeleteFunc(o.Ignore, func(earlier string) bool {
		if !table.SameName(earlier, name) {
			return false
		}
		o.OptionalIgnore[earlier].Outranked()
		delete(o.OptionalIgnore, earlier)
		return true
	})
}

func (l layer) apply(e *entry) error {
	o := &l.job.Compare
	if e.gives("key") {
		l.setKey(e.options.Key)
	}
	if e.gives(matchField) {
		o.Match.Rules = e.options.Match.Rules
	}
	if e.gives("tolerance") {
		o.Tolerance = e.options.Tolerance
	}
	if e.gives("strict") {
		o.Strict = e.options.Strict
	}
	if e.gives("values_only") {
		o.ValuesOnly = e.options.ValuesOnly
	}
	for _, name := range e.compared {
		l.unignore(name)
	}
	for i := range o.Columns {
		e.outrank(&o.Columns[i])
	}
	l.add(&e.options, e.verdicts)
	for i := range l.job.Sources {
		if err := l.applyToSource(e, &l.job.Sources[i]); err != nil {
			return err
		}
	}
	return nil
}

// outrank takes from the earlier settings of a column those that the entry replaces or rules out.
func (e *entry) outrank(earlier *compare.ColumnOptions) {
	if table.FindName(e.options.Ignore, earlier.Name) >= 0 {
		earlier.Tolerance = nil
	}
	for _, own := range e.options.Columns {
		if !table.SameName(own.Name, earlier.Name) {
			continue
		}
		gives := func(field string) bool { return e.gives("columns", own.Name, field) }
		if gives("tolerance") || !own.TakesTolerance() {
			earlier.Tolerance = nil
		}
		if gives("type") {
			earlier.Text, earlier.As = false, table.AsFound
		}
		earlier.FoldCase = earlier.FoldCase && !gives("ignore_case")
		earlier.AnyOrder = earlier.AnyOrder && !gives("ignore_order")
	}
}

func (l layer) applyToSource(e *entry, source *Source) (err error) {
	if own := e.source(source.Name); own != nil {
		l.addRules(source, own.rules.parsed)
		l.addChecks(source, own.expect)
		if source.Options, err = source.Options.Replaced(own.reading); err != nil {
			return err
		}
		if source.location != nil && source.Options.Query != "" {
			source.location = new(*source.location)
			source.location.Table = "" // the query takes its place
		}
		if l.log == nil {
			source.required = slices.Collect(maps.Keys(own.reading))
		}
	}
	l.addRules(source, e.rules.parsed)
	l.addChecks(source, e.expect)
	return nil
}

func (l layer) addRules(source *Source, more *rules.Rules) {
	if more != nil {
		source.ruleLists = append(slices.Clip(source.ruleLists), more)
		source.Rules = rules.Join(source.Rules, more.Optional(l.log, l.job.Compare.Key))
	}
}
