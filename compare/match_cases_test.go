package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match/matchtest"
)

// matchLines matches two files, which are each a header and lines.
func matchLines(t *testing.T, left, right []string) matched {
	t.Helper()
	var books matchtest.Books
	for s, lines := range [][]string{left, right} {
		books[s].Header = lines[0]
		for _, text := range lines[1:] {
			books[s].Lines = append(books[s].Lines, matchtest.Line{Text: text})
		}
	}
	return runMatch(t, compare.Options{}, named(books))
}

// want fails unless some match is in a state, and has just so many rows, each of which holds one of some texts.
func (m matched) want(t *testing.T, confirmed bool, texts ...string) {
	t.Helper()
	for i := range m.Matching.Matches {
		one := &m.Matching.Matches[i]
		rows := m.Matching.Rows(one)
		fits := one.Confirmed == confirmed && len(rows) == len(texts)
		for n := 0; fits && n < len(rows); n++ {
			fits = strings.Contains(m.line(rows[n]).Text, texts[n])
		}
		if fits {
			return
		}
	}
	t.Errorf("no match of %q with confirmed=%t in\n%s", texts, confirmed, strings.Join(m.matches(true), "\n"))
}

// ordinary returns books of lines that match by their amounts and names, on the same day.
func ordinary() (bank, ledger []string) {
	bank, ledger = []string{"Date,Details,Amount"}, []string{"Posted,Party,Net"}
	for i, name := range strings.Fields("Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Spruce") {
		bank = append(bank, fmt.Sprintf("2026-03-%02d,%s,%d.%d", 2+i, strings.ToUpper(name), 311+i*97, 11+i))
		ledger = append(ledger, fmt.Sprintf("2026-03-%02d,%s,%d.%d", 2+i, name, 311+i*97, 11+i))
	}
	return bank, ledger
}

func TestAGroupDoesNotTakeLinesThatCancel(t *testing.T) {
	bank, ledger := ordinary()
	bank = append(bank, "2026-03-05,YEW,707.87", "2026-03-06,YEW,2000.00", "2026-03-06,YEW,-2000.00")
	ledger = append(ledger, "2026-03-05,Yew,707.87", "2026-03-05,Yew,2000.00", "2026-03-05,Yew,-2000.00")
	m := matchLines(t, bank, ledger)
	m.want(t, true, ",707.87", ",707.87")
	m.want(t, true, ",2000.00", ",2000.00")
	m.want(t, true, ",-2000.00", ",-2000.00")
}

func TestNamesakesAreToldApartByTheirInitials(t *testing.T) {
	bank, ledger := ordinary()
	bank = append(bank, "2026-03-03,S ROWAN,25.00", "2026-03-03,ROWAN G,25.00", "2026-03-03,K QUINCE,40.00")
	ledger = append(ledger, "2026-03-03,Grace Rowan,25.00", "2026-03-03,Sofia Rowan,25.00", "2026-03-03,Paul Quince,40.00")
	m := matchLines(t, bank, ledger)
	m.want(t, true, "S ROWAN", "Sofia Rowan")
	m.want(t, true, "ROWAN G", "Grace Rowan")
	m.want(t, false, "K QUINCE", "Paul Quince")
}

func TestAReferencePastTheWindowIsSuggested(t *testing.T) {
	bank, ledger := ordinary()
	m := matchLines(t, append(bank, "2026-09-01,CHEQUE 2174,104.52"), append(ledger, "2026-03-10,Yew 2174,104.52"))
	m.want(t, false, "CHEQUE 2174", "Yew 2174")
}

func TestTheWindowOfAFewLinesHoldsTheirLags(t *testing.T) {
	m := matchLines(t,
		[]string{"Customer,Date,Total", "Alder,2026-01-05,500.00", "Birch,2026-01-06,500.00", "Dune,2026-01-20,340.50"},
		[]string{"Paid,Payer,Amount", "2026-02-04,ALDER,500.00", "2026-02-06,BIRCH,500.00", "2026-02-19,DUNE,340.50"},
	)
	m.want(t, true, "Birch", "BIRCH")
}

func TestOnePairShowsWhichWayDebitsGo(t *testing.T) {
	m := matchLines(t,
		[]string{"Posted,Name,Debit,Credit", "2026-03-02,Cedar,99.99,", "2026-03-02,Bank fee,,5.00"},
		[]string{"Date,Details,Amount", "2026-03-02,CEDAR,99.99"},
	)
	m.want(t, true, "Cedar", "CEDAR")
}

func TestASurnameAndATownAreTooLittle(t *testing.T) {
	const header = "id,name,email,city"
	m := matchLines(t,
		[]string{header, "1,Ann Lee,a@x.test,Hull", "2,Max Orr,m@x.test,York", "3,Eve Day,,Bath", "4,Tom Hall,,Leeds"},
		[]string{header, "6,Ann Lee,a@x.test,Hull", "7,Max Orr,m@x.test,York", "8,Eve Day,,Bath", "9,Sue Hall,,Leeds"},
	)
	m.want(t, false, "Tom Hall", "Sue Hall")
}

func TestBondsOfOneIssuerAreToldApart(t *testing.T) {
	left, right := []string{"ISIN,Issuer"}, []string{"Identifier,Name"}
	for i, issuer := range strings.Fields("Alder Birch Cedar Hazel Larch Maple Rowan Spruce Willow Yarrow") {
		for _, series := range []string{"AB", "AC", "AD"} {
			cusip := fmt.Sprintf("%d%s7", 103_817+i*71_119, series)
			left = append(left, "US"+cusip+"4,"+issuer+" Electric Holdings Inc.")
			right = append(right, cusip+","+strings.ToUpper(issuer)+" ELECTRIC")
		}
	}
	slices.Reverse(right[1:])
	m := matchLines(t, left, right)
	for _, line := range right[1:] {
		cusip, _, _ := strings.Cut(line, ",")
		m.want(t, true, cusip, cusip)
	}
}
