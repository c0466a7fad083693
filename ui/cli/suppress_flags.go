package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// entryFlags say what a suppression covers, and what is said of it.
type entryFlags struct {
	verdict, reason, expires, author string
	scope, column, kind, when, limit string
	globs                            []string
	dryRun                           bool
	given                            func(name string) bool
}

func (f *entryFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.verdict, "verdict", "",
		"the `NAME` of the cause; one such as INVESTIGATING, PENDING or OPEN keeps the difference open")
	flags.StringVar(&f.reason, "reason", "", "`TEXT` that says why it is acceptable")
	flags.StringVar(&f.expires, "expires", "",
		"the last `DATE` on which it applies, a period from the as-of date such as 30d, 6w or 3m, or never")
	flags.StringVar(&f.scope, "scope", "", "`SCOPE`: pinned (these values), any-value (this key and column) or pattern")
	f.registerPattern(command)
	flags.StringVar(&f.limit, "cap", "", "a pattern covers nothing once it matches more than `N` differences, or none")
	f.registerSaving(command)
}

func (f *entryFlags) registerPattern(command *cobra.Command) {
	flags := command.Flags()
	f.given = flags.Changed
	flags.StringVar(&f.column, "column", "", "a pattern: differences in this `COLUMN`")
	flags.StringVar(&f.kind, "kind", "", "a pattern: differences of this `KIND`: "+strings.Join(compare.KindNames, ", "))
	flags.StringArrayVar(&f.globs, "key-glob", nil,
		"a pattern: keys that fit this `GLOB`, such as 'XS*' or book='FX??' (repeatable)")
	flags.StringVar(&f.when, "when", "", "a pattern: differences for which this `FORMULA` holds")
}

func (f *entryFlags) registerSaving(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.author, "author", "", authorHelp)
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what it would cover, and save nothing")
}

func (f *entryFlags) shapesPattern() bool {
	return slices.ContainsFunc([]string{"column", "kind", "key-glob", "when"}, f.given)
}

// readScope returns the scope that was given, or else the usual one.
func (f *entryFlags) readScope(usual suppress.Scope) (suppress.Scope, error) {
	scope, err := suppress.ParseScope(cmp.Or(f.scope, usual.String()))
	if err == nil && scope != suppress.Pattern && f.shapesPattern() {
		err = fmt.Errorf("--column, --kind, --key-glob and --when describe a pattern, and this has the scope %s; "+
			"remove them, or add --scope pattern", scope)
	}
	return scope, err
}

// shape lays the flags of a pattern over a target. The set is needed only if shapesPattern.
func (f *entryFlags) shape(t *suppress.Target, s *tableset.Set) (err error) {
	if f.given("cap") {
		if t.Cap, err = suppress.ParseOptionalCap(f.limit); err != nil {
			return err
		}
	}
	if f.given("kind") {
		if t.Kind, err = suppress.ParseKind(f.kind); err != nil {
			return err
		}
		t.MissingFrom = nil
		t.Duplicate = false
	}
	if f.given("when") {
		t.When = f.when
	}
	if !f.given("column") && !f.given("key-glob") {
		return nil
	}
	columns, key := s.NamesFor(t)
	if len(columns) == 0 && len(t.Tables) > 0 {
		return fmt.Errorf("the columns of %s are not known, since nothing was compared there", words.QuoteAll(t.Tables))
	}
	if f.given("column") {
		if t.Column, err = columnNamed(f.column, columns, "column"); err != nil {
			return err
		}
	}
	if f.given("key-glob") {
		t.Key, err = readGlobs(f.globs, key)
	}
	return err
}

func columnNamed(typed string, names []string, what string) (string, error) {
	if at := table.FindName(names, typed); at >= 0 {
		return names[at], nil
	}
	if typed == "" {
		return "", nil
	}
	return "", fmt.Errorf("there is no %s %s; %s", what, words.Quote(typed), words.Suggest(typed, names))
}

func readGlobs(typed, key []string) (globs []suppress.Field, err error) {
	for _, text := range typed {
		name, glob, named := strings.Cut(text, "=")
		switch {
		case text == "":
			continue
		case !named && len(key) != 1:
			return nil, fmt.Errorf("--key-glob: say which part of the key %s is for, as in COLUMN=%[1]s; %s", text,
				words.Suggest("", key))
		case !named:
			name, glob = key[0], text
		}
		if name, err = columnNamed(cmp.Or(name, "="), key, "key column"); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(globs, func(f suppress.Field) bool { return f.Name == name }) {
			return nil, fmt.Errorf("--key-glob: %s has two globs; add a pattern for each", words.Quote(name))
		}
		globs = append(globs, suppress.Field{Name: name, Text: glob})
	}
	return globs, nil
}
