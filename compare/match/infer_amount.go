package match

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// This file finds the column, or the two, that hold each row's amount.

// money is one way to read the amounts of a side.
type money struct {
	in, out []string
	// sizes are the distinct ones in the sample, and total adds them up over the whole side.
	sizes map[Amount]bool
	total float64
	// signed is set if they go both ways, named if a name says what they are, and decimal if they have decimals.
	signed, named, decimal bool
}

func (m *money) columns() []string { return slices.Concat(m.in, m.out) }

// likelihood is how much the columns alone look like an amount.
func (m *money) likelihood() float64 {
	return float64((1 + count(m.decimal)) * (1 + count(m.signed)) * (1 + 2*count(m.named)))
}

// amountsIn reads a sample's rows by some roles.
func amountsIn(s *sample, roles *Roles) []Amount {
	amounts := make([]Amount, len(s.indexes))
	for n, name := range slices.Concat(roles.In, roles.Out) {
		for row, value := range s.column(name).values {
			amount, _ := AmountOf(value)
			if n >= len(roles.In) {
				amount = amount.Negated()
			}
			amounts[row] = amounts[row].Plus(amount)
		}
	}
	if roles.Sign != "" {
		for row, value := range s.column(roles.Sign).values {
			if isNegativeWord(roles, value.Text) {
				amounts[row] = amounts[row].Negated()
			}
		}
	}
	return amounts
}

func newMoney(s *sample, columns ...*profile) *money {
	m := &money{in: namesOf(columns), sizes: map[Amount]bool{}, signed: len(columns) > 1}
	if len(columns) > 1 {
		if hints(columns[1].name, inHints) && !hints(columns[0].name, inHints) {
			columns[0], columns[1] = columns[1], columns[0]
		}
		// Some banks give the money out its sign as well as its column.
		isNegative := func(p *profile) bool { return most(p.negative, p.nonzero, 0.5) }
		if !slices.ContainsFunc(columns, isNegative) {
			m.in, m.out = namesOf(columns[:1]), namesOf(columns[1:])
		}
	}
	for _, p := range columns {
		m.signed = m.signed || p.negative > 0
		m.named = m.named || hints(p.name, amountHints) || hints(p.name, sizeHints) || len(columns) > 1
		m.decimal = m.decimal || p.decimals > 0
	}
	for _, amount := range amountsIn(s, &Roles{In: m.in, Out: m.out}) {
		m.sizes[amount.Size()] = true
		m.total += amount.Size().roughly()
	}
	m.total *= float64(s.side.Len()) / float64(max(1, len(s.indexes)))
	return m
}

// mayBeAmount rules out codes, which are whole numbers of one length or are named as such.
func mayBeAmount(p *profile) bool {
	switch {
	case hints(p.name, balanceHints):
		return false
	case p.filled == 0:
		return hints(p.name, amountHints+" "+inHints+" "+outHints)
	case !p.isNumeric():
		return false
	case p.isMeasure():
		return true
	case hints(p.name, idHints) || hints(p.name, accountHints):
		return false
	}
	oneLength := p.widths&(p.widths-1) == 0 && p.widths >= 1<<5
	return !oneLength || hints(p.name, amountHints+" "+sizeHints)
}

// moneysOf returns the ways to read a sample's amounts. balance is its running balance, if that is known.
func moneysOf(s *sample, balance string) (all []*money) {
	columns := s.where(func(p *profile) bool { return mayBeAmount(p) && p.name != balance })
	paired := map[*profile]bool{}
	for i, p := range columns {
		for _, q := range columns[i+1:] {
			if takeTurns(p, q) {
				all = append(all, newMoney(s, p, q))
				paired[p], paired[q] = true, true
			}
		}
	}
	for _, p := range columns {
		if !paired[p] && (p.rows() == 0 || most(p.numbers, p.rows(), 0.8) && most(p.nonzero, p.rows(), 0.5)) {
			all = append(all, newMoney(s, p))
		}
	}
	return all
}

// takeTurns reports whether nearly every row has an amount in just one of two columns.
func takeTurns(p, q *profile) bool {
	if p.nonzero == 0 || q.nonzero == 0 {
		isWay := func(p *profile) bool { return hints(p.name, inHints+" "+outHints) }
		if !isWay(p) || !isWay(q) {
			return false
		}
	}
	one, both := 0, 0
	for row := range p.values {
		x, _ := AmountOf(p.values[row])
		y, _ := AmountOf(q.values[row])
		one += count(x.IsZero() != y.IsZero())
		both += count(!x.IsZero() && !y.IsZero())
	}
	return p.rows() == 0 || most(one, p.rows(), 0.7) && 50*both <= one
}

