package job

import (
	"errors"
	"fmt"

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
	Given *table.Table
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
		Tables: map[string]*table.Table{},
	}
	expects := false
	literal := func(rows *yamlfile.Node) (*table.Table, error) {
		return rules.Literal(j.Path, yamlfile.WithEmptyNulls(rows))
	}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"name":   yamlfile.String(&s.Name),
		"source": yamlfile.String(&s.Source),
		"table":  yamlfile.String(&s.Table),
		"aborts": yamlfile.String(&s.Aborts),
		"given": func(rows *yamlfile.Node) (err error) {
			s.Given, err = literal(rows)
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
		"tables": func(tables *yamlfile.Node) error {
			return yamlfile.Pairs(tables, func(name, rows *yamlfile.Node) (err error) {
				s.Tables[name.Value], err = literal(rows)
				return err
			})
		},
	})
	switch {
	case err != nil:
		return err
	case s.Given == nil || !expects && s.Rejected == nil && s.Aborts == "":
		return errors.New("a scenario needs the rows that are given, and the rows to expect (or rejected, or aborts)")
	case s.Name == "":
		s.Name = fmt.Sprint("scenario ", len(j.Scenarios)+1)
	}
	j.Scenarios = append(j.Scenarios, s)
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
