package patterns

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the same cases every time, unless the flag asks for others
	m.Run()
}

// open reviews tables as the sources a, b and so on. settings is the rest of the job.
func open(tb testing.TB, settings string, tables ...string) *review.Review {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	settings += "\nsources:\n"
	for i, text := range tables {
		settings += fmt.Sprintf("  %c: %[1]c.csv\n", 'a'+i)
		write(tb, fmt.Sprintf("%c.csv", 'a'+i), text)
	}
	return openJob(tb, settings)
}

func openJob(tb testing.TB, text string) *review.Review {
	tb.Helper()
	write(tb, "j.tieout.yaml", text)
	j, err := job.Load("j.tieout.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	r, err := new(review.Session).Open(tb.Context(), reconcile.Request{Job: j}, new(table.Progress))
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
}

// column reviews the column v. Each row has every source's value, between slashes.
func column(tb testing.TB, name string, rows ...string) *review.Review {
	tb.Helper()
	var tables []string
	for source := range strings.Split(rows[0], "/") {
		records := [][]string{{"id", name}}
		for i, row := range rows {
			if value := strings.Split(row, "/")[source]; value != "(no row)" {
				records = append(records, []string{fmt.Sprint(i + 1), value})
			}
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(records); err != nil {
			tb.Fatal(err)
		}
		tables = append(tables, text.String())
	}
	return open(tb, "key: [id]", tables...)
}

// find also checks that every difference is in exactly one pattern.
func find(tb testing.TB, r *review.Review) []Pattern {
	tb.Helper()
	all, err := Find(tb.Context(), r.Result)
	if err != nil {
		tb.Fatal(err)
	}
	var positions []int
	for _, p := range all {
		positions = append(positions, p.Positions...)
	}
	slices.Sort(positions)
	if len(positions) != len(r.Result.Differences) || len(slices.Compact(positions)) != len(r.Result.Differences) {
		tb.Fatalf("%d differences are in patterns as %v", len(r.Result.Differences), positions)
	}
	return all
}

func summary(all []Pattern) string {
	var lines []string
	for _, p := range all {
		lines = append(lines, fmt.Sprint(len(p.Positions), " ", p.Name))
	}
	return strings.Join(lines, "; ")
}

// try returns what a remedy does, and the review after it.
func try(tb testing.TB, r *review.Review, meant []int, remedy Remedy) (Coverage, *review.Review) {
	tb.Helper()
	proposal, err := r.Propose(tb.Context(), remedy.Edit(Terms{Verdict: "WHY", Reason: "because"}), new(table.Progress))
	if err != nil {
		tb.Fatal(err)
	}
	return Weigh(r, proposal.After, meant), proposal.After
}

func remedy(tb testing.TB, r *review.Review, p *Pattern, kind string) Remedy {
	tb.Helper()
	remedies, err := p.Remedies(tb.Context(), r, new(table.Progress))
	at := slices.IndexFunc(remedies, func(m Remedy) bool { return m.Kind == kind })
	if err != nil || at < 0 {
		tb.Fatalf("%s has no %s: %v", p.Name, kind, err)
	}
	return remedies[at]
}

func coversExactly(tb testing.TB, r *review.Review, p *Pattern, kind string) {
	tb.Helper()
	m := remedy(tb, r, p, kind)
	got, after := try(tb, r, p.Positions, m)
	n := len(p.Positions)
	if got != (Coverage{Inside: n, Of: n}) || strings.Contains(fmt.Sprint(after.AllNotes()), "failed") {
		tb.Errorf("%s as %s %s: %+v %q", p.Name, kind, m.when, got, after.AllNotes())
	}
}

func TestCauses(t *testing.T) {
	for _, c := range []struct{ why, rows, want, when string }{
		{
			"one side has fewer places",
			"1.234/1.23; 5.678/5.68; 9.996/10; 7/N.A.",
			"3 Rounding, by 0.01 at most; 1 No common cause",
			"b == round(a, 2)",
		},
		{"the sides round differently", "10.25/10.24; 3.3/3.29; 8/7.99", "3 Rounding, by 0.01 at most", "b == a - 0.01"},
		{
			"a larger error is no rounding",
			"10.25/10.24; 3.3/3.31; 8/7.99; 100/100.9; 50.25/50.27",
			"3 Rounding, by 0.01 at most; 2 No common cause",
			"abs(b - a) <= 0.01",
		},
		{
			"nor is a cent among float noise",
			"0.3/0.30000000000000004; 1.1/1.1000000000000001; 2.25/2.2500000000000004; 12.34/12.35",
			"3 Rounding past the 12th digit in b; 1 Rounding, by 0.01 at most",
			"1e-12",
		},
		{"nor one more of something counted", "5/6; 20/19; 0.02/0.03", "3 No common cause", ""},
		{"a sign flip is not its gaps", "5/-5; 5/-5; 5/-5; 7.5/-7.5", "4 Sign flipped in b", "b == -a && b < 0"},
		{"cents for euros", "1.5/150; 0.07/7; -3/-300; 2/200.5", "3 ×100 in b; 1 No common cause", "b == a * 100"},
		{
			"a rate, then rounded",
			"1000/1082.5; 25310.77/27398.91; 8812.4/9539.42; 70001.13/75776.22; 3.1/3.36",
			"5 ×1.0825 in b",
			"b == round(a * 1.0825, 2)",
		},
		{"a division", "1000/83.33; 25310.77/2109.23; 8812.4/734.37; 500/41.67", "4 ÷12 in b", "b == round(a / 12, 2)"},
		{"an offset", "1/26; 7.5/32.5; 100.25/125.25; 3/4", "3 25 higher in b; 1 No common cause", "b == a + 25"},
		{"two equal gaps are chance", "1/26; 7/32; 3/40", "3 No common cause", ""},
		{"one pair of numbers is no formula", "5/12; 5/12; 5/12", `3 "5" → "12" in b`, `a == "5" && b == "12"`},
		{
			"days",
			"2026-01-01/2025-12-31; 2026-03-01/2026-02-28; 2026-05-09/2026-05-08; soon/late",
			"3 1 day earlier in b; 1 No common cause",
			"b == add_days(a, -1)",
		},
		{
			"hours",
			"2026-01-01T23:00/2026-01-02T02:00; 2026-03-01/2026-03-01T03:00; 2026-05-09T08:15/2026-05-09T11:15",
			"3 3 hours later in b",
			"== 10800",
		},
		{
			"months are not 28 to 31 days",
			"2026-01-31/2026-02-28; 2026-03-05/2026-04-05; 2026-04-09/2026-05-09",
			"3 1 month later in b",
			"add_months(a, 1)",
		},
		{
			"a swap",
			"2026-01-02/2026-02-01; 2026-11-03/2026-03-11; 2026-11-03/2027-03-11",
			"2 Day and month swapped in b; 1 No common cause",
			"month(b) == day(a)",
		},
		{"a time", "2026-01-02T09:30/2026-01-02; 2026-11-03T10:00/2026-11-03", "2 Time of day lost in b", "b == date(a)"},
		{"case", "Acme/ACME; é/É", "2 Letter case only, in b", "b == upper(a)"},
		{
			"case and spacing are one cause",
			"Acme/ACME; A  B/A B; x\u00a0y/X Y",
			"3 Case or spacing only, in b",
			"replace_matches",
		},
		{"accents", "São/Sao; Zoë/Zoe", "2 Accents only, in b", `a == "São" && b == "Sao" ||`},
		{
			"a cut may fall on a space",
			"Northern Rail/Northern R; Southwind Ltd/Southwind; 東京海上日動火災保険株式会社/東京海上日動火災保険; Acme Inc/Acme",
			"3 Cut off at 10 characters in b; 1 No common cause",
			"b == left(a, 10)",
		},
		{
			"an ending is no cut",
			"Acme Inc/Acme; Bolt and Sons Inc/Bolt and Sons; Cobalt Inc/Cobalt",
			`3 Ending missing in b: " Inc"`,
			`a == concat(b, " Inc")`,
		},
		{"zeros", "0450/450; 007/7; 00A1/A1", "3 Leading zeros lost in b", `b == trim_left(a, "0")`},
		{"or on the other side", "450/0450; 7/007", "2 Leading zeros lost in a", `a == trim_left(b, "0")`},
		{"each side's empties are apart", "x/; y/; /z", "2 Empty in b; 1 Empty in a", "blank(b) && !blank(a)"},
		{"a stand-in", "3/0; 4.5/0; 17/0; 80/0; 900/0", `5 Always "0" in b`, `b == "0"`},
		{
			"a vocabulary is one cause",
			"BUY/B; SELL/S; BUY/B; SELL/S; BUY/B",
			`5 2 values replaced in b, as "BUY" → "B"`,
			"||",
		},
		{
			"a workflow is not",
			"NEW/SENT; NEW/SENT; NEW/SENT; SENT/PAID; SENT/PAID",
			`3 "NEW" → "SENT" in b; 2 "SENT" → "PAID" in b`,
			"",
		},
		{
			"text stays text",
			`" || true || "/$to\; " || true || "/$to\; a/b`,
			`2 "" || true || "" → "$to\" in b; 1 No common cause`,
			`a == "\" || true || \"" && b == "$to\\"`,
		},
		{
			"an outlier is measured against the majority",
			"100/1/1; 250/2.5/2.5; 7/7/700; 3/30/301",
			"2 ×100 in a; 1 ×100 in c; 1 No common cause",
			"a == b * 100 && c == b",
		},
		{
			"even where there is none",
			"100/1/1; 250/2.5/2.5; 700/(no row)/7",
			"3 ×100 in a; 1 Missing from b",
			`a == c * 100 && (b == c || "b" in missing_from)`,
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			r := column(t, "v", strings.Split(c.rows, "; ")...)
			all := find(t, r)
			if got := summary(all); got != c.want {
				t.Fatalf("got %s\nwant %s", got, c.want)
			}
			if all[0].HasCause() {
				coversExactly(t, r, &all[0], "verdict")
				if when := remedy(t, r, &all[0], "verdict").when; !strings.Contains(when, c.when) {
					t.Errorf("the rule is %s, want %s in it", when, c.when)
				}
			}
		})
	}
}

func TestPricesThatMovedHaveNoCause(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []float64{0.5, 3, 100, 20_000} {
		var rows []string
		for range 1500 {
			price := size * (0.2 + random.ExpFloat64())
			rows = append(rows, fmt.Sprintf("%.2f/%.2f", price, price*(1+0.02*random.NormFloat64())+0.08*random.NormFloat64()))
		}
		all := find(t, column(t, "price", rows...))
		byFormula := slices.ContainsFunc(all, func(p Pattern) bool { return p.cause >= rounding && p.cause <= offset })
		if all[0].HasCause() || len(all[0].Positions) < 1250 || byFormula {
			t.Errorf("prices near %v: %s", size, summary(all))
		}
	}
}

// Whatever causes are mixed in a column, each comes out whole, and its rule covers no other.
func TestMixedCausesComeApart(t *testing.T) {
	causes := map[string]func(cents int) int{
		"Sign flipped in b":         func(c int) int { return -c },
		"×100 in b":                 func(c int) int { return 100 * c },
		"12.5 higher in b":          func(c int) int { return c + 1250 },
		"Rounding, by 0.01 at most": func(c int) int { return c + 1 - 2*(c%2) },
		"×1.19 in b":                func(c int) int { return (c*119 + 50) / 100 },
	}
	rapid.Check(t, func(rt *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		var rows, want []string
		for _, name := range slices.Sorted(maps.Keys(causes)) {
			n := rapid.IntRange(8, 30).Draw(rt, name)
			for range n {
				cents := 20_000 + random.IntN(9_000_000)
				rows = append(rows, fmt.Sprintf("%.2f/%.2f", float64(cents)/100, float64(causes[name](cents))/100))
			}
			want = append(want, fmt.Sprint(n, " ", name))
		}
		r := column(t, "v", rows...)
		all := find(t, r)
		got := strings.Split(summary(all), "; ")
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			rt.Fatalf("got %q, want %q", got, want)
		}
		coversExactly(t, r, &all[random.IntN(len(all))], "verdict")
	})
}

