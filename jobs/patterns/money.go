package patterns

import (
	"math"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

var (
	moneyLikeName = words.Pattern(
		`(?i)amount|amt|price|total|gross|balance|cost|commission|revenue|salary|` +
			`notional|principal|premium|payment|proceeds|budget|expense|income|profit|` +
			`(^|[^a-z])(net|fees?|tax|vat|par|cap|paid|cash|debit|credit|value|sales|ebitda|pnl|usd|eur|gbp)($|[^a-z])`,
	)
	otherNumberName = words.Pattern(
		`(?i)%|/|(^|[^a-z])(id|code|no|nr|number|ref|cent(re|er)|year|date|rate|ratio|pct|percent|yield|coupon|` +
			`qty|quantity|count|lat|lon|lng|latitude|longitude|weight|score)($|[^a-z])`,
	)
	// centsFormat shows two decimals, which a workbook's number need not have.
	centsFormat = words.Pattern(`^[^%]*0\.00([^0#%E][^%]*)?$`)
)

// amountColumns guesses which columns hold money: those named so, and others that have or show cents.
func amountColumns(r *compare.Result) []bool {
	amounts := make([]bool, len(r.Columns))
	if c := r.ItemColumn(compare.ItemAmount); c >= 0 {
		amounts[c] = true
		return amounts
	}
	cents := make([]bool, len(r.Columns))
	finer := make([]bool, len(r.Columns))
	in := r.Inspect()
	for _, record := range Spread(r.Records, 200) {
		for c := range r.Columns {
			if value := in.Value(record, record.In.First(), c); value.Kind == table.Number {
				format := in.Cell(record, record.In.First(), c).Format
				cents[c] = cents[c] || places(value.Text) == 2 || centsFormat().MatchString(format.String())
				finer[c] = finer[c] || places(value.Text) > 4
			}
		}
	}
	for c, column := range r.Columns {
		amounts[c] = column.Role == compare.Compared && !otherNumberName().MatchString(column.Name) &&
			(moneyLikeName().MatchString(column.Name) || cents[c] && !finer[c])
	}
	return amounts
}

// addUpMoney goes through the differences in their order, so that each record is split once.
func addUpMoney(r *compare.Result, patterns []Pattern) {
	amounts := amountColumns(r)
	in := r.Inspect()
	owners := make([]int32, len(r.Differences))
	rowColumns := make([]int, len(patterns))
	for at := range patterns {
		p := &patterns[at]
		for _, i := range p.Positions {
			owners[i] = int32(at)
		}
		rowColumns[at] = -1
		if p.cause == missingRow || p.cause == likeItems || p.cause == duplicateRow || p.cause == rejected {
			rowColumns[at] = p.largestAmount(r, in, amounts)
		}
	}
	sums := make([]table.Sum, len(patterns))
	involved := make([]bool, len(patterns))
	for i, at := range owners {
		var low, high table.Value
		switch d := &r.Differences[i]; {
		case rowColumns[at] >= 0:
			low, high = withZero(in.Value(d.Record, d.In.First(), rowColumns[at]))
		case d.Kind == compare.KindValue && amounts[d.Column]:
			low, high = extremes(in, d)
		}
		added := sums[at].Add(high)
		subtracted := sums[at].Subtract(low)
		involved[at] = involved[at] || added || subtracted
	}
	for at := range patterns {
		if involved[at] {
			p := &patterns[at]
			p.Money = sums[at].Value()
			if rowColumns[at] >= 0 {
				p.MoneyIn = r.Columns[rowColumns[at]].Name
			}
		}
	}
}

// withZero returns a value as the low or the high end of the range between it and zero.
func withZero(v table.Value) (low, high table.Value) {
	if len(v.Text) > 0 && v.Text[0] == '-' {
		return v, high
	}
	return low, v
}

// extremes returns the least and the greatest amount of a cell. Empty is zero,
// and beside text there is no gap.
func extremes(in *compare.Inspector, d *compare.Difference) (low, high table.Value) {
	low = in.Value(d.Record, d.Baseline(), d.Column)
	high = low
	for source := range d.In.All() {
		switch value := in.Value(d.Record, source, d.Column); {
		case value.Kind != table.Number && len(value.Text) > 0:
			return table.Value{}, table.Value{}
		case less(value, low):
			low = value
		case less(high, value):
			high = value
		}
	}
	return low, high
}

func less(a, b table.Value) bool {
	if len(a.Text) > 15 && len(b.Text) > 15 { // floats could not tell them apart
		delta, _ := table.Subtract(b, a)
		return strings.HasPrefix(delta, "+")
	}
	return roughly(a) < roughly(b)
}

func roughly(v table.Value) float64 {
	if v.Kind != table.Number {
		return 0
	}
	return float(v.Text)
}

// largestAmount returns the column of amounts in which a pattern's rows weigh most, or -1.
func (p *Pattern) largestAmount(r *compare.Result, in *compare.Inspector, amounts []bool) int {
	weights := make([]float64, len(amounts))
	best := -1
	for _, i := range Spread(p.Positions, 200) {
		for c, amount := range amounts {
			d := &r.Differences[i]
			if amount {
				weights[c] += math.Abs(roughly(in.Value(d.Record, d.In.First(), c)))
			}
		}
	}
	for c, weight := range weights {
		if weight > 0 && (best < 0 || weight > weights[best]) {
			best = c
		}
	}
	return best
}
