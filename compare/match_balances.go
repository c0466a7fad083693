package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
)

// statedBalances is what a source's files say that an account held.
type statedBalances struct {
	opening, closing match.Amount
	// opens and closes are where they say so, if that is one place.
	opens, closes table.Place
	// between are the balances at which one of its statements ends and the next begins.
	between []match.Amount
	turned  bool
}

// period is one statement of an account. It states one of its balances or both.
type period struct {
	opening, closing *match.Amount
	opens, closes    table.Place
	moved            match.Amount
	rows             int
	// day orders the statements.
	day string
}

func byAccount(s Standing, account string) int { return strings.Compare(s.Account, account) }

func hashBytes(row []byte) uint64 { return xxh3.Hash(row) }

// The names of the checks of balances start so.
const (
	balanceCheck   = "balance of "
	followOnCheck  = "opening balance of "
	agreementCheck = "closing balance of "
	clearedCheck   = "cleared rows of "
	carriedCheck   = "carried rows of "
	twiceCheck     = "statement of "
)

// TwiceName names the difference of a source whose statement an earlier run had.
func TwiceName(source string) string { return twiceCheck + source }

func (s *stage) checkName(start string, source int, account string) string {
	if account == "" {
		return start + s.sides[source].Name
	}
	return start + s.sides[source].Name + " in " + account
}

func money(a match.Amount) string {
	const cents = 2
	return string(a.Append(nil, cents))
}

// lead tells what an account's last balance was, and which way round it is written.
func (s *stage) lead(source int, account string) match.Lead {
	if earlier := s.books.earlier(source, account); earlier.Closing != nil {
		return match.Lead{Turned: earlier.Turned, Opening: earlier.Closing}
	}
	return match.Lead{Turned: len(s.matching.rules.Of(s.sides[source].Name).In) == 0}
}

// readBalances finds what a source says that each account held, and checks that its rows lead there.
func (s *stage) readBalances(ctx context.Context, source int, layout *match.Layout) error {
	b, side := s.books, s.sides[source]
	lines, err := s.balanceLines(ctx, source, layout)
	if err != nil {
		return err
	}
	// A row that states a balance in the place of an amount moves nothing.
	for index := range b.aside[source] {
		side.Taken.Put(int(index), true)
	}
	defer func() { side.Taken = nil }()
	chains, err := layout.Chains(ctx, b.own[source], func(account string) match.Lead { return s.lead(source, account) })
	if err != nil {
		return err
	}
	b.stated[source] = map[string]*statedBalances{}
	for _, account := range slices.Sorted(maps.Keys(chains)) {
		s.takeChain(source, account, chains[account])
	}
	periods, err := s.periods(ctx, source, layout, lines)
	if err != nil {
		return err
	}
	for _, account := range slices.Sorted(maps.Keys(periods)) {
		if err := s.takePeriods(source, account, periods[account]); err != nil {
			return err
		}
	}
	return s.refuseCopies(source)
}

func (s *stage) placeOf(source int, index int32) table.Place {
	r := s.row(match.Row{Index: index, Source: uint8(source)})
	return table.Place{Origin: r.view.origin, Line: r.line}
}

func (s *stage) takeChain(source int, account string, chain *match.Chain) {
	s.books.stated[source][account] = &statedBalances{opening: chain.Opening, closing: chain.Closing, turned: chain.Turned}
	if chain.Breaks == 0 {
		return
	}
	first := chain.Break
	text := fmt.Sprintf("it is %s where the rows lead to %s", money(first.Stated), money(first.Reached))
	if !first.Date.IsZero() {
		text = "on " + first.Date.Format(time.DateOnly) + " " + text
	}
	s.failBalance(source, account, text, chain.Breaks, s.placeOf(source, first.Row.Index))
}

func (s *stage) failBalance(source int, account, first string, breaks int, place table.Place) {
	name := s.checkName(balanceCheck, source, account)
	if slices.ContainsFunc(s.books.failed, func(failed FailedCheck) bool { return failed.Name == name }) {
		return
	}
	if breaks > 1 {
		first += fmt.Sprintf(", the first of %d breaks", breaks)
	}
	s.fail(source, name, first, place)
}

// takePeriods checks the statements of an account.
// There is a list of them for each of the bank's accounts that it stands for.
func (s *stage) takePeriods(source int, account string, lists [][]period) error {
	stated := &statedBalances{}
	if running := s.books.stated[source][account]; running != nil {
		// One balance beside a running one shows whether the file was cut short at that end.
		stated.turned = running.turned
		if periods := lists[0]; len(lists) == 1 && len(periods) == 1 {
			opening, closing := (&period{opening: &running.opening, closing: &running.closing}).ends(running.turned)
			periods[0].opening = cmp.Or(periods[0].opening, &opening)
			periods[0].closing = cmp.Or(periods[0].closing, &closing)
		}
	} else {
		stated.turned = s.turnedIn(source, account, lists[0][0])
	}
	var breaks []string
	var first table.Place
	broken := func(place table.Place, format string, stated, reached match.Amount) {
		if breaks == nil {
			first = place
		}
		breaks = append(breaks, fmt.Sprintf(format, money(stated), money(reached)))
	}
	for _, periods := range lists {
		slices.SortStableFunc(periods, func(a, b period) int { return strings.Compare(a.day, b.day) })
		var last match.Amount
		for i, p := range periods {
			opening, closing := p.ends(stated.turned)
			if i > 0 && p.rows > 0 && p.isCopyOf(&periods[i-1]) {
				return loadedTwice(cmp.Or(p.closes, p.opens).String(), cmp.Or(periods[i-1].closes, periods[i-1].opens).String())
			}
			if i == 0 {
				stated.opening, stated.opens = stated.opening.Plus(opening), p.opens
			} else if opening != last {
				broken(cmp.Or(p.opens, p.closes), "a statement opens at %s, and the one before it closed at %s", opening, last)
			}
			if reached := opening.Plus(p.moved); reached != closing {
				broken(cmp.Or(p.closes, p.opens), "a statement closes at %s, and its rows lead to %s", closing, reached)
			}
			last, stated.closes = closing, p.closes
			stated.between = append(stated.between, closing)
		}
		stated.closing = stated.closing.Plus(last)
	}
	if breaks != nil {
		s.failBalance(source, account, breaks[0], len(breaks), first)
	}
	s.books.stated[source][account] = stated
	return nil
}

