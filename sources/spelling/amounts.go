package spelling

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// affixes is what the cells of one column that are numbers with affixes show. Whether
// they are amounts, or codes such as TOP 10 and +44, only the whole column can tell.
type affixes struct {
	// numbers has the shapes of their numbers.
	numbers shapes
	// seen are the extras that they need, and sure those that they are known to use.
	seen, sure table.Extras
	currencies []string // in order
	// likely counts such as CAD 5, and codes such as R45.81.
	likely, codes int
	// sides has a bit for each that follows a number.
	sides uint8
	// thousands is set by $1,234, and negatives by -5.
	thousands, negatives bool
}

func (a *affixes) count(amount *table.Amount, n int) {
	a.numbers[amount.Shape] += n
	a.seen |= amount.Needs
	switch amount.Evidence {
	case table.Sure:
		a.sure |= amount.Needs
	case table.Likely:
		a.likely += n
	}
	if amount.Code {
		a.codes += n
	}
	if amount.SideLast {
		a.sides |= 1 << amount.Side
	}
	a.thousands = a.thousands || amount.Thousands
	if amount.Currency != "" {
		a.currencies = withCurrency(a.currencies, amount.Currency)
	}
}

func withCurrency(sorted []string, code string) []string {
	if at, found := slices.BinarySearch(sorted, code); !found {
		return slices.Insert(sorted, at, code)
	}
	return sorted
}

func (a *affixes) add(other *affixes) {
	a.numbers.add(&other.numbers)
	a.seen |= other.seen
	a.sure |= other.sure
	for _, code := range other.currencies {
		a.currencies = withCurrency(a.currencies, code)
	}
	a.likely += other.likely
	a.codes += other.codes
	a.sides |= other.sides
	a.thousands = a.thousands || other.thousands
	a.negatives = a.negatives || other.negatives
}

// settle weighs the evidence, and adds the cells to those of their column, as numbers or as words.
func (a *affixes) settle(column *shapes, stated table.Spelling) {
	a.sure |= stated.Extras
	if a.likely > 0 && a.likely+column.numbers() > column.words() {
		a.sure |= table.Currencies
	}
	if a.negatives {
		a.sure |= table.Pluses
	}
	if stated.Negative != 0 || a.sides == 1<<table.Debit|1<<table.Credit {
		a.sure |= table.Sides
	}
	a.sure &= a.seen
	if a.sure != 0 {
		column.add(&a.numbers)
		return
	}
	column[table.Code] += a.codes
	column[table.NoShape] += a.numbers.numbers() - a.codes
}

// decideExtras follows decideMark.
func (d *Decision) decideExtras(s *shapes, a *affixes, stated table.Spelling) {
	d.seen, d.currencies, d.negative = a.seen, a.currencies, stated.Negative
	if a.thousands && d.Spelling.Decimal == table.EitherMark {
		d.Spelling.Decimal = table.DecimalPoint
		d.Weak = false
	}
	extras := a.sure
	if s.any(table.Wrapped) {
		extras |= table.Wrapping
	}
	d.use(extras, len(a.currencies))
}

// use has a column read with some extras, given how many currencies it has in all.
func (d *Decision) use(extras table.Extras, currencies int) {
	if extras&table.Currencies != 0 && currencies > 1 {
		extras |= table.KeptCurrencies
	}
	// Sides leave a spelling undecided, so a source without any does not take them from another.
	if d.seen&table.Sides == 0 {
		extras &^= table.Sides
	}
	d.Spelling.Extras = extras
	if extras&table.Sides != 0 {
		d.Spelling.Negative = d.negative
	}
}

// alignExtras has all sources read what one has shown, so that equal bytes stay equal.
// $5 may be 5 only where nothing is €5, or equality would not be transitive.
func alignExtras(decisions []*Decision) {
	var extras table.Extras
	for _, d := range decisions {
		extras |= d.Spelling.Extras
	}
	currencies := CurrenciesOf(decisions)
	for _, d := range decisions {
		d.use(extras, len(currencies))
	}
}

// CurrenciesOf returns the codes of the currencies that several sources have in one column, in order.
func CurrenciesOf(decisions []*Decision) (all []string) {
	for _, d := range decisions {
		for _, code := range d.currencies {
			all = withCurrency(all, code)
		}
	}
	return all
}
