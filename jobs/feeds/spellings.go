package feeds

import (
	"bytes"
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// keepKeysApart makes text of the key columns that have one value in two spellings,
// such as 1.1 and 1.10, as a comparison does. With no key, any column of plain
// numbers may be one, which matters only if the values are typed.
func keepKeysApart(ctx context.Context, t *table.Table, readings []table.Reading, key []string, typed bool) error {
	var columns []int
	for i, column := range t.Columns {
		isKey := table.FindName(key, column.Name) >= 0
		isPlain := readings[i].Spelling == table.Spelling{}
		if !readings[i].Text && (isKey && (typed || !isPlain) || len(key) == 0 && typed && isPlain) {
			columns = append(columns, i)
		}
	}
	// each visits the numbers of those columns, and the dates of a key, where the source wrote them as text.
	each := func(visit func(column int, text []byte, value table.Value)) error {
		if len(columns) == 0 {
			return nil
		}
		var parser table.Parser
		return t.EachRow(ctx, func(_ table.Place, cells []table.Cell) error {
			parser.Reset()
			for _, i := range columns {
				if cells[i].Type > table.TypeText {
					continue
				}
				value := parser.Value(&readings[i], cells[i])
				if value.Kind == table.Number || value.Kind == table.Date && len(key) > 0 {
					visit(i, bytes.TrimSpace(cells[i].Bytes), value)
				}
			}
			return nil
		})
	}

	// Few columns are written unevenly, and only those need their values remembered.
	habits := make([]habit, len(readings))
	if err := each(func(i int, text []byte, value table.Value) { habits[i].add(text, value) }); err != nil {
		return err
	}
	columns = slices.DeleteFunc(columns, func(i int) bool { return habits[i].even() })
	spellings := map[uint64]uint64{}
	twice := make([]bool, len(readings))
	err := each(func(i int, text []byte, value table.Value) {
		if twice[i] {
			return
		}
		id, spelling := xxh3.HashSeed(value.Text, uint64(i)), xxh3.Hash(text)
		earlier, seen := spellings[id]
		twice[i] = seen && earlier != spelling
		spellings[id] = spelling
	})
	for i := range readings {
		readings[i].Text = readings[i].Text || twice[i]
	}
	return err
}

// habit is how a column writes its values.
type habit struct {
	// padded is set once a value is not in its shortest form, and varied once two differ in their decimals.
	padded, varied bool
	started        bool
	decimals       int
}

func (h *habit) add(text []byte, value table.Value) {
	zeros, plain := bytes.CutPrefix(text, value.Text)
	plain = plain && value.Kind == table.Number && len(bytes.TrimLeft(zeros, ".0")) == 0
	decimals := len(bytes.TrimLeft(text, "-0123456789"))
	h.padded = h.padded || !bytes.Equal(text, value.Text)
	h.varied = h.varied || !plain || h.started && decimals != h.decimals
	h.started, h.decimals = true, decimals
}

// even reports whether each value can have only one spelling.
func (h *habit) even() bool { return !h.padded || !h.varied }
