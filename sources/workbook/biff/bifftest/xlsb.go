package bifftest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/klauspost/compress/zip"
)

// XLSBRecord returns a record of an .xlsb workbook.
func XLSBRecord(kind uint64, fields ...any) []byte {
	body := Bytes(fields...)
	return append(binary.AppendUvarint(binary.AppendUvarint(nil, kind), uint64(len(body))), body...)
}

// Wide returns text as .xlsb stores it.
func Wide(text string) []byte {
	units := UTF16(text)
	return Bytes(uint32(len(units)), units)
}

// Parts are the files of an .xlsb workbook, by name.
type Parts map[string][]byte

// XLSB returns the book as a binary workbook.
func (b Book) XLSB() []byte { return b.Parts().Zipped(zip.Deflate) }

// Zipped returns the parts as a zip file, packed by a method such as zip.Store.
func (p Parts) Zipped(method uint16) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		// Nothing that writes to memory can fail.
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = w.Write(p[name])
	}
	_ = archive.Close()
	return file.Bytes()
}

func relationship(id, kind, target string) string {
	const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
	return fmt.Sprintf(`<Relationship Id="%s" Type="%s%s" Target="%s"/>`, id, kinds, kind, target)
}

func relationships(all string) []byte { return []byte("<Relationships>" + all + "</Relationships>") }

// Parts returns those of the book, with some more records after its list of sheets.
func (b Book) Parts(globals ...[]byte) Parts {
	var w xlsbWriter
	parts := Parts{"_rels/.rels": relationships(relationship("main", "officeDocument", "xl/workbook.bin"))}
	main := slices.Concat(XLSBRecord(131), XLSBRecord(153, b.From1904, [11]byte{}), XLSBRecord(143))
	links := ""
	for i := range b.Sheets {
		s := &b.Sheets[i]
		id := fmt.Sprint("sheet", i+1)
		parts["xl/worksheets/"+id+".bin"] = w.sheet(s)
		links += relationship(id, "worksheet", "worksheets/"+id+".bin")
		main = append(main, XLSBRecord(156, uint32(flag(s.Hidden, 1)), uint32(i+1), Wide(id), Wide(s.Name))...)
	}
	calculation := XLSBRecord(157, [24]byte{}, b.Uncalculated, 0)
	parts["xl/workbook.bin"] = slices.Concat(
		main,
		XLSBRecord(144),
		slices.Concat(globals...),
		calculation,
		XLSBRecord(132),
	)
	parts["xl/_rels/workbook.bin.rels"] = relationships(links)
	parts["xl/styles.bin"] = w.styles()
	parts["xl/sharedStrings.bin"] = w.sharedStrings()
	return parts
}

type xlsbWriter struct{ tables }

func (w *xlsbWriter) styles() []byte {
	count := uint32(len(w.codes.texts))
	formats := XLSBRecord(615, count)
	styles := slices.Concat(XLSBRecord(617, count+1), XLSBRecord(47, [16]byte{}))
	for i, code := range w.codes.texts {
		id := uint16(firstFormat + i)
		formats = append(formats, XLSBRecord(44, id, Wide(code))...)
		styles = append(styles, XLSBRecord(47, uint16(0), id, [12]byte{})...)
	}
	named := slices.Concat(XLSBRecord(626, uint32(1)), XLSBRecord(47, uint16(0), uint16(14), [12]byte{}), XLSBRecord(627))
	return slices.Concat(XLSBRecord(278), formats, XLSBRecord(616), named, styles, XLSBRecord(618), XLSBRecord(279))
}

func (w *xlsbWriter) sharedStrings() []byte {
	count := uint32(len(w.strings.texts))
	records := XLSBRecord(159, count, count)
	for _, text := range w.strings.texts {
		records = append(records, XLSBRecord(19, 0, Wide(text))...)
	}
	return append(records, XLSBRecord(160)...)
}

func (w *xlsbWriter) sheet(s *Sheet) []byte {
	var rows []byte
	width := 1
	for y, row := range s.Rows {
		width = max(width, len(row))
		rows = append(rows, XLSBRecord(0, uint32(y), [7]byte{}, flag(s.hides(y+1), 0x10), [5]byte{})...)
		for x, cell := range row {
			value, style := w.styled(cell)
			rows = append(rows, w.cell(Bytes(uint32(x), uint32(style)), value)...)
		}
	}
	size := XLSBRecord(148, []uint32{0, uint32(max(0, len(s.Rows)-1)), 0, uint32(width - 1)})
	records := slices.Concat(XLSBRecord(129), size, XLSBRecord(145), rows, s.Records, XLSBRecord(146))
	for _, m := range s.Merged {
		corners := []uint32{
			uint32(m.Rows.First - 1),
			uint32(m.Rows.Last - 1),
			uint32(m.Columns.First),
			uint32(m.Columns.Last),
		}
		records = append(records, XLSBRecord(176, corners)...)
	}
	return append(records, XLSBRecord(130)...)
}

func (w *xlsbWriter) cell(head []byte, value any) []byte {
	switch v := value.(type) {
	case int:
		return XLSBRecord(2, head, int32(v<<2|2))
	case Error:
		return XLSBRecord(3, head, v)
	case bool:
		return XLSBRecord(4, head, v)
	case float64:
		return XLSBRecord(5, head, v)
	case Inline:
		return XLSBRecord(6, head, Wide(string(v)))
	case string:
		return XLSBRecord(7, head, uint32(w.strings.number(v)))
	case Formula:
		formula := Bytes(uint16(0), uint32(len(v.Tokens)), v.Tokens, uint32(0))
		switch result := v.Result.(type) {
		case string:
			return XLSBRecord(8, head, Wide(result), formula)
		case bool:
			return XLSBRecord(10, head, result, formula)
		case Error:
			return XLSBRecord(11, head, result, formula)
		}
		return XLSBRecord(9, head, v.Result, formula)
	}
	return XLSBRecord(1, head)
}
