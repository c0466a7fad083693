package job

import (
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Merge builds a source from the sources or tables that its policy prefers.
type Merge struct {
	// Key aligns them. Without one, the job's does.
	Key    []string
	Policy golden.Policy
	// Line is where the job has it.
	Line int
}

// readMerge reads a list of names, or a policy with a key.
func readMerge(into **Merge) yamlfile.Reader {
	return func(node *yamlfile.Node) error {
		m := &Merge{Line: node.Line}
		*into = m
		fields := policyFields(&m.Policy)
		fields["key"] = yamlfile.Strings(&m.Key)
		var err error
		if yamlfile.IsList(node) {
			err = fields["prefer"](node)
		} else {
			err = yamlfile.Fields(node, fields)
		}
		if err == nil && len(m.Policy.Prefer) < 2 {
			err = errors.New("a merge needs two or more sources or tables, the most trusted first, " +
				"as in merge: [platform, back_office]")
		}
		return err
	}
}

// policyFields reads whose value wins, for a merge or the golden record.
func policyFields(policy *golden.Policy) map[string]yamlfile.Reader {
	return map[string]yamlfile.Reader{
		"prefer": yamlfile.Strings(&policy.Prefer),
		"columns": func(node *yamlfile.Node) error {
			return yamlfile.Pairs(node, func(name, rule *yamlfile.Node) error {
				policy.Columns = append(policy.Columns, golden.ColumnPolicy{Name: name.Value})
				return readColumnPolicy(&policy.Columns[len(policy.Columns)-1], rule)
			})
		},
	}
}

func readColumnPolicy(column *golden.ColumnPolicy, node *yamlfile.Node) error {
	switch {
	case yamlfile.IsList(node):
		return yamlfile.Strings(&column.Prefer)(node)
	case yamlfile.IsText(node):
		return yamlfile.Text(func(text string) error {
			column.Majority = text == golden.ByMajority
			if !column.Majority {
				return fmt.Errorf("%s is not a rule; write majority, {prefer: [SOURCE...]} or {latest: COLUMN}", words.Quote(text))
			}
			return nil
		})(node)
	}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		golden.ByPrecedence: yamlfile.Strings(&column.Prefer),
		golden.ByMajority:   yamlfile.Bool(&column.Majority),
		golden.ByRecency:    yamlfile.String(&column.Latest),
	})
	if err == nil && column.Majority && column.Latest != "" {
		return errors.New("a column goes either by majority or by the latest row; keep one")
	}
	return err
}
