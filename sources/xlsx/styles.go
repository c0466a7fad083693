package xlsx

import (
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

func (b *Book) readStyles(s *xmlscan.Scanner) error {
	codes := map[int]string{}
	var ids []int
	for section := range archive.Children(s) {
		switch string(section) {
		case "numFmts":
			for range archive.Children(s) {
				codes[index(s.Attr("numFmtId"))] = string(appendUnescaped(nil, s.Attr("formatCode")))
			}
		case "cellXfs":
			for range archive.Children(s) {
				ids = append(ids, max(0, index(s.Attr("numFmtId"))))
			}
		}
	}
	b.styles = workbook.StylesOf(ids, codes)
	return nil
}
