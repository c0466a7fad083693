package job

import (
	"os"
	"strings"
	"testing"
)

func looser(t *testing.T, before, after string) string {
	t.Helper()
	read := func(text string) *Job {
		t.Helper()
		if !strings.Contains("\n"+text, "\nsources:") {
			text += "\nsources: {a: a.csv, b: b.csv}"
		}
		j, err := FromText("j.tieout.yaml", []byte(text))
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return j
	}
	var sentences []string
	for _, loosening := range read(after).LooserThan(read(before)) {
		if loosening.OfGate {
			loosening.Sentence += " (gate)"
		}
		sentences = append(sentences, loosening.Sentence)
	}
	return strings.Join(sentences, "; ")
}

// ofA is a job that says something of its first source.
func ofA(fields string) string { return "sources: {a: {path: a.csv, " + fields + "}, b: b.csv}" }

func rulesOfA(steps string) string { return ofA("rules: [" + steps + "]") }

func TestALooseningIsToldAndItsReverseIsNone(t *testing.T) {
	const known = "verdicts: [{name: KNOWN, when: gap < 1"
	for _, c := range []struct{ before, after, want string }{
		{"", "ignore: [v]", `"v" is ignored`},
		{"columns: {v: {tolerance: 1}}", "ignore: [v]", `"v" is ignored`},
		{"", "tolerance: 0", "the tolerance is 0, and was none"},
		{"tolerance: 0.01", "tolerance: 0.1", "the tolerance is 0.1, and was 0.01"},
		{"tolerance: 90m", "tolerance: 1d", "the tolerance is 1d, and was 90m"},
		{"tolerance: 1\ncolumns: {v: {tolerance: 0.1}}", "tolerance: 1", `the tolerance of column "v" is 1, and was 0.1`},
		{"strict: true", "", "strict is off"},
		{"", "values_only: true", "values_only is on"},
		{"", "columns: {v: {type: boolean}}", `column "v" is compared as boolean`},
		{"columns: {v: {type: text}}", "", `column "v" is no longer compared as text`},
		{"", "columns: {v: {ignore_case: true}}", `column "v" ignores letter case`},
		{"", "columns: {v: {ignore_order: true}}", `column "v" ignores the order of its items`},
		{"", "groups: {call: {by: date}}", `the items of "call" are paired by "date", in any order`},
		{"sources: {a: a.csv, b: b.csv, c: c.csv}", "", `source "c" is no longer compared`},
		{"sources: {a: {path: [a.csv, x.csv]}, b: b.csv}", "", `source "a" no longer reads "x.csv"`},
		{"", ofA("nulls: [NA]"), `source "a" has nulls "NA", and had none`},
		{ofA("skip_footer: 1"), ofA("skip_footer: 2"), `source "a" has skip_footer "2", and had "1"`},
		{ofA("sheet: [x, y]"), ofA("sheet: y"), `source "a" has sheet "y", and had "x" and "y"`},
		{"", rulesOfA("where: v > 0"), `source "a" gains the rule "where: v > 0"`},
		{rulesOfA("drop: v"), rulesOfA("drop: [w, v]"), `source "a" gains the rule "drop: w"`},
		{rulesOfA("select: [v, w]"), rulesOfA("select: [v]"), `source "a" gains the rule "select: v"`},
		{rulesOfA("{reject: odd, when: v < 0}"), "", `source "a" loses the rule "reject: odd, when v < 0"`},
		{ofA("expect: [rows > 0, not stale]"), ofA("expect: rows > 0"), `source "a" no longer expects not stale`},
		{ofA("expect: rows >= 100"), ofA("expect: rows >= 10"), `source "a" no longer expects rows >= 100`},
		{ofA("expect: total.v < 5"), ofA("expect: total.v <= 5"), `source "a" no longer expects total.v < 5`},
		{
			"per_table: {fx: {sources: {b: {expect: rows > 0}}}}", "per_table: {}",
			`in "fx", source "b" no longer expects rows > 0`,
		},
		{"", known + "}]", "verdict rule KNOWN is new, or can explain more"},
		{known + ", cap: 5}]", known + ", cap: 6}]", "verdict rule KNOWN is new, or can explain more"},
		{known + ", expires: 2027-01-01}]", known + "}]", "verdict rule KNOWN is new, or can explain more"},
		{
			"verdicts: [{name: PENDING, when: gap < 0.5}, {name: KNOWN, when: gap < 1}]", known + "}]",
			"verdict rule KNOWN no longer comes after PENDING",
		},
		{"per_table: {}", "per_table: {fx: {skip: true}}", `in "fx", nothing is compared: it is skipped`},
		{`per_table: {"t?": {skip: true}}`, `per_table: {"t*": {skip: true}}`, `in "t*", nothing is compared: it is skipped`},
		{"ignore: [v]\nper_table: {fx: {compare: [v]}}", "ignore: [v]\nper_table: {}", `in "fx", "v" is ignored`},
		{"per_table: {fx: {key: [id]}}", "ignore: [v]\nper_table: {fx: {key: [id]}}", `"v" is ignored`},
		{
			"per_table: {}", "per_table: {fx: {sources: {b: {rules: [drop: v]}}}}",
			`in "fx", source "b" gains the rule "drop: v"`,
		},
		{"", "gate: {days: 3}", "the gate needs 3 clean days, and needed 10 (gate)"},
		{"", "gate: {allow_unchanged: true}", "the gate counts days whose inputs are unchanged (gate)"},
		{"", "holidays: [2026-03-04, 2026-03-07]", "2026-03-04 is a holiday (gate)"},
		{"", "weekend: [fri, sat, sun]", "Friday is in the weekend (gate)"},
	} {
		if got := looser(t, c.before, c.after); got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
		if got := looser(t, c.after, c.before); got != "" {
			t.Errorf("from %q to %q only tightens, but %s", c.after, c.before, got)
		}
	}
}

