package match

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// Chain is what the running balance of one account shows. Its balances have the sign of the amounts.
type Chain struct {
	Opening, Closing Amount
	// Turned is set if the column has the other sign, as a ledger's may.
	Turned bool
	// Breaks counts the places at which the rows do not lead to the balance, and Break is the first.
	Breaks int
	Break  Break
}

// Break is a balance that the rows before it do not lead to.
type Break struct {
	Row             Row
	Date            time.Time
	Stated, Reached Amount
}

// Lead is what settles a chain that can be read in several ways, as one of a single row can.
type Lead struct {
	Turned bool
	// Opening is the balance that it should start from, if that is known.
	Opening *Amount
}

// link is one row of a chain.
type link struct {
	amount, balance Amount
	index, day      int32
	stated          bool
}

// Balance returns the current row's running balance, as it is written, if it has one.
func (r *Reader) Balance() (Amount, bool) {
	if r.balance < 0 {
		return Amount{}, false
	}
	balance, state := r.number(r.balance)
	return balance, state == hasAmount
}

// Chains follows the running balance of each account through the side's first rows.
// Those that are taken are passed over.
func (l *Layout) Chains(ctx context.Context, rows int, lead func(account string) Lead) (map[string]*Chain, error) {
	if l.balance < 0 {
		return nil, nil
	}
	byAccount, err := l.rowsByAccount(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(byAccount))
	found := make([]*Chain, len(names))
	buffers := make([][]link, parallel.Workers())
	err = parallel.Share(ctx, len(names), func(_ context.Context, worker, n int) error {
		indexes := byAccount[names[n]]
		own, _ := slices.BinarySearch(indexes, int32(rows))
		buffers[worker] = l.NewReader().appendLinks(slices.Grow(buffers[worker][:0], own), indexes[:own])
		found[n] = follow(buffers[worker], lead(names[n]))
		return nil
	})
	chains := map[string]*Chain{}
	for n, chain := range found {
		if chain == nil {
			continue
		}
		_, line, _ := l.side.Row(int(chain.Break.Row.Index))
		chain.Break.Row.Line = int32(line)
		chains[names[n]] = chain
	}
	return chains, err
}

func (r *Reader) appendLinks(links []link, indexes []int32) []link {
	for _, index := range indexes {
		r.Seek(int(index))
		next := link{index: index, day: r.day()}
		if !r.Layout.side.Taken.Has(int(index)) {
			next.amount, _ = r.amount()
			next.balance, next.stated = r.Balance()
		}
		links = append(links, next)
	}
	return links
}

// follow returns the reading of some links that has the fewest breaks, or nil if none states a balance.
func follow(links []link, lead Lead) (best *Chain) {
	if !slices.ContainsFunc(links, func(l link) bool { return l.stated }) {
		return nil
	}
	newestFirst := fillDays(links)
	oneDay := links[0].day == links[len(links)-1].day
	if first := &links[0]; oneDay && first.stated && !first.amount.IsZero() && !links[len(links)-1].stated {
		newestFirst = true // a day's only balance is on its last row
	}
	ways := []func([]link) *Chain{
		func(links []link) *Chain { return inOrder(links, newestFirst) },
		func(links []link) *Chain { return inOrder(links, !newestFirst) },
		func(links []link) *Chain { return byDay(links, lead.Opening) },
		inAnyOrder,
	}
	if !oneDay {
		// Against the order of the days, a few rows can add up by chance.
		ways[1], ways[2] = ways[2], ways[1]
	}
	expected := func(c *Chain) bool { return lead.Opening == nil || c.Opening == *lead.Opening }
	if lead.Turned {
		turn(links)
	}
	for _, turned := range []bool{lead.Turned, !lead.Turned} {
		for _, way := range ways {
			chain := way(links)
			if chain == nil {
				continue
			}
			chain.Turned = turned
			if chain.Breaks == 0 && (expected(chain) || !oneDay) {
				return chain
			}
			if best == nil || chain.Breaks < best.Breaks {
				best = chain
			}
		}
		if best.Breaks == 0 {
			break
		}
		turn(links)
	}
	return best
}

func turn(links []link) {
	for i := range links {
		links[i].balance = links[i].balance.Negated()
	}
}

// fillDays gives a link without a day that of its neighbour, and reports whether the last is before the first.
func fillDays(links []link) (newestFirst bool) {
	day := links[max(0, slices.IndexFunc(links, func(l link) bool { return l.day != noDay }))].day
	for i := range links {
		if links[i].day == noDay {
			links[i].day = day
		}
		day = links[i].day
	}
	return day < links[0].day
}

