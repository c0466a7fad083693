package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// Overrides are what a command line, or an answer in the workbench, lays over a job.
type Overrides struct {
	// Files take the place of the paths of the sources or tables that they name.
	Files []Argument
	// Order names sources that are to come first, in that order.
	Order []string

	Key, Ignore, Text, IgnoreCase []string
	IgnoreOrder                   []string
	// Types are each COLUMN=TYPE.
	Types []string
	// Tolerances are each an amount for all columns, or COLUMN=AMOUNT.
	Tolerances           []string
	Strict, ValuesOnly   bool
	Pushdown, NoPushdown bool
	// Match finds the roles and passes of a job that has none. MatchAmounts are each COLUMNS or SOURCE=COLUMNS.
	Match        bool
	MatchAmounts []string
	// Where has conditions on rows, and Columns lists of columns, each for all sources or as SOURCE=VALUE.
	Where, Columns []string
	Settings       []Setting
}

// Setting gives one of sources.Settings a value.
type Setting struct {
	Name string
	// Source is empty for all sources. A value for one source outranks that.
	Source string
	Value  string
	// Table, if set, is the only one of many tables that it is for.
	Table string
}

// ParseSetting reads what a reading flag was given: VALUE, or SOURCE=VALUE.
func (j *Job) ParseSetting(setting sources.Setting, text string) Setting {
	name, value, cut := strings.Cut(text, "=")
	switch {
	case !slices.Contains(j.SourceNames(), name):
	case cut:
		return Setting{Name: setting.Name, Source: name, Value: value}
	case setting.Switch: // as in --no-header=left
		return Setting{Name: setting.Name, Source: name, Value: "true"}
	}
	return Setting{Name: setting.Name, Value: text}
}

// With returns the job as it is under some overrides.
func (j *Job) With(o Overrides) (*Job, error) {
	next := *j
	next.Sources = slices.Clone(j.Sources)
	next.Tables = slices.Clone(j.Tables)
	o.Settings = slices.DeleteFunc(slices.Clone(o.Settings), func(s Setting) bool {
		return s.Table != "" && s.Table != j.TableName()
	})
	next.flagged = slices.Concat(j.flagged, o.Settings)
	for _, file := range o.Files {
		source, err := next.Source(file.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.Path, err)
		}
		source.Given = append(slices.Clip(source.Given), file.Path)
	}
	order := slices.Concat(o.Order, j.SourceNames())
	slices.SortStableFunc(next.Sources, func(a, b Source) int {
		return slices.Index(order, a.Name) - slices.Index(order, b.Name)
	})
	if err := next.overridePushdown(o); err != nil {
		return nil, err
	}
	if err := o.applyTo(&next.Compare, j.Optional); err != nil {
		return nil, err
	}
	if err := next.askForMatching(o); err != nil {
		return nil, err
	}
	if err := next.narrow(o, &j.Compare); err != nil {
		return nil, err
	}
	for _, forAll := range []bool{true, false} {
		for i, setting := range o.Settings {
			if (setting.Source == "") != forAll {
				continue
			}
			repeats := func(s Setting) bool { return s.Name == setting.Name && s.Source == setting.Source }
			if err := next.set(setting, !slices.ContainsFunc(o.Settings[:i], repeats)); err != nil {
				return nil, fmt.Errorf("--%s: %w", setting.Name, err)
			}
		}
	}
	return &next, nil
}

// applyTo lays the overrides on the options of a job. With a log, that is for one of many tables.
func (o Overrides) applyTo(options *compare.Options, log *optional.Log) error {
	flag := func(name string, values ...string) *optional.Setting {
		return log.OfFlag("--" + name + " " + words.QuoteAll(values))
	}
	if len(o.Key) > 0 {
		options.PreferKey(o.Key, flag("key", o.Key...))
	}
	options.OptionalIgnore = maps.Clone(options.OptionalIgnore)
	for _, name := range o.Ignore {
		if log != nil {
			options.OptionalIgnore[name].Outranked()
			options.OptionalIgnore[name] = flag("ignore", name)
		}
	}
	options.Ignore = slices.Concat(options.Ignore, o.Ignore)
	options.Strict = options.Strict || o.Strict
	options.ValuesOnly = options.ValuesOnly || o.ValuesOnly
	options.Columns = slices.Clone(options.Columns)
	typed, err := o.typedColumns()
	if err != nil {
		return err
	}
	// A flag overrules the job's type and tolerance for its column.
	for i := range options.Columns {
		column := &options.Columns[i]
		if table.FindName(o.Ignore, column.Name) >= 0 {
			column.Tolerance = nil
		}
		for _, flagged := range typed {
			if !table.SameName(flagged.Name, column.Name) {
				continue
			}
			column.Text, column.As = flagged.Text, flagged.As
			if !flagged.TakesTolerance() {
				column.Tolerance = nil
			}
		}
	}
	add := func(name string, column compare.ColumnOptions) {
		column.Optional = flag(name, column.Name)
		options.Columns = append(options.Columns, column)
	}
	for _, column := range typed {
		if slices.Contains(o.Text, column.Name) {
			add("text", column)
		} else {
			add("type", column)
		}
	}
	for _, name := range o.IgnoreOrder {
		add("ignore-order", compare.ColumnOptions{Name: name, AnyOrder: true})
	}
	for _, name := range o.IgnoreCase {
		add("ignore-case", compare.ColumnOptions{Name: name, FoldCase: true})
	}
	for _, text := range o.Tolerances {
		at := strings.LastIndexByte(text, '=')
		tolerance, err := table.ParseTolerance(text[at+1:])
		switch {
		case err != nil:
			return err
		case at < 0:
			options.Tolerance = tolerance
		default:
			add("tolerance", compare.ColumnOptions{Name: text[:at], Tolerance: tolerance})
		}
	}
	return nil
}

// set gives a setting a value. first is false if it has just been given another for the same sources.
func (j *Job) set(s Setting, first bool) error {
	setting := sources.SettingNamed(s.Name)
	set := func(o *sources.Options) error {
		if first && setting.Clear != nil {
			setting.Clear(o)
		}
		return setting.Set(o, s.Value)
	}
	if s.Source != "" {
		source, err := j.Source(s.Source)
		if err != nil {
			return err
		}
		return set(&source.Options)
	}
	for i := range j.Sources {
		err := set(&j.Sources[i].Options)
		if err == nil {
			continue
		}
		if name, _, cut := strings.Cut(s.Value, "="); cut && IsSourceName(name) {
			return fmt.Errorf("there is no source %s; %s", words.Quote(name), words.Suggest(name, j.SourceNames()))
		}
		return err
	}
	return nil
}

// GivenFiles returns the overrides by which a saved version of the job reads the
// files that this one was given.
func (j *Job) GivenFiles() Overrides {
	o := Overrides{Order: j.SourceNames()}
	for _, source := range j.Sources {
		for _, path := range source.Given {
			o.Files = append(o.Files, Argument{Name: source.Name, Path: path})
		}
	}
	return o
}
