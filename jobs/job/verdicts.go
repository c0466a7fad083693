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

func (j *Job) readAllowed(node *yamlfile.Node) (err error) {
	j.Allowed, err = suppress.ParseAllowed(node)
	return err
}

// checkVerdicts fails if a rule gives a verdict that the job does not allow, or looks for
// evidence in a table that the job lacks.
func (j *Job) checkVerdicts() error {
	all := slices.Clone(j.Verdicts)
	for _, e := range j.entries() {
		all = append(all, e.verdicts...)
	}
	for _, rule := range all {
		if err := rule.Under(j.Allowed); err != nil {
			return rule.Fault(err)
		}
		if name := rule.ProofTable(); name != "" {
			if _, err := j.Source(name); err != nil {
				return rule.Fault(err)
			}
		}
	}
	return nil
}
