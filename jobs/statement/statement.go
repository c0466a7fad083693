// Package statement draws up the reconciliation statement of two sources whose amounts were matched.
//
// The balances come from the sources, and the items from the differences. Neither is worked
// out from the other, so the remainder is a check of both.
package statement

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Statement leads from the first source's balance to the second's, in each account.
type Statement struct {
	Sources [2]string
	// Names are theirs for programs.
	Names [2]string
	// Since is the day of the first run whose open items were carried, or empty.
	Since    string
	Accounts []*Account
	// Decimals is how many the amounts are shown with.
	Decimals int
}

// Account is the statement of one. The first balance, its lines and its remainder add up to the second.
type Account struct {
	Name     string
	Balances [2]Balance
	Lines    []Line
	// Items are those of the lines, the oldest first.
	Items     []Item
	Remainder match.Amount
}

// Basis is where a balance comes from.
type Basis uint8

// The bases.
const (
	// Movements is the sum of the rows, where neither source states a balance.
	Movements Basis = iota
	Stated
	// Derived is the other source's opening balance, plus the rows.
	Derived
)

func (b Basis) String() string { return [...]string{"movements", "stated", "derived"}[b] }

// Balance is what a source has an account stand at.
type Balance struct {
	Amount match.Amount
	Basis  Basis
}

// Class is a kind of reconciling item.
type Class uint8

// The classes, in the order of a statement.
const (
	// InSecond is money in that only the second source has, and so on.
	InSecond Class = iota
	OutSecond
	InFirst
	OutFirst
	// Gap is between the amounts of a match.
	Gap
	Tolerated
	// WrittenOff is the gaps that earlier runs explained or tolerated.
	WrittenOff
)

// Line adds up the items of one class and verdict. The last two classes have no verdict.
type Line struct {
	Class   Class
	Verdict string
	// Open is set unless the verdict settles its items.
	Open  bool
	Items int
	// Amount is what it adds to the first balance, and ByAge the same in history.AgeBands.
	Amount match.Amount
	ByAge  [len(history.AgeBands)]match.Amount
}

// Item is an open row or a gap.
type Item struct {
	// Difference is its position in the result.
	Difference int
	Class      Class
	// Date is zero if the row has none. Days then counts from the first run that had it.
	Date time.Time
	Days int
	Text string
	// Amount is what it adds to the first balance.
	Amount match.Amount
	suppress.Ruling
}

// ErrNoAmounts is for a comparison that has no statement.
var ErrNoAmounts = errors.New(
	"a statement is of two sources whose amounts are matched; tieout init --match makes such a job",
)

// Applies reports whether a result has a statement.
func Applies(r *compare.Result) bool { return r.ItemColumn(compare.ItemAmount) >= 0 }

// Of returns the statement of a review.
func Of(r *review.Review) (*Statement, error) {
	if !Applies(r.Result) {
		return nil, ErrNoAmounts
	}
	daysOld, _ := r.DaysOld() // the review tells of ages that are lost
	return New(r.Result, r.Outcome.Rulings, r.AsOf, daysOld), nil
}

