package formula

import "github.com/tieout-dev/tieout/internal/table"

// quick works out a part of a formula that is arithmetic on short plain numbers, as most on
// money are, without making a value of each step. It gives up on any other cell and on any
// failure, and the formula is then evaluated in full.
type quick func(Row) (units int64, scale int, ok bool)

func quickName(slot int) quick {
	return func(row Row) (int64, int, bool) {
		cell, reading := row.Cell(slot)
		return reading.Units(&cell)
	}
}

func quickConstant(v *value) quick {
	if v.kind != table.Number || !v.computed || v.num.big != nil {
		return nil
	}
	n := v.num
	return func(Row) (int64, int, bool) { return n.units, n.scale, true }
}

func quickOperation(operate operation, left, right *node) quick {
	first, second := left.quick, right.quick
	if first == nil || second == nil {
		return nil
	}
	return func(row Row) (int64, int, bool) {
		var a, b number
		var ok bool
		if a.units, a.scale, ok = first(row); !ok {
			return 0, 0, false
		}
		if b.units, b.scale, ok = second(row); !ok {
			return 0, 0, false
		}
		n, err := operate(a, b)
		return n.units, n.scale, err == nil && n.big == nil
	}
}

func quickRound(operand quick, places int) quick {
	if operand == nil {
		return nil
	}
	return func(row Row) (int64, int, bool) {
		units, scale, ok := operand(row)
		if !ok {
			return 0, 0, false
		}
		n, err := number{units: units, scale: scale}.round(places, halfAway)
		return n.units, n.scale, err == nil && n.big == nil
	}
}
