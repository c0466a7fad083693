package xlsx

import (
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// formulas keeps what is needed to show a formula that has no stored result.
type formulas struct {
	text   []byte // of the cell being read
	group  int    // the shared formula that the cell uses, or -1
	shared map[int]sharedFormula
}

// sharedFormula is written out in one cell, and applies to others as if copied there.
type sharedFormula struct {
	text        string
	row, column int
}

func (f *formulas) read(s *xmlscan.Scanner, row, column int) {
	f.group = -1
	if string(s.Attr("t")) == "shared" {
		f.group = index(s.Attr("si"))
	}
	f.text = append(f.text[:0], archive.Content(s)...)
	if f.group >= 0 && len(f.text) > 0 {
		if f.shared == nil {
			f.shared = map[int]sharedFormula{}
		}
		f.shared[f.group] = sharedFormula{string(f.text), row, column}
	}
}

// appendText appends the formula just read, as a spreadsheet would show it.
func (f *formulas) appendText(dst []byte, row, column int) []byte {
	text := f.text
	if origin, found := f.shared[f.group]; found && len(text) == 0 {
		text = []byte(moved(origin.text, row-origin.row, column-origin.column))
	}
	if len(text) == 0 || text[0] != '=' {
		dst = append(dst, '=')
	}
	return appendUnescaped(dst, text)
}

var (
	// formulaWord matches quoted and bracketed text whole, so that nothing in it
	// passes for a reference, and a function's or sheet's name with the mark after it.
	formulaWord = words.Pattern(
		`"[^"]*"|'[^']*'|\[[^\]]*\]|(?:\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)\b!?|[\pL\d_.$]+(?:[(!]|\[[^\]]*\])?`,
	)
	reference = words.Pattern(`^(?:(\$?)([A-Z]{1,3}))?(?:(\$?)(\d{1,7}))?$`)
)

// moved returns a formula as it reads when copied down and across.
func moved(formula string, down, across int) string {
	return formulaWord().ReplaceAllStringFunc(formula, func(word string) string {
		ends := strings.Split(word, ":")
		for i, end := range ends {
			parts := reference().FindStringSubmatch(end)
			if parts == nil || len(ends) == 1 && (parts[2] == "" || parts[4] == "") {
				return word
			}
			letters, digits := parts[2], parts[4]
			column, _ := columnOf([]byte(letters))
			if letters != "" && parts[1] == "" {
				letters = table.Letters(column + across)
			}
			if digits != "" && parts[3] == "" {
				digits = strconv.Itoa(index([]byte(digits)) + down)
			}
			ends[i] = parts[1] + letters + parts[3] + digits
		}
		return strings.Join(ends, ":")
	})
}
