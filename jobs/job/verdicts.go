package job

import (
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/suppress"
)

func (j *Job) readVerdict(node *yamlfile.Node) error {
	rule, err := suppress.ParseRule(j.Path, node)
	j.Verdicts = append(j.Verdicts, rule)
	return err
}

// checkProofs fails if a verdict rule looks for evidence in a table that the job lacks.
func (j *Job) checkProofs() error {
	for _, rule := range j.Verdicts {
		if name := rule.ProofTable(); name != "" {
			if _, err := j.Source(name); err != nil {
				return rule.Fault(err)
			}
		}
	}
	return nil
}
