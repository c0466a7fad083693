package compare

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// This file finds the opening and closing balances that a source states.

// labelEnd is all that may follow the words for a balance, so that "Opening balance adjustment" is an entry.
const labelEnd = `(\W*$|\s*:|\W+(as (at|of|on)|at|on|am|vom|per|au|al|[A-Z]{3})?\W*(\d|$))`

var (
	openingLabel = words.Pattern(`^\W*(?i:(opening|beginning|starting|start|previous) balance|` +
		`(balance )?brought forward|balance b/?[fd]|anfangssaldo|alter (saldo|kontostand)|beginsaldo|` +
		`solde (initial|précédent)|ancien solde|saldo (inicial|iniziale|anterior))` + labelEnd)
	closingLabel = words.Pattern(`^\W*(?i:(closing|ending|end|final|new) balance|` +
		`(balance )?carried forward|balance c/?[fd]|endsaldo|schlusssaldo|neuer (saldo|kontostand)|eindsaldo|` +
		`solde final|nouveau solde|saldo finale?)` + labelEnd)
)

// balanceLine is a title, a trailer or a row that states an opening or a closing balance.
type balanceLine struct {
	part    int
	place   table.Place
	closing bool
	// account is empty unless it is a row that names one.
	account string
	amount  match.Amount
	// signed is set if the amount was read as a row's is, and so is not as the file writes a balance.
	signed bool
}

// labelOf returns the pattern that some cell fits, or nil.
func labelOf(cells []string) *regexp.Regexp {
	for _, label := range []*regexp.Regexp{openingLabel(), closingLabel()} {
		if slices.ContainsFunc(cells, label.MatchString) {
			return label
		}
	}
	return nil
}

// mayBeLabel spares nearly all rows the patterns.
func mayBeLabel(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"balance", "forward", "saldo", "solde", "kontostand"}, func(word string) bool {
		return strings.Contains(text, word)
	})
}

// lastAmount returns the last number among some cells, which may end the cell of the label.
func lastAmount(cells []string, spell speller) (match.Amount, bool) {
	for _, cell := range slices.Backward(cells) {
		afterColon := cell[strings.LastIndex(cell, ":")+1:]
		for _, text := range []string{afterColon, cell[strings.LastIndex(cell, " ")+1:]} {
			value, decided := spell.value(strings.TrimSpace(text))
			if amount, isNumber := match.AmountOf(value); isNumber && decided {
				return amount, true
			}
		}
	}
	return match.Amount{}, false
}

// balanceLines returns those of a source, and sets aside the ones that are rows.
func (s *stage) balanceLines(ctx context.Context, source int, layout *match.Layout) (lines []balanceLine, err error) {
	t, spell := s.sources[source].Table, speller(s.surveys[source].Beside())
	for _, line := range t.Outside {
		part := slices.IndexFunc(t.Parts, func(p *table.Part) bool { return p.Origin == line.Place.Origin })
		if line.Group != table.Titles && line.Group != table.Trailers || part < 0 ||
			!mayBeLabel(strings.Join(line.Cells, "")) {
			continue
		}
		if amount, has := lastAmount(line.Cells, spell); has && labelOf(line.Cells) != nil {
			lines = append(
				lines,
				balanceLine{part: part, place: line.Place, closing: labelOf(line.Cells) == closingLabel(), amount: amount},
			)
		}
	}
	rows, err := s.labelledRows(ctx, source)
	r := layout.NewReader()
	var splitter table.Splitter
	for _, index := range rows {
		own := s.row(match.Row{Index: index, Source: uint8(source)})
		cells := cellTexts(&splitter, own.view, own.bytes)
		r.Seek(int(index))
		line := balanceLine{part: own.view.part, place: s.placeOf(source, index), closing: labelOf(cells) == closingLabel()}
		line.account = string(r.Account())
		var has bool
		if line.amount, has = r.Balance(); !has {
			line.amount, line.signed = r.Amount()
		}
		if has = has || line.signed; !has {
			line.amount, has = lastAmount(cells, spell)
		}
		if has {
			lines = append(lines, line)
			s.books.aside[source][index] = match.Balance
		}
	}
	return lines, err
}

