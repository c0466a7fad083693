package yamllist_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/suppress"
)

// In these, N stands for a number.
const (
	fields = "    key: {id: kN}\n    column: v\n    scope: any-value\n    verdict: KNOWN\n"
	opened = "  - id: eN\n" + fields
	plain  = opened + "    reason: r\n"
)

var (
	heads = []string{
		"version: 1\nsuppressions:\n",
		"# Ours\n\nversion: 1 # so far\n\n# The list\nsuppressions: # of all\n  # The first\n",
		"\ufeff---\nsuppressions:\n",
	}
	// sound are ways in which people write an item, or something between two.
	sound = []string{
		"\n", "  # above N\n", "# at the margin N\n", "    # below N\n", "\n  # apart N\n\n",
		opened + "    reason: r # beside N\n",
		opened + "    # inside N\n    reason: r\n",
		opened + "    reason: 'ticket #N'\n",
		opened + "    reason: r\n    edited_by: [checker]\n",
		opened + "    reason: |+\n      two\n      - lines\n\n",
		opened + "    reason: >\n      # no comment\n",
		opened + "    reason: goes\n      on\n",
		opened + "    reason: \"has\n" + plain + plain + plain + "    inside\"\n",
		opened + "    reason: &why shared N\n" + plain + opened + "    reason: *why\n",
		"  - &whole\n" + fields + "    reason: r\n  - *whole\n",
		"  -\n" + fields + "    reason: r\n",
		"  - # on the dash N\n" + fields + "    reason: r\n",
		"  - {key: {id: kN}, column: v, owner: checker}\n",
		"  -   {key: {id: kN},\n       column: v, comment: seen}\n",
	}
	faulty = []string{
		"  -\n", "  - \n", "  - text\n", "---\n", "...\n", "version: 1\n", "suppressions:\n", "other:\n", "=======\n", "\t\n",
		"    colour: red\n", "    reason: again\n", " - id: x\n", "  - {id: x,\n", "  - id: \"open\n", "  - *nowhere\n",
		opened, opened + "    reason: \xff\n", opened + "    reason: 'a\u2028b'\n", opened + "    reason: r\r",
	}
)

func drawList(t *rapid.T) []string {
	parts := []string{rapid.SampledFrom(heads).Draw(t, "head")}
	for range rapid.IntRange(0, 25).Draw(t, "parts") {
		part := plain
		if rapid.IntRange(0, 2).Draw(t, "odd") == 2 {
			part = rapid.SampledFrom(sound).Draw(t, "part")
		}
		parts = append(parts, part)
	}
	return parts
}

func describe(entries []*suppress.Entry) (lines []string) {
	for _, entry := range entries {
		lines = append(lines, suppress.List.Line(entry))
	}
	return lines
}

func TestAListInPiecesIsAsItIsWhole(t *testing.T) {
	inPieces := 0
	rapid.Check(t, func(rt *rapid.T) {
		parts := drawList(rt)
		for i, part := range parts {
			number := strconv.Itoa(rapid.IntRange(0, 20).Draw(rt, "number"))
			parts[i] = strings.NewReplacer("eN", "e"+number, "kN", "k"+number, " N", " "+number).Replace(part)
		}
		ends := strings.NewReplacer("\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "line end"))
		known, _ := suppress.List.Parse("list", []byte(ends.Replace(strings.Join(parts, ""))))
		at := rapid.IntRange(1, len(parts)).Draw(rt, "place")
		switch rapid.IntRange(0, 3).Draw(rt, "edit by hand") {
		case 1:
			parts = slices.Insert(parts, at, rapid.SampledFrom(faulty).Draw(rt, "fault"))
		case 2:
			parts = slices.Insert(parts, at, rapid.SampledFrom(sound).Draw(rt, "part"))
		case 3:
			parts = slices.Delete(parts, at, min(at+1, len(parts)))
		}
		text := []byte(ends.Replace(strings.Join(parts, "")))

		var change suppress.Change
		for _, entry := range known {
			switch rapid.IntRange(0, 9).Draw(rt, "change") {
			case 8:
				change.Remove = append(change.Remove, entry.ID)
			case 9:
				later := *entry
				later.Expires = later.Expires.AddDate(2030, 0, 0)
				change.Replace = append(change.Replace, later)
			}
		}
		if rapid.Bool().Draw(rt, "known") {
			change.Known = known
		}
		want, _, wantErr := suppress.List.EditText(text, change, true)
		got, plain, err := suppress.List.EditText(text, change, false)
		inPieces += plain
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !slices.Equal(describe(got.Old), describe(want.Old)) {
			rt.Fatalf("%s\nreads as %q and %v, want %q and %v", text, describe(got.Old), err, describe(want.Old), wantErr)
		}
		if string(got.After) != string(want.After) {
			rt.Fatalf("%s\nis saved as\n%s\nwant\n%s", text, got.After, want.After)
		}
	})
	if inPieces == 0 {
		t.Error("no list was read in pieces")
	}
}

func TestALongListKeepsNoTrees(t *testing.T) {
	const count = 1000
	text := heads[1]
	for n := range count {
		text += strings.ReplaceAll(plain, "eN", "e"+strconv.Itoa(n))
	}
	e, plain, err := suppress.List.EditText([]byte(text), suppress.Change{}, false)
	if err != nil || len(e.Old) != count || plain != count-2 {
		t.Errorf("%d of %d items are plain, want all but the first and the last: %v", plain, len(e.Old), err)
	}
}

func TestAListOnDiskIsAsItIsInMemory(t *testing.T) {
	text := []byte("suppressions:\n")
	for i := range 10_000 {
		const entry = "  - key: {id: T%d}\n    column: fee\n    values: {a: %[1]d.5, b: none}\n" +
			"    verdict: known\n    reason: amended after the close\n    date: 2027-01-04\n"
		text = fmt.Appendf(text, entry, i)
	}
	path := filepath.Join(t.TempDir(), "list.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	load := func() []*suppress.Entry {
		entries, err := suppress.List.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		return entries
	}
	want := describe(load())
	scratch.SetBudget(1 << 20)
	defer scratch.SetBudget(0)
	first := load()
	runtime.GC()
	if !slices.Equal(describe(first), want) || first[5000] != load()[5000] {
		t.Fatal("the entries are others on disk, or are kept there twice")
	}
	_, undo, err := suppress.List.Edit(path, suppress.Removal(first[:2]), yamllist.Signature{})
	if err != nil || len(load()) != len(first)-2 {
		t.Fatalf("two of them were not removed: %v", err)
	}
	restored, _, err := suppress.List.Edit(path, undo, yamllist.Signature{})
	got := describe(restored)
	slices.Sort(got)
	slices.Sort(want)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the removal was not undone: %v", err)
	}
}