func TestWhatCannotBeShownToBeHarmlessLoosens(t *testing.T) {
	const database = "sources: {a: a.csv, b: {url: 'postgres://me:hunter2@"
	for _, c := range []struct{ before, after string }{
		{ofA("expect: not stale or rows > 5"), ofA("expect: not stale or rows > 0")},
		{"tolerance: 1", "tolerance: 0.1%"},
		{"", "sources: {a: a.csv, b: a.csv}"},
		{database + "new/x'}}", database + "old/x'}}"},
		{ofA("header_row: 2"), ofA("header_row: 9")},
		{"", rulesOfA("set: {v: 0}")},
		{"", rulesOfA("rename: {v: w, w: v}")},
		{"ignore: [w]", "ignore: [w]\n" + rulesOfA("rename: {v: w}")},
		{rulesOfA("drop: 'tmp*'"), rulesOfA("rename: {v: tmp}, drop: 'tmp*'")},
		{rulesOfA("where: v > 0, set: {v: 0}"), rulesOfA("set: {v: 0}, where: v > 0")},
		{"rulesets: {r: [where: v > 0]}\n" + rulesOfA("use: r"), "rulesets: {r: [where: v > 9]}\n" + rulesOfA("use: r")},
		{"tables: {log: {path: l.csv, rules: [where: ok]}}", "tables: {log: l.csv}"},
		{"per_table: {}", "per_table: {fx: {sources: {b: {table: other}}}}"},
	} {
		if got := looser(t, c.before, c.after); got == "" || strings.Contains(got, "hunter2") {
			t.Errorf("from %q to %q: got %q", c.before, c.after, got)
		}
	}
}

func TestTheSameJobInOtherWordsIsNoLooser(t *testing.T) {
	for _, c := range []struct{ before, after string }{
		{"ignore: [v, w]", "# why\nignore: [W, v] # because\nreports: [out.xlsx]"},
		{"", "sources: {b: ./b.csv, a: {path: a.csv, separator: ';'}}"},
		{"tolerance: 0.10", "tolerance: 0.1"},
		{"key: [id]", "key: [isin]"},
		{"", rulesOfA("rename: {ISIN_CD: isin}")},
		{rulesOfA("where: v > 0, drop: w"), rulesOfA("drop: [w], where: 'v > 0'")},
		{rulesOfA("decode: {column: v, map: {1: A, 2: B}}"), rulesOfA("decode: {map: {2: B, 1: A}, column: v}")},
		{rulesOfA("set: {v: w}"), "rulesets: {r: [set: {v: w}]}\n" + rulesOfA("use: r")},
		{"verdicts: [{name: A, when: gap < 1}]", "verdicts: [{name: B, reason: why, when: gap < 1}]"},
		{"", "verdicts: [{name: INVESTIGATING, when: gap < 1}]"},
	} {
		if got := looser(t, c.before, c.after) + looser(t, c.after, c.before); got != "" {
			t.Errorf("between %q and %q: %s", c.before, c.after, got)
		}
	}
}

func TestARecordedTextIsTheJobWithoutItsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, map[string]string{
		"j.tieout.yaml": "---\ninclude: [shared.yaml]\nsources:\n  a: {path: a.csv, rules: [use: live]}\n" +
			"  b: {url: 'postgres://me:hunter2@db/x', query: \"select 1 -- password=hunter2\"}\n",
		"shared.yaml": "# shared\n---\nlive: [where: v > 0]\n",
	})
	j, err := Load("j.tieout.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text, err := j.Text()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Remove("shared.yaml"); err != nil {
		t.Fatal(err)
	}
	recorded, err := FromText(j.Path, text)
	if err != nil {
		t.Fatal(err)
	}
	if got := append(j.LooserThan(recorded), recorded.LooserThan(j)...); got != nil {
		t.Errorf("a job differs from its own text: %v", got)
	}
	if got := recorded.Sources[0].Rules.Gist(); len(got) != 1 || got[0] != "where: v > 0" {
		t.Errorf("the included rules are %q", got)
	}
}

func TestWhatOneGlobTakesBackOfAnotherCounts(t *testing.T) {
	const ignoring, comparing = "'fx_*': {ignore: [v]}", "'*_e?d': {compare: [v]}"
	of := func(entries ...string) string { return "per_table: {" + strings.Join(entries, ", ") + "}" }
	strict := of(ignoring, comparing)
	for _, loose := range []string{of(comparing, ignoring), of(ignoring)} {
		if got := looser(t, strict, loose); !strings.Contains(got, `"v" is ignored`) {
			t.Errorf("%s: %q", loose, got)
		}
		if got := looser(t, loose, strict); got != "" {
			t.Errorf("from %s: %q", loose, got)
		}
	}
	const apart = "'rates_*': {compare: [v]}"
	if got := looser(t, of(ignoring, apart), of(apart, ignoring)); got != "" {
		t.Errorf("globs that share no table: %q", got)
	}
}
