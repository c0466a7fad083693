package suppress_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/suppress"
)

func patternIn(target suppress.Target, tables ...string) *suppress.Entry {
	target.Scope, target.Tables = suppress.Pattern, tables
	return &suppress.Entry{ID: target.ID(), Target: target, Note: suppress.Note{Verdict: "KNOWN", Reason: "why"}}
}

func applied(r *compare.Result, entries ...*suppress.Entry) *suppress.Outcome {
	return suppress.Apply(r, nil, entries, nil, formula.Calendar{Today: today})
}

// Whatever signs a table's name has, what is said of it is about no other, as a pattern or in a sheet.
func TestANameNeverWidens(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 1))
	signs := []string{"a", "b", "*", "?", "[", "]", `\`, ",", `"`, "/", "[*]"}
	name := func() (text string) {
		for range 1 + random.IntN(3) {
			text += signs[random.IntN(len(signs))]
		}
		return text
	}
	for range 5000 {
		own, other := name(), name()
		pinned := suppress.Target{}.In(own)
		pattern := suppress.Target{Scope: suppress.Pattern}.In(own)
		typed := suppress.Target{Scope: suppress.Pattern, Tables: suppress.ParseTables(pattern.TablesText())}
		for _, target := range []suppress.Target{pinned, pattern, typed, pinned.Widened(suppress.Pattern)} {
			list := suppress.IndexTables([]*suppress.Entry{{Target: target}})
			inOther := len(list.Of(other)) > 0
			if target.ForSeveral() || len(list.Of(own)) != 1 || inOther != (own == other) || inOther != target.IsFor(other) {
				t.Fatalf("%+v is for %q, and was tried on %q", target, own, other)
			}
		}
	}
}

func TestAPatternForSeveralTables(t *testing.T) {
	r := result(t, "1|a|x / 2|b|x", "1|c|x / 2|d|x")
	for _, c := range []struct {
		why    string
		target suppress.Target
		state  suppress.State
	}{
		{"another table may have a use for it", suppress.Target{Column: "w"}, suppress.Idle},
		{"or have its column", suppress.Target{When: "blank(ours.fee)"}, suppress.Idle},
		{"that column is no misspelling of one here", suppress.Target{When: `column in ["v", "idd"]`}, suppress.Active},
	} {
		if o := applied(r, patternIn(c.target, "*")); o.Uses[0].State != c.state || len(o.Notes) > 0 {
			t.Errorf("%s: it is %s, with the notes %v", c.why, o.Uses[0].State, o.Notes)
		}
	}
	wide, own := patternIn(suppress.Target{Column: "v"}, "*"), patternIn(suppress.Target{Column: "v"}, "orders")
	if o := applied(r, wide, own); o.Rulings.At(0).Entry != own {
		t.Error("a table's own pattern does not come first")
	}
}

func TestWhatCoversAMissingTable(t *testing.T) {
	lacking := func(names ...string) *compare.Result {
		return compare.Lone([]string{"a", "b", "c"}, compare.Options{Lacking: names})
	}
	then := lacking("b", "c")
	for _, scope := range []suppress.Scope{suppress.Pinned, suppress.AnyValue} {
		entry := entryFor(then, 0, scope)
		entries := saved(t, entry)
		if o := applied(lacking("c", "b"), entries...); o.Open != 0 {
			t.Errorf("%s: the same sources lack it, and it is open", scope)
		}
		if o := applied(lacking("a", "c"), entries...); o.Open != 1 || o.Uses[0].State != suppress.Changed {
			t.Errorf("%s: other sources lack it, and the entry is %s", scope, o.Uses[0].State)
		}
	}
	for _, c := range []struct {
		target suppress.Target
		open   int
	}{
		{suppress.Target{Kind: "table"}, 0},
		{suppress.Target{Kind: "table", MissingFrom: []string{"c", "b"}}, 0},
		{suppress.Target{Kind: "table", MissingFrom: []string{"c"}}, 1},
		{suppress.Target{Kind: "outside"}, 1},
		{suppress.Target{When: `kind != "value"`}, 1},
		{suppress.Target{Column: "missing from b and c"}, 1},
	} {
		if o := applied(then, patternIn(c.target, "*")); o.Open != c.open {
			t.Errorf("%+v leaves %d open", c.target, o.Open)
		}
	}
}

func TestFilterByTable(t *testing.T) {
	var entries []*suppress.Entry
	for _, tables := range [][]string{{"fx_spot"}, {"fx_*"}, {"fx_spot", "orders"}, {"*"}, {"orders"}, nil} {
		entries = append(entries, patternIn(suppress.Target{Column: "v"}, tables...))
	}
	for filter, want := range map[suppress.Filter][]int{
		{Table: "FX Spot"}:               {0, 1, 2, 3},
		{Table: "FX Spot", Wholly: true}: {0},
		{Table: "fx*", Wholly: true}:     {0, 1},
		{Table: "fx_?", Wholly: true}:    nil,
	} {
		if got := filter.Pick(entries, nil, today); !slices.Equal(got, want) {
			t.Errorf("%+v picks %v, want %v", filter, got, want)
		}
	}
}
