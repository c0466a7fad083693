package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

// manyRows has typed cells, formats and nulls, in blocks too small for columns and in larger ones.
func manyRows(t *testing.T) *table.Table {
	var spool table.Spool
	for i := range 3000 {
		cells := []table.Cell{
			{Bytes: fmt.Append(nil, "T", i*7919%10007)},
			{Bytes: fmt.Append(nil, i%5), Type: table.TypeNumber, Format: table.FormatOf([]string{"0.00", "0%"}[i%2])},
			{Bytes: fmt.Append(nil, i*i), Type: table.TypeText},
		}
		if i%7 < len(cells) {
			cells[i%7] = table.Cell{}
		}
		if err := spool.Add(2*i, cells); err != nil {
			t.Fatal(err)
		}
	}
	return spool.Table(table.Origin{File: "f"}, []string{"a", "b", "c"})
}

func TestColumnsReadAloneAreThoseOfTheRowsAndDamageIsFound(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	s, err := Open(filepath.Join(t.TempDir(), "history.db"))
	must(err)
	defer s.Close()
	original := manyRows(t)
	var kept Kept
	must(s.Record(ctx, &Run{}, func(w *Writer) (err error) {
		kept, err = KeepRows(ctx, w, original, make([]table.Reading, 3), []int{0}, nil)
		return err
	}))
	snapshot, err := s.Reader().Snapshot(ctx, kept.Snapshot)
	must(err)
	blocks, err := snapshot.Blocks(ctx)
	must(err)
	var got, want [2][]string
	must(original.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
		want[0], want[1] = append(want[0], fmt.Sprint(cells[2])), append(want[1], fmt.Sprint(cells[1]))
		return nil
	}))
	var reader ColumnReader
	var splitter table.Splitter
	for _, block := range blocks {
		must(reader.Read(ctx, block, []int{2, 1}, func(i int, strip *table.Strip, codes []uint32) {
			for row := range block.Rows {
				if codes != nil {
					row = int(codes[row])
				}
				got[i] = append(got[i], fmt.Sprint(splitter.Cell(strip, row)))
			}
		}))
	}
	if !slices.Equal(got[0], want[0]) || !slices.Equal(got[1], want[1]) {
		t.Error("the columns differ from the rows")
	}

	last := blocks[len(blocks)-1].hash
	data, err := s.Reader().packed(ctx, last)
	must(err)
	if _, sound := unpack(data, last); !sound || !isByColumns(data) || intact(data, blocks[0].hash) {
		t.Fatal("the last block is not stored by columns, soundly and under its own hash only")
	}
	for at := range data {
		data[at] ^= 4
		if intact(data, last) || intact(data[:at], last) {
			t.Fatalf("damage to byte %d is not found", at)
		}
		data[at] ^= 4
	}
}
