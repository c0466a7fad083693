package suppress_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/suppress"
)

// The differences of these are, in order: 1 v, 1 w, 2 v, 3 v, the row 4, the row 5.
const (
	ours   = "1|10|a / 2|5|b / 3|x|c / 4|1|d"
	theirs = "1|10.5|A / 2||b / 3|7|c / 5|1|d"
)

func TestWhatFormulasSee(t *testing.T) {
	r := result(t, ours, theirs)
	for _, c := range []struct {
		why, formula string
		want         []int
	}{
		{"a column is matched as its name is", `column == " V "`, []int{0, 2, 3}},
		{"on either side, and in a list", `"W" == column || column in ["nothing like it", "V"] && id == 2`, []int{1, 2}},
		{"each source's row is there", `theirs.w == "A"`, []int{0, 1}},
		{"a source's name is its value in the cell", `ours == 10.0`, []int{0}},
		{"the key comes from whichever source has the row", `id >= 4 && key.id < 9`, []int{4, 5}},
		{"a gap has no sign, and text or a blank has no gap", `gap <= 0.5`, []int{0}},
		{"a blank is neither above nor below", `theirs.v < 100 && column == "v"`, []int{0, 3}},
		{"sources are matched by name", `"Theirs" in missing_from`, []int{4}},
		{"two sources have no outlier", `!blank(outliers)`, nil},
		{"a filter sees rows without asking", `blank(theirs.v)`, []int{2, 4}},
	} {
		test, err := suppress.Compile(c.formula, suppress.Subject{Result: r})
		if err != nil {
			t.Fatalf("%s: %v", c.why, err)
		}
		if got, _ := test.Select(t.Context(), nil); !slices.Equal(got.Positions, c.want) || got.Failure != nil {
			t.Errorf("%s: %s selects %v", c.why, c.formula, got)
		}
	}
	for text, want := range map[string]string{
		`kind == "rows"`:    `did you mean "row"`,
		`column != "vv"`:    `did you mean "v"`,
		`their.v > 1`:       `did you mean "theirs.v"`,
		`"our" in outliers`: `did you mean "ours"`,
		`open`:              "unknown name",
	} {
		if _, err := suppress.Compile(text, suppress.Subject{Result: r}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestPatternsWithAFormula(t *testing.T) {
	r := result(t, ours, theirs)
	for _, c := range []struct {
		why    string
		target suppress.Target
		state  suppress.State
		hits   int
		note   string
	}{
		{"a missing row is not a blank cell", suppress.Target{When: "blank(theirs.v)"}, suppress.Active, 1, ""},
		{
			"unless the formula tests kind",
			suppress.Target{When: `kind != "column" && blank(theirs.v)`},
			suppress.Active,
			2,
			"",
		},
		{"or the pattern has one", suppress.Target{Kind: "row", When: "ours.v == 1"}, suppress.Active, 1, ""},
		{
			"a failure leaves that difference open",
			suppress.Target{Column: "v", When: "theirs - ours < 1"},
			suppress.Active,
			1,
			`at key "3", column "v"`,
		},
		{
			"a name that is gone must not look unused, or prune would drop it",
			suppress.Target{When: "ours.gone > 1"},
			suppress.Faulty,
			0,
			"unknown name",
		},
	} {
		c.target.Scope = suppress.Pattern
		entries := saved(t, suppress.Entry{ID: "p", Target: c.target, Note: suppress.Note{Verdict: "KNOWN", Reason: "why"}})
		o := suppress.Apply(r, nil, entries, nil, formula.Calendar{Today: today})
		if use := o.Uses[0]; use.State != c.state || use.Hits != c.hits || o.Explained != c.hits ||
			!strings.Contains(strings.Join(note.Texts(o.Notes), "\n"), c.note) {
			t.Errorf("%s: %+v, notes %q", c.why, use, o.Notes)
		}
	}
}

// changelog is a database table that has a row for each even id, and counts its queries.
type changelog struct{ queries int }

func (*changelog) Columns() []string { return []string{"id", "field", "day"} }

func (l *changelog) Matching(_ context.Context, _ []string, keys [][]table.Value) (*table.Table, error) {
	l.queries++
	var spool table.Spool
	for _, key := range keys {
		if id := key[0].Text; id[len(id)-1]%2 == 0 {
			for day := range 3 {
				err := spool.Add(day+1, []table.Cell{{Bytes: id}, {Bytes: []byte("v")}, {Bytes: fmt.Append(nil, day)}})
				if err != nil {
					return nil, err
				}
			}
		}
	}
	return spool.Table(table.Origin{File: "log"}, l.Columns()), nil
}

func judge(t testing.TB, log *changelog, ours, theirs string, texts ...string) ([]*suppress.Finding, []string) {
	t.Helper()
	var all []*suppress.Rule
	for _, text := range texts {
		document, err := yamlfile.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		rule, err := suppress.ParseRule("job", document.Content[0])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, rule)
	}
	env := rules.Env{
		Table: func(context.Context, string) (rules.Reference, error) { return rules.Reference{Batched: log}, nil },
	}
	findings, notes, err := suppress.Judge(t.Context(), result(t, ours, theirs), all, env)
	if err != nil {
		t.Fatal(err)
	}
	return findings, note.Texts(notes)
}

func TestTheFirstRuleThatMatchesWins(t *testing.T) {
	findings, notes := judge(t, &changelog{}, ours, theirs,
		`{name: CASE, when: column == "w"}`,
		`{name: SMALL, when: theirs - ours < 0.1}`,
		`{name: LOGGED, proof: {table: log, match: {id: id, field: column}, when: day > 1}}`,
		`{name: ANY, when: "true"}`,
		`{name: LATE, when: kind == "row" && "ours" in missing_from}`)
	var got []string
	for _, finding := range findings {
		got = append(got, suppress.Ruling{Finding: finding}.Verdict())
	}
	// No later rule rescues 1 v, which lacks proof, or 3 v, on which a formula failed.
	if want := "NO_PROOF CASE LOGGED DIVERGENT DIVERGENT LATE"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	const want = `log where id = "2" and field = "v"[{id 2} {field v} {day 2}]`
	if got := fmt.Sprint(findings[2].EvidenceFrom, findings[2].Evidence); got != want {
		t.Errorf("the evidence is not the first row that meets the condition: %s", got)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], "rule SMALL at job:1 failed on 1 difference") {
		t.Errorf("notes: %q", notes)
	}
}

// rows returns n rows whose column v holds the id and a suffix.
func rows(n int, suffix string) string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%d|%d%s|x", i, i, suffix)
	}
	return strings.Join(lines, " / ")
}

func TestQueriesDependOnBatches(t *testing.T) {
	var log changelog
	const rule = `{name: LOGGED, proof: {table: log, match: {id: id}}}`
	findings, _ := judge(t, &log, rows(12_000, ".1"), rows(12_000, ".2"), rule)
	proved := len(slices.DeleteFunc(findings, func(f *suppress.Finding) bool { return f.Verdict == suppress.NoProof }))
	if log.queries != 3 || proved != 6000 {
		t.Errorf("%d queries proved %d", log.queries, proved)
	}
}

func BenchmarkFormulaOnAMillion(b *testing.B) {
	r := result(b, rows(1_000_000, ".1"), rows(1_000_000, ".2"))
	for name, text := range map[string]string{
		"column": `column == "w"`,
		"row":    `column == "v" && theirs.v > ours.v`,
		"gap":    "gap < 0.5",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				suppress.Covers(r, &suppress.Target{Scope: suppress.Pattern, When: text}, formula.Calendar{})
			}
		})
	}
}
