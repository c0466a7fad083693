package patterns

import (
	"bytes"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
)

// This file has the causes that a column's type or order setting does away with. Each
// is claimed by reading both values under that setting, so that the two cannot disagree.

// inJSON marks a reordering of the arrays within a document.
const inJSON = "json"

// typeClaims appends the settings under which two unequal values would be equal.
func typeClaims(claims []claim, base, odd table.Value) []claim {
	try := func(c claim) {
		if equalUnder(c.conversion(), base, odd) {
			claims = append(claims, c)
		}
	}
	opens := func(v table.Value) bool { return len(v.Text) > 0 && (v.Text[0] == '{' || v.Text[0] == '[') }
	listed := func(v table.Value) bool { return opens(v) || bytes.ContainsAny(v.Text, ",;|") }
	switch longest := max(len(base.Text), len(odd.Text)); {
	case base.Kind == table.Number && odd.Kind == table.Number:
		if float32(float(base.Text)) == float32(float(odd.Text)) && (isFloat32(base) || isFloat32(odd)) {
			try(claim{cause: float32s})
		}
		return claims
	case longest <= len("false"):
		try(claim{cause: booleans})
		fallthrough
	case longest <= table.LongestSpelled:
		try(claim{cause: numberText})
	}
	if listed(base) || listed(odd) {
		try(claim{cause: sameList})
		try(claim{cause: reordered})
	}
	if opens(base) && opens(odd) {
		try(claim{cause: sameJSON})
		try(claim{cause: reordered, a: inJSON})
	}
	return claims
}

// conversion returns the setting that a claim stands for, if any.
func (c claim) conversion() table.Conversion {
	switch c.cause {
	case booleans:
		return table.Conversion{As: table.AsBoolean}
	case numberText, lostZeros:
		return table.Conversion{As: table.AsNumber}
	case float32s:
		return table.Conversion{As: table.AsFloat32}
	case sameJSON:
		return table.Conversion{As: table.AsJSON}
	case sameList:
		return table.Conversion{As: table.AsList}
	}
	if c.cause == reordered && c.a == inJSON {
		return table.Conversion{As: table.AsJSON, AnyOrder: true}
	}
	return table.Conversion{AnyOrder: c.cause == reordered}
}

// equalUnder is false where a type fits neither value, and only reading them anew made them equal.
func equalUnder(conversion table.Conversion, a, b table.Value) bool {
	value := convert(conversion, a)
	switch conversion.As {
	case table.AsBoolean:
		return value.Kind == table.Bool && value.Equal(convert(conversion, b))
	case table.AsNumber:
		return value.Kind == table.Number && value.Equal(convert(conversion, b))
	}
	return value.Equal(convert(conversion, b))
}

func convert(conversion table.Conversion, value table.Value) table.Value {
	cell := table.Cell{Bytes: value.Text}
	if value.Kind == table.Text {
		cell.Type = table.TypeText
	}
	return new(table.Parser).Value(&table.Reading{EmptyText: true, Conversion: conversion}, cell)
}

// isFloat32 reports whether a number is how a 32-bit float is written: as shortly as can be, or in full.
func isFloat32(number table.Value) bool {
	wide := float(number.Text)
	return float64(float32(wide)) == wide || convert(table.Conversion{As: table.AsFloat32}, number).Equal(number)
}

// showFloats reports whether some members are more than large amounts that are a cent apart.
func (g *group) showFloats(members []int32) bool {
	const cents = 2
	fine := func(m int32) bool { return max(g.members[m].places[0], g.members[m].places[1]) > cents }
	return g.varied(members) && slices.ContainsFunc(members, fine)
}

// mostlyInOrder reports whether nearly all of some lists that are equal in any order are so in their
// own. The few others may be real changes, and must not be settled with them. inOrder are counts of such claims.
func mostlyInOrder(members []int32, inOrder ...[]int) bool {
	return slices.ContainsFunc(inOrder, func(counts []int) bool {
		return len(counts) > 0 && counts[0] <= len(members) && 10*counts[0] > 9*len(members)
	})
}

var typeEffects = map[table.As]string{
	table.AsFound:   "Lists with the same items will count as equal.",
	table.AsBoolean: "1, t, Y, yes and true will count as equal, and so will their opposites.",
	table.AsNumber:  "007, +7 and 7.0 will count as equal.",
	table.AsFloat32: "Numbers will be compared as 32-bit floats, to about 7 digits.",
	table.AsJSON:    "Documents with the same contents will count as equal.",
	table.AsList:    "Lists with the same items in the same order will count as equal.",
}

// typeRemedy gives some columns a type, or lets their order differ.
func typeRemedy(conversion table.Conversion, columns []string) Remedy {
	return Remedy{
		Kind:   either(conversion.AnyOrder, "ignore order", "type"),
		Effect: typeEffects[conversion.As],
		edit: forEach(columns, func(column string) job.Edit {
			var edits []job.Edit
			if conversion.As != table.AsFound {
				edits = append(edits, job.SetType(column, conversion.As.String()))
			}
			if conversion.AnyOrder {
				edits = append(edits, job.SetColumn(column, "ignore_order", "true"))
			}
			return job.Together(edits...)
		}),
	}
}
