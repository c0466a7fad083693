package statement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// The groups of the balances that are compared between all formats. They are two,
// so that a format without opening balances does not lack them.
const (
	openingGroup = "opening balance"
	closingGroup = "closing balance"
)

// span is where an account starts and ends, however many statements lie between.
type span struct {
	account, currency string
	// first and last are the statements with the earliest opening and the latest closing balance.
	first, last *Statement
	all         []table.Statement
}

// Balances returns the first and the last balance of each account in a source's statements,
// as values outside its table and as a note. They have the same names in every format.
func Balances(statements []Statement) ([]table.Outside, []note.Note) {
	const shown = 3
	spans := spansOf(statements)
	if len(spans) == 0 {
		return nil, nil
	}
	var outside []table.Outside
	var texts []string
	for _, s := range spans {
		// A lone account goes unnamed, since one format may have its IBAN and another its number.
		var name string
		if len(spans) > 1 {
			name = " " + strings.TrimSpace(s.account+" "+s.currency)
		}
		outside = append(outside, s.outside(name)...)
		if len(texts) < shown {
			texts = append(texts, s.String())
		}
	}
	if len(spans) > shown {
		texts = append(texts, "and "+words.Count(len(spans)-shown, "more account"))
	}
	told := note.Inform("balances", "%s", strings.Join(texts, "; "))
	told.Place = statements[0].Place.Origin.File
	if last := statements[len(statements)-1].Place.Origin.File; last != told.Place {
		told.Place += " to " + last
	}
	return outside, []note.Note{told}
}

func spansOf(statements []Statement) []*span {
	var spans []*span
	byAccount := map[[2]string]*span{}
	for i := range statements {
		s := &statements[i]
		known := slices.DeleteFunc([]*Balance{s.Closing, s.Opening}, func(b *Balance) bool { return b == nil })
		if len(known) == 0 {
			continue
		}
		key := [2]string{s.Account, known[0].Currency}
		if byAccount[key] == nil {
			byAccount[key] = &span{account: s.Account, currency: known[0].Currency}
			spans = append(spans, byAccount[key])
		}
		byAccount[key].include(s)
	}
	return spans
}

func (s *span) include(next *Statement) {
	one := table.Statement{Account: s.account, Currency: s.currency, Moved: plain(&next.Movement), Rows: next.Rows}
	if b := next.Opening; b != nil {
		one.Opening, one.Day = plain(&b.Amount), isoDate(b.Date)
		one.Opens = table.Place{Origin: next.Place.Origin, Line: b.Line}
	}
	if b := next.Closing; b != nil {
		one.Closing, one.Day = plain(&b.Amount), isoDate(b.Date)
		one.Closes = table.Place{Origin: next.Place.Origin, Line: b.Line}
	}
	s.all = append(s.all, one)
	if next.Opening != nil && (s.first == nil || next.Opening.Date.Before(s.first.Opening.Date)) {
		s.first = next
	}
	if next.Closing != nil && (s.last == nil || !next.Closing.Date.Before(s.last.Closing.Date)) {
		s.last = next
	}
}

// outside leaves out the opening date, which is the first day in some formats and the day before in others.
func (s *span) outside(name string) []table.Outside {
	var values []table.Outside
	keep := func(group string, of *Statement, b *Balance, more ...string) {
		cells := append([]string{plain(&b.Amount), b.Currency}, more...)
		values = append(values, table.Outside{
			Group: group,
			Name:  group + name,
			Cells: slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }),
			Place: table.Place{Origin: of.Place.Origin, Line: b.Line},
		})
	}
	if s.first != nil {
		keep(openingGroup, s.first, s.first.Opening)
	}
	if s.last != nil {
		keep(closingGroup, s.last, s.last.Closing, isoDate(s.last.Closing.Date))
	}
	values[0].Statements = s.all
	return values
}

func (s *span) String() string {
	var ends []string
	if s.first != nil {
		ends = append(ends, "opens at "+s.first.Opening.String())
	}
	if s.last != nil {
		ends = append(ends, "closes at "+s.last.Closing.String())
	}
	return fmt.Sprintf("account %s %s", words.Quote(s.account), words.List(ends))
}

func (b *Balance) String() string {
	text := strings.TrimSpace(plain(&b.Amount) + " " + b.Currency)
	if !b.Date.IsZero() {
		text += " on " + isoDate(b.Date)
	}
	if b.Interim {
		text += " (interim)"
	}
	return text
}
