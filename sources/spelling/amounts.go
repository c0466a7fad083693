package spelling

import (
	"math/bits"

	"github.com/tieout-dev/tieout/internal/table"
)

// affixes is what the cells of one column that are numbers with affixes show. Whether
// they are amounts, or codes such as TOP 10 and +44, only the whole column can tell.
type affixes struct {
	// numbers has the shapes of their numbers.
	numbers shapes
	// seen are the extras that they need, and sure those that they are known to use.
	seen, sure table.Extras
	marking    marking
	// likely counts such as CAD 5, and codes such as R45.81.
	likely, codes int
	// sides has a bit for each that follows a number, or stands before one with decimals.
	sides uint8
	// thousands is set by $1,234, and negatives by -5.
	thousands, negatives bool

	// presumed is set by such as CAD 1.10, which are amounts unless the column shows that they are labels.
	presumed bool
	// labels counts such as Java 17.0, whose word is no currency.
	labels int
	// usual is set by a label such as USD 5. decimals has a bit for each number of decimals after a rarer code.
	usual    bool
	decimals uint64
	// labelled is set once the column has shown that its words before numbers are no currencies.
	labelled bool
}

func (a *affixes) count(amount *table.Amount, n int) {
	a.numbers[amount.Shape] += n
	a.seen |= amount.Needs
	switch {
	case amount.Evidence == table.Likely:
		a.likely += n
	case amount.Evidence != table.Sure:
	case !amount.Label:
		a.sure |= amount.Needs
	case amount.Side != 0:
		a.sides |= 1 << amount.Side
	default:
		a.presumed = true
	}
	if amount.Code {
		a.codes += n
	}
	if amount.SideLast {
		a.sides |= 1 << amount.Side
	}
	if amount.Decimals > 0 {
		a.decimals |= 1 << amount.Decimals
	}
	a.usual = a.usual || amount.Label && amount.Currency != "" && !amount.Rare
	a.thousands = a.thousands || amount.Thousands
	a.marking.count(amount.Currency, amount.Coded, amount.Zero, n)
	a.marking.percents = a.marking.percents || amount.Needs == table.Percents
}

func (a *affixes) add(other *affixes) {
	a.numbers.add(&other.numbers)
	a.seen |= other.seen
	a.sure |= other.sure
	a.marking.add(&other.marking)
	a.likely += other.likely
	a.codes += other.codes
	a.sides |= other.sides
	a.thousands = a.thousands || other.thousands
	a.negatives = a.negatives || other.negatives
	a.presumed = a.presumed || other.presumed
	a.labels += other.labels
	a.usual = a.usual || other.usual
	a.decimals |= other.decimals
}

// settle weighs the evidence, and adds the cells to those of their column, as numbers or as words.
func (a *affixes) settle(column *shapes, stated table.Spelling) {
	a.sure |= stated.Extras
	a.labelled = a.showsLabels(column)
	likely := a.likely > 0 && a.likely+column.numbers() > column.words()
	a.presumed = (a.presumed || likely) && !a.labelled && a.seen&table.Currencies != 0
	if a.negatives {
		a.sure |= table.Pluses
	}
	if stated.Negative != 0 || a.sides == 1<<table.Debit|1<<table.Credit {
		a.sure |= table.Sides
	}
	a.sure &= a.seen
	if a.sure != 0 || a.presumed {
		column.add(&a.numbers)
		return
	}
	column[table.Code] += a.codes
	column[table.NoShape] += a.numbers.numbers() - a.codes
}

// showsLabels reports whether other words stand before numbers too, or the decimals are those
// of versions: money keeps to one number of them, and no currency has just one.
func (a *affixes) showsLabels(column *shapes) bool {
	const oneDecimal = 1 << 1
	if a.labels > 0 && numbersPerCode*a.labels >= column.numbers()+a.numbers.numbers() {
		return true
	}
	return !a.usual && (a.decimals&oneDecimal != 0 || bits.OnesCount64(a.decimals) > 1)
}

// decideExtras follows decideMark.
func (d *Decision) decideExtras(s *shapes, a *affixes, stated table.Spelling) {
	d.seen, d.sure, d.marking = a.seen, a.sure, a.marking
	d.negative, d.Labels = stated.Negative, a.labelled
	if a.thousands && d.Spelling.Decimal == table.EitherMark {
		d.Spelling.Decimal = table.DecimalPoint
		d.Weak = false
	}
	extras := a.sure
	if a.presumed {
		extras |= table.Currencies
	}
	if s.any(table.Wrapped) {
		extras |= table.Wrapping
	}
	d.use(extras, WhyKept([]*Decision{d}))
}

// use has a column read with some extras.
func (d *Decision) use(extras table.Extras, keeping Keeping) {
	if extras&table.Currencies != 0 && keeping != Droppable {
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
func alignExtras(decisions []*Decision) {
	var extras, sure table.Extras
	labels := false
	for _, d := range decisions {
		extras |= d.Spelling.Extras
		sure |= d.sure
		labels = labels || d.Labels
	}
	if labels && sure&table.Currencies == 0 {
		extras &^= table.Currencies | table.KeptCurrencies
	}
	keeping := WhyKept(decisions)
	for _, d := range decisions {
		d.use(extras, keeping)
	}
}
