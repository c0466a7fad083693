package grid

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// Sheet is a worksheet that is to be read as a table.
type Sheet struct {
	Origin table.Origin
	Layout Options
	// Limit is how many bytes merged cells may add.
	Limit int64
	// Read passes all its rows to a function, each time that it is called.
	Read func(row workbook.RowFunc) (workbook.Shape, error)
}

// Table reads the sheet. Its merged cells are known only after its rows, so it is
// read again if, and only if, they change any.
func (s Sheet) Table(ctx context.Context) (*table.Table, error) {
	rows := &Collector{Origin: s.Origin, Layout: s.Layout}
	shape, around, err := s.collect(rows)
	if err != nil {
		return nil, err
	}
	if len(rows.sample) == 0 {
		t := rows.spool.Table(s.Origin, nil)
		return t, s.addLooseFormulas(ctx, t, rows)
	}
	merger := newMerger(shape.Merged, s.Layout.Range.Columns.First, s.Limit)
	if stack := FindStack(rows.sample, rows.found, s.Layout, shape.Merged); stack.First != rows.stack.First ||
		stack.Last != rows.stack.Last || spansRowsBelow(shape.Merged, rows.top.Header.Line) {
		_ = rows.spool.Close() // it never fails
		rows = &Collector{Origin: s.Origin, Layout: s.Layout, merged: shape.Merged, merger: merger}
		_, _, err = s.collect(rows)
	} else {
		err = lookUnderMerges(ctx, merger, &rows.spool, rows.top.Header.Line)
	}
	if err != nil {
		_ = rows.spool.Close()
		return nil, err
	}
	t, err := rows.table(ctx)
	if err == nil && rows.formulas > 0 {
		err = s.addLooseFormulas(ctx, t, rows)
	}
	if err != nil {
		_ = rows.spool.Close()
		return nil, err
	}
	hidden, err := hiddenNotes(ctx, s.Origin, &rows.spool, shape.HiddenRows)
	t.Notes = slices.Concat(around, t.Notes, merger.notes(s.Origin), hidden)
	return t, err
}

func (s Sheet) cropped() bool { return s.Layout.Range != workbook.Range{} }

// collect reads the rows in the range. It returns the sheet's shape there, and notes on all else.
func (s Sheet) collect(rows *Collector) (shape workbook.Shape, around []note.Note, err error) {
	if !s.cropped() {
		shape, err = s.Read(rows.Add)
	} else {
		crop := newCrop(s.Layout.Range)
		shape, err = s.Read(func(line int, cells []table.Cell) error { return rows.Add(line, crop.cut(line, cells)) })
		shape.Merged = crop.within(shape.Merged)
		around = crop.notes(s.Origin)
	}
	if err == nil {
		err = rows.finish()
	}
	switch name := words.Quote(s.Origin.Sheet); {
	case errors.Is(err, errEmpty) && around != nil:
		err = fmt.Errorf("sheet %s has nothing in %s; correct the range, or choose another sheet", name, s.Layout.Range)
	case errors.Is(err, errEmpty) && rows.formulas > 0:
		err = nil // They show nothing, and are compared all the same.
	case errors.Is(err, errEmpty):
		err = fmt.Errorf("sheet %s is empty; a table with no rows still needs its header", name)
	}
	return shape, around, err
}

// lookUnderMerges shows the merger the rows below the header that have cells merged across columns.
func lookUnderMerges(ctx context.Context, m *merger, rows *table.Spool, header int) error {
	inBody := false
	for line := range m.starts {
		inBody = inBody || line > header
	}
	if !inBody {
		return nil
	}
	var all table.Part
	for field := range rows.Types() {
		all.Fields = append(all.Fields, field)
	}
	projection := all.ProjectAll()
	var splitter table.Splitter
	return eachRow(ctx, rows, func(line int, row []byte) (err error) {
		if m.starts[line] != nil {
			_, err = m.fill(line, splitter.Split(projection, row))
		}
		return err
	})
}

// hiddenNotes points out the rows of a table that its sheet does not show.
func hiddenNotes(
	ctx context.Context,
	origin table.Origin,
	rows *table.Spool,
	hidden []workbook.Span,
) ([]note.Note, error) {
	if len(hidden) == 0 {
		return nil, nil
	}
	var found places
	err := eachRow(ctx, rows, func(line int, _ []byte) error {
		at, _ := slices.BinarySearchFunc(hidden, line, func(s workbook.Span, line int) int { return s.Last - line })
		if at < len(hidden) && hidden[at].Has(line) {
			found.add(func() string { return fmt.Sprint(line) })
		}
		return nil
	})
	if found.count == 0 {
		return nil, err
	}
	pointed := note.Warn("hidden-rows", "%s hidden or filtered out in the sheet, and read like any other: %s",
		words.Count(found.count, "row")+words.Pick(found.count, " is", " are"), &found)
	return []note.Note{pointed.At(origin.String())}, err
}

func eachRow(ctx context.Context, rows *table.Spool, visit func(line int, row []byte) error) error {
	return rows.Table(table.Origin{}, nil).Scan(ctx, 1, func(_, _ int, block *table.Block) error {
		defer rows.Release(block)
		for _, span := range block.Rows {
			if err := visit(block.Line+int(span.Line), block.Row(span)); err != nil {
				return err
			}
		}
		return nil
	})
}