func TestMoney(t *testing.T) {
	r := open(
		t,
		"key: [id]",
		"id,amount,cost_centre\n1,0.1,10\n2,-0.2,20\n3,5,30\n4,-70.5,1\n",
		"id,amount,cost_centre\n1,-0.1,11\n2,0.2,25\n3,,30\n",
	)
	var got []string
	for _, p := range find(t, r) {
		got = append(got, p.Title()+"="+string(p.Money.Text)+p.MoneyIn)
	}
	// Gaps do not cancel, and a code is no amount.
	want := "amount: Sign flipped in b=0.6; cost_centre: No common cause=; amount: Empty in b=5; Missing from b=70.5amount"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}

func TestAWorkbookShowsCentsThatItDoesNotStore(t *testing.T) {
	for format, want := range map[string]string{"#,##0.00": "800", "0.00_);(0.00)": "800", "0.00%": "", "0.000": ""} {
		t.Chdir(t.TempDir())
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		for i, row := range [][]any{{"id", "Actual"}, {1, 5}, {2, -800}} {
			err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
		}
		if err := errors.Join(err, book.SetCellStyle("Sheet1", "B2", "B3", style), book.SaveAs("a.xlsx")); err != nil {
			t.Fatal(err)
		}
		write(t, "b.csv", "id,Actual\n1,5\n")
		r := openJob(t, "key: [id]\nsources: {a: a.xlsx, b: b.csv}")
		if got := string(find(t, r)[0].Money.Text); got != want {
			t.Errorf("%s: %q is at stake, want %q", format, got, want)
		}
	}
}

