package suppress_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

func drawText(t *rapid.T, letters ...string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(letters), 0, 3).Draw(t, "letters"), "")
}

// One pattern alone is tried on every difference, and many go by an index.
func TestManyPatternsMatchWhatEachDoesAlone(t *testing.T) {
	letters := []string{"a", "b", "é", "\x00", "\xff", "\ufffd", "*"}
	rapid.Check(t, func(rt *rapid.T) {
		var sources []compare.Source
		for _, name := range []string{"a", "b"} {
			var spool table.Spool
			for line := range 30 {
				x, y := asText(drawText(rt, letters...)), asText(drawText(rt, "a"))
				if err := spool.Add(line+1, []table.Cell{x, y, asText(name), asText(drawText(rt, "w"))}); err != nil {
					rt.Fatal(err)
				}
			}
			sources = append(
				sources,
				compare.Source{Name: name, Table: spool.Table(table.Origin{}, []string{"x", "y", "v", "w"})},
			)
		}
		r, err := compare.Run(t.Context(), sources, compare.Options{Key: []string{"x", "y"}}, nil)
		if err != nil {
			rt.Fatal(err)
		}
		var entries []*suppress.Entry
		for range 50 {
			// A comment goes to every difference that it matches, whatever others do.
			entry := &suppress.Entry{Target: suppress.Target{Scope: suppress.Pattern}, Note: suppress.Note{Comment: "seen"}}
			entry.Column = rapid.SampledFrom([]string{"", "v", "w"}).Draw(rt, "column")
			if entry.Column == "" {
				entry.Kind = rapid.SampledFrom([]string{"", "row"}).Draw(rt, "kind")
			}
			for _, name := range rapid.SampledFrom([][]string{nil, {"x"}, {"y"}, {"y", "x"}}).Draw(rt, "key") {
				glob := drawText(rt, append([]string{"*", "?", "a"}, letters...)...)
				entry.Key = append(entry.Key, suppress.Field{Name: name, Text: glob})
			}
			entry.When = rapid.SampledFrom([]string{
				"", "", `x == "a"`, `column == "w" && y in ["a", "aa"]`, `a == "w" || b.x == "b"`, `x > 1 && y == "a"`, `y != "a"`,
			}).Draw(rt, "when")
			entries = append(entries, entry)
		}
		outcome := suppress.Apply(r, nil, entries, nil, formula.Calendar{})
		for n, entry := range entries {
			var got []int
			for i, ruling := range outcome.Rulings.All() {
				if slices.Contains(ruling.Comments(), entry) {
					got = append(got, i)
				}
			}
			want := suppress.Covers(r, &entry.Target, formula.Calendar{})
			if !slices.Equal(got, want) || outcome.Uses[n].Hits != len(want) {
				rt.Fatalf("%#v matches %v among many, and %v alone", entry.Key, got, want)
			}
		}
	})
}

func TestAnInterruptedListGivesNoOutcome(t *testing.T) {
	r := workbooks(t, nil, number("1"), number("2"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	entries := []*suppress.Entry{new(entryFor(r, 0, suppress.Pattern))}
	if o, err := suppress.ApplyContext(
		ctx,
		nil,
		r,
		nil,
		entries,
		nil,
		formula.Calendar{},
	); o != nil ||
		!errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", o, err)
	}
}

func TestALongListRulesAsItsPartsDo(t *testing.T) {
	const rows = 1500
	var sources []compare.Source
	for _, name := range []string{"a", "b"} {
		var spool table.Spool
		for n := range rows {
			// Some keys repeat.
			if err := spool.Add(n+1, []table.Cell{asText(strconv.Itoa(n % (rows - 50))), asText(name)}); err != nil {
				t.Fatal(err)
			}
		}
		sources = append(sources, compare.Source{Name: name, Table: spool.Table(table.Origin{}, []string{"x", "v"})})
	}
	r, err := compare.Run(t.Context(), sources, compare.Options{Key: []string{"x"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var entries []*suppress.Entry
	for i := range r.Differences {
		entry := entryFor(r, i, suppress.Pinned)
		switch i % 5 {
		case 0:
			entry.Values = []suppress.Field{{Name: "a", Text: "moved"}, {Name: "b", Text: "b"}}
		case 1:
			entry.Key = []suppress.Field{{Name: "x", Text: "gone"}}
		}
		entries = append(entries, &entry)
	}
	first := suppress.Apply(r, nil, entries[1:], nil, formula.Calendar{})
	whole, err := suppress.ApplyContext(t.Context(), first, r, nil, entries, nil, formula.Calendar{})
	if err != nil {
		t.Fatal(err)
	}
	for from := 0; from < len(entries); from += 500 {
		to := min(from+500, len(entries))
		part := suppress.Apply(r, nil, entries[from:to], nil, formula.Calendar{})
		same := slices.Equal(part.Uses, whole.Uses[from:to])
		for i := from; i < to; i++ {
			same = same && part.Rulings.At(i) == whole.Rulings.At(i)
		}
		if !same {
			t.Errorf("the entries from %d fare otherwise in the whole list", from)
		}
	}
}
