package table

import "strings"

// AddConstants adds columns that each have one text in every row. An empty text is null.
func (t *Table) AddConstants(names, texts []string) {
	var filled []Cell
	fields := make([]int, len(names))
	for i, name := range names {
		t.Columns = append(t.Columns, Column{Name: name})
		fields[i] = -1
		if texts[i] != "" {
			fields[i] = len(filled)
			filled = append(filled, Cell{Bytes: []byte(texts[i])})
		}
	}
	for _, part := range t.Parts {
		part.shiftFields(len(filled))
		part.Fields = append(part.Fields, fields...)
		if len(filled) > 0 {
			part.Rows = withPrefixes(part.Rows, nil, [][]byte{rowStart(filled, part.Separator)})
		}
	}
}

// AddSections adds a field to a part, with the title of each row's section.
func (p *Part) AddSections(sections []Section) {
	prefixes := make([][]byte, len(sections))
	for i, section := range sections {
		prefixes[i] = rowStart([]Cell{{Bytes: []byte(section.Title)}}, p.Separator)
	}
	p.shiftFields(1)
	p.Fields = append(p.Fields, 0)
	p.Rows = withPrefixes(p.Rows, sections, prefixes)
}

// shiftFields makes room for cells in front, since a row may end before its last field.
func (p *Part) shiftFields(by int) {
	for i, field := range p.Fields {
		if field >= 0 {
			p.Fields[i] += by
		}
	}
}

// rowStart returns cells as the start of a packed or a delimited row.
func rowStart(cells []Cell, separator string) []byte {
	if separator == "" {
		return Pack(cells)
	}
	var start []byte
	for _, cell := range cells {
		text := string(cell.Bytes)
		if strings.ContainsAny(text, separator+"\"\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		start = append(start, text+separator...)
	}
	return start
}

// prefixedRows are other rows with some bytes before each.
type prefixedRows struct {
	Rows
	// prefixes go with the sections. Without those there is one.
	sections []Section
	prefixes [][]byte
	size     int64
}

func withPrefixes(rows Rows, sections []Section, prefixes [][]byte) Rows {
	r := &prefixedRows{Rows: rows, sections: sections, prefixes: prefixes, size: rows.Size()}
	var first Block
	if more, _ := rows.Blocks().Next(&first); more { // a fault shows again in a scan
		r.size += r.size * int64(len(first.Rows)*len(prefixes[0])) / int64(max(1, len(first.Data)))
	}
	return r
}

// Size takes the rows to be as long as the first ones, since counting them would take a pass.
func (r *prefixedRows) Size() int64 { return r.size }

// Release leaves a block to the garbage collector, which keeps it for whoever still holds it.
func (*prefixedRows) Release(*Block) {}

func (r *prefixedRows) Blocks() Cursor { return &prefixedCursor{rows: r, input: r.Rows.Blocks()} }

type prefixedCursor struct {
	rows  *prefixedRows
	input Cursor
}

func (c *prefixedCursor) Next(block *Block) (bool, error) {
	if more, err := c.input.Next(block); !more || err != nil {
		return false, err
	}
	data := make([]byte, 0, len(block.Data)+len(block.Rows)*len(c.rows.prefixes[0]))
	for i, span := range block.Rows {
		start := len(data)
		section := SectionAt(c.rows.sections, block.Line+int(span.Line))
		data = append(data, c.rows.prefixes[section]...)
		data = append(data, block.Row(span)...)
		block.Rows[i] = Span{Start: uint32(start), End: uint32(len(data)), Line: span.Line}
	}
	c.rows.Rows.Release(block)
	block.Data = data
	return true, nil
}
