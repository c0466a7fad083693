package mapping

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

func tableOf(t *testing.T, header string, rows int, row func(i int) string) *table.Table {
	var spool table.Spool
	for i := range rows {
		var cells []table.Cell
		for text := range strings.SplitSeq(row(i), "|") {
			cells = append(cells, table.Cell{Bytes: []byte(text)})
		}
		if err := spool.Add(i, cells); err != nil {
			t.Fatal(err)
		}
	}
	return spool.Table(table.Origin{}, strings.Split(header, "|"))
}

func TestPropose(t *testing.T) {
	const n = 3000
	yes := func(is bool) string { return map[bool]string{true: "Y", false: "N"}[is] }
	ours := tableOf(t, "isin|coupon|price|callable|puttable|issuer|note", n, func(i int) string {
		return fmt.Sprintf("XS%d|%d.25|%d.5|%s|%s|Firm %d|ours", i, i%9, 100+i, yes(i%2 == 0), yes(i%7 == 0), i%50)
	})
	// The rows are in another order, a tenth are missing, and every price has moved.
	theirs := tableOf(t, "F1|F2|CPN|PRC|F5|ISSUER|remark", n-n/10, func(i int) string {
		i = n - 1 - i
		return fmt.Sprintf("%s|XS%d|%d,250|%d,75|%s|Firm %d|theirs", yes(i%7 == 0), i, i%9, 100+i, yes(i%2 == 0), i%50)
	})
	proposals, err := Propose(context.Background(), []*table.Table{ours, theirs}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range proposals[1] {
		got = append(got, m.From+"="+m.To)
	}
	const want = "F1=puttable F2=isin CPN=coupon PRC=price F5=callable"
	if strings.Join(got, " ") != want || proposals[0] != nil {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestOnlyPairedRowsMakeAMatchStrong(t *testing.T) {
	for _, c := range []struct {
		why          string
		rows         int
		ours, theirs func(i int) string
		want         string
	}{
		{
			"the same numbers, but in other rows", 100,
			func(i int) string { return fmt.Sprintf("K%d|%d", i, i%7) },
			func(i int) string { return fmt.Sprintf("K%d|%d", i, i/15) },
			"F1=isin",
		},
		{
			"the same numbers in the same rows", 100,
			func(i int) string { return fmt.Sprintf("K%d|%d", i, i%7) },
			func(i int) string { return fmt.Sprintf("K%d|%d", 99-i, (99-i)%7) },
			"F1=isin F2=rating",
		},
		{
			"a few small numbers alone", 5,
			func(i int) string { return fmt.Sprintf("K%d|%d", i, i) },
			func(i int) string { return fmt.Sprintf("L%d|%d", i, i) },
			"",
		},
		{
			"rows that only two columns pair", 100,
			func(i int) string { return fmt.Sprintf("K%d|day %d", i/10, i%10) },
			func(i int) string { return fmt.Sprintf("K%d|day %d", i%10, i/10) },
			"F1=isin F2=rating",
		},
	} {
		tables := []*table.Table{tableOf(t, "isin|rating", c.rows, c.ours), tableOf(t, "F1|F2", c.rows, c.theirs)}
		proposals, err := Propose(t.Context(), tables, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		strong, _ := ByStrength(proposals[1])
		for _, m := range strong {
			got = append(got, m.From+"="+m.To)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

// A nested feed has hundreds of fields that few records fill.
func TestSourcesMeetInOneFullColumn(t *testing.T) {
	name := func(i, oddEvery int) string { return fmt.Sprint("Land ", i, strings.Repeat("!", 1-min(i%oddEvery, 1))) }
	first := tableOf(t, "formal|short", 200, func(i int) string { return name(i, 200) + "|" + name(i, 10) })
	second := tableOf(t, "F1", 200, func(i int) string { return name(i, 200) })
	third := tableOf(t, "G1|rare", 200, func(i int) string {
		if i < 9 {
			return name(i, 10) + "|" + name(i, 10)
		}
		return name(i, 10) + "|"
	})
	proposals, err := Propose(context.Background(), []*table.Table{first, second, third}, nil)
	if got := proposals[2]; err != nil || len(got) != 1 || got[0].From != "G1" || got[0].To != "formal" {
		t.Errorf("got %v, %v; want G1 as formal, and nothing else", got, err)
	}
}
