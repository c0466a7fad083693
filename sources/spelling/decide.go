package spelling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Decision is the spelling of one column.
type Decision struct {
	Spelling table.Spelling
	// Weak is set when its commas could also be those of lists, and Lists when
	// they were taken to be.
	Weak, Lists bool
	// Note tells the analyst why some cells that look like numbers or dates stay text.
	Note *note.Note
	// Labels is set if such as CAD 100 are no amounts, unless some source surely has a currency.
	Labels bool

	// seen are the extras that its cells could use, and sure those that they are known to.
	seen, sure table.Extras
	negative   table.Side // as stated
	marking    marking
}

// Decide returns the spelling of each column. A column's own values decide it if
// they can; then what the user stated; and then the other columns, if they agree.
// The commas of the columns in lists say nothing about those of the others.
func (s *Survey) Decide(lists []int) []Decision {
	marks, orders := s.shown(lists)
	semicolons := s.semicolons()
	decisions := make([]Decision, len(s.columns))
	for c, column := range s.table.Columns {
		d := &decisions[c]
		stated := column.Reading.Spelling
		d.decideMark(&s.columns[c], stated.Decimal, marks, semicolons)
		d.decideOrder(&s.columns[c], stated.Dates, orders)
		d.decideExtras(&s.columns[c], &s.affixes[c], stated)
		if d.Note != nil {
			d.Note.Place = s.table.Parts[0].Origin.String()
			d.Note.Text = "column " + words.Quote(column.Name) + " " + d.Note.Text
		}
	}
	return decisions
}

// Beside returns what decides the spelling of a cell that lies beside the table, as if it were one more column.
func (s *Survey) Beside() func(table.Cell) table.Spelling {
	var stated table.Spelling
	for _, column := range s.table.Columns {
		stated.Decimal = cmp.Or(stated.Decimal, column.Reading.Spelling.Decimal)
		stated.Dates = cmp.Or(stated.Dates, column.Reading.Spelling.Dates)
		stated.Negative = cmp.Or(stated.Negative, column.Reading.Spelling.Negative)
	}
	marks, orders := s.shown(nil)
	semicolons := s.semicolons()
	return func(cell table.Cell) table.Spelling {
		own := tally{inWorkbook: s.table.Workbook}
		own.count(new(table.Parser), &cell, 1, true)
		own.affixes.settle(&own.shapes, stated)
		var d Decision
		d.decideMark(&own.shapes, stated.Decimal, marks, semicolons)
		d.decideOrder(&own.shapes, stated.Dates, orders)
		d.decideExtras(&own.shapes, &own.affixes, stated)
		return d.Spelling
	}
}

// shown returns the decimal marks and the orders of dates that the columns' own values show.
func (s *Survey) shown(lists []int) (marks []table.DecimalMark, orders []table.DateOrder) {
	semicolons := s.semicolons()
	for c := range s.columns {
		mark := s.columns[c].mark(semicolons)
		if mark == table.DecimalComma && slices.Contains(lists, c) {
			mark = 0
		}
		if mark != 0 && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
		if order := s.columns[c].order(); order != 0 && !slices.Contains(orders, order) {
			orders = append(orders, order)
		}
	}
	return marks, orders
}

func (s *shapes) showsPoint() bool { return s.any(table.PlainPoint, table.MarkedPoint) }
func (s *shapes) showsComma() bool { return s.any(table.BareComma) || s.markedComma() }

// markedComma reports whether some value can only be a number with a decimal comma. Beside 1.2.3, 1.200.300 is not.
func (s *shapes) markedComma() bool {
	return s.any(table.MarkedComma) || s.any(table.Dotted) && !s.any(table.Code)
}

// mark returns the decimal mark that a column's values show, if they show one.
// A few values such as 2,2 among whole numbers are lists, except in a file with
// semicolons, which is how spreadsheets save where the comma is the decimal mark.
func (s *shapes) mark(semicolons bool) table.DecimalMark {
	switch {
	case s.any(table.BadNumber) || s.showsPoint() == s.showsComma():
		return 0
	case s.showsPoint():
		return table.DecimalPoint
	case s.markedComma() || s.any(table.Marked, table.MarkedOrNot) || semicolons:
		return table.DecimalComma
	case s.sum(table.BareComma, table.CommaOrMark) > s[table.Whole]:
		return table.DecimalComma
	}
	return 0
}

func (d *Decision) decideMark(s *shapes, stated table.DecimalMark, source []table.DecimalMark, semicolons bool) {
	commas := s.any(table.CommaOrMark) || s.showsComma()
	marked := s.any(table.Marked, table.MarkedPoint, table.MarkedOrNot)
	mark := cmp.Or(s.mark(semicolons), stated)
	// Beside 1.2.3, 1.200 is no thousand.
	if mark == 0 && (commas || marked || s.any(table.PointOrMark) && !s.any(table.Code, table.Address)) {
		mark = s.borrowedMark(source)
	}
	// Where the spelling would change nothing, the plain one is faster.
	if mark == table.DecimalComma && s.any(table.PointOrMark, table.Address) || commas || marked {
		d.Spelling.Decimal = mark
	}
	d.Weak = stated == 0 && commas && !marked && !s.markedComma()
	d.Lists = commas && mark == 0
	if mark == 0 && s.mostlyNotLists() {
		d.Note = new(note.Warn("mixed-numbers", "mixes ways of writing numbers, so only plain ones are read as numbers; "+
			"--decimal-comma or --decimal-comma=false settles it").Offering("decimal-comma", ""))
	}
}

