package query

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func contentsOf(t *testing.T, r *relation) (rows []string) {
	t.Helper()
	err := r.spool.Table(table.Origin{}, r.columns).EachRow(t.Context(), func(_ table.Place, cells []table.Cell) error {
		rows = append(rows, fmt.Sprintf("%q %q", cells[0].Bytes, cells[1].Bytes))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestRowsReadOnAllCoresAreThoseReadInTurn(t *testing.T) {
	texts := rapid.SampledFrom([]string{"", "1", "1.50", "007", "word", "99999999999999999999.01"})
	rapid.Check(t, func(rt *rapid.T) {
		var all table.Spool
		for n, text := range rapid.SliceOfN(texts, 0, 9).Draw(rt, "a block each") {
			var block table.Spool
			if err := block.Add(1, []table.Cell{{Bytes: []byte(strconv.Itoa(n))}, {Bytes: []byte(text)}}); err != nil {
				rt.Fatal(err)
			}
			all.Extend(&block, n)
		}
		names := []string{"n", "v"}
		part := all.Table(table.Origin{}, names).Parts[0]
		rows := snapshotRows{readings: make([]table.Reading, 2), places: []int{0, 1}, wanted: []int{0, 1}, width: 2}
		got, want := &relation{columns: names}, &relation{columns: names}
		blocks, err := blocksOf(part)
		if err == nil {
			err = rows.addBlocks(t.Context(), want, part, blocks)
		}
		if err == nil {
			err = rows.addPart(t.Context(), got, part)
		}
		if err != nil || !slices.Equal(got.kinds, want.kinds) || !slices.Equal(contentsOf(t, got), contentsOf(t, want)) {
			rt.Fatalf("got %v of %v and %v, want %v of %v", contentsOf(t, got), got.kinds, err, contentsOf(t, want), want.kinds)
		}
	})
}
