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
