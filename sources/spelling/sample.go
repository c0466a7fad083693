package spelling

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

const (
	// sampleRows is the most rows that make the first guess.
	sampleRows = 500
	// smallTable is the size up to which a whole survey takes no time worth saving.
	smallTable = 32 << 10
)

// Sample surveys the first rows of a large table. What they decide is a guess:
// its user must See each cell that it relies on, and Complete what is not Plain.
func Sample(ctx context.Context, t *table.Table, progress *table.Progress) (*Survey, error) {
	if t.Census != nil || t.Size() <= smallTable {
		return Take(ctx, t, progress)
	}
	s := newSurvey(t)
	return s, t.Scan(ctx, 1, func(_, part int, block *table.Block) error {
		first := make([]counter, 1)
		first[0].count(t, part, block, block.Rows[:min(len(block.Rows), sampleRows, t.SampleRows())], s.every())
		s.setAll(s.every(), first)
		return table.ErrStop
	})
}

// Seen is the set of shapes that a cell has. Only a list has several.
type Seen uint32

// Local reports whether any is of a local spelling.
func (s Seen) Local() bool {
	for ; s != 0; s &= s - 1 {
		if table.Shape(bits.TrailingZeros32(uint32(s))).Local() {
			return true
		}
	}
	return false
}

// See notes the shapes of a cell, and returns them. Any goroutine may call it.
func (s *Survey) See(parser *table.Parser, column int, cell *table.Cell) (seen Seen) {
	if isNull(&s.table.Columns[column], cell) {
		return 0
	}
	if cell.Type == table.TypeList {
		for _, element := range table.Elements(*cell) {
			seen |= s.See(parser, column, &element)
		}
		return seen
	}
	shape := parser.Shape(*cell)
	if cell.Type == table.TypeNumber && cell.Format.Unit().Currency != "" {
		shape = table.Affixed // whether its currency counts depends on the other cells
	}
	seen = 1 << shape
	if s.seen[column].Load()&uint32(seen) == 0 {
		s.seen[column].Or(uint32(seen))
	}
	return seen
}

// SawPoint reports whether See was shown a decimal point in a column. No plain number can add to that.
func (s *Survey) SawPoint(column int) bool { return s.seen[column].Load()>>table.PlainPoint&1 != 0 }

// CountSeen adds what See was shown to the columns that are not whole.
func (s *Survey) CountSeen() {
	for c := range s.columns {
		for shape := range table.Shapes {
			if !s.whole[c] && s.seen[c].Load()>>shape&1 != 0 {
				s.columns[c][shape]++
			}
		}
	}
}

// Plain reports whether the cells counted in a column mean the same whatever its other cells are.
func (s *Survey) Plain(column int) bool {
	counts := &s.columns[column]
	mayBeThousands := counts.any(table.PointOrMark) && !counts.any(table.PlainPoint)
	return !s.HasLocal(column) && !mayBeThousands && !counts.any(table.Code)
}

// ShowsPlain reports whether a text file's column has shown plain decimals or dates, and nothing that
// casts doubt on them. Any further cell then means what it plainly says, or is no plain number or date.
func (s *Survey) ShowsPlain(column int) bool {
	return s.Plain(column) && !s.table.Workbook && s.columns[column].any(table.PlainPoint, table.PlainDate)
}

// HasLocal reports whether a column has numbers or dates that are not written the plain way.
func (s *Survey) HasLocal(column int) bool { return slices.Max(s.columns[column][table.Marked:]) > 0 }

// Shows returns what a column's own values say of their spelling, which the other columns may borrow.
func (s *Survey) Shows(column int) table.Spelling {
	counts := &s.columns[column]
	return table.Spelling{Decimal: counts.mark(s.semicolons()), Dates: counts.order()}
}

// Borrows reports whether the spelling of a column depends on the other columns.
func (s *Survey) Borrows(column int) bool {
	counts := &s.columns[column]
	own := s.Shows(column)
	stated := s.table.Columns[column].Reading.Spelling
	marks := counts.any(table.PointOrMark, table.MarkedOrNot, table.CommaOrMark, table.BareComma)
	return marks && own.Decimal == 0 && stated.Decimal == 0 ||
		counts.any(table.DayOrMonth) && own.Dates == 0 && stated.Dates == 0
}

// Like reports whether two tables are of one kind, so that a row that both have counts the same in each.
func (s *Survey) Like(other *Survey) bool {
	packed := func(p *table.Part) bool { return p.Separator == "" }
	return s.semicolons() == other.semicolons() &&
		slices.ContainsFunc(s.table.Parts, packed) == slices.ContainsFunc(other.table.Parts, packed)
}