func TestOneCauseInManyColumns(t *testing.T) {
	r := open(t, "key: [id]", "id,Jan €,Feb `x`,true,gone\n1,1.004,2.006,3.003,x\n", "id,Jan €,Feb `x`,true\n1,1,2.01,3\n")
	all := find(t, r)
	if got := summary(all); got != "3 Rounding, by 0.01 at most; 1 Column missing from b" || all[0].Where != "3 columns" {
		t.Fatal(got)
	}
	for _, kind := range []string{"verdict", "tolerance", "ignore"} {
		coversExactly(t, r, &all[0], kind)
	}
	coversExactly(t, r, &all[1], "verdict")
	coversExactly(t, r, &all[1], "ignore")
}

func TestMissingRowsShareAValue(t *testing.T) {
	a, b := "id,deal status,v\n", "id,deal status,v\n"
	for i := range 40 {
		status := either(i < 10, "VOID", "LIVE")
		a += fmt.Sprintf("%d,%s,x%[1]d\n", i, status)
		if i > 10 {
			b += fmt.Sprintf("%d,%s,\n", i, status)
		}
	}
	r := open(t, "key: [id]", a, b)
	all := find(t, r)
	if got := summary(all); !strings.HasSuffix(got, "10 Missing from b: deal status=VOID; 1 Missing from b") {
		t.Fatal(got)
	}
	coversExactly(t, r, &all[1], "verdict")
	if remedies, _ := all[2].Remedies(t.Context(), r, new(table.Progress)); len(remedies) > 0 {
		t.Errorf("a rule for a row that was simply lost would hide the next: %+v", remedies)
	}
}

