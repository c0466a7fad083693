// Package a1 works on the formulas of workbooks, in the notation of an .xlsx.
//
// A formula is kept in a relative form, which is the same in every row that it is
// copied down to: =B5*C4+$E$1 in row 5 is =B{row}*C{row-1}+$E$1.
package a1

import (
	"strconv"
	"strings"
)

// Relative returns the form of a formula that stands in a row. Its = may be left out.
func Relative(formula string, row int) string {
	return rewrite("="+strings.TrimPrefix(formula, "="), func(t *token) {
		t.text = withoutPrefixes(t.text)
		if t.hasRow && !t.fixedRow {
			t.row -= row
			t.relative = true
		}
	})
}

// Array returns the form of an array formula that fills the rows from first to last, given its
// form in the first. One of several rows is the same in each, and so is relative to none.
func Array(form string, first, last int) string {
	if IsUnreadable(form) {
		return form
	}
	if last > first {
		form = Shown(form, first)
	}
	return "{" + form + "}"
}

// withoutPrefixes removes what a file puts before the newer functions, and a spreadsheet does not show.
func withoutPrefixes(word string) string {
	for _, prefix := range [...]string{"_xlfn.", "_xlws.", "_xlpm.", "COM.MICROSOFT."} {
		word = strings.TrimPrefix(word, prefix)
	}
	return word
}

// Shown returns a form as a spreadsheet shows it in a row.
func Shown(form string, row int) string {
	return rewrite(form, func(t *token) {
		if t.relative {
			t.row += row
			t.relative = false
		}
	})
}

// Moved returns a formula, or a form, as it reads when copied down and across.
func Moved(formula string, down, across int) string {
	return rewrite(formula, func(t *token) {
		if t.hasRow && !t.fixedRow && !t.relative {
			t.row += down
		}
		if t.hasColumn && !t.fixedColumn {
			t.column += across
		}
	})
}

// Linked returns a formula with the number of each other workbook, as in [1]Rates!A1, replaced by
// its name. It reports whether all of them have one.
func Linked(formula string, name func(number int) string) (linked string, ok bool) {
	ok = true
	named := false // the last token was a name, so that brackets after it hold a column of a table
	linked = rewrite(formula, func(t *token) {
		afterName := named
		named = isWordByte(t.text[0])
		quote, rest, found := strings.Cut(t.text, "[")
		digits, rest, _ := strings.Cut(rest, "]")
		number, err := strconv.Atoi(digits)
		if !found || err != nil || number < 1 || afterName || quote != "" && quote != "'" {
			return
		}
		book := name(number)
		ok = ok && book != ""
		t.text = quote + "[" + strings.ReplaceAll(book, "'", "''") + "]" + rest
	})
	return linked, ok
}

const unreadable = "unreadable formula "

// Unreadable returns the form of a formula that cannot be decoded, given what is stored of it.
func Unreadable(stored string) string { return unreadable + stored }

// IsUnreadable reports whether Unreadable made a form.
func IsUnreadable(form string) bool { return strings.HasPrefix(form, unreadable) }

// IsConstant reports whether a form is how some programs store a plain true or false.
func IsConstant(form string) bool { return form == "=TRUE()" || form == "=FALSE()" }

func rewrite(formula string, change func(*token)) string {
	if IsUnreadable(formula) {
		return formula
	}
	var room [32]token
	text := make([]byte, 0, 2*len(formula))
	tokens := appendTokens(room[:0], formula)
	for i := range tokens {
		change(&tokens[i])
		text = tokens[i].appendTo(text)
	}
	return string(text)
}
