package a1

import (
	"iter"
	"strings"
)

// Words yields whatever may be a defined name in a form that stands in a row, after the sheet or
// workbook that is named for it, if any. That includes cells: in an .xls, TAX2020 is a name.
func Words(form string, row int) iter.Seq2[string, string] {
	return func(yield func(sheet, word string) bool) {
		tokens := appendTokens(nil, Shown(form, row))
		for i, t := range tokens {
			isSheet := i+1 < len(tokens) && tokens[i+1].text == "!"
			if !isWordByte(t.text[0]) || isSheet {
				continue
			}
			sheet, word := "", t.text
			switch {
			case i >= 2 && tokens[i-1].text == "!":
				sheet = unquoted(tokens[i-2].text)
			case i >= 1 && word[0] == '.' && tokens[i-1].text[0] == '\'': // as OpenDocument has it
				sheet, word = unquoted(tokens[i-1].text), word[1:]
			}
			if !yield(sheet, word) {
				return
			}
		}
	}
}

func unquoted(sheet string) string {
	sheet = strings.TrimSuffix(strings.TrimPrefix(sheet, "'"), "'")
	return strings.ReplaceAll(sheet, "''", "'")
}

// Definition is a name, and the form that it would have in cell A1.
type Definition struct{ Name, Form string }

// Defining returns a form with what its names stand for, as in =B{row}*rate where rate=Rates!$A$1.
// It is then another form wherever one of them stands for something else.
func Defining(form string, names []Definition) string {
	var text strings.Builder
	text.WriteString(form)
	joint := " where "
	for _, name := range names {
		if IsUnreadable(name.Form) {
			return Unreadable("that uses the name " + name.Name)
		}
		text.WriteString(joint + name.Name + Shown(name.Form, 1))
		joint = " and "
	}
	return text.String()
}
