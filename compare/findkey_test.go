package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
)

func TestFindingTheKey(t *testing.T) {
	for _, c := range []struct{ why, a, b, want string }{
		{"the unique column that pairs most", "name|sym\nA|x\nB|y\nC|z", "name|sym\nA|x\nB2|y\nC|z", "sym"},
		{"unique in every source", "p|q\n1|a\n2|b", "p|q\n1|a\n1|b", "q"},
		{"a tie goes to the column named like a key", "qty|trade_id\n5|a\n6|b", "qty|trade_id\n5|a\n6|b", "trade_id"},
		{"and then to the left", "p|q\n5|a\n6|b", "p|q\n5|a\n6|b", "p"},
		{
			"an amount is not a key while anything else is",
			"acct|day|amt\nA|1|1.5\nA|2|2.5\nB|1|3.5",
			"acct|day|amt\nA|1|1.5\nA|2|2.5\nB|1|3.5",
			"acct,day",
		},
		{
			"a composite beats a single column that pairs fewer",
			"acct|day|qty\nA|1|10\nA|2|20\nB|1|30",
			"acct|day|qty\nA|1|10\nA|2|21\nB|1|30",
			"acct,day",
		},
		{
			"a smaller set beats the leading columns",
			"a|b|c|d\n1|1|1|1\n1|1|2|2\n1|2|1|3\n2|1|1|1",
			"a|b|c|d\n1|1|1|1\n1|1|2|2\n1|2|1|3\n2|1|1|1",
			"a,d",
		},
		{"a column that one source lacks cannot be the key", "id|name\n1|A\n2|B", "name\nA\nB", "name"},
		{"nothing but duplicates leaves none", "p|q\n1|a\n1|a", "p|q\n1|a", ""},
		{"whole quantities come after two identifiers", holdings("qty"), holdings("qty"), "fund,paper"},
		{"and so do scattered numbers, whatever their name", holdings("x"), holdings("x"), "fund,paper"},
		{"unless they are named as an identifier", holdings("deal_no"), holdings("deal_no"), "deal_no"},
		{"or pair more rows", holdings("x"), strings.Replace(holdings("x"), "B|Q", "B|R", 1), "x"},
		{"serial numbers identify", "p|q|x\nA|P|7\nA|Q|8\nB|P|10", "p|q|x\nA|P|7\nA|Q|8\nB|P|10", "x"},
		{"a quantity is better than no key", "p|qty\nA|5\nA|70\nA|900", "p|qty\nA|5\nA|70\nA|900", "qty"},
		{"one source repeats a row", "p|amt\na|1.5\nb|2.5", "p|amt\na|1.6\nb|2.5\nb|2.5", "p"},
		{"both repeat a row", holdings("qty") + "\nB|Q|310", holdings("qty") + "\nB|Q|310", "fund,paper"},
		{
			"a slip in one source needs no further column",
			"p|state\na|new\nb|new\nc|old",
			"p|state\na|new\nb|new\nc|old\nc|new",
			"p",
		},
		{"an id that both repeat once is still the key", orders("id|state"), orders("id|state"), "id"},
		{"unless a column numbers its lines", orders("id|line"), orders("id|line"), "id,line"},
	} {
		r := run(t, compare.Options{}, parse("a", c.a), parse("b", c.b))
		if got := strings.Join(r.KeyNames(), ","); got != c.want || !r.KeyFound {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func holdings(last string) string {
	return "fund|paper|" + last + "\nA|P|1200\nA|Q|45\nB|P|9000\nB|Q|310"
}

// orders has thirty rows that the first column tells apart, and one that it does not.
func orders(header string) string {
	for i := range 30 {
		header += fmt.Sprintf("\nk%d|1", i)
	}
	return header + "\nk7|2"
}

func TestKeyMustBeUniqueBeyondTheFirstRows(t *testing.T) {
	const n = 20_000
	row := func(i int) []string {
		return []string{fmt.Sprint(i % (n - 500)), fmt.Sprint(i / (n - 500)), "padding padding padding", "x"}
	}
	mustEqual(t, run(t, compare.Options{}, many("a", n, row), many("b", n, row)).KeyNames(), []string{"id", "v"})
}

func TestWholeRowsAreComparedAsMultisets(t *testing.T) {
	r := run(t, compare.Options{}, parse("a", "p|q\n1|a\n1|a\n1|a\n2|b"), parse("b", "p|q\n1.0|a\n2|c"))
	mustEqual(t, describe(r), []string{"row 1/a not in b", "row 1/a not in b", "row 2/b not in b", "row 2/c not in a"})
	mustEqual(t, r.Cells, compare.CellCounts{Compared: 2, Uncompared: 8, Respelled: 1})
}

func TestNoSharedColumnIsAnError(t *testing.T) {
	_, err := try(t, compare.Options{}, parse("a", "p\n1"), parse("b", "q\n1"))
	for _, want := range []string{`a has "p"; b has "q"`, "workbench", "--no-header"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s in it", err, want)
		}
	}
}
