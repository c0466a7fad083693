package grid

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
)

// Settled is Top, with no header if that is plainly data, as in many bank statements and dumps.
func (s Stack) Settled(o Options) Top {
	top := s.Top()
	stated := o.NoHeader || o.HeaderRow > 0 || o.HeaderRows > 0 || o.RuledHeader > 0
	if stated || s.First != s.Last || top.Header.namesAxis() || top.Header.isSeries() || !top.headerIsData(o.Expect) {
		return top
	}
	return Top{Titles: top.Titles, Body: slices.Concat([]Row{top.Header}, top.Body)}
}

var money = words.Pattern(`\d[.,]\d\d\D*$|^-\d`)

// headerIsData asks for more than headerLooksLikeData does: a date above dates or an
// amount of money above figures, or else a code or a leading number and one more sign.
func (top Top) headerIsData(expect []string) bool {
	cells := top.Header.Cells
	if len(expect) > 0 && top.Header.names(expect) {
		return false
	}
	signs := top.signs()
	var names, sure, likely, hints int
	for i, s := range signs {
		switch {
		case s == signOfName:
			names++
		case s == signOfValue && isFigure(cells[i]), s == hintOfValue && isAmount(cells[i]) && money().MatchString(cells[i]):
			sure++
		case s == signOfValue, s == hintOfValue && i == 0 && isAmount(cells[i]):
			likely++
		case s == hintOfValue && isAmount(cells[i]):
			hints++
		}
	}
	if names > 0 {
		// One word above references, such as INTEREST above CHQ 104, does not outweigh a date and an amount.
		return signs[0] != signOfName && sure > names && top.Header.familiar() == 0
	}
	leads := signs[0] != noSign && len(cells) > 1 && len(top.Body) > 1
	return sure > 0 && top.Header.familiar() == 0 || sure+likely > 0 && leads && (isAmount(cells[0]) || sure+hints > 0)
}