// borrowedMark returns the decimal mark of a column that shows none, given those of its source's other columns.
func (s *shapes) borrowedMark(source []table.DecimalMark) table.DecimalMark {
	switch {
	case s.any(table.BadNumber) || s.showsPoint() && s.showsComma():
		return 0
	case len(source) == 1 && (source[0] == table.DecimalComma || !s.showsComma()):
		return source[0]
	case s.showsComma():
		return 0
	case s.any(table.CommaOrMark):
		return table.EitherMark
	}
	return table.DecimalPoint // the plain reading of 1.234 stands
}

// mostlyNotLists reports whether the cells that have no plain meaning look like amounts.
func (s *shapes) mostlyNotLists() bool {
	return s.markedComma() || s.any(table.MarkedPoint) || s[table.BareComma] > s.sum(table.Whole, table.PlainPoint)
}

// order returns the order of day and month that a column's values show, if they show one.
func (s *shapes) order() table.DateOrder {
	switch dayFirst := s.any(table.DayFirstDate); {
	case dayFirst == s.any(table.MonthFirstDate):
		return 0
	case dayFirst:
		return table.DayFirst
	}
	return table.MonthFirst
}

func (d *Decision) decideOrder(s *shapes, stated table.DateOrder, source []table.DateOrder) {
	order := s.order()
	switch {
	case order != 0:
	case !s.any(table.ClearDate, table.DayOrMonth, table.DayFirstDate):
	case stated != 0:
		order = stated
	case s.any(table.DayFirstDate):
		d.Note = new(note.Warn("mixed-dates", "has both day-first and month-first dates, so they are compared as text; "+
			"--date-order settles it").Offering("date-order", ""))
	case !s.any(table.DayOrMonth):
		order = table.DayFirst // either reads them the same
	case len(source) == 1:
		order = source[0]
	default:
		order = table.EitherOrder
	}
	d.Spelling.Dates = order
}

// Align settles the decisions that several sources made about one column. If
// one source cannot tell its commas from those of lists, then sources with no
// better evidence read theirs the same way, and equal bytes stay equal.
func Align(decisions []*Decision) {
	alignExtras(decisions)
	lists := slices.ContainsFunc(decisions, func(d *Decision) bool { return d.Lists })
	undecided := slices.ContainsFunc(decisions, func(d *Decision) bool { return d.Spelling.Decimal == table.EitherMark })
	for _, d := range decisions {
		switch {
		case d.Weak && lists:
			d.Spelling.Decimal = 0
		case d.Weak && undecided && d.Spelling.Decimal == table.DecimalPoint:
			d.Spelling.Decimal = table.EitherMark
		}
	}
}

// Undecided returns the error for a cell whose meaning matters, and depends on
// a spelling that its column does not show. place is its file and line.
func Undecided(place, source, column string, spelt table.Spelling, cell table.Cell) error {
	var parser table.Parser
	inner := parser.Unwrap(cell)
	shape := parser.Shape(inner)
	amount, affixed := parser.Amount(inner)
	if affixed {
		shape = amount.Shape
	}
	return &UndecidedError{
		Place:    place,
		Source:   source,
		Column:   column,
		Text:     string(cell.Bytes),
		Number:   shape == table.CommaOrMark || shape == table.MarkedOrNot || affixed,
		Sides:    amount.Side != 0 && spelt.SidesUndecided(),
		Spelling: spelt,
	}
}

// UndecidedError is the error of a cell that can be read in two ways.
type UndecidedError struct {
	Place, Source, Column, Text string
	// Number is set if the doubt is about the decimal mark, and not the order of day and month.
	Number bool
	// Sides is set if it is, first of all, about which of CR and DR is negative.
	Sides bool
	// Spelling is what is known of its column.
	Spelling table.Spelling
}

func (e *UndecidedError) mark() string {
	if strings.Contains(e.Text, ",") {
		return "comma"
	}
	return "point"
}

func (e *UndecidedError) Error() string {
	if e.Sides {
		return fmt.Sprintf(
			"%s: column %s: %s could be positive or negative, since a bank's CR is its customer's DR; "+
				"say which is negative with --negative %s=DR or %[4]s=CR (in a job, negative)",
			e.Place, words.Quote(e.Column), words.Quote(e.Text), e.Source)
	}
	if e.Number {
		return fmt.Sprintf(
			"%s: column %s: in %s the %s could mark decimals or thousands, and no value tells which; "+
				"say so with --decimal-comma %s=true or %[5]s=false (in a job, decimal_comma)",
			e.Place, words.Quote(e.Column), words.Quote(e.Text), e.mark(), e.Source)
	}
	return fmt.Sprintf(
		"%s: column %s: %s could have its day or its month first, and no value tells which; "+
			"say so with --date-order %s=dmy or %[4]s=mdy (in a job, date_order)",
		e.Place, words.Quote(e.Column), words.Quote(e.Text), e.Source)
}