func cellTexts(splitter *table.Splitter, v *view, row []byte) (texts []string) {
	for _, cell := range splitter.Split(v.all, row) {
		texts = append(texts, string(cell.Bytes))
	}
	return texts
}

// labelledRows returns the rows that call themselves a balance.
// It looks further than a file's ends only if one is there.
func (s *stage) labelledRows(ctx context.Context, source int) ([]int32, error) {
	const margin = 3
	side, own := s.sides[source], s.books.own[source]
	newTest := func() func(int, []byte) bool {
		var splitter table.Splitter
		return func(part int, row []byte) bool {
			v := s.views[source][part]
			return v.carried == "" && mayBeLabel(string(row)) && labelOf(cellTexts(&splitter, v, row)) != nil
		}
	}
	edges := []int{own}
	for first := range side.PartStarts() {
		edges = append(edges, first)
	}
	test := newTest()
	for _, edge := range edges {
		for index := max(0, edge-margin); index < min(own, edge+margin); index++ {
			if part, _, row := side.Row(index); test(part, row) {
				return side.Where(ctx, newTest)
			}
		}
	}
	return nil, nil
}

// movements has, by part and account, a period without its balances.
type movements []map[string]*period

func (s *stage) movements(ctx context.Context, source int, layout *match.Layout) (movements, error) {
	side, r := s.sides[source], layout.NewReader()
	all := make(movements, len(s.views[source]))
	for part := range all {
		all[part] = map[string]*period{}
	}
	latest := map[*period]time.Time{}
	for index := range s.books.own[source] {
		if index%keptRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if side.Taken.Has(index) {
			continue
		}
		part, _, _ := side.Row(index)
		r.Seek(index)
		p := all[part][string(r.Account())]
		if p == nil {
			p = &period{}
			all[part][string(r.Account())] = p
		}
		amount, _ := r.Amount()
		p.moved = p.moved.Plus(amount)
		p.rows++
		if date, has := r.Date(); has && date.After(latest[p]) {
			latest[p] = date
		}
	}
	for p, date := range latest {
		p.day = date.Format(time.DateOnly)
	}
	return all, nil
}

// total adds up each account over all parts.
func (all movements) total() map[string]match.Amount {
	totals := map[string]match.Amount{}
	for _, byAccount := range all {
		for account, p := range byAccount {
			totals[account] = totals[account].Plus(p.moved)
		}
	}
	return totals
}

// periods returns, by account, the statements of each of the bank's accounts that it stands for.
func (s *stage) periods(
	ctx context.Context,
	source int,
	layout *match.Layout,
	lines []balanceLine,
) (map[string][][]period, error) {
	outside := s.sources[source].Table.Outside
	inFormat := slices.ContainsFunc(outside, func(o table.Outside) bool { return o.Statements != nil })
	if lines == nil && !inFormat {
		return nil, nil
	}
	moved, err := s.movements(ctx, source, layout)
	if err != nil {
		return nil, err
	}
	if inFormat {
		return s.formatPeriods(source, moved.total()), nil
	}
	return s.linePeriods(source, lines, moved), nil
}

func (s *stage) noteUnchecked(source int, place table.Place) {
	const text = "this balance is not checked, because nothing says which rows are those of its account"
	s.books.notes = append(
		s.books.notes,
		note.Warn("balance-unchecked", text).At(place.String()).About(s.sides[source].Name),
	)
}

