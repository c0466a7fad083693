package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/suppress"
)

const perTableField = "per_table"

// entry is what per_table says under one name or glob.
type entry struct {
	// name is as it was written.
	name     string
	line     int
	settings *yamlfile.Node

	skip    bool
	options compare.Options
	// compared are columns that are ignored further up, and not here.
	compared []string
	verdicts []*suppress.Rule
	// rules are for every source, after its own.
	rules   ruleList
	expect  []expect.Check
	sources []*entrySource
}

// entrySource is what an entry says about one source.
type entrySource struct {
	name string
	line int
	// table is what the source calls the entry's table, if that is something else.
	table   string
	reading Values
	expect  []expect.Check
	rules   ruleList
}

// ruleList is some steps, which are parsed once every ruleset is known.
type ruleList struct {
	node   *yamlfile.Node
	parsed *rules.Rules
}

func (l *ruleList) read(node *yamlfile.Node) error {
	l.node = node
	return nil
}

// gives reports whether the entry has a field, whatever its value.
func (e *entry) gives(path ...string) bool { return yamlfile.Has(e.settings, path...) }

func (e *entry) isGlob() bool {
	_, plain := table.UnquoteGlob(e.name)
	return !plain
}

func (e *entry) source(name string) *entrySource {
	if at := slices.IndexFunc(e.sources, func(s *entrySource) bool { return s.name == name }); at >= 0 {
		return e.sources[at]
	}
	return nil
}

// byTable finds what is said under the names and globs that fit a table.
type byTable[T any] struct {
	// all are in the order given, and exact go by the folded name of a table.
	all   []T
	exact map[string]T
	globs []globbed[T]
}

type globbed[T any] struct {
	glob string
	// piece is in every folded name that fits, and is far quicker to look for.
	piece string
	value T
}

// add reports whether the name is new. Only then is it added.
func (b *byTable[T]) add(written string, value T) bool {
	name, plain := table.UnquoteGlob(written)
	folded := table.FoldName(name)
	switch _, repeated := b.exact[folded]; {
	case !plain:
		pieces := strings.FieldsFunc(folded, func(r rune) bool { return r == '*' || r == '?' })
		longest := slices.MaxFunc(append(pieces, ""), func(a, b string) int { return len(a) - len(b) })
		b.globs = append(b.globs, globbed[T]{written, longest, value})
	case repeated:
		return false
	case b.exact == nil:
		b.exact = map[string]T{folded: value}
	default:
		b.exact[folded] = value
	}
	b.all = append(b.all, value)
	return true
}

// named returns what is under a table's very name.
func (b *byTable[T]) named(name string) (T, bool) {
	value, found := b.exact[table.FoldName(name)]
	return value, found
}

// fitting returns what is under the globs that fit a table, in order.
func (b *byTable[T]) fitting(name string) (values []T) {
	folded := table.FoldName(name)
	for _, g := range b.globs {
		if strings.Contains(folded, g.piece) && table.MatchName(g.glob, name) {
			values = append(values, g.value)
		}
	}
	return values
}

// entriesOf returns those that are about one of the job's tables, each outranking those before it.
func (j *Job) entriesOf(name string) []*entry {
	if j.perTable == nil {
		return nil
	}
	entries := j.perTable.fitting(name)
	if own, found := j.perTable.named(name); found {
		entries = append(entries, own)
	}
	return entries
}

// entries returns all that are under per_table.
func (j *Job) entries() []*entry {
	if j.perTable == nil {
		return nil
	}
	return j.perTable.all
}

// ComparesMany reports whether the job's file says that its sources hold many tables.
func (j *Job) ComparesMany() bool { return j.perTable != nil }

// MayCompareFormulas reports whether the job compares those of workbooks, at least in some of its tables.
func (j *Job) MayCompareFormulas() bool {
	mayTurnOn := func(e *entry) bool { return e.options.Strict || j.Compare.Strict && e.gives("values_only") }
	return j.Compare.ComparesFormulas() || slices.ContainsFunc(j.entries(), mayTurnOn)
}