func (c *Chain) breakAt(l *link, reached Amount) {
	c.Breaks++
	if c.Breaks > 1 {
		return
	}
	c.Break = Break{Row: Row{Index: l.index}, Stated: l.balance, Reached: reached}
	if l.day != noDay {
		c.Break.Date = calendar.DateOf(int(l.day))
	}
}

// inOrder takes the links as they are in the file, or from its end.
func inOrder(links []link, backward bool) *Chain {
	c, started := &Chain{}, false
	for i := range links {
		l := &links[i]
		if backward {
			l = &links[len(links)-1-i]
		}
		c.Closing = c.Closing.Plus(l.amount)
		switch {
		case !l.stated:
			continue
		case !started:
			c.Opening, started = l.balance.Minus(c.Closing), true
		case l.balance != c.Closing:
			c.breakAt(l, c.Closing)
		}
		c.Closing = l.balance
	}
	return c
}

// loose returns the links whose balance no other starts from. A whole chain has one, or none if it ends where it began.
func loose(links []link) (ends []link) {
	starts := make(map[Amount]int32, len(links))
	for i := range links {
		starts[links[i].balance.Minus(links[i].amount)]++
	}
	for _, l := range links {
		if starts[l.balance]--; starts[l.balance] < 0 {
			ends = append(ends, l)
		}
	}
	return ends
}

func allStated(links []link) bool {
	return !slices.ContainsFunc(links, func(l link) bool { return !l.stated })
}

func sumOf(links []link) (sum Amount) {
	for i := range links {
		sum = sum.Plus(links[i].amount)
	}
	return sum
}

// inAnyOrder is for links that each state a balance, and whose days are not those of booking.
// It is nil unless they are whole.
func inAnyOrder(links []link) *Chain {
	if !allStated(links) {
		return nil
	}
	ends := loose(links)
	if len(ends) != 1 {
		return nil
	}
	return &Chain{Opening: ends[0].balance.Minus(sumOf(links)), Closing: ends[0].balance}
}

// byDay goes from the end of one day to that of the next, in whatever order a day's links are.
func byDay(links []link, expected *Amount) *Chain {
	links = slices.Clone(links)
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(cmp.Compare(a.day, b.day), a.balance.Compare(b.balance), cmp.Compare(a.index, b.index))
	})
	c := &Chain{}
	// starts are the balances that the links since the last break may have begun with, and moved is their sum.
	var starts []Amount
	var moved Amount
	for from, to := 0, 0; from < len(links); from = to {
		for to < len(links) && links[to].day == links[from].day {
			to++
		}
		moved = moved.Plus(sumOf(links[from:to]))
		ends, whole := endsOfDay(links[from:to])
		if len(ends) == 0 {
			continue
		}
		var fitting []Amount
		for _, end := range ends {
			start := end.balance.Minus(moved)
			if _, fits := slices.BinarySearchFunc(starts, start, Amount.Compare); fits || starts == nil {
				fitting = append(fitting, start)
			}
		}
		if starts == nil && expected != nil && slices.Contains(fitting, *expected) {
			fitting = []Amount{*expected}
		}
		last := &ends[len(ends)-1]
		switch {
		case fitting == nil:
			c.breakAt(last, starts[0].Plus(moved))
			fitting = []Amount{last.balance.Minus(moved)}
		case !whole && starts == nil:
			c.Opening = fitting[0]
			c.breakAt(last, ends[0].balance.Plus(last.amount))
		}
		starts = fitting
		if c.Breaks == 0 {
			c.Opening = starts[0]
		}
	}
	c.Closing = starts[0].Plus(moved)
	return c
}

// endsOfDay returns the links that may be the last of a day, in order, and whether the day can be whole.
func endsOfDay(links []link) (ends []link, whole bool) {
	if !allStated(links) {
		return slices.DeleteFunc(slices.Clone(links), func(l link) bool { return !l.stated }), true
	}
	// Some banks give each row the balance of its day.
	if links[0].balance == links[len(links)-1].balance {
		return links[:1], true
	}
	if ends = loose(links); ends == nil {
		return links, true
	}
	return ends, len(ends) == 1
}

// AccountNamed returns the account of the rows that a bank's statement has under a number and a currency.
func (r *Roles) AccountNamed(number, currency string) string {
	var parts []string
	for _, column := range r.Within {
		part := number
		if table.SameName(column, "currency") {
			part = currency
		}
		parts = append(parts, cmp.Or(r.Codes[part], part))
	}
	return strings.Join(parts, accountSeparator)
}
