package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// column returns a source whose column v has the values.
func column(name, values string) sheet {
	s := sheet{name: name, rows: [][]string{{"id", "v"}}}
	for i, value := range strings.Split(values, "|") {
		s.rows = append(s.rows, []string{fmt.Sprint(i), value})
	}
	return s
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		why, a, b string
		different int
		refusal   string
	}{
		{why: "decimal commas and thousands points", a: "1234.5|1234|-0.25", b: "1.234,50|1.234|-0,25"},
		{
			why: "thousands commas, brackets and a trailing minus",
			a:   "1234.5|-15000|-3|1234567",
			b:   "1,234.50|(15,000)|3-|12,34,567",
		},
		{why: "spaces and apostrophes", a: "1234567.5|1000", b: "1\u00a0234\u00a0567,5|1'000"},
		{why: "words among numbers do not spoil a spelling", a: "1.5|n/a", b: "1,5|n/a"},
		{why: "the plain reading stands", a: "2818|1", b: "2.818|1", different: 1},
		{why: "equal bytes differ when the spellings do", a: "1.234|0.5", b: "1.234|0,5", different: 1},
		{why: "lists among whole numbers are not decimals", a: "2|3|4|1,10", b: "2|3|4|1,1", different: 1},
		{why: "nor among numbers with points", a: "2.5|2,2", b: "2.5|2.2", different: 1},
		{why: "a list is equal to itself, whatever is around it", a: "2.0|2,2|3,3", b: "2|2,2|3,3"},
		{why: "one stray value is one difference", a: "1.234,5|25,5|3,5", b: "1.234,5|25,5|3.75", different: 1},
		{
			why:       "but a date with two meanings stays in doubt",
			a:         "25/12/2024|02/04/2024|26/12/2024",
			b:         "25/12/2024|02/04/2024|12/27/2024",
			different: 2,
		},
		{why: "a comma before three digits is undecided", a: "1234", b: "1,234", refusal: "--decimal-comma"},
		{why: "which matters only if the answer depends on it", a: "99", b: "1,234", different: 1},
		{why: "when no source decides, equal bytes are equal", a: "1,234|02/04/2024", b: "1,234|02/04/2024"},
		{why: "one day above 12 decides the column", a: "2024-04-02|2024-12-25", b: "02/04/2024|25/12/2024"},
		{why: "either way round", a: "2024-04-02 15:30|2024-12-25", b: "4/2/24 3:30 PM|12/25/24"},
		{
			why:       "equal bytes are different days under different orders",
			a:         "02/04/2024|12/25/2024",
			b:         "02/04/2024|25/12/2024",
			different: 1,
		},
		{why: "day and month are never guessed", a: "2024-04-02", b: "02/04/2024", refusal: "--date-order"},
		{why: "not even from the other source", a: "02/04/2024|25/12/2024", b: "02/04/2024|", refusal: "--date-order"},
		{why: "a date that differs either way needs no order", a: "2023-01-01", b: "02/04/2024", different: 1},
		{why: "nor does one whose day is its month", a: "2024-04-04", b: "04/04/2024"},
		{why: "two undecided sources agree whatever their padding", a: "2/4/2024", b: "02.04.2024"},
		{
			why:       "both orders in one column leave it text",
			a:         "2024-12-25|2024-12-26",
			b:         "25/12/2024|12/26/2024",
			different: 2,
		},
		{
			why: "month names need no order",
			a:   "2024-03-05|2024-03-05|2024-03-05|2024-10-01",
			b:   "05-Mar-24|March 5th, 2024|05MAR2024|1. Okt. 2024",
		},
	} {
		r, err := try(t, keyed("id"), column("a", c.a), column("b", c.b))
		switch {
		case err != nil && (c.refusal == "" ||
			!strings.Contains(err.Error(), c.refusal+" b=") ||
			!strings.Contains(err.Error(), `b:2: column "v"`)):
			t.Errorf("%s: %v", c.why, err)
		case err == nil && (c.refusal != "" || r.Cells.Different != c.different):
			t.Errorf("%s: got %q", c.why, describe(r))
		}
	}
}

