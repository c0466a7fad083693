package job

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Scenario is a test of one source's rules.
type Scenario struct {
	Name, Source string
	// Table, if set, is the one of many tables whose rules it tests.
	Table string
	Place table.Place
	// Given are rows as they are read, by source or table. Those of a merge are the rows that it made.
	Given map[string]*table.Table
	// Tables take the place of the job's tables of the same names.
	Tables map[string]*table.Table

	// Expect has a table for each row, with the columns to check in that row.
	Expect []*table.Table
	// Rejected has a piece of the message of each rejected row. If it is nil, they are not checked.
	Rejected []string
	// Aborts is a piece of the message with which the rules must abort, if they must.
	Aborts string
}

func (j *Job) readScenario(node *yamlfile.Node) error {
	s := Scenario{
		Place:  table.Place{Origin: table.Origin{File: j.Path}, Line: node.Line},
		Given:  map[string]*table.Table{},
		Tables: map[string]*table.Table{},
	}
	expects := false
	literal := func(rows *yamlfile.Node) (*table.Table, error) {
		return rules.Literal(j.Path, yamlfile.WithEmptyNulls(rows))
	}
	byName := func(into map[string]*table.Table) yamlfile.Reader {
		return func(tables *yamlfile.Node) error {
			return yamlfile.Pairs(tables, func(name, rows *yamlfile.Node) (err error) {
				into[name.Value], err = literal(rows)
				return err
			})
		}
	}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"name":   yamlfile.String(&s.Name),
		"source": yamlfile.String(&s.Source),
		"table":  yamlfile.String(&s.Table),
		"aborts": yamlfile.String(&s.Aborts),
		"given": func(rows *yamlfile.Node) (err error) {
			if holdsRows(rows) {
				return byName(s.Given)(rows)
			}
			s.Given[ownRows], err = literal(rows)
			return err
		},
		"rejected": func(messages *yamlfile.Node) error {
			s.Rejected = []string{}
			return yamlfile.Strings(&s.Rejected)(messages)
		},
		"expect": func(rows *yamlfile.Node) error {
			expects = true
			return yamlfile.Each(func(row *yamlfile.Node) error {
				expected, err := literal(row)
				s.Expect = append(s.Expect, expected)
				return err
			})(rows)
		},
		"tables": byName(s.Tables),
	})
	switch {
	case err != nil:
		return err
	case len(s.Given) == 0 || !expects && s.Rejected == nil && s.Aborts == "":
		return errors.New("a scenario needs the rows that are given, and the rows to expect (or rejected, or aborts)")
	case s.Name == "":
		s.Name = fmt.Sprint("scenario ", len(j.Scenarios)+1)
	}
	j.Scenarios = append(j.Scenarios, s)
	return nil
}

// ownRows stands for the scenario's source, until that is known.
const ownRows = ""

// holdsRows tells a mapping of names to rows from one row, whose cells are texts or lists of them.
func holdsRows(node *yamlfile.Node) bool {
	found := false
	// What is not a mapping is read as rows, which says what is wrong with it.
	_ = yamlfile.Pairs(node, func(_, value *yamlfile.Node) error {
		return yamlfile.Each(func(item *yamlfile.Node) error {
			found = found || !yamlfile.IsText(item) && !yamlfile.IsList(item)
			return nil
		})(value)
	})
	return found
}

// partsOf returns the sources and tables that a source is merged from, through any number of merges.
func (j *Job) partsOf(name string) []string {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		if source, err := j.Source(names[i]); err == nil && source.Merge != nil {
			listed := func(name string) bool { return slices.Contains(names, name) }
			names = append(names, slices.DeleteFunc(slices.Clone(source.Merge.Policy.Prefer), listed)...)
		}
	}
	return names[1:]
}

// Merges reports whether a source is one that the scenario merges of the rows that it gives.
func (s *Scenario) Merges(j *Job, name string) bool {
	return s.Given[s.Source] == nil && (name == s.Source || slices.Contains(j.partsOf(s.Source), name))
}

// checkGiven puts the rows that name no source under the scenario's, and checks that any others are of its parts.
func (j *Job) checkGiven(s *Scenario) error {
	if own := s.Given[ownRows]; own != nil {
		s.Given = map[string]*table.Table{s.Source: own}
		return nil
	}
	parts := j.partsOf(s.Source)
	for _, name := range slices.Sorted(maps.Keys(s.Given)) {
		switch {
		case len(parts) == 0:
			return fmt.Errorf("source %s is no merge, so give its rows as a list, with no name", words.Quote(s.Source))
		case !slices.Contains(parts, name):
			return fmt.Errorf("%s is no part of the merge %s; %s",
				words.Quote(name), words.Quote(s.Source), words.Suggest(name, parts))
		}
	}
	return nil
}

// checkScenarios checks the names in scenarios, once every source is known.
func (j *Job) checkScenarios() error {
	for i := range j.Scenarios {
		s := &j.Scenarios[i]
		if s.Source == "" && len(j.Sources) == 1 {
			s.Source = j.Sources[0].Name
		}
		_, err := j.Source(s.Source)
		if s.Source == "" {
			err = errors.New("say which source this scenario tests; " + words.Suggest("", j.SourceNames()))
		}
		if s.Table != "" && j.entriesOf(s.Table) == nil {
			err = fmt.Errorf("per_table says nothing of table %s; correct the name, or remove it", words.Quote(s.Table))
		}
		if err == nil {
			err = j.checkGiven(s)
		}
		for name := range s.Tables {
			_, unknown := j.Source(name)
			if err == nil {
				err = unknown
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.Place, err)
		}
	}
	return nil
}
