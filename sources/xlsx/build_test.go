package xlsx

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

// parts are the files of a workbook, by name.
type parts map[string]string

const (
	sheetPart    = "xl/worksheets/sheet1.xml"
	relationKind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
)

func relations(kindsAndTargets ...string) string {
	xml := "<Relationships>"
	for i := 0; i < len(kindsAndTargets); i += 2 {
		xml += fmt.Sprintf(`<Relationship Id="r%d" Type="%s%s" Target="%s"/>`,
			i/2, relationKind, kindsAndTargets[i], kindsAndTargets[i+1])
	}
	return xml + "</Relationships>"
}

// bookOf has one sheet with the given rows. Styles 1 to 4 are a date, a time,
// an elapsed time and two decimals.
func bookOf(rows string) parts {
	return parts{
		"_rels/.rels":     relations("officeDocument", "xl/workbook.xml"),
		"xl/workbook.xml": `<workbook><sheets><sheet name="Data" r:id="r0"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": relations(
			"worksheet", "worksheets/sheet1.xml",
			"styles", "styles.xml",
			"sharedStrings", "sharedStrings.xml",
		),
		"xl/styles.xml": `<styleSheet><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="2"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml": `<sst><si><t>zero</t></si><si/><si><r><rPr><b/></rPr><t>青</t></r><r><t>空</t></r><rPh>` +
			`<t>アオ</t></rPh></si></sst>`,
		sheetPart: `<worksheet><dimension ref="A1"/><sheetData>` + rows + `</sheetData></worksheet>`,
	}
}

// with returns a copy with a part replaced, or removed if it is empty.
func (p parts) with(name, content string) parts {
	p = maps.Clone(p)
	p[name] = content
	if content == "" {
		delete(p, name)
	}
	return p
}

// zipped stores the parts uncompressed, so that a test can damage a chosen byte.
func (p parts) zipped(t rapid.TB) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = w.Write([]byte(p[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return file.Bytes()
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(file []byte) (*Book, error) { return Open(bytes.NewReader(file), int64(len(file))) }

// dump lists the filled cells of a workbook's first sheet.
func dump(file []byte) (string, error) {
	book, err := open(file)
	if err != nil {
		return "", err
	}
	var lines []string
	_, err = book.Read(context.Background(), book.Sheets()[0], nil, func(number int, cells []table.Cell) error {
		for column, cell := range cells {
			if cell.Identical(table.Cell{}) {
				continue
			}
			line := fmt.Sprintf("%s%d %s %s", table.Letters(column), number, cell.Type, cell.Bytes)
			if cell.Format != table.General {
				line += " as " + cell.Format.String()
			}
			lines = append(lines, line)
		}
		return nil
	})
	return strings.Join(lines, "; "), err
}