// linePeriods makes a statement of each file's lines about one account: its first opening balance,
// and its last closing one.
func (s *stage) linePeriods(source int, lines []balanceLine, moved movements) map[string][][]period {
	for _, line := range lines {
		account, known := s.accountOf(source, &line, moved[line.part])
		if !known {
			s.noteUnchecked(source, line.place)
			continue
		}
		p := cmp.Or(moved[line.part][account], &period{})
		moved[line.part][account] = p
		if line.signed && s.lead(source, account).Turned {
			line.amount = line.amount.Negated()
		}
		switch {
		case line.closing:
			p.closing, p.closes = &line.amount, line.place
		case p.opening == nil:
			p.opening, p.opens = &line.amount, line.place
		}
	}
	periods := map[string][][]period{}
	var day string
	for _, byAccount := range moved {
		for _, account := range slices.Sorted(maps.Keys(byAccount)) {
			p := byAccount[account]
			p.day = cmp.Or(p.day, day) // a file without rows keeps its place
			day = p.day
			if p.opening == nil && p.closing == nil {
				continue
			}
			if periods[account] == nil {
				periods[account] = make([][]period, 1)
			}
			periods[account][0] = append(periods[account][0], *p)
		}
	}
	return periods
}

// accountOf returns the account that a line names, or else the only one that it can be about.
func (s *stage) accountOf(source int, line *balanceLine, inFile map[string]*period) (string, bool) {
	if strings.Trim(line.account, " /") != "" {
		return line.account, true
	}
	accounts := slices.Collect(maps.Keys(inFile))
	if accounts == nil && s.books.carried != nil {
		for _, standing := range s.books.carried.Standings {
			accounts = append(accounts, standing.Account)
		}
	}
	if len(accounts) == 1 {
		return accounts[0], true
	}
	return "", s.matching.rules.Of(s.sides[source].Name).Within == nil && accounts == nil
}

// formatPeriods returns the statements of a source in a bank's format. totals are those of its rows, by account.
func (s *stage) formatPeriods(source int, totals map[string]match.Amount) map[string][][]period {
	roles := s.matching.rules.Of(s.sides[source].Name)
	outside := slices.DeleteFunc(
		slices.Clone(s.sources[source].Table.Outside),
		func(o table.Outside) bool { return o.Statements == nil },
	)
	periods := map[string][][]period{}
	moved := map[string]match.Amount{}
	for _, o := range outside {
		account := roles.AccountNamed(o.Statements[0].Account, o.Statements[0].Currency)
		if len(outside) == 1 && len(totals) == 1 {
			account = slices.Collect(maps.Keys(totals))[0] // whatever the rules have called it
		}
		var list []period
		rows := 0
		for _, statement := range o.Statements {
			p := periodOf(statement, len(roles.In) == 0)
			list, rows = append(list, p), rows+p.rows
			moved[account] = moved[account].Plus(p.moved)
		}
		if _, hasRows := totals[account]; rows > 0 && !hasRows {
			s.noteUnchecked(source, o.Place)
			continue
		}
		periods[account] = append(periods[account], list)
	}
	for _, account := range slices.Sorted(maps.Keys(periods)) {
		// The rules may have kept only some of the bank's accounts.
		if lists := periods[account]; len(lists) > 1 && moved[account] != totals[account] {
			s.noteUnchecked(source, cmp.Or(lists[0][0].closes, lists[0][0].opens))
			delete(periods, account)
		}
	}
	return periods
}

func periodOf(statement table.Statement, reversed bool) period {
	amount := func(text string) *match.Amount {
		var a match.Amount
		if text == "" || a.UnmarshalText([]byte(text)) != nil {
			return nil
		}
		return &a
	}
	p := period{
		opening: amount(statement.Opening),
		closing: amount(statement.Closing),
		opens:   statement.Opens,
		closes:  statement.Closes,
		moved:   *cmp.Or(amount(statement.Moved), &match.Amount{}),
		rows:    statement.Rows,
		day:     statement.Day,
	}
	if reversed {
		p.moved = p.moved.Negated()
	}
	return p
}
