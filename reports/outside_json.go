package reports

import (
	"bufio"
	"context"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
)

// writeOutsideJSON writes the form that docs/result.schema.json calls outside.
func (l *arranger) writeOutsideJSON(ctx context.Context, w *bufio.Writer) error {
	fmt.Fprintf(w, "{\n  \"schema\": %d,\n  \"items\": %d,\n", output.Schema, l.share().listed)
	if l.set.Err() != nil {
		w.WriteString("  \"incomplete\": true,\n")
	}
	w.WriteString(`  "differences": [`)
	before := "\n    "
	at := new(cursor)
	var line []byte
	for c, i := range l.where(everyOne) {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.move(at, i)
		line = at.appendOutsideJSON(append(line[:0], before...), l.stacked)
		w.Write(line)
		before = ",\n    "
	}
	_, err := w.WriteString("\n  ]\n}\n")
	return err
}

// appendOutsideJSON appends a difference under the names that the JSON result has for it.
func (at *cursor) appendOutsideJSON(out []byte, stacked bool) []byte {
	name := func(name string) { out = append(output.AppendJSON(append(out, ", "...), name), ": "...) }
	text := func(property, text string) {
		if text != "" {
			name(property)
			out = output.AppendJSON(out, text)
		}
	}
	out = output.AppendJSON(append(out, `{"id": `...), at.id())
	if stacked {
		text("table", at.of.tableName)
	}
	text("kind", at.kind())
	out = append(out, `, "key": {`...)
	for part := 0; at.Record != nil && part < len(at.of.keyColumns); part++ {
		out = appendMember(comma(out, part), at.of.keyColumns[part], at.keyPart(part))
	}
	out = append(out, '}')
	if n := at.occurrence().Text; len(n) > 0 {
		name("occurrence")
		out = append(out, n...)
	}
	text("column", at.column())
	if at.Kind.OfCell() || at.Kind.OfAside() {
		out = append(out, `, "values": {`...)
		for source := range at.In.All() {
			out = appendMember(comma(out, source-at.In.First()), at.of.sourceNames[source], at.value(source))
		}
		out = append(out, '}')
	}
	text("stored", at.stored())
	switch {
	case at.Kind.OfCell():
		name("outliers")
		out = appendStrings(out, at.result.Names(at.Outliers))
	case at.Kind != compare.KindRejected:
		name("missing_from")
		out = appendStrings(out, at.missingNames())
	}
	text("message", at.rejection())
	text("verdict", at.verdict())
	name("open")
	out = strconv.AppendBool(out, at.Open())
	text("reason", at.reason())
	return append(out, '}')
}

func appendMember(out []byte, name string, cell output.Cell) []byte {
	out = append(output.AppendJSON(out, name), ": "...)
	if cell.Null() {
		return append(out, "null"...)
	}
	return output.AppendJSON(out, cell.Text)
}