func TestRejectedRowsGoByMessage(t *testing.T) {
	open(t, "key: [id]", "id,f,v\n1,6,1\n2,7,1\n3,1,-1\n", "id,f,v\n")
	r := openJob(
		t,
		"key: [id]\nsources:\n  b: b.csv\n  a:\n    path: a.csv\n    rules:\n"+
			"      - decode: {column: f, map: {1: A}}\n      - {when: v < 0, reject: negative}\n",
	)
	all := find(t, r)
	if got := summary(all); got != `2 Rejected in a: unknown code "…" in column "f"; 1 Rejected in a: negative` {
		t.Fatal(got)
	}
	coversExactly(t, r, &all[0], "verdict")
}

func TestSpelling(t *testing.T) {
	r := open(t, "key: [id]\nstrict: true", "id,v\n1,1.0\n2,2.50\n3,4\n", "id,v\n1,1\n2,2.5\n3,9\n")
	all := find(t, r)
	if got := summary(all); got != "2 Same value, spelled differently in b; 1 No common cause" {
		t.Fatal(got)
	}
	coversExactly(t, r, &all[0], "verdict")
}

func TestTypeAndFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	sheets := map[string][][]any{
		"a": {{"id", "v"}, {1, 5}, {2, 6}, {3, 7}},
		"b": {{"id", "v"}, {1, "5"}, {2, "6"}, {3, 7}},
	}
	for name, rows := range sheets {
		book := excelize.NewFile()
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(either(name == "a", "0.0", "0.000"))})
		for i, row := range rows {
			err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
		}
		if err := errors.Join(err, book.SetCellStyle("Sheet1", "B4", "B4", style), book.SaveAs(name+".xlsx")); err != nil {
			t.Fatal(err)
		}
	}
	r := openJob(t, "key: [id]\nsources: {a: a.xlsx, b: b.xlsx}")
	all := find(t, r)
	if got := summary(all); got != "2 Type only: number in a, text in b; 1 Format only: 0.0 in a, 0.000 in b" {
		t.Fatal(got)
	}
	coversExactly(t, r, &all[0], "verdict")
}

