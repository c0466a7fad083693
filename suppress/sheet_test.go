package suppress_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/yamllist"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/suppress"
)

var awkward = rapid.OneOf(
	rapid.SampledFrom([]string{
		"", "007", "1.10", "1e5", " padded ", "=A1", "'=A1", "-x", `""`, `"a"`, "(none)",
		"a\r\nb", "a\nb", "\x1b[0m", "_x0041_", "# no", "a: b", "2027-01-04", "null",
	}),
	rapid.StringN(0, 6, -1),
)

func anyEntry(t *rapid.T) suppress.Entry {
	fields := func(names ...string) (fields []suppress.Field) {
		for _, name := range names[:rapid.IntRange(1, len(names)).Draw(t, "fields")] {
			fields = append(fields, suppress.Field{Name: name, Text: awkward.Draw(t, name)})
		}
		return fields
	}
	e := suppress.Entry{
		ID:   rapid.StringMatching(`[0-9e]{4}`).Draw(t, "id"),
		Note: suppress.Note{Verdict: "KNOWN", Reason: awkward.Draw(t, "reason") + ".", Author: "me", Date: today},
	}
	e.Key, e.Column = fields("id", "a.b"), "v"
	switch rapid.IntRange(0, 4).Draw(t, "shape") {
	case 0:
		e.Values = fields("ours", "theirs", "third")
	case 1:
		e.Kind, e.Values, e.Stored = "spelling", fields("ours", "theirs"), fields("ours", "theirs")
	case 2:
		e.Kind, e.Column, e.MissingFrom, e.Contents = "row", "", []string{"ours", "third"}, fields("theirs")
		e.Duplicate = rapid.Bool().Draw(t, "duplicate")
	case 3:
		e.Scope, e.Expires = suppress.AnyValue, today
	default:
		e.Scope = suppress.Pattern
		e.When = `"ours" in outliers || -gap < 1`
		e.Cap = 10
	}
	most := 1
	if e.Scope == suppress.Pattern {
		most = 3
	}
	if rapid.IntRange(0, 3).Draw(t, "of many") == 0 {
		name := rapid.OneOf(awkward, rapid.SampledFrom([]string{"a, b", "fx_*"})).
			Filter(func(name string) bool { return strings.TrimSpace(name) != "" })
		e.Tables = rapid.SliceOfN(name, 1, most).Draw(t, "tables")
	}
	return e
}

func describe(entries []*suppress.Entry) string {
	var text strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&text, "%s %q %v\n", e.ID, fmt.Sprint(e.Target), e.Note)
	}
	return text.String()
}

func TestASpreadsheetLosesNothing(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		added := rapid.SliceOfN(rapid.Custom(anyEntry), 1, 4).Draw(rt, "entries")
		entries, err := suppress.List.Preview(nil, suppress.Change{Add: added})
		if err != nil {
			rt.Fatal(err)
		}
		format := rapid.SampledFrom(output.Formats{output.CSV, output.CSV, output.TSV, output.XLSX}).Draw(rt, "format")
		path := filepath.Join(folder, "list."+string(format))
		var file strings.Builder
		if err := output.WriteTable(t.Context(), &file, format, suppress.Sheet(entries), output.Options{}); err != nil {
			rt.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
			rt.Fatal(err)
		}
		rows, _, err := suppress.Import(t.Context(), path, sources.Options{}, suppress.Importing{})
		if err != nil {
			rt.Fatal(err)
		}
		fresh, _, _ := suppress.Merge(nil, nil, rows, today)
		if back, err := suppress.List.Preview(nil, fresh); err != nil || describe(back) != describe(entries) {
			rt.Fatalf("%v\n got %swant %s", err, describe(back), describe(entries))
		}
		if again, others, _ := suppress.Merge(entries, nil, rows, today); len(again.Add)+len(again.Replace)+len(others) > 0 {
			rt.Fatalf("importing it again changes %+v", again)
		}
	})
}

func TestAValueTooLongForACellSurvivesAWorkbook(t *testing.T) {
	// Spaces and escapes fall where the text is cut.
	long := strings.Repeat("x", 32_766) + "  " + strings.Repeat("é_x0041_ 😀\n", 9000) + "end"
	entries := []*suppress.Entry{new(entryFor(result(t, "1|"+long, "1|"+long+"s"), 0, suppress.Pinned))}
	var file strings.Builder
	if err := output.WriteTable(t.Context(), &file, output.XLSX, suppress.Sheet(entries), output.Options{}); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "list.xlsx")
	if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	rows, notes, err := suppress.Import(t.Context(), path, sources.Options{}, suppress.Importing{})
	if err != nil || len(rows) != 1 || rows[0].Same() != entries[0].Same() || len(notes) > 0 {
		t.Errorf("the values did not come back whole: %v %v", err, notes)
	}
}

// A save copies the lines of entries that it leaves alone, which must be the right lines.
func TestEditsLeaveTheOtherEntriesAsTheyWere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.suppressions.yaml")
	rapid.Check(t, func(rt *rapid.T) {
		_ = os.Remove(path)
		added := rapid.SliceOfN(rapid.Custom(anyEntry), 2, 6).Draw(rt, "entries")
		entries, _, err := suppress.List.Edit(path, suppress.Change{Add: added}, yamllist.Signature{})
		if err != nil {
			rt.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		parts := strings.Split(string(text), "\n  - id: ")
		comments := 0
		for i := range parts[1:] {
			if rapid.Bool().Draw(rt, "commented") {
				parts[i], comments = parts[i]+"\n  # by hand", comments+1
			}
		}
		if err := os.WriteFile(path, []byte(strings.Join(parts, "\n  - id: ")), 0o600); err != nil {
			rt.Fatal(err)
		}
		changed := *rapid.SampledFrom(entries).Draw(rt, "changed")
		changed.Reason = "another"
		change := suppress.Change{Add: []suppress.Entry{anyEntry(rt)}, Replace: []suppress.Entry{changed}}
		want, _ := suppress.List.Preview(entries, change)
		_, _, errEdit := suppress.List.Edit(path, change, yamllist.Signature{})
		got, errLoad := suppress.List.Load(path)
		text, _ = os.ReadFile(path)
		if errEdit != nil || errLoad != nil || describe(got) != describe(want) ||
			strings.Count(string(text), "# by hand") != comments {
			rt.Fatalf("%v %v\n got %swant %s%s", errEdit, errLoad, describe(got), describe(want), text)
		}
	})
}
