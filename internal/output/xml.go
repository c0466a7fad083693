package output

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/words"
)

// WriteXML writes a table with an element per row, and in that one per column.
// Totals are attributes of the root, so that the rows are all that repeats.
func WriteXML(ctx context.Context, w *bufio.Writer, t Table, totals []Total) error {
	fmt.Fprintf(w, `%s<rows schema="%d"`, xml.Header, Schema)
	for _, total := range totals {
		fmt.Fprintf(w, "\n  %s=\"%s\"", xmlName(total.Name), AppendXML(nil, total.Value.Text))
	}
	w.WriteString(">\n")
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = xmlName(column)
	}
	names = distinct(names)
	err := t.Stream(ctx, w, func(dst []byte, row []Cell) []byte {
		dst = append(dst, "  <row>"...)
		for i := range row {
			dst = appendXMLCell(dst, names[i], &row[i])
		}
		return append(dst, "</row>\n"...)
	})
	w.WriteString("</rows>\n")
	return err
}

// appendXMLCell writes a list as a repeated element, which is how one is read.
func appendXMLCell(dst []byte, name string, cell *Cell) []byte {
	elements, _ := cell.list()
	if len(elements) == 0 {
		return appendElement(dst, name, cell.Text)
	}
	for _, element := range elements {
		text, plain := element.(string)
		if !plain && element != nil {
			text = string(appendJSONElement(nil, element))
		}
		dst = appendElement(dst, name, []byte(text))
	}
	return dst
}

func appendElement(dst []byte, name string, text []byte) []byte {
	dst = append(append(dst, '<'), name...)
	if len(text) == 0 {
		return append(dst, "/>"...)
	}
	dst = AppendXML(append(dst, '>'), text)
	dst = append(dst, "</"...)
	dst = append(dst, name...)
	return append(dst, '>')
}

// AppendXML appends text that is safe in an element or an attribute, of XML or HTML.
func AppendXML(dst, text []byte) []byte {
	for _, c := range xmlSafe(text) {
		switch c {
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		case '&':
			dst = append(dst, "&amp;"...)
		case '"':
			dst = append(dst, "&quot;"...)
		case '\t':
			dst = append(dst, "&#9;"...)
		case '\n':
			dst = append(dst, "&#10;"...)
		case '\r':
			dst = append(dst, "&#13;"...)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// xmlSafe draws the characters that XML cannot hold, even escaped, as symbols.
func xmlSafe(text []byte) []byte {
	if plainASCII(text) {
		return text
	}
	return bytes.Map(func(r rune) rune {
		switch {
		case r < ' ' && r != '\t' && r != '\n' && r != '\r':
			r, _ = utf8.DecodeRuneInString(words.Printable(string(r)))
		case r == 0xfffe || r == 0xffff:
			r = utf8.RuneError
		}
		return r
	}, text)
}

// xmlName puts _ for each character that an element's name cannot have. Column
// names match whichever of space and _ they use, so most read back the same.
func xmlName(column string) string {
	name := strings.Map(func(r rune) rune {
		if isXMLName("a" + string(r) + "a") {
			return r
		}
		return '_'
	}, strings.TrimSpace(column))
	if !isXMLName(name) {
		return "_" + name
	}
	return name
}

// isXMLName asks the standard library, which has the tables of name characters.
func isXMLName(name string) bool {
	token, _ := xml.NewDecoder(strings.NewReader("<" + name + "/>")).RawToken()
	element, ok := token.(xml.StartElement)
	return ok && element.Name.Local == name && !strings.Contains(name, ":")
}
