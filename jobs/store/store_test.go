package store_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store"
)

func dump(t *rapid.T, rows *table.Table, keep func([]table.Cell) bool) (lines []string) {
	err := rows.EachRow(t.Context(), func(place table.Place, cells []table.Cell) error {
		if keep(cells) {
			for _, cell := range cells {
				lines = append(lines, fmt.Sprint(place, string(cell.Bytes), cell.Type, cell.Format))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestASnapshotGivesBackItsRows(t *testing.T) {
	s, err := store.Open(filepath.Join(t.TempDir(), "a #1?.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	cell := rapid.Custom(func(t *rapid.T) table.Cell {
		return table.Cell{
			Bytes:  []byte(rapid.SampledFrom([]string{"", "1", "1.0", "x", strings.Repeat("long", 9000)}).Draw(t, "text")),
			Type:   rapid.SampledFrom([]table.Type{table.Untyped, table.TypeText}).Draw(t, "type"),
			Format: table.FormatOf(rapid.SampledFrom([]string{"General", "0.00", "@"}).Draw(t, "format")),
		}
	})
	err = s.Record(t.Context(), &store.Run{}, func(w *store.Writer) error {
		rapid.Check(t, func(t *rapid.T) {
			must := func(err error) {
				if err != nil {
					t.Fatal(err)
				}
			}
			var spool table.Spool
			for _, row := range rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 0, 12).Draw(t, "rows") {
				must(spool.Add(rapid.IntRange(1, 300).Draw(t, "line"), row))
			}
			original := spool.Table(table.Origin{File: "f"}, []string{"a", "b", "c"})
			kept, err := store.KeepRows(t.Context(), w, original, make([]table.Reading, 3), []int{0}, nil)
			must(err)
			snapshot, err := w.Snapshot(t.Context(), kept.Snapshot)
			must(err)
			all, err := snapshot.Table(t.Context())
			must(err)
			every := func([]table.Cell) bool { return true }
			if !slices.Equal(dump(t, all, every), dump(t, original, every)) {
				t.Fatal("the rows differ")
			}
			// The first column has an index, and the second has none.
			for c, name := range []string{"a", "b"} {
				some, err := snapshot.Rows(t.Context(), []string{name}, []string{"1.00"})
				must(err)
				hasOne := func(cells []table.Cell) bool { return strings.HasPrefix(string(cells[c].Bytes), "1") }
				if !slices.Equal(dump(t, some, every), dump(t, original, hasOne)) {
					t.Fatalf("the rows with 1 in %s differ", name)
				}
			}
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
