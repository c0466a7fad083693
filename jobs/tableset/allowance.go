package tableset

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
)

// Allowance is how many open differences a pipeline lets pass: a number, or so many for each hundred rows.
type Allowance struct {
	amount  *big.Rat
	percent bool
}

var allowanceForm = words.Pattern(`^(\d+|(\d*\.)?\d+%)$`)

// ParseAllowance reads N or N%.
func ParseAllowance(text string) (Allowance, error) {
	if !allowanceForm().MatchString(text) {
		return Allowance{}, fmt.Errorf(
			"%s is not a number of differences or a share of the rows; give one such as 10 or 0.5%%",
			words.Quote(text),
		)
	}
	number, percent := strings.CutSuffix(text, "%")
	amount, _ := new(big.Rat).SetString(number) // it has the form
	return Allowance{amount, percent}, nil
}

// Admits reports whether the open differences of a set are few enough, and says why.
func (a Allowance) Admits(s *Set) (admitted bool, why string) {
	figures := s.Figures()
	if figures.Rows.Paired == 0 {
		return false, "no row was paired, so nothing was compared"
	}
	why = words.Count(figures.Open, "open difference")
	most := a.amount
	if a.percent {
		rows := 0
		for r := range s.Reviews() {
			if kind, found := openBeyondRows(r); found {
				return false, fmt.Sprintf("an open difference of the kind %s is no share of the rows", kind)
			}
			rows += mostRows(r.Result)
		}
		most = new(big.Rat).Mul(most, big.NewRat(int64(rows), 100))
		why += " in " + words.Count(rows, "row")
	}
	return big.NewRat(int64(figures.Open), 1).Cmp(most) <= 0, why
}

// openBeyondRows finds an open difference that is in no row. A missing table is one, and may be millions of cells.
func openBeyondRows(r *review.Review) (kind compare.Kind, found bool) {
	for i := range r.Result.Differences {
		if d := &r.Result.Differences[i]; d.Record == nil && r.Outcome.Rulings.Open(i) {
			return d.Kind, true
		}
	}
	return 0, false
}

func mostRows(r *compare.Result) (rows int) {
	for _, source := range r.Sources {
		rows = max(rows, source.Rows)
	}
	return rows
}
