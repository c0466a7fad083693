package output

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

// Schema is the version of the JSON and XML that tieout writes.
const Schema = 1

// asItIs marks the bytes that stand for themselves in a JSON string.
var asItIs = func() (marked [256]bool) {
	for c := ' '; c <= '~'; c++ {
		marked[c] = c != '"' && c != '\\'
	}
	return marked
}()

// AppendJSON appends text as a JSON string. Every control character is escaped,
// so the result is also safe on a terminal.
func AppendJSON[T string | []byte](dst []byte, text T) []byte {
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(text); {
		c := text[i]
		if asItIs[c] {
			i++
			continue
		}
		if 0xc3 <= c && c <= 0xdf && i+1 < len(text) && text[i+1]&0xc0 == 0x80 { // a letter of two bytes
			i += 2
			continue
		}
		r, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		i += size
		if size > 1 && !unicode.IsControl(r) && r != '\u2028' && r != '\u2029' {
			continue
		}
		dst = append(dst, text[start:i-size]...)
		start = i
		switch r {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		case '\t':
			dst = append(dst, `\t`...)
		default:
			const hex = "0123456789abcdef"
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
	}
	return append(append(dst, text[start:]...), '"')
}

// JSONNames returns `"name": ` for each name, with repeats numbered.
func JSONNames(names []string) [][]byte {
	encoded := make([][]byte, len(names))
	for i, name := range distinct(names) {
		encoded[i] = append(AppendJSON(nil, name), ": "...)
	}
	return encoded
}

// WriteJSON writes a table as an object with its totals and its rows, a row to a line.
func WriteJSON(ctx context.Context, w *bufio.Writer, t Table, totals []Total) error {
	return writeJSON(ctx, w, t, totals, flatJSON(t))
}

// rowEncoder appends a row.
type rowEncoder func(dst []byte, row []Cell) []byte

func flatJSON(t Table) rowEncoder {
	names := JSONNames(t.Columns)
	return func(dst []byte, row []Cell) []byte { return appendJSONRow(dst, names, row) }
}

// writeJSONTable writes JSON or JSON Lines.
func writeJSONTable(ctx context.Context, w *bufio.Writer, format Format, t Table, nested bool) (err error) {
	encode := flatJSON(t)
	if nested {
		if encode, err = nestedJSON(ctx, t); err != nil {
			return err
		}
	}
	if format == JSON {
		return writeJSON(ctx, w, t, nil, encode)
	}
	return t.Stream(ctx, w, func(dst []byte, row []Cell) []byte { return append(encode(dst, row), '\n') })
}

func writeJSON(ctx context.Context, w *bufio.Writer, t Table, totals []Total, encode rowEncoder) error {
	fmt.Fprintf(w, "{\n  \"schema\": %d,\n", Schema)
	for _, total := range totals {
		value := total.Value.Value.Text
		if total.Value.Kind() != table.Number {
			value = appendJSONCell(nil, &total.Value)
		}
		fmt.Fprintf(w, "  %s: %s,\n", AppendJSON(nil, total.Name), value)
	}
	w.WriteString(`  "rows": [`)
	before := "\n    "
	after := "]\n}\n"
	err := t.Stream(ctx, w, func(dst []byte, row []Cell) []byte {
		dst = append(dst, before...)
		before, after = ",\n    ", "\n  ]\n}\n"
		return encode(dst, row)
	})
	w.WriteString(after)
	return err
}

func appendJSONRow(dst []byte, names [][]byte, row []Cell) []byte {
	dst = append(dst, '{')
	for i := range row {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = appendJSONCell(append(dst, names[i]...), &row[i])
	}
	return append(dst, '}')
}

func appendJSONCell(dst []byte, cell *Cell) []byte {
	if elements, ok := cell.list(); ok {
		return appendJSONElement(dst, elements)
	}
	if cell.Null() {
		return append(dst, "null"...)
	}
	return AppendJSON(dst, cell.Text)
}

// list returns the elements of a list: strings, nils and further lists.
func (c *Cell) list() ([]any, bool) {
	if c.Type != table.TypeList {
		return nil, false
	}
	var elements []any
	err := json.Unmarshal(c.Text, &elements)
	return elements, err == nil
}

func appendJSONElement(dst []byte, element any) []byte {
	switch element := element.(type) {
	case nil:
		return append(dst, "null"...)
	case []any:
		dst = append(dst, '[')
		for i, inner := range element {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = appendJSONElement(dst, inner)
		}
		return append(dst, ']')
	}
	return AppendJSON(dst, fmt.Sprint(element))
}
