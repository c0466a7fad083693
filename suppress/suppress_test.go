package suppress_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/suppress"
)

var today = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

// result compares two sources with the columns id, v and w, given as "1|x|y / 2|x|y".
func result(t testing.TB, ours, theirs string) *compare.Result {
	t.Helper()
	var sources []compare.Source
	for i, text := range []string{ours, theirs} {
		var spool table.Spool
		for row := range strings.SplitSeq(text, " / ") {
			var cells []table.Cell
			for cell := range strings.SplitSeq(row, "|") {
				cells = append(cells, table.Cell{Bytes: []byte(cell)})
			}
			if err := spool.Add(1, cells); err != nil {
				t.Fatal(err)
			}
		}
		filled := spool.Table(table.Origin{}, []string{"id", "v", "w"})
		sources = append(sources, compare.Source{Name: []string{"ours", "theirs"}[i], Table: filled})
	}
	r, err := compare.Run(context.Background(), sources, compare.Options{Key: []string{"id"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func entryFor(r *compare.Result, i int, scope suppress.Scope) suppress.Entry {
	in, d := r.Inspect(), &r.Differences[i]
	return suppress.Entry{
		ID:     in.ID(d),
		Target: suppress.TargetOf(r, in, d, scope),
		Note:   suppress.Note{Verdict: "KNOWN", Reason: "why", Author: "me", Date: today},
	}
}

// saved writes entries to a new list, and reads them back.
func saved(t *testing.T, entries ...suppress.Entry) []*suppress.Entry {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.suppressions.yaml")
	if _, _, err := suppress.List.Edit(path, suppress.Change{Add: entries}, yamllist.Signature{}); err != nil {
		t.Fatal(err)
	}
	loaded, err := suppress.List.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestWhatASuppressionCoversLater(t *testing.T) {
	for _, c := range []struct {
		why         string
		scope       suppress.Scope
		then, later [2]string
		open        int
		state       suppress.State
	}{
		{
			"the analyst approved 4.25 against 4.5, not any future value",
			suppress.Pinned,
			[2]string{"1|4.25", "1|4.5"},
			[2]string{"1|4.25", "1|4.75"},
			1,
			suppress.Changed,
		},
		{
			"nor the same values the other way round",
			suppress.Pinned,
			[2]string{"1|4.25", "1|4.5"},
			[2]string{"1|4.5", "1|4.25"},
			1,
			suppress.Changed,
		},
		{
			"a respelling is no change",
			suppress.Pinned,
			[2]string{"1|1234.5", "1|2"},
			[2]string{"1.0|1.234,50", "1|2.00"},
			0,
			suppress.Active,
		},
		{
			"a value pinned in a local spelling is stored plainly",
			suppress.Pinned,
			[2]string{"1|1.234,50", "1|2"},
			[2]string{"1|1234.5", "1|2"},
			0,
			suppress.Active,
		},
		{"007 is not 7", suppress.Pinned, [2]string{"1|007", "1|x"}, [2]string{"1|7", "1|x"}, 1, suppress.Changed},
		{
			"empty is not the word null",
			suppress.Pinned,
			[2]string{"1|", "1|x"},
			[2]string{"1|null", "1|x"},
			1,
			suppress.Changed,
		},
		{
			"another cell of the row may change",
			suppress.Pinned,
			[2]string{"1|a|p", "1|b|p"},
			[2]string{"1|a|q", "1|b|q"},
			0,
			suppress.Active,
		},
		{
			"an unpaired row is pinned to its contents",
			suppress.Pinned,
			[2]string{"1|a / 9", "9"},
			[2]string{"1|b / 9", "9"},
			1,
			suppress.Changed,
		},
		{"and to its side", suppress.Pinned, [2]string{"1|a / 9", "9"}, [2]string{"9", "1|a / 9"}, 1, suppress.Changed},
		{
			"one entry covers one occurrence",
			suppress.Pinned,
			[2]string{"1|a / 9", "9"},
			[2]string{"1|a / 1|a / 9", "9"},
			1,
			suppress.Active,
		},
		{
			"whichever that has become",
			suppress.Pinned,
			[2]string{"1|a / 9", "9"},
			[2]string{"1|b / 1|c / 1|a / 1|d / 9", "9"},
			3,
			suppress.Active,
		},
		{
			"a difference that is gone leaves it unused",
			suppress.Pinned,
			[2]string{"1|a", "1|b"},
			[2]string{"1|a", "1|a"},
			0,
			suppress.Unused,
		},
		{
			"any-value follows the cell, and no other",
			suppress.AnyValue,
			[2]string{"1|a", "1|b"},
			[2]string{"1|c|x / 2|a", "1|d|y / 2|b"},
			2,
			suppress.Active,
		},
		{
			"a pattern covers the column, and no rows",
			suppress.Pattern,
			[2]string{"1|a", "1|b"},
			[2]string{"1|c / 2|a / 3", "1|d / 2|b"},
			1,
			suppress.Active,
		},
	} {
		entries := saved(t, entryFor(result(t, c.then[0], c.then[1]), 0, c.scope))
		outcome := suppress.Apply(result(t, c.later[0], c.later[1]), nil, entries, nil, formula.Calendar{Today: today})
		if outcome.Open != c.open || outcome.Uses[0].State != c.state {
			t.Errorf("%s: %d open, and the entry is %s", c.why, outcome.Open, outcome.Uses[0].State)
		}
	}
}

func TestPatterns(t *testing.T) {
	r := result(t, "XS1|a / XS2|a / US1|a", "XS1|b / XS2|b / US1|b")
	pattern := entryFor(r, 0, suppress.Pattern)
	pattern.Key = []suppress.Field{{Name: "ID", Text: "XS*"}}
	capped := pattern
	expired := pattern
	investigating := entryFor(r, 1, suppress.Pinned)
	capped.Cap, expired.Expires, investigating.Verdict = 1, today.AddDate(0, 0, -1), suppress.Investigating
	lastDay := pattern
	lastDay.Expires = today
	for why, c := range map[string]struct {
		entries []suppress.Entry
		open    int
	}{
		"a glob picks keys":                        {[]suppress.Entry{pattern}, 1},
		"past its cap a pattern covers nothing":    {[]suppress.Entry{capped}, 3},
		"an entry applies on its last day":         {[]suppress.Entry{lastDay}, 1},
		"and not after":                            {[]suppress.Entry{expired}, 3},
		"a note on one difference outranks it all": {[]suppress.Entry{pattern, investigating}, 2},
	} {
		if got := suppress.Apply(r, nil, saved(t, c.entries...), nil, formula.Calendar{Today: today}).Open; got != c.open {
			t.Errorf("%s: %d open", why, got)
		}
	}
}

func TestAwkwardTextSurvivesTheFile(t *testing.T) {
	for _, text := range []string{
		"007", "1.10", "null", "~", "yes", "a: b # c", "{x}", "line\nbreak", "a\r\nb", "\x1b[31m", "'\"",
		"\u2028", "2027-01-04", "<<", "=======\nx", " padded ",
	} {
		entry := suppress.Entry{ID: "1e5", Note: suppress.Note{Verdict: "X", Reason: text + ".", Author: text}}
		entry.Key = []suppress.Field{{Name: text, Text: text}}
		entry.Column = text
		entry.Values = []suppress.Field{{Name: "a", Text: text}, {Name: "b"}}
		got := saved(t, entry)[0]
		if got.ID != entry.ID || !reflect.DeepEqual(got.Target, entry.Target) || got.Note != entry.Note {
			t.Errorf("%q came back as %+v", text, got)
		}
	}
}

func TestCommentsSurviveEditsAndUndo(t *testing.T) {
	const handWritten = `# Agreed with finance.

version: 1
suppressions:
  # Ask again in March.
  - id: m
    key: {id: "5"}
    column: v # the net amount
    values: {ours: a, theirs: b}
    verdict: KNOWN
    reason: first # ticket 12
  # The last one.
  - id: z
    scope: any-value
    key: {id: "9"}
    column: v
    verdict: KNOWN
    reason: second
`
	path := filepath.Join(t.TempDir(), "x.suppressions.yaml")
	if err := os.WriteFile(path, []byte(handWritten), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, err := suppress.List.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	edited := *entries[0]
	edited.Reason = "changed"
	change := suppress.Change{
		Add:     []suppress.Entry{entryFor(result(t, "1|a", "1|b"), 0, suppress.Pinned)},
		Replace: []suppress.Entry{edited},
		Remove:  []string{"z"},
	}
	_, undo, err := suppress.List.Edit(path, change, yamllist.Signature{})
	text, _ := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), "  # Ask again in March.\n  - id: m") ||
		!strings.Contains(string(text), "reason: changed # ticket 12") {
		t.Fatalf("error %v, list:\n%s", err, text)
	}
	_, _, err = suppress.List.Edit(path, undo, yamllist.Signature{})
	if text, _ := os.ReadFile(path); err != nil || string(text) != handWritten {
		t.Errorf("error %v, list:\n%s", err, text)
	}
}

func TestMalformedListsAreRefusedWithTheirLine(t *testing.T) {
	const start = "suppressions:\n  - verdict: X\n    reason: y\n"
	for text, want := range map[string]string{
		start + "    colum: v\n":                        `:4: unknown field "colum"; did you mean "column"`,
		start + "    key: {id: 1}\n    column: v\n":     ":2: this suppression is pinned to no values",
		start + "    scope: pattern\n":                  ":2: this pattern would cover everything",
		start + "    expires: 31/01/2027\n":             ":4: \"31/01/2027\" is not a date",
		start + "    reason: z\n":                       `:4: "reason" is already given on line 3`,
		start + "   key: [\n":                           "not valid YAML",
		"version: 2\n":                                  ":1: the file has format version \"2\"",
		"suppressions: []\n---\nsuppressions: [x, y]\n": "a second document",
	} {
		path := filepath.Join(t.TempDir(), "x.suppressions.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, err := suppress.List.Edit(path, suppress.Change{}, yamllist.Signature{})
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != text {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func BenchmarkTenThousand(b *testing.B) {
	var ours, theirs []string
	for i := range 10_000 {
		ours = append(ours, fmt.Sprint("K", i, "|", i))
		theirs = append(theirs, fmt.Sprint("K", i, "|x"))
	}
	r := result(b, strings.Join(ours, " / "), strings.Join(theirs, " / "))
	var change suppress.Change
	for i := range r.Differences {
		change.Add = append(change.Add, entryFor(r, i, suppress.Pinned))
	}
	path := filepath.Join(b.TempDir(), "x.suppressions.yaml")
	if _, _, err := suppress.List.Edit(path, change, yamllist.Signature{}); err != nil {
		b.Fatal(err)
	}
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			entries, err := suppress.List.Load(path)
			if err != nil || suppress.Apply(r, nil, entries, nil, formula.Calendar{Today: today}).Open != 0 {
				b.Fatal(err)
			}
		}
	})
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := suppress.List.Edit(path, suppress.Change{}, yamllist.Signature{}); err != nil {
				b.Fatal(err)
			}
		}
	})
}
