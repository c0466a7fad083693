package ods

import (
	"strings"

	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// styles are a workbook's styles, each by its name.
type styles struct {
	cells        map[string]*workbook.Style // made by resolve
	hiddenSheets map[string]bool

	parents, formatNames map[string]string // of the styles of cells
	formats              map[string]numberFormat
}

func newStyles() styles {
	return styles{
		cells:        map[string]*workbook.Style{},
		hiddenSheets: map[string]bool{},
		parents:      map[string]string{},
		formatNames:  map[string]string{},
		formats:      map[string]numberFormat{},
	}
}

func (all *styles) read(s *xmlscan.Scanner) {
	for element := range archive.Children(s) {
		name := string(s.Attr("name"))
		switch kind, family := string(element), string(s.Attr("family")); {
		case name == "":
		case kind == "style" && family == "table-cell":
			all.parents[name] = string(s.Attr("parent-style-name"))
			delete(all.formatNames, name)
			if format := s.Attr("data-style-name"); len(format) > 0 {
				all.formatNames[name] = string(format)
			}
		case kind == "style" && family == "table":
			for range archive.Children(s) {
				all.hiddenSheets[name] = all.hiddenSheets[name] || string(s.Attr("display")) == "false"
			}
		case strings.HasSuffix(kind, "-style"):
			all.formats[name] = readFormat(s)
		}
	}
}

// resolve works out the styles of cells, once all have been read.
func (all *styles) resolve() {
	byFormat := map[string]*workbook.Style{}
	for name := range all.parents {
		format := workbook.Inherited(name, all.parents, all.formatNames)
		if byFormat[format] == nil {
			byFormat[format] = new(workbook.RebuiltStyle(all.formats[format].code(all.formats)))
		}
		all.cells[name] = byFormat[format]
	}
}