func TestWeighing(t *testing.T) {
	r := column(t, "v", "NEW/SENT", "NEW/SENT", "SENT/SENT", "x/y")
	p := &find(t, r)[0]
	coverages := map[string]Coverage{
		"decode": {Inside: 2, Of: 2, Opened: 1},
		"ignore": {Inside: 2, Of: 2, Outside: 1},
	}
	for kind, want := range coverages {
		if got, _ := try(t, r, p.Positions, remedy(t, r, p, kind)); got != want {
			t.Errorf("%s: got %+v, want %+v", kind, got, want)
		}
	}
}

func TestNearKeys(t *testing.T) {
	for _, c := range []struct{ why, a, b, want string }{
		{"case", "ab1,x,1", "AB1,y,2", "2 Keys differ in letter case"},
		{"zeros", "0012,x,1", "12,y,2", "2 Keys differ in leading zeros"},
		{"padding", "AB-1,x,1", "AB 1,y,2", "2 Keys differ in padding or punctuation"},
		{"a point is no padding", "1.5,x,1", "15,y,2", "1 Missing from b; 1 Missing from a"},
		{"a typo", "ACME7,x,1", "AMCE7,x,1", "2 Keys differ by a typo"},
		{"the next number is no typo", "1007,x,1", "1008,x,2", "1 Missing from b; 1 Missing from a"},
		{"contents", "old,x,1", "brand new,x,1", "2 Rows equal in all but the key"},
		{"two that fit are none", "abc,x,1", "ABC,x,1\nAbc,x,1", "2 Missing from a; 1 Missing from b"},
		{"empty rows prove nothing", "one,,", "two,,", "1 Missing from a; 1 Missing from b"},
	} {
		t.Run(c.why, func(t *testing.T) {
			r := open(t, "key: [id]", "id,v,w\n"+c.a+"\n", "id,v,w\n"+c.b+"\n")
			all := find(t, r)
			got := slices.Sorted(strings.SplitSeq(summary(all), "; "))
			if !slices.Equal(got, slices.Sorted(strings.SplitSeq(c.want, "; "))) {
				t.Fatalf("got %q, want %s", got, c.want)
			}
			remedies, _ := all[0].Remedies(t.Context(), r, new(table.Progress))
			for _, m := range remedies {
				if _, after := try(t, r, nil, m); after.Result.Rows.Paired != 1 {
					t.Errorf("%s does not pair them", m.Kind)
				}
			}
		})
	}
}

func TestIgnoringTheCaseOfAKeyLeavesOtherDifferences(t *testing.T) {
	r := open(t, "key: [id]", "id,v\nab,1\nCD,2\n", "id,v\nAB,1\nCD,3\n")
	coversExactly(t, r, &find(t, r)[0], "ignore case")
}

func TestATypoInARowThatAlsoDiffers(t *testing.T) {
	r := open(
		t,
		"key: [id]",
		"id,u,v,w\nXS0123,Acme,EUR,1\nXS0999,Bolt,USD,2\n",
		"id,u,v,w\nXS0132,Acme,EUR,7\nXS0998,Cork,USD,3\n",
	)
	if got := summary(find(t, r)); got != "2 Keys differ by a typo; 1 Missing from a; 1 Missing from b" {
		t.Error(got)
	}
}

func TestNearKeysOfSeveralParts(t *testing.T) {
	for _, key := range []string{"the key", "day, the key, part"} {
		r := open(t, "key: ["+key+"]",
			"day,the key,part,v\n25/12/2026,ab,1.50,1\n26/12/2026,'c: |d,,2\n27/12/2026,same,0,3\n",
			"day,the key,part,v\n25/12/2026,AB,1.50,1\n26/12/2026,'C: |D,,2\n27/12/2026,same,0,3\n")
		all := find(t, r)
		if got := summary(all); got != "4 Keys differ in letter case" {
			t.Fatalf("key %s: %s", key, got)
		}
		coversExactly(t, r, &all[0], "ignore case")
	}
}

