package job

import (
	"errors"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/sources"
)

// flag is one of the overrides as it is typed. It has either values or a switch.
type flag struct {
	name   string
	values *[]string
	on     *bool
}

func (o *Overrides) flags() []flag {
	return []flag{
		{name: "key", values: &o.Key},
		{name: "ignore", values: &o.Ignore},
		{name: "where", values: &o.Where},
		{name: "columns", values: &o.Columns},
		{name: "tolerance", values: &o.Tolerances},
		{name: "text", values: &o.Text},
		{name: "type", values: &o.Types},
		{name: "ignore-case", values: &o.IgnoreCase},
		{name: "ignore-order", values: &o.IgnoreOrder},
		{name: "match", on: &o.Match},
		{name: "match-amount", values: &o.MatchAmounts},
		{name: "strict", on: &o.Strict},
		{name: "values-only", on: &o.ValuesOnly},
		{name: "pushdown", on: &o.Pushdown},
		{name: "no-pushdown", on: &o.NoPushdown},
	}
}

// Arguments returns the overrides as they would be typed, without secrets.
func (o Overrides) Arguments() []string {
	var arguments []string
	add := func(prefix string, values ...string) {
		for _, value := range values {
			arguments = append(arguments, prefix+sqldb.HideSecrets(value))
		}
	}
	for _, file := range o.Files {
		add(file.Name+"=", file.Path)
	}
	for _, f := range o.flags() {
		switch {
		case f.values != nil:
			add("--"+f.name+"=", *f.values...)
		case *f.on:
			arguments = append(arguments, "--"+f.name)
		}
	}
	for _, setting := range o.Settings {
		prefix := "--" + setting.Name + "="
		if setting.Source != "" {
			prefix += setting.Source + "="
		}
		add(prefix, setting.Value)
	}
	return arguments
}

// ParseArguments reads what Overrides.Arguments wrote.
func (j *Job) ParseArguments(arguments []string) (Overrides, error) {
	var o Overrides
	flags := o.flags()
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		name, isFlag := strings.CutPrefix(name, "--")
		at := slices.IndexFunc(flags, func(f flag) bool { return f.name == name })
		setting := slices.IndexFunc(sources.Settings, func(s sources.Setting) bool { return s.Name == name })
		switch {
		case !isFlag:
			o.Files = append(o.Files, Argument{Name: name, Path: value})
		case at >= 0 && flags[at].on != nil:
			*flags[at].on = true
		case at >= 0:
			*flags[at].values = append(*flags[at].values, value)
		case setting >= 0:
			o.Settings = append(o.Settings, j.ParseSetting(sources.Settings[setting], value))
		default:
			return o, errors.New("it was given --" + name + ", which this tieout does not know; upgrade tieout")
		}
	}
	return o, nil
}