// toldMoney returns the way that the user named.
func toldMoney(s *sample, names []string) ([]*money, error) {
	known := namesOf(s.columns)
	var columns []*profile
	for _, name := range names {
		at := table.FindName(known, name)
		if at < 0 {
			return nil, fmt.Errorf("--match-amount: source %s has no column %s; %s",
				words.Quote(s.side.Name), words.Quote(name), words.Suggest(name, known))
		}
		columns = append(columns, s.columns[at])
	}
	return []*money{newMoney(s, columns...)}, nil
}

// moneyPair is a way to read the amounts of each side.
type moneyPair struct {
	moneys [2]*money
	// shared counts the sizes that both have beyond chance, and closeness sets the smaller total against the larger.
	shared          int
	closeness, rank float64
}

func pairOf(a, z *money) moneyPair {
	pair := moneyPair{moneys: [2]*money{a, z}}
	// Amounts that agree when one is moved by its last digit show how many agree by chance, as two lists of ids do.
	step := Amount{whole: 1}
	if a.decimal || z.decimal {
		step = Amount{fraction: one / 100}
	}
	chance := 0
	for size := range a.sizes {
		pair.shared += count(z.sizes[size])
		chance += count(z.sizes[size.Plus(step)]) + count(z.sizes[size.Minus(step)])
	}
	pair.shared = max(0, pair.shared-chance/2)
	pair.closeness = 1
	if larger := max(a.total, z.total); larger > 0 {
		pair.closeness = math.Max(0.05, min(a.total, z.total)/larger)
	}
	pair.rank = float64(pair.shared+1) * a.likelihood() * z.likelihood() * pair.closeness
	return pair
}

// bestMoneys returns the pairs that are worth a trial, best first. Totals that agree can outweigh
// single amounts that do: the price of an order is that of one fill, and its quantity the sum of all.
func bestMoneys(all [2][]*money) (pairs []moneyPair) {
	const mostTried = 3
	for _, a := range all[0] {
		for _, z := range all[1] {
			if a.likelihood()*z.likelihood() > 1 {
				pairs = append(pairs, pairOf(a, z))
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q moneyPair) int { return cmp.Compare(q.rank, p.rank) })
	if len(pairs) == 0 {
		return nil
	}
	best := pairs[0]
	rest := slices.DeleteFunc(pairs[1:], func(p moneyPair) bool { return p.closeness < 0.5 || 100*p.rank < best.rank })
	return append(pairs[:1], rest[:min(len(rest), mostTried-1)]...)
}

// balanceOf returns the column of a side's first rows that moves by the amounts of another.
func balanceOf(first *sample) string {
	for _, p := range first.columns {
		named := hints(p.name, balanceHints)
		if !p.isNumeric() || !named && (p.decimals == 0 || !most(p.distinct(), p.filled, 0.8)) {
			continue
		}
		if named && p.filled < 3 {
			return p.name
		}
		for _, m := range moneysOf(first, p.name) {
			up, down, steps := followers(p, amountsIn(first, &Roles{In: m.in, Out: m.out}))
			if most(up+down, steps, 0.5) && (named || up+down > 2) {
				return p.name
			}
		}
	}
	return ""
}

// followers counts the balances that follow from another by adding the amounts between them, and by
// subtracting those. Where every row has a balance, the rows may be in any order.
func followers(balances *profile, amounts []Amount) (up, down, steps int) {
	known := map[Amount]bool{}
	for _, value := range balances.values {
		if balance, ok := AmountOf(value); ok {
			known[balance] = true
		}
	}
	// A balance that is given once a day stands on the day's last row, or on its first if the newest come first.
	moved := make([][2]Amount, len(amounts))
	for row := range amounts {
		back := len(amounts) - 1 - row
		moved[row][0], moved[back][1] = amounts[row], amounts[back]
		if row > 0 && balances.values[row-1].Kind != table.Number {
			moved[row][0] = moved[row][0].Plus(moved[row-1][0])
		}
		if row > 0 && balances.values[back+1].Kind != table.Number {
			moved[back][1] = moved[back][1].Plus(moved[back+1][1])
		}
	}
	for row, value := range balances.values {
		if balance, ok := AmountOf(value); ok && !amounts[row].IsZero() {
			steps++
			up += count(known[balance.Minus(moved[row][0])] || known[balance.Minus(moved[row][1])])
			down += count(known[balance.Plus(moved[row][0])] || known[balance.Plus(moved[row][1])])
		}
	}
	return up, down, max(1, steps-1)
}
