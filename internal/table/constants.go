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
		// The cells go in front, since a row may end before its last field.
		for i, field := range part.Fields {
			if field >= 0 {
				part.Fields[i] += len(filled)
			}
		}
		part.Fields = append(part.Fields, fields...)
		if len(filled) > 0 {
			part.Rows = withPrefix(part.Rows, rowStart(filled, part.Separator))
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

// prefixedRows are other rows with the same bytes before each.
type prefixedRows struct {
	Rows
	prefix []byte
	size   int64
}

func withPrefix(rows Rows, prefix []byte) Rows {
	r := &prefixedRows{Rows: rows, prefix: prefix, size: rows.Size()}
	var first Block
	if more, _ := rows.Blocks().Next(&first); more { // a fault shows again in a scan
		r.size += r.size * int64(len(first.Rows)*len(prefix)) / int64(max(1, len(first.Data)))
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
	data := make([]byte, 0, len(block.Data)+len(block.Rows)*len(c.rows.prefix))
	for i, span := range block.Rows {
		start := len(data)
		data = append(data, c.rows.prefix...)
		data = append(data, block.Row(span)...)
		block.Rows[i] = Span{Start: uint32(start), End: uint32(len(data)), Line: span.Line}
	}
	c.rows.Rows.Release(block)
	block.Data = data
	return true, nil
}
