package spelling

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// marking is how the numbers of one source's column are marked with currencies.
type marking struct {
	currencies []string // in order
	// marked and bare count the numbers with a currency and without. A zero is the same in any, and is left out.
	marked, bare int
	// coded is set if a code such as JPY marks one.
	coded    bool
	percents bool
}

// count adds n numbers in a currency, which may be none.
func (m *marking) count(currency string, coded, zero bool, n int) {
	if currency != "" {
		m.currencies = withCurrency(m.currencies, currency)
	}
	switch {
	case zero:
	case currency == "":
		m.bare += n
	default:
		m.marked += n
		m.coded = m.coded || coded
	}
}

func (m *marking) add(other *marking) {
	for _, code := range other.currencies {
		m.currencies = withCurrency(m.currencies, code)
	}
	m.marked += other.marked
	m.bare += other.bare
	m.coded = m.coded || other.coded
	m.percents = m.percents || other.percents
}

func withCurrency(sorted []string, code string) []string {
	if at, found := slices.BinarySearch(sorted, code); !found {
		return slices.Insert(sorted, at, code)
	}
	return sorted
}

// Keeping is a reason for a column's amounts to keep their currency.
type Keeping uint8

// The reasons.
const (
	Droppable Keeping = iota
	// SeveralCurrencies: $5 may be 5 only where nothing is €5, or equality would not be transitive.
	SeveralCurrencies
	// BesidePercents: likewise, $0.05 may be 0.05 only where nothing is 5%.
	BesidePercents
	// PartlyMarked: the currency says something about the rows that have it. A sign on a few
	// rows of one source does not, since accounts put it on the first and the last.
	PartlyMarked
)

// WhyKept returns the reason to keep the currency, given what several sources decided about one column.
func WhyKept(decisions []*Decision) Keeping {
	var percents, exceptions bool
	partly := 0
	for _, d := range decisions {
		m := &d.marking
		percents = percents || m.percents
		exceptions = exceptions || m.coded && m.marked < m.bare
		if m.marked > 0 && m.bare > 0 {
			partly++
		}
	}
	switch {
	case len(CurrenciesOf(decisions)) > 1:
		return SeveralCurrencies
	case percents:
		return BesidePercents
	case exceptions || partly > 1:
		return PartlyMarked
	}
	return Droppable
}

// CurrenciesOf returns the codes of the currencies that several sources have in one column, in order.
func CurrenciesOf(decisions []*Decision) (all []string) {
	for _, d := range decisions {
		for _, code := range d.marking.currencies {
			all = withCurrency(all, code)
		}
	}
	return all
}

// countTyped adds n typed numbers that have a format, and reports whether their currency is
// as good as written. A workbook's own format is not: it counts only against one that is.
func (a *affixes) countTyped(unit *table.Unit, zero, inWorkbook bool, n int) (written bool) {
	if unit.Recalculated {
		return false
	}
	a.marking.count(unit.Currency, unit.Coded, zero, n)
	a.marking.percents = a.marking.percents || unit.Percent
	if unit.Currency == "" || inWorkbook && !unit.Carried {
		return false
	}
	a.seen |= table.Currencies
	a.sure |= table.Currencies
	return true
}
