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
		{"duplicate rows leave none", "p|q\n1|a\n1|a", "p|q\n1|a", ""},
	} {
		r := run(t, compare.Options{}, parse("a", c.a), parse("b", c.b))
		if got := strings.Join(r.KeyNames(), ","); got != c.want || !r.KeyFound {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestKeyMustBeUniqueBeyondTheFirstRows(t *testing.T) {
	const n = 20_000
	row := func(i int) []string {
		return []string{fmt.Sprint(i % (n - 1)), fmt.Sprint(i / (n - 1)), "padding padding padding", "x"}
	}
	mustEqual(t, run(t, compare.Options{}, many("a", n, row), many("b", n, row)).KeyNames(), []string{"id", "v"})
}

func TestWholeRowsAreComparedAsMultisets(t *testing.T) {
	r := run(t, compare.Options{}, parse("a", "p|q\n1|a\n1|a\n2|b"), parse("b", "p|q\n1.0|a\n2|c"))
	mustEqual(t, describe(r), []string{"row 1/a not in b", "row 2/b not in b", "row 2/c not in a"})
	mustEqual(t, r.Cells, compare.CellCounts{Compared: 2, Uncompared: 6, Respelled: 1})
}

func TestNoSharedColumnIsAnError(t *testing.T) {
	_, err := try(t, compare.Options{}, parse("a", "p\n1"), parse("b", "q\n1"))
	if err == nil || !strings.Contains(err.Error(), "--no-header") {
		t.Errorf("got %v", err)
	}
}
