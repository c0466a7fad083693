package ods

import (
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// readNames reads the defined names within the element just started. They are a sheet's if they are inside it.
func readNames(s *xmlscan.Scanner, sheet string, into *workbook.Definitions) {
	for element := range archive.Children(s) {
		switch string(element) {
		case "body", "spreadsheet", "named-expressions":
			readNames(s, sheet, into)
		case "table":
			readNames(s, string(s.Attr("name")), into)
		case "named-range":
			define(s, sheet, "["+string(s.Attr("cell-range-address"))+"]", into)
		case "named-expression":
			define(s, sheet, string(s.Attr("expression")), into)
		}
	}
}

func define(s *xmlscan.Scanner, sheet, formula string, into *workbook.Definitions) {
	base := string(s.Attr("base-cell-address"))
	into.Add(sheet, string(s.Attr("name")), func() string {
		text := string(appendFormula(nil, []byte(formula)))
		// References that are not fixed count from the base.
		if a1.Moved(text, 1, 1) != a1.Moved(text, 0, 0) && !strings.HasSuffix(base, ".$A$1") {
			text += " from " + strconv.Quote(base)
		}
		return a1.Relative(text, 1)
	})
}
