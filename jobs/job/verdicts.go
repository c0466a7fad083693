package job

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/suppress"
)

func readVerdicts(file string, into *[]*suppress.Rule) yamlfile.Reader {
	return yamlfile.Each(func(node *yamlfile.Node) error {
		rule, err := suppress.ParseRule(file, node)
		*into = append(*into, rule)
		return err
	})
}

// checkProofs fails if a verdict rule looks for evidence in a table that the job lacks.
func (j *Job) checkProofs() error {
	all := slices.Clone(j.Verdicts)
	for _, e := range j.entries() {
		all = append(all, e.verdicts...)
	}
	for _, rule := range all {
		if name := rule.ProofTable(); name != "" {
			if _, err := j.Source(name); err != nil {
				return rule.Fault(err)
			}
		}
	}
	return nil
}