// New returns the statement of a result to which one applies. daysOld ages the differences whose rows have no date.
func New(r *compare.Result, rulings *suppress.Rulings, asOf time.Time, daysOld func(difference int) int) *Statement {
	m := r.Matching
	s := &Statement{Since: m.Since, Decimals: m.Decimals}
	copy(s.Sources[:], r.AllLabels())
	s.Names = [2]string{r.Sources[0].Name, r.Sources[1].Name}
	byName := map[string]*Account{}
	for _, standing := range m.Standings {
		a := &Account{Name: standing.Account, Balances: balancesOf(standing.Sides)}
		if !standing.WrittenOff.IsZero() {
			a.line(Line{Class: WrittenOff}).Amount = standing.WrittenOff
		}
		byName[a.Name] = a
		s.Accounts = append(s.Accounts, a)
	}
	gapAccounts := map[*compare.Record]string{}
	for _, gap := range m.Gaps {
		if gap.Record != nil {
			gapAccounts[gap.Record] = gap.Account
			continue
		}
		line := byName[gap.Account].line(Line{Class: Tolerated})
		line.Items++
		line.Amount = line.Amount.Plus(m.Detail(&m.Matches[gap.Match]).Gap)
	}
	items := newItemReader(r)
	for i := range r.Differences {
		d := &r.Differences[i]
		if d.Kind != compare.KindRow && d.Column != items.amount {
			continue
		}
		item := items.read(d)
		item.Difference, item.Ruling, item.Days = i, rulings.At(i), daysOld(i)
		if !item.Date.IsZero() {
			item.Days = max(0, int(asOf.Sub(item.Date).Hours()/24))
		}
		name, isGap := gapAccounts[d.Record]
		if !isGap {
			name = items.text(d.Record, items.account)
		}
		byName[name].add(item)
	}
	for _, a := range s.Accounts {
		a.finish()
	}
	return s
}

func balancesOf(sides [2]compare.Position) (balances [2]Balance) {
	for s, own := range sides {
		switch other := sides[1-s]; {
		case own.Closing != nil:
			balances[s] = Balance{*own.Closing, Stated}
		case other.Start != nil:
			balances[s] = Balance{other.Start.Plus(own.Moved), Derived}
		default:
			balances[s] = Balance{own.Moved, Movements}
		}
	}
	return balances
}

// line returns the account's line that is like a new one, which it adds if there is none.
func (a *Account) line(like Line) *Line {
	at := slices.IndexFunc(a.Lines, func(l Line) bool { return l.Class == like.Class && l.Verdict == like.Verdict })
	if at < 0 {
		at = len(a.Lines)
		a.Lines = append(a.Lines, like)
	}
	return &a.Lines[at]
}

func (a *Account) add(item Item) {
	a.Items = append(a.Items, item)
	line := a.line(Line{Class: item.Class, Verdict: item.Verdict(), Open: item.Open()})
	line.Items++
	line.Amount = line.Amount.Plus(item.Amount)
	band := history.BandOf(item.Days)
	line.ByAge[band] = line.ByAge[band].Plus(item.Amount)
}

func (a *Account) finish() {
	slices.SortFunc(
		a.Lines,
		func(x, y Line) int { return cmp.Or(cmp.Compare(x.Class, y.Class), cmp.Compare(x.Verdict, y.Verdict)) },
	)
	slices.SortStableFunc(a.Items, func(x, y Item) int { return y.Days - x.Days })
	a.Remainder = a.Balances[1].Amount.Minus(a.Adjusted())
}

// Adjusted is the first balance with all the lines.
func (a *Account) Adjusted() match.Amount {
	sum := a.Balances[0].Amount
	for _, line := range a.Lines {
		sum = sum.Plus(line.Amount)
	}
	return sum
}

// Unsettled counts the items that are untagged or still open, and adds up their sizes.
func (a *Account) Unsettled() (items int, gross match.Amount) {
	for i := range a.Items {
		if item := &a.Items[i]; item.Open() {
			items++
			gross = gross.Plus(item.Amount.Size())
		}
	}
	return items, gross
}

// Describe says what the items of a class are.
func (s *Statement) Describe(c Class) string {
	return [...]string{
		InSecond:   "Money in, only in " + s.Sources[1],
		OutSecond:  "Money out, only in " + s.Sources[1],
		InFirst:    "Money in, only in " + s.Sources[0],
		OutFirst:   "Money out, only in " + s.Sources[0],
		Gap:        "Gaps in matched amounts",
		Tolerated:  "Gaps within tolerance",
		WrittenOff: "Gaps written off in earlier runs",
	}[c]
}

// Heading says what one of an account's balances is.
func (s *Statement) Heading(a *Account, source int) string {
	starts := [...]string{Movements: "Movements per ", Stated: "Balance per ", Derived: "Derived balance per "}
	return starts[a.Balances[source].Basis] + s.Sources[source]
}