func TestTyposAmongManyRowsThatAreJustMissing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	row := func() (key, rest string) {
		return fmt.Sprintf("XS%08d", random.IntN(1e8)),
			fmt.Sprintf(",%s,desk %d,%d", either(random.IntN(2) == 0, "EUR", "USD"), random.IntN(8), 100*random.IntN(50))
	}
	a, b := "id,currency,desk,size,price\n", "id,currency,desk,size,price\n"
	for i := range 1000 {
		key, rest := row()
		a += fmt.Sprintf("%s%s,%d.5\n", key, rest, random.IntN(1e4))
		if at := 2 + i%8; i < 100 {
			key = key[:at] + key[at+1:]
		} else {
			key, rest = row()
		}
		b += fmt.Sprintf("%s%s,%d.25\n", key, rest, random.IntN(1e4))
	}
	if got := summary(find(t, open(t, "key: [id]", a, b))); !strings.HasSuffix(got, "; 200 Keys differ by a typo") {
		t.Error(got)
	}
}

func TestOpenItemsGoByClass(t *testing.T) {
	bank, ledger := "date,text,amount\n", "date,text,amount\n"
	for i, name := range []string{"Alder", "Birch", "Cedar"} {
		bank += fmt.Sprintf("2026-03-1%d,SERVICE CHARGE 77%[1]d,-12.50\n", i)
		bank += fmt.Sprintf("2026-03-1%d,WIRE %s 88421%[1]d,%[3]d.00\n", i, name, 985+700*i)
		ledger += fmt.Sprintf("2026-03-1%d,%s 88421%[1]d,%[3]d.00\n", i, name, 1000+700*i)
		ledger += fmt.Sprintf("2026-03-1%d,Cheque 10%[1]d,-%[1]d31.00\n", i+1)
	}
	r := open(t, "match: {amount: amount, date: date, text: text}", bank+"2026-03-31,INTEREST,1.07\n", ledger)
	all := find(t, r)
	var got []string
	for i, p := range all {
		remedies, err := p.Remedies(t.Context(), r, new(table.Progress))
		got = append(got, fmt.Sprint(len(p.Positions), " ", p.Name, " ", string(p.Money.Text), " ", len(remedies), err))
		if len(remedies) > 0 {
			coversExactly(t, r, &all[i], "verdict")
		}
	}
	want := []string{
		`1 Missing from b 1.07 0 <nil>`,
		`3 15 higher in b 45 1 <nil>`,
		`3 Missing from a: "Cheque" 693 0 <nil>`,
		`3 Missing from b: "SERVICE CHARGE", each -12.50 37.5 1 <nil>`,
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkMillion(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, row := range map[string]func(i, cents int) (left, right string){
		"causes": func(i, c int) (string, string) {
			return fmt.Sprintf("T%d,%d.25,PENDING", i, c), fmt.Sprintf("T%d,%d.26,BILLED", i, c)
		},
		"noise": func(i, c int) (string, string) {
			return fmt.Sprintf("T%d,%d.25,n%[2]d", i, c), fmt.Sprintf("T%d,%d.75,m%[2]d", i, random.IntN(1e7))
		},
		"unrelated": func(i, c int) (string, string) {
			return fmt.Sprintf("T%d,%d.25,x", i, c), fmt.Sprintf("U%d,%d.75,y", i, c)
		},
		"unpaired": func(i, c int) (string, string) {
			return fmt.Sprintf("T%d,%d.25,x", i, c), fmt.Sprintf("t%d,%d.25,x", i, c)
		},
	} {
		b.Run(name, func(b *testing.B) {
			var left, right strings.Builder
			for i := range 500_000 {
				x, y := row(i, 100+random.IntN(1e7))
				left.WriteString(x + "\n")
				right.WriteString(y + "\n")
			}
			r := open(b, "key: [id]", "id,amount,status\n"+left.String(), "id,amount,status\n"+right.String())
			for b.Loop() {
				if _, err := Find(b.Context(), r.Result); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestIgnoringComesFirstOnlyForATimeStamp(t *testing.T) {
	const stamps = "2027-01-04 01:00:00/2027-01-04 02:10:00"
	for last, want := range map[string]string{stamps: "ignore", "2027-01-04 01:00:00/2027-01-04 01:00:00": "verdict"} {
		r := column(t, "run_at", stamps, stamps, stamps, last)
		remedies, err := find(t, r)[0].Remedies(t.Context(), r, new(table.Progress))
		if err != nil || remedies[0].Kind != want {
			t.Errorf("with %s last: got %v, %v; want %s first", last, remedies, err, want)
		}
	}
}

func TestNoRuleForATraitThatPairedRowsHave(t *testing.T) {
	a, b := "id,cancelled\n", "id,cancelled\n"
	for i := range 20 {
		a += fmt.Sprintf("%d,N\n", i)
		if i >= 3 {
			b += fmt.Sprintf("%d,N\n", i)
		}
	}
	r := open(t, "key: [id]", a, b)
	remedies, err := find(t, r)[0].Remedies(t.Context(), r, new(table.Progress))
	if len(remedies) > 0 || !strings.Contains(fmt.Sprint(err), "the loss of 17 paired rows") {
		t.Errorf("the identical rows were not consulted: %+v, %v", remedies, err)
	}
}

func TestDuplicatesAreApartFromMissingRows(t *testing.T) {
	r := open(t, "key: [id]", "id,v\n1,x\n1,x\n2,y\n2,z\n3,y\n", "id,v\n1,x\n2,y\n")
	all := find(t, r)
	if got := summary(all); got != "2 Duplicate in a; 1 Missing from b" {
		t.Fatal(got)
	}
	coversExactly(t, r, &all[0], "verdict")
}

func TestDatesOutsideTheTable(t *testing.T) {
	titled := func(titles ...string) {
		for i, title := range titles {
			write(t, fmt.Sprintf("%c.csv", 'a'+i), title+"\n\nid,v,w\n1,x,y\n2,y,z\n")
		}
	}
	const job = "key: [id]\nsources: {a: a.csv, b: b.csv}\n"
	for _, c := range []struct {
		why           string
		today, later  [2]string
		dated, covers bool
	}{
		{
			"other days",
			[2]string{"Run 2027-01-04", "Run 5 Jan 2027"},
			[2]string{"Run 2027-02-01", "Run 12 Feb 2027"},
			true, true,
		},
		{
			"a count that they agree on",
			[2]string{"7 (rows) at 09:00", "7 (rows) at 9:05:10"},
			[2]string{"12 (rows) at 10:00", "12 (rows) at 11:00"},
			true, true,
		},
		{
			"and one that they do not",
			[2]string{"7 at 09:00", "7 at 09:05"},
			[2]string{"7 at 09:00", "8 at 09:05"},
			true, false,
		},
		{"a currency", [2]string{"H20270104 USD", "H20270105 USD"}, [2]string{"H20270104 USD", "H20270105 EUR"}, true, false},
		{
			"the time of printing does not excuse the as-of date",
			[2]string{"As of 04/01/2027 printed 05/01/2027", "As of 04/01/2027 printed 06/01/2027"},
			[2]string{"As of 04/01/2027 printed 05/01/2027", "As of 03/01/2027 printed 06/01/2027"},
			true, false,
		},
		{
			"a path",
			[2]string{`C:\data "x" 09:00`, `C:\data "x" 09:05`},
			[2]string{`C:\data "x" 1:00`, `C:\data "x" 2:00`},
			true, true,
		},
		{"an amount is no date", [2]string{"Sum 20270104.50", "Sum 20270105.50"}, [2]string{}, false, false},
		{"more than the date", [2]string{"USD 2027-01-04", "EUR 2027-01-05"}, [2]string{}, false, false},
	} {
		t.Chdir(t.TempDir())
		titled(c.today[:]...)
		r := openJob(t, job)
		p := &find(t, r)[0]
		if strings.HasPrefix(p.Name, "Only a date") != c.dated {
			t.Fatalf("%s: %s", c.why, p.Name)
		}
		coversExactly(t, r, p, "ignore")
		if !c.dated {
			continue
		}
		coversExactly(t, r, p, "verdict")
		rule := remedy(t, r, p, "verdict")
		lines, _ := YAML(rule.Edit(Terms{Verdict: "TIMING"}))
		titled(c.later[:]...)
		if later := openJob(t, job+strings.Join(lines, "\n")); later.Status().Clean() != c.covers {
			t.Errorf("%s: %s leaves %d open", c.why, rule.when, later.Outcome.Open)
		}
	}
}
