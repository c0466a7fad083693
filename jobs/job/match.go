package job

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

const (
	matchField    = "match"
	matchesSuffix = ".matches.yaml"
)

// MatchesPath is the file of the rows that analysts matched or parted.
func (j *Job) MatchesPath() string { return stem(j.Path) + matchesSuffix }

// readMatch reads the roles and passes by which rows are matched.
func readMatch(o *compare.MatchOptions) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		if yamlfile.IsText(node) {
			return errors.New("match takes roles and passes, which tieout init --match writes; a saved job finds none itself")
		}
		rules := &match.Rules{Roles: map[string]match.Roles{}}
		var every match.Roles
		carry := true
		fields := roleFields(&every)
		fields["carry"] = yamlfile.Bool(&carry)
		fields["passes"] = yamlfile.Each(func(node *yamlfile.Node) error {
			pass, err := readPass(node)
			rules.Passes = append(rules.Passes, pass)
			return err
		})
		fields["sources"] = func(node *yamlfile.Node) error {
			return yamlfile.Pairs(node, func(name, settings *yamlfile.Node) error {
				var own match.Roles
				err := yamlfile.Fields(settings, roleFields(&own))
				rules.Roles[name.Value] = own
				return err
			})
		}
		err := yamlfile.Fields(node, fields)
		if err == nil && every.Lag != 0 {
			err = errors.New("lag belongs to the source whose dates are the later ones; put it under sources")
		}
		rules.Roles[match.Every], rules.NoCarry = every, !carry
		if !yamlfile.Has(node, "passes") {
			rules.Passes = match.UsualPasses(rules.ByAmount())
		}
		o.Rules = rules
		return err
	}
}

func roleFields(r *match.Roles) map[string]yamlfile.Reader {
	added := func(node *yamlfile.Node) error {
		if r.In != nil {
			return errors.New("amount and in both name the columns that are added; list them under one")
		}
		return yamlfile.Strings(&r.In)(node)
	}
	return map[string]yamlfile.Reader{
		"amount": added,
		"in":     added,
		"out":    yamlfile.Strings(&r.Out),
		"sign": func(node *yamlfile.Node) error {
			fields := map[string]yamlfile.Reader{"column": yamlfile.String(&r.Sign), "negative": yamlfile.Strings(&r.Negative)}
			if err := yamlfile.Fields(node, fields); err != nil || r.Sign != "" && len(r.Negative) > 0 {
				return err
			}
			return errors.New("sign needs a column, and the values in it that are negative")
		},
		"date":    yamlfile.String(&r.Date),
		"lag":     yamlfile.Parsed(&r.Lag, parseDays),
		"text":    yamlfile.Strings(&r.Text),
		"compare": yamlfile.Strings(&r.Compare),
		"within":  yamlfile.Strings(&r.Within),
		"codes": func(node *yamlfile.Node) error {
			r.Codes = map[string]string{}
			return yamlfile.Pairs(node, func(own, other *yamlfile.Node) error {
				return yamlfile.Text(func(text string) error {
					r.Codes[own.Value] = text
					return nil
				})(other)
			})
		},
		"balance": yamlfile.String(&r.Balance),
		"own":     yamlfile.Strings(&r.Own),
	}
}

func parseDays(text string) (int, error) {
	days, err := strconv.Atoi(text)
	if err != nil || days < 0 || days > match.MostDays {
		return 0, fmt.Errorf("%s is not a number of business days from 0 to %d", words.Quote(text), match.MostDays)
	}
	return days, nil
}

// columnsField is what a kind of pass calls its columns.
func columnsField(kind match.Kind) string {
	if kind == match.Group {
		return "by"
	}
	return "columns"
}

// readPass reads a pass's name alone, or its name with its settings.
func readPass(node *yamlfile.Node) (pass match.Pass, err error) {
	name, settings := node, yamlfile.Map()
	if !yamlfile.IsText(node) {
		if yamlfile.IsList(node) || len(node.Content) != 2 {
			return pass, errors.New("a pass is one name with its settings, as in `- name: {days: 5}`")
		}
		name, settings = node.Content[0], node.Content[1]
	}
	kind, err := match.ParseKind(name.Value)
	if err != nil {
		return pass, err
	}
	pass = match.NewPass(kind)
	fields := map[string]yamlfile.Reader{"suggest": yamlfile.Bool(&pass.Suggest)}
	if kind.NeedsAmount() {
		fields["days"] = yamlfile.Parsed(&pass.Days, parseDays)
	}
	if kind.TakesColumns() {
		pass.Columns = map[string][]string{}
		fields[columnsField(kind)] = readPassColumns(pass.Columns)
	}
	if kind == match.Equal {
		fields["loosely"] = yamlfile.Bool(&pass.Loosely)
	}
	if kind == match.Gap {
		fields["at_most"] = yamlfile.Parsed(&pass.AtMost, table.ParseTolerance)
	}
	switch err := yamlfile.Fields(settings, fields); {
	case err != nil:
		return pass, err
	case pass.AtMost.OfTime():
		return pass, errors.New("at_most is an amount such as 25, or a share such as 5%")
	case kind.TakesColumns() && len(pass.Columns) == 0:
		return pass, fmt.Errorf("the pass %s needs its columns, as in `- %[1]s: {%s: [name]}`", kind, columnsField(kind))
	}
	return pass, nil
}

// readPassColumns reads the columns of every source, or a mapping with those of each.
func readPassColumns(into map[string][]string) yamlfile.Reader {
	read := func(source string, node *yamlfile.Node) error {
		var names []string
		err := yamlfile.Strings(&names)(node)
		if len(names) > 0 {
			into[source] = names
		}
		return err
	}
	return func(node *yamlfile.Node) error {
		if yamlfile.IsText(node) || yamlfile.IsList(node) {
			return read(match.Every, node)
		}
		return yamlfile.Pairs(node, func(name, columns *yamlfile.Node) error { return read(name.Value, columns) })
	}
}

// askForMatching lays the overrides on what the job says of matching.
func (j *Job) askForMatching(o Overrides) error {
	options := &j.Compare.Match
	options.Calendar = j.Calendar
	options.Infer = options.Infer || o.Match || len(o.MatchAmounts) > 0
	if len(o.MatchAmounts) == 0 {
		return nil
	}
	if options.Rules != nil {
		return fmt.Errorf("--match-amount cannot apply: %s gives the roles under match; change them there", j.Path)
	}
	options.Answers.Amount = map[string][]string{}
	for _, text := range o.MatchAmounts {
		source, columns, cut := strings.Cut(text, "=")
		if !cut {
			source, columns = match.Every, text
		}
		names := strings.Split(columns, ",")
		if len(names) > 2 {
			return errors.New("--match-amount takes one column, or the two for money in and out")
		}
		options.Answers.Amount[source] = names
	}
	return nil
}
