package review

import (
	"github.com/tieout-dev/tieout/suppress"
)

// Test compiles a formula that filters the review's differences, of every kind.
// Besides what a verdict rule sees, it sees verdict, reason, open, owner, comments and age.
func (r *Review) Test(text string) (*suppress.Test, error) {
	return suppress.Compile(text, r.Subject())
}

// Subject returns what the formulas of filters and reports are asked of.
func (r *Review) Subject() suppress.Subject {
	return suppress.Subject{
		Result:   r.Result,
		Calendar: r.Calendar(),
		Rulings:  r.Outcome.Rulings,
		DaysOld:  r.DaysOld,
		Table:    r.Job.TableName(),
	}
}
