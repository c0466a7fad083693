package bifftest

import (
	"bytes"
	"slices"

	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

// XLSRecord returns a record of an .xls workbook.
func XLSRecord(kind uint16, fields ...any) []byte {
	body := Bytes(fields...)
	return Bytes(kind, uint16(len(body)), body)
}

// XLS returns the book as Excel 97 saves it.
func (b Book) XLS() []byte { return Container("Workbook", b.Stream(biff.Version8)) }

// Stream returns the records of the book, with some more before its sheets.
// Version5 takes the bytes of text as they are.
func (b Book) Stream(version biff.Version, globals ...[]byte) []byte {
	w := xlsWriter{version: version, uncalculated: b.Uncalculated}
	sheets := make([][]byte, len(b.Sheets))
	for i := range b.Sheets {
		sheets[i] = w.sheet(&b.Sheets[i])
	}
	head := slices.Concat(w.start(0x05), slices.Concat(globals...), XLSRecord(0x22, b.From1904, 0), w.styles())
	tail := slices.Concat(w.sharedStrings(), XLSRecord(0x0a))
	tab := func(s Sheet, at int) []byte { return XLSRecord(0x85, uint32(at), s.Hidden, 0, w.text(s.Name, 1)) }
	at := len(head) + len(tail)
	for _, s := range b.Sheets {
		at += len(tab(s, 0))
	}
	for i, s := range b.Sheets {
		head = append(head, tab(s, at)...)
		at += len(sheets[i])
	}
	return slices.Concat(head, tail, slices.Concat(sheets...))
}

type xlsWriter struct {
	tables
	version      biff.Version
	uncalculated bool
}

func (w *xlsWriter) start(kind uint16) []byte {
	if w.version == biff.Version5 {
		return XLSRecord(0x809, uint16(0x500), kind, uint32(0))
	}
	return XLSRecord(0x809, uint16(0x600), kind, [12]byte{})
}

func (w *xlsWriter) text(text string, countSize int) []byte {
	units := UTF16(text)
	switch {
	case w.version == biff.Version5:
		return Bytes(Bytes(uint16(len(text)))[:countSize], text)
	case len(units) == len(text):
		return Bytes(Bytes(uint16(len(text)))[:countSize], 0, text)
	}
	return Bytes(Bytes(uint16(len(units)))[:countSize], 1, units)
}

func (w *xlsWriter) styles() []byte {
	var formats []byte
	styles := XLSRecord(0xe0, [20]byte{})
	for i, code := range w.codes.texts {
		id := uint16(firstFormat + i)
		formats = append(formats, XLSRecord(0x41e, id, w.text(code, 1+flag(w.version == biff.Version8, 1)))...)
		styles = append(styles, XLSRecord(0xe0, uint16(0), id, [16]byte{})...)
	}
	return append(formats, styles...)
}

// sharedStrings starts a new record where the next string would not fit.
func (w *xlsWriter) sharedStrings() (records []byte) {
	const longest = 8224
	count := uint32(len(w.strings.texts))
	if count == 0 {
		return nil
	}
	kind, body := uint16(0xfc), Bytes(count, count)
	for _, text := range w.strings.texts {
		stored := w.text(text, 2)
		if len(body)+len(stored) > longest {
			records = append(records, XLSRecord(kind, body)...)
			kind, body = 0x3c, nil
		}
		body = append(body, stored...)
	}
	return append(records, XLSRecord(kind, body)...)
}

func (w *xlsWriter) sheet(s *Sheet) []byte {
	records := append(w.start(0x10), XLSRecord(0x20b, [16]byte{})...)
	for y, row := range s.Rows {
		records = append(records, XLSRecord(0x208, uint16(y), [10]byte{}, uint32(flag(s.hides(y+1), 0x20)))...)
		for x, cell := range row {
			value, style := w.styled(cell)
			records = append(records, w.cell(Bytes(uint16(y), uint16(x), uint16(style)), value)...)
		}
	}
	for _, m := range s.Merged {
		corners := []uint16{
			uint16(m.Rows.First - 1),
			uint16(m.Rows.Last - 1),
			uint16(m.Columns.First),
			uint16(m.Columns.Last),
		}
		records = append(records, XLSRecord(0xe5, uint16(1), corners)...)
	}
	return slices.Concat(records, s.Records, XLSRecord(0x0a))
}

func (w *xlsWriter) cell(head []byte, value any) []byte {
	switch v := value.(type) {
	case bool:
		return XLSRecord(0x205, head, v, 0)
	case Error:
		return XLSRecord(0x205, head, v, 1)
	case int:
		return XLSRecord(0x27e, head, int32(v<<2|2))
	case float64:
		return XLSRecord(0x203, head, v)
	case Inline:
		return XLSRecord(0x204, head, w.text(string(v), 2))
	case string:
		if w.version == biff.Version5 {
			return w.cell(head, Inline(v))
		}
		return XLSRecord(0xfd, head, uint32(w.strings.number(v)))
	case Formula:
		return w.formula(head, v)
	}
	return XLSRecord(0x201, head)
}

func (w *xlsWriter) formula(head []byte, f Formula) []byte {
	special := func(kind int, value any) []byte { return Bytes(kind, 0, value, 0, 0, 0, 0xff, 0xff) }
	var result, after []byte
	switch v := f.Result.(type) {
	case bool:
		result = special(1, v)
	case Error:
		result = special(2, v)
	case string:
		result = special(3, 0)
		if v != "" {
			result, after = special(0, 0), XLSRecord(0x207, w.text(v, 2))
		}
	default:
		result = Bytes(v)
	}
	flags := uint16(flag(w.uncalculated, 2))
	return append(XLSRecord(0x06, head, result, flags, uint32(0), uint16(len(f.Tokens)), f.Tokens), after...)
}

// Container returns an OLE file with one stream.
func Container(name string, stream []byte) []byte {
	const (
		size, perSector, inHeader = 512, 128, 109
		end, free                 = 0xffff_fffe, 0xffff_ffff
		shortest                  = 4096 // Shorter streams are stored in another way.
	)
	length := max(shortest, len(stream))
	// The sectors are the stream, the list of contents, the table of sectors, and the index to that.
	contents := (length + size - 1) / size
	tables := contents/(perSector-2) + 1
	indexes := (max(0, tables-inHeader) + perSector - 2) / (perSector - 1)
	firstIndex := contents + 1 + tables

	chain := slices.Repeat([]uint32{free}, tables*perSector)
	for i := range firstIndex + indexes {
		chain[i] = end
		if i < contents-1 {
			chain[i] = uint32(i + 1)
		}
	}
	index := slices.Repeat([]uint32{free}, inHeader+indexes*(perSector-1))
	for i := range tables {
		index[i] = uint32(contents + 1 + i)
	}
	indexAt := func(i int) uint32 {
		if i == indexes {
			return end
		}
		return uint32(firstIndex + i)
	}
	entry := func(name string, kind int, child, start uint32, length int) []byte {
		var units [32]uint16
		count := copy(units[:], UTF16(name)) + 1
		return Bytes(units, uint16(2*count), kind, 1, []uint32{free, free, child}, [36]byte{}, start, uint64(length))
	}
	file := Bytes(
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", [16]byte{}, []uint16{0x3e, 3, 0xfffe, 9, 6}, [10]byte{},
		[]uint32{uint32(tables), uint32(contents), 0, shortest, end, 0, indexAt(0), uint32(indexes)}, index[:inHeader],
		stream, bytes.Repeat([]byte{0}, contents*size-len(stream)),
		entry("Root Entry", 5, 1, end, 0), entry(name, 2, free, 0, length), [256]byte{}, chain,
	)
	for i := range indexes {
		file = append(file, Bytes(index[inHeader+i*(perSector-1):][:perSector-1], indexAt(i+1))...)
	}
	return file
}
