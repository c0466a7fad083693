package differences

import (
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/ui/trace"
)

func withRules(j *job.Job) (names []string) {
	for _, source := range j.Sources {
		if source.Rules != nil || source.Merge != nil {
			names = append(names, source.Name)
		}
	}
	return names
}

// openTrace looks in every source that has rules, since a rule may be why one lacks the row.
func (s *Screen) openTrace(_ int, key []string) {
	if len(s.ruled) == 0 {
		s.host.Say("No source has rules to trace the row through.")
		return
	}
	trace.Open(s.host, s.review, s.ruled, key)
}