// turnedIn reports whether a statement's balances have the other sign than its amounts.
func (s *stage) turnedIn(source int, account string, p period) bool {
	turned := s.lead(source, account).Turned
	if opening, closing := p.ends(!turned); p.opening != nil && p.closing != nil && !p.moved.IsZero() {
		return turned != (opening.Plus(p.moved) == closing)
	}
	return turned
}

// ends returns both balances with the sign of the amounts. One that is not stated follows from the other.
func (p *period) ends(turned bool) (opening, closing match.Amount) {
	signed := func(a *match.Amount) match.Amount {
		if turned {
			return a.Negated()
		}
		return *a
	}
	switch {
	case p.opening == nil:
		return signed(p.closing).Minus(p.moved), signed(p.closing)
	case p.closing == nil:
		return signed(p.opening), signed(p.opening).Plus(p.moved)
	}
	return signed(p.opening), signed(p.closing)
}

// isCopyOf is false of statements that move nothing, which may well follow each other.
func (p *period) isCopyOf(other *period) bool {
	opening, _ := p.ends(false)
	otherOpening, _ := other.ends(false)
	return p.day == other.day && p.rows == other.rows && p.moved == other.moved && opening == otherOpening &&
		!p.moved.IsZero()
}

func loadedTwice(second, first string) error {
	return fmt.Errorf(
		"%s: this statement is also at %s, so its rows would count twice; take one of them away",
		second,
		first,
	)
}

// refuseCopies fails if two files of a source that states balances have the same rows.
func (s *stage) refuseCopies(source int) error {
	side, views := s.sides[source], s.views[source]
	if len(s.books.stated[source]) == 0 || len(views)-len(s.books.carried.partsOf(source)) < 2 {
		return nil
	}
	digests := make([]uint64, len(views))
	for index := range s.books.own[source] {
		if _, statesBalance := s.books.aside[source][int32(index)]; !statesBalance {
			part, _, row := side.Row(index)
			digests[part] += hashBytes(row)
		}
	}
	for part, digest := range digests {
		if first := slices.Index(digests, digest); digest != 0 && first < part {
			return loadedTwice(views[part].origin.String(), views[first].origin.String())
		}
	}
	return nil
}

// settlePosition adds today's rows to an account's earlier ones,
// and checks that its statement follows on from the last.
func (s *stage) settlePosition(source int, standing *Standing) {
	p := &standing.Sides[source]
	earlier := s.books.earlier(source, standing.Account)
	p.Moved = earlier.Moved.Plus(p.Today)
	p.Start = earlier.Start
	stated := s.books.stated[source][standing.Account]
	if stated == nil {
		if earlier.Closing != nil {
			p.Opening, p.Closing, p.Turned = earlier.Opening, new(earlier.Closing.Plus(p.Today)), earlier.Turned
		}
		return
	}
	p.Opening, p.Closing = &stated.opening, &stated.closing
	if earlier.Closing == nil {
		p.Start = p.Opening
		if !earlier.Moved.IsZero() {
			p.Start = new(stated.closing.Minus(p.Moved))
		}
		return
	}
	last := *earlier.Closing
	reached := last.Plus(p.Today)
	if stated.opening == last || stated.closing == reached || slices.Contains(stated.between, last) ||
		stated.closing == reached.Minus(s.books.handover.gone[source][standing.Account]) {
		return
	}
	text := fmt.Sprintf(
		"it is %s, and the statement of %s closed at %s",
		money(stated.opening),
		s.books.carried.Day,
		money(last),
	)
	if s.books.handover.overlaps[source][standing.Account] {
		const format = "the statement of %s closed at %s, from which the new rows lead to %s and not to %s"
		text = fmt.Sprintf(format, s.books.carried.Day, money(last), money(reached), money(stated.closing))
	}
	s.fail(source, s.checkName(followOnCheck, source, standing.Account), text, stated.opens)
}

// checkAgreement is for two balances that are further apart than all their rows make them.
// Every row could match, and the account would still not be reconciled.
func (s *stage) checkAgreement(standing *Standing) {
	first, second := &standing.Sides[0], &standing.Sides[1]
	if first.Closing == nil || second.Closing == nil {
		return
	}
	rest := second.Closing.Minus(second.Moved).Minus(first.Closing.Minus(first.Moved))
	if rest.IsZero() {
		return
	}
	way := "above"
	if rest.Negative() {
		way = "below"
	}
	text := fmt.Sprintf("it is %s %s that of %s, beyond what the rows explain", money(rest.Size()), way, s.sides[0].Name)
	var place table.Place
	if stated := s.books.stated[1][standing.Account]; stated != nil {
		place = stated.closes
	}
	s.fail(1, s.checkName(agreementCheck, 1, standing.Account), text, place)
}
