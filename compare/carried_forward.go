package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
)

// forwarder gathers what a run hands on.
type forwarder struct {
	*Carried
	result *Result
	books  *books
	in     *Inspector
	// open has the records whose row or gap nothing explains.
	open map[*Record]bool
	// stays and closed go by source and row. They mark the rows to carry, and give the others their matches.
	stays  [2]map[int32]bool
	closed [2][]int32
	// dates gives those of the handover their places among the Dates, from 1.
	dates   []int32
	formats table.FormatList
}

// Forward returns what a run of a day hands on, or nil if the options did not ask for that.
// isOpen tells whether the difference at a position is.
func (r *Result) Forward(day string, isOpen func(difference int) bool) *Carried {
	m := r.Matching
	if m == nil || m.books == nil || m.books.handover == nil || m.kept == nil {
		return nil
	}
	h := m.books.handover
	f := &forwarder{
		Carried: &Carried{
			Day:        day,
			Since:      cmp.Or(m.Since, day),
			Standings:  slices.Clone(m.Standings),
			Currencies: h.currencies,
		},
		result: r,
		books:  m.books,
		in:     r.Inspect(),
		open:   map[*Record]bool{},
		dates:  make([]int32, len(h.dates)),
	}
	amount := r.ItemColumn(ItemAmount)
	for i := range r.Differences {
		if d := &r.Differences[i]; (d.Kind == KindRow || d.Column == amount) && isOpen(i) {
			f.open[d.Record] = true
		}
	}
	for s := range f.Sides {
		f.stays[s], f.closed[s] = map[int32]bool{}, make([]int32, len(h.marks[s]))
	}
	f.settleMatches()
	f.settleOpenRows()
	for s := range f.Sides {
		f.addSide(s)
	}
	f.Formats = f.formats.Codes
	return f.Carried
}

func (f *forwarder) standing(account string) *Standing {
	at, _ := slices.BinarySearchFunc(f.Standings, account, byAccount)
	return &f.Standings[at]
}

// settleMatches carries those whose gap is open, and writes off any other gap.
func (f *forwarder) settleMatches() {
	m := f.result.Matching
	gaps := m.Gaps
	for i := range m.Matches {
		one := &m.Matches[i]
		if !one.Confirmed || one.Pass == match.Earlier {
			continue
		}
		closed := closedMatch{Rows: int(one.To - one.From)}
		if len(gaps) > 0 && gaps[0].Match == i {
			gap := gaps[0]
			gaps = gaps[1:]
			if gap.Record != nil && f.open[gap.Record] {
				for _, row := range m.Rows(one) {
					f.stays[row.Source][row.Index] = true
				}
				continue
			}
			closed.Gap = &m.Detail(one).Gap
			f.standing(gap.Account).WrittenOff = f.standing(gap.Account).WrittenOff.Plus(*closed.Gap)
		}
		f.Closed = append(f.Closed, closed)
		for _, row := range m.Rows(one) {
			f.closed[row.Source][row.Index] = int32(len(f.Closed))
		}
	}
}

// settleOpenRows carries all, but for the tagged ones that can never clear: those without an amount,
// and those that are gone.
func (f *forwarder) settleOpenRows() {
	h, amount := f.books.handover, f.result.ItemColumn(ItemAmount)
	for _, row := range f.result.Matching.Open {
		mark := &h.marks[row.Source][row.Index]
		hasAmount := f.in.Value(row.Record, int(row.Source), amount).Kind == table.Number
		if f.open[row.Record] || hasAmount && !h.goneRows[row.Source][row.Index] {
			f.stays[row.Source][row.Index] = true
			continue
		}
		position := &f.standing(h.dates[mark.date].Account).Sides[row.Source]
		position.Moved = position.Moved.Minus(mark.amount)
	}
}

