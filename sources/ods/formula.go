package ods

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

var (
	dialect = words.Pattern(`^[a-z]+:=`)
	// formulaPart matches quoted text whole, so that nothing in it passes for a reference or a separator.
	formulaPart = words.Pattern(`"[^"]*"|\[(?:'[^']*'|[^\]'])*\]|;`)
	rangeEnd    = words.Pattern(`\$?((?:'[^']*')+|[^\[:.']*)\.([^:\]]*)`)
)

// appendFormula appends a formula as an .xlsx has it: of:=SUM([.A1:.B2];3) is =SUM(A1:B2,3).
func appendFormula(dst, formula []byte) []byte {
	text := strings.TrimPrefix(string(formula[len(dialect().Find(formula)):]), "=")
	text = formulaPart().ReplaceAllStringFunc(text, func(part string) string {
		switch part[0] {
		case ';':
			return ","
		case '[':
			return rangeEnd().ReplaceAllStringFunc(part[1:len(part)-1], withSheet)
		}
		return part
	})
	return append(append(dst, '='), text...)
}

func withSheet(end string) string {
	parts := rangeEnd().FindStringSubmatch(end)
	if parts[1] == "" {
		return parts[2]
	}
	return parts[1] + "!" + parts[2]
}
