package spreadsheetml

import (
	"strings"

	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// defaultStyle is the id of the style of cells that have no other.
const defaultStyle = "Default"

// readStyles returns the styles by their ids.
func readStyles(s *xmlscan.Scanner) map[string]*workbook.Style {
	parents := map[string]string{}
	own := map[string]workbook.Style{}
	for range archive.Children(s) {
		id := string(s.Attr("ID"))
		parents[id] = string(s.Attr("Parent"))
		for name := range archive.Children(s) {
			if string(name) == "NumberFormat" {
				code := strings.ReplaceAll(string(s.Attr("Format")), "[ENG]", "")
				own[id] = workbook.RebuiltStyle(workbook.NamedCode(code))
			}
		}
	}
	delete(parents, "")
	delete(own, "")
	styles := map[string]*workbook.Style{}
	for id := range parents {
		styles[id] = new(workbook.Inherited(id, parents, own))
	}
	return styles
}