func TestOtherColumnsSettleAnUndecidedOne(t *testing.T) {
	plain := parse("a", "id|qty|price|from|to\n1|1234|2.5|2024-04-02|2024-12-25")
	local := parse("b", "id|qty|price|from|to\n1|1.234|2,5|02/04/2024|25/12/2024")
	mustEqual(t, describe(run(t, keyed("id"), plain, local)), []string{})
}

func TestUndecidedKey(t *testing.T) {
	_, err := try(t, keyed("v"), column("a", "2024-04-02"), column("b", "02/04/2024"))
	if err == nil || !strings.Contains(err.Error(), "--date-order") {
		t.Errorf("got %v", err)
	}
	mustEqual(t, run(t, keyed("v"), column("a", "2/4/2024|3/4/2024"), column("b", "02/04/2024")).Rows.Paired, 1)
}

func TestSpellingShownOnlyByTheLastRow(t *testing.T) {
	thousands := strings.Repeat("1.234|", 100_000)
	r := run(t, keyed("id"), column("a", strings.Repeat("1234|", 100_000)+"0.5"), column("b", thousands+"0,5"))
	mustEqual(t, r.Cells.Different, 0)

	// The row that decides need not pair.
	r = run(t, keyed("id"), column("a", thousands), column("b", thousands+"|0,5"))
	mustEqual(t, r.Cells.Different, 100_000)
}

func TestALateDateOverrulesAnotherColumn(t *testing.T) {
	a := parse("a", "id|v|other\n0|12/25/2024|")
	b := parse("b", "id|v|other\n0|12/25/2024|")
	for i := range 60_000 {
		a.rows = append(a.rows, []string{fmt.Sprint(i + 1), "02/04/2024", "25/12/2024"})
		b.rows = append(b.rows, []string{fmt.Sprint(i + 1), "2024-04-02", "2024-12-25"})
	}
	slices.Reverse(a.rows[1:])
	slices.Reverse(b.rows[1:])
	mustEqual(t, run(t, keyed("id"), a, b).Cells.Different, 60_000)
}

func TestALateDateTakesItsSourcesOrder(t *testing.T) {
	a := parse("a", "id|v|other")
	b := parse("b", "id|v|other")
	for i := range 60_000 {
		a.rows = append(a.rows, []string{fmt.Sprint(i), "", "25/12/2024"})
		b.rows = append(b.rows, []string{fmt.Sprint(i), "", "12/25/2024"})
	}
	a.rows[60_000][1], b.rows[60_000][1] = "02/04/2024", "02/04/2024"
	mustEqual(t, run(t, keyed("id"), a, b).Cells.Different, 1)
}

func TestThousandsThatEqualByMisreading(t *testing.T) {
	// The row that decides is the same in both, so no difference points to it.
	var whole strings.Builder
	for i := range 100_000 {
		fmt.Fprint(&whole, 2000+i, "|")
	}
	a := column("a", whole.String()+"1.000|1.234,5")
	b := column("b", whole.String()+"1|1.234,5")
	mustEqual(t, run(t, keyed("id"), a, b).Cells.Different, 1)
	mustEqual(t, run(t, keyed("v"), a, b).Rows.Paired, 100_001)

	// A column's own values overrule the decimal points of another.
	for _, s := range []*sheet{&a, &b} {
		for i := range s.rows {
			s.rows[i] = append(s.rows[i], "0.5")
		}
		s.rows[0][2] = "fee"
	}
	mustEqual(t, run(t, keyed("id"), a, b).Cells.Different, 1)

	// It may also stand in a column that is not compared.
	a, b = column("a", "1.234|"+whole.String()), column("b", "1.234|"+whole.String())
	for i := range a.rows {
		a.rows[i] = append(a.rows[i], "")
	}
	a.rows[0][2], a.rows[len(a.rows)-1][2] = "fee", "1.234,5"
	mustEqual(t, run(t, keyed("id"), a, b).Cells.Different, 1)
}