// Skips reports whether the job leaves out one of its many tables.
func (j *Job) Skips(name string) bool {
	for _, e := range slices.Backward(j.entriesOf(name)) {
		if e.gives("skip") {
			return e.skip
		}
	}
	return false
}

// NamesIn returns, by the name of one of the many tables, what a source calls it on a date, if the job says.
func (j *Job) NamesIn(source string, asOf time.Time) (map[string]string, error) {
	names := map[string]string{}
	for _, e := range j.entries() {
		own := e.source(source)
		if own == nil || own.table == "" {
			continue
		}
		called, err := j.Expand(own.table, asOf)
		if err != nil {
			return nil, &yamlfile.Error{File: j.Path, Line: own.line, Err: err}
		}
		name, _ := table.UnquoteGlob(e.name)
		names[name] = called
	}
	return names, nil
}

func (j *Job) readPerTable(node *yamlfile.Node) error {
	j.perTable = &byTable[*entry]{}
	return yamlfile.Pairs(node, func(name, settings *yamlfile.Node) error {
		e := &entry{name: name.Value, line: name.Line, settings: settings}
		if table.FoldName(e.name) == "" {
			return errors.New(`this names no table; give a name, or a glob such as "orders_*"`)
		}
		if !j.perTable.add(e.name, e) {
			return fmt.Errorf("table %s is named twice, since case and spacing do not count; keep one", words.Quote(e.name))
		}
		return e.read(j.Path)
	})
}

func (e *entry) read(file string) error {
	fields := comparingFields(&e.options)
	fields["skip"] = yamlfile.Bool(&e.skip)
	fields["compare"] = yamlfile.Strings(&e.compared)
	fields["verdicts"] = readVerdicts(file, &e.verdicts)
	fields["rules"] = e.rules.read
	fields[expectField] = readChecks(&e.expect)
	fields["sources"] = func(node *yamlfile.Node) error { return yamlfile.Pairs(node, e.readSource) }
	if err := yamlfile.Fields(e.settings, fields); err != nil {
		return err
	}
	for _, name := range e.compared {
		if table.FindName(e.options.Ignore, name) >= 0 {
			return fmt.Errorf("column %s is under both ignore and compare; take it out of one", words.Quote(name))
		}
	}
	return nil
}

func (e *entry) readSource(name, settings *yamlfile.Node) error {
	s := &entrySource{name: name.Value, line: name.Line, reading: Values{}}
	e.sources = append(e.sources, s)
	var options sources.Options
	fields := readingFields(&options)
	fields["default"] = yamlfile.Each(yamlfile.Text(s.readDefault))
	fields["table"] = yamlfile.String(&s.table)
	fields["rules"] = s.rules.read
	fields[expectField] = readChecks(&s.expect)
	if err := yamlfile.Fields(settings, fields); err != nil {
		return err
	}
	for _, setting := range sources.Settings {
		switch field := fieldName(setting); {
		case field == "table" || !yamlfile.Has(settings, field):
		case PicksTables(setting.Name):
			return fmt.Errorf("each %s is a table of its own; say which one this is with table: NAME", field)
		default:
			s.reading[setting.Name] = setting.Get(&options)
		}
	}
	if e.isGlob() && (s.table != "" || options.Query != "") {
		return fmt.Errorf("a table or a query is for one table, and %s may be several; put it under that one's name",
			words.Quote(e.name))
	}
	return nil
}

// readDefault has a setting be as if nobody had given it.
func (s *entrySource) readDefault(field string) error {
	var fields []string
	for _, setting := range sources.Settings {
		if fieldName(setting) == field {
			s.reading[setting.Name] = nil
			return nil
		}
		fields = append(fields, fieldName(setting))
	}
	return fmt.Errorf("there is no reading setting %s; %s", words.Quote(field), words.Suggest(field, fields))
}

// ruleLists returns those of every entry and its sources.
func (j *Job) ruleLists() (lists []*ruleList) {
	for _, e := range j.entries() {
		lists = append(lists, &e.rules)
		for _, source := range e.sources {
			lists = append(lists, &source.rules)
		}
	}
	return lists
}