func (f *forwarder) addSide(s int) {
	r, b, h := f.result, f.books, f.books.handover
	side := &f.Sides[s]
	*side = CarriedSide{Name: r.Sources[s].Name, Hashed: h.hashed[s], Overlapped: h.overlapped[s]}
	side.Roles = r.Matching.Rules.Of(side.Name)
	for _, statement := range h.statements[s] {
		side.Statements = append(side.Statements, deliveredStatement{statement.Digest, cmp.Or(statement.Day, f.Day)})
	}
	var columns []int
	for c, column := range r.Columns {
		if column.In.Has(s) && !column.Item {
			columns, side.Columns = append(columns, c), append(side.Columns, column.Name)
		}
	}
	delivered := map[string]bool{}
	for index, mark := range h.marks[s][:b.own[s]] {
		if b.aside[s][int32(index)] == match.Balance {
			continue
		}
		delivered[h.dates[mark.date].Account] = true
		if !f.stays[s][int32(index)] {
			f.addCleared(side, mark, f.closed[s][index])
		}
	}
	if b.carried != nil {
		// After a quiet day, a statement may overlap the one before that.
		for _, mark := range b.carried.Sides[s].Cleared {
			if !delivered[h.dates[mark.date].Account] {
				f.addCleared(side, mark, 0)
			}
		}
	}
	for _, row := range f.staying(s) {
		f.addOpen(side, row, columns)
	}
}

func (f *forwarder) addCleared(side *CarriedSide, mark rowMark, closed int32) {
	if f.dates[mark.date] == 0 {
		f.Dates = append(f.Dates, f.books.handover.dates[mark.date])
		f.dates[mark.date] = int32(len(f.Dates))
	}
	side.Cleared = append(
		side.Cleared,
		rowMark{hash: mark.hash, amount: mark.amount, date: f.dates[mark.date] - 1, closed: closed},
	)
}

// staying returns the rows of a source that are carried, the oldest first.
func (f *forwarder) staying(s int) (rows []match.Row) {
	m := f.result.Matching
	add := func(row match.Row) {
		if int(row.Source) == s && f.stays[s][row.Index] {
			rows = append(rows, row)
		}
	}
	for _, open := range m.Open {
		add(open.Row)
	}
	for _, gap := range m.Gaps {
		for _, row := range m.Rows(&m.Matches[gap.Match]) {
			add(row)
		}
	}
	slices.SortFunc(rows, func(a, b match.Row) int { return cmp.Or(strings.Compare(f.dayOf(a), f.dayOf(b)), byRow(a, b)) })
	return rows
}

func (f *forwarder) dayOf(row match.Row) string {
	return cmp.Or(f.result.Matching.CarriedFrom(row), f.Day)
}

func (f *forwarder) addOpen(side *CarriedSide, row match.Row, columns []int) {
	m, h, s := f.result.Matching, f.books.handover, int(row.Source)
	origin, day := m.Origin(row), f.dayOf(row)
	if n := len(side.Parts); n == 0 || side.Parts[n-1].Origin != origin || side.Parts[n-1].Day != day {
		side.Parts = append(side.Parts, carriedPart{Origin: origin, Day: day})
	}
	record := m.Record(row)
	cells := make([]table.Cell, len(columns))
	for i, c := range columns {
		cells[i] = f.lasting(record, s, c)
	}
	mark := &h.marks[s][row.Index]
	part := &side.Parts[len(side.Parts)-1]
	part.Rows = append(part.Rows, carriedRow{
		Line:    int(row.Line),
		Cells:   table.AppendReformatted(nil, table.Pack(cells), f.formats.Number),
		Amount:  mark.amount,
		Account: h.dates[mark.date].Account,
		Filed:   int(row.Index) < f.books.own[s],
		Gone:    h.goneRows[s][row.Index],
	})
}

// lasting returns a cell to which no later file's spelling of numbers and dates applies.
func (f *forwarder) lasting(record *Record, source, column int) table.Cell {
	written := f.in.stored(record, source, column)
	kind := f.in.Unconverted(record, source, column).Kind
	if kind != table.Number && kind != table.Date {
		return written
	}
	cell := f.in.PlainCell(record, source, column)
	switch {
	case cell.Type != table.Untyped:
	case kind == table.Number:
		cell.Type = table.TypeNumber
	default:
		cell.Type = table.TypeDate
	}
	return cell
}
