package reports

import (
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// encoder writes differences as JSON. The zero value is ready.
type encoder struct {
	cursor
	// sources and columns hold `"name": ` for each of those of the cursor's comparison.
	sources, columns [][]byte
	// ofColumn holds the property that names each column, and unruled those of a difference that nothing rules on.
	ofColumn [][]byte
	unruled  []byte
	// rejected holds the same as columns for those of the last rejected row, which were rejectedNames.
	rejected      [][]byte
	rejectedNames []string
}

func (e *encoder) start(c *comparison) {
	e.enter(c)
	names := c.Result.ColumnNames()
	e.sources = output.JSONNames(c.sourceNames)
	e.columns = output.JSONNames(names)
	e.ofColumn = e.ofColumn[:0]
	for _, name := range names {
		e.ofColumn = append(e.ofColumn, appendColumn(nil, name))
	}
	e.Ruling = suppress.Ruling{}
	e.unruled = e.appendRuling(nil)
}

func appendColumn(out []byte, name string) []byte {
	return output.AppendJSON(append(out, `, "column": `...), name)
}

// appendBatch appends a batch, with a line for each difference.
func (e *encoder) appendBatch(out []byte, b *jsonBatch) []byte {
	if e.of != b.of {
		e.start(b.of)
	}
	out = append(out, b.text...)
	if b.ofMatches {
		return e.appendMatches(out, b)
	}
	start := "\n" + b.indent + `  {"id": "`
	for n := b.from; n < b.to; n++ {
		if n > 0 {
			out = append(out, ',')
		}
		b.of.move(&e.cursor, b.of.at(n))
		out = e.inspector.AppendID(append(out, start...), e.Difference)
		out = append(append(out, `", "kind": "`...), e.kind()...)
		out = e.appendKey(append(out, `", "key": {`...))
		if e.Kind.OfAside() {
			out = appendColumn(out, e.column())
		} else if e.Column >= 0 {
			out = append(out, e.ofColumn[e.Column]...)
		}
		switch {
		case e.Kind.OfCell():
			out = e.appendCell(out)
		case e.Kind.OfAside():
			out = e.appendAside(out)
		case e.Kind == compare.KindRejected:
			out = e.appendRejection(out)
		default:
			out = e.appendAbsence(out)
		}
		if e.Ruling == (suppress.Ruling{}) {
			out = append(out, e.unruled...)
		} else {
			out = e.appendRuling(out)
		}
		out = append(out, '}')
	}
	return out
}

func (e *encoder) appendKey(out []byte) []byte {
	if e.Record == nil {
		return append(out, '}')
	}
	for i, column := range e.result.Key {
		out = append(comma(out, i), e.columns[column]...)
		if part := e.inspector.KeyPart(e.Record, column); len(part) == 0 {
			out = e.appendEmpty(out, e.Record.In.First(), column)
		} else {
			out = output.AppendJSON(out, part)
		}
	}
	out = append(out, '}')
	if e.Record.Occurrence > 0 {
		out = strconv.AppendInt(append(out, `, "occurrence": `...), int64(e.Record.Occurrence), 10)
	}
	return out
}

// appendEmpty writes null, unless the sources tell that from empty text.
func (e *encoder) appendEmpty(out []byte, source, column int) []byte {
	if e.inspector.Value(e.Record, source, column).Kind == table.Text {
		return append(out, `""`...)
	}
	return append(out, "null"...)
}

func (e *encoder) appendValue(out []byte, source, column int) []byte {
	if text := e.inspector.Cell(e.Record, source, column).Bytes; len(text) > 0 {
		return output.AppendJSON(out, text)
	}
	return e.appendEmpty(out, source, column)
}

func (e *encoder) appendCell(out []byte) []byte {
	out = append(out, `, "values": {`...)
	first := e.In.First()
	for source := range e.In.All() {
		out = e.appendValue(append(comma(out, source-first), e.sources[source]...), source, e.Column)
	}
	if e.storedApart() {
		out = append(out, `}, "`...)
		out = append(out, e.kind()...)
		out = append(out, `s": {`...)
		for source := range e.In.All() {
			out = output.AppendJSON(append(comma(out, source-first), e.sources[source]...), e.storage(source))
		}
	}
	return e.appendSources(append(out, `}, "outliers": `...), e.Outliers)
}

func (e *encoder) appendAside(out []byte) []byte {
	aside := e.aside()
	out = append(out, `, "values": {`...)
	for source := range e.In.All() {
		out = append(comma(out, source-e.In.First()), e.sources[source]...)
		out = output.AppendJSON(out, aside.Texts[source])
	}
	out = append(out, `}, "missing_from": `...)
	if e.Kind == compare.KindTable {
		return appendStrings(out, e.of.lacking())
	}
	return e.appendSources(out, aside.Missing)
}

// appendAbsence writes who lacks a row or column, and the row as the first source that has it wrote it.
func (e *encoder) appendAbsence(out []byte) []byte {
	out = e.appendSources(append(out, `, "missing_from": `...), e.result.Missing(e.Difference))
	if e.Kind != compare.KindRow {
		return out
	}
	if e.Duplicate {
		out = append(out, `, "duplicate": true`...)
	}
	out = append(out, `, "row": {`...)
	source, written := e.In.First(), 0
	for column := range e.result.Columns {
		if own := &e.result.Columns[column]; own.In.Has(source) && !own.Item {
			out = e.appendValue(append(comma(out, written), e.columns[column]...), source, column)
			written++
		}
	}
	out = append(out, '}')
	if day := e.Record.CarriedFrom(source); day != "" {
		out = output.AppendJSON(append(out, `, "carried_from": `...), day)
	}
	return out
}

func (e *encoder) appendRejection(out []byte) []byte {
	rejection := e.Record.Rejection
	out = output.AppendJSON(append(out, `, "source": `...), e.names(e.In))
	out = output.AppendJSON(append(out, `, "message": `...), rejection.Reason)
	out = append(out, `, "row": {`...)
	cells := rejection.Cells()
	if !slices.Equal(e.rejectedNames, rejection.Columns) {
		e.rejected, e.rejectedNames = output.JSONNames(rejection.Columns), rejection.Columns
	}
	for i, name := range e.rejected {
		out = append(comma(out, i), name...)
		if len(cells[i].Bytes) == 0 {
			out = append(out, "null"...)
		} else {
			out = output.AppendJSON(out, cells[i].Bytes)
		}
	}
	return append(out, '}')
}

func (e *encoder) appendSources(out []byte, set compare.SourceSet) []byte {
	out = append(out, '[')
	for source := range set.All() {
		out = output.AppendJSON(comma(out, source-set.First()), e.result.Sources[source].Name)
	}
	return append(out, ']')
}

func (e *encoder) appendRuling(out []byte) []byte {
	out = output.AppendJSON(append(out, `, "verdict": `...), e.Verdict())
	out = strconv.AppendBool(append(out, `, "open": `...), e.Open())
	if e.Finding != nil {
		out = e.appendFinding(out)
	}
	if e.Entry != nil {
		out = appendNote(out, e.Entry)
	}
	if e.Held != nil {
		out = output.AppendJSON(append(out, `, "proposed": {"state": `...), e.Held.Standing().State.String())
		out = output.AppendJSON(append(out, `, "verdict": `...), e.Held.Verdict)
		out = append(appendNote(out, e.Held), '}')
	}
	if e.Lapsed != nil {
		out = output.AppendJSON(append(out, `, "previous": {"verdict": `...), e.Lapsed.Verdict)
		out = append(appendNote(out, e.Lapsed), '}')
	}
	if e.FollowUp != nil {
		out = e.appendFollowUp(out)
	}
	return out
}

func (e *encoder) appendFollowUp(out []byte) []byte {
	if owner := e.Owner(); owner != "" {
		out = output.AppendJSON(append(out, `, "owner": `...), owner)
		out = appendSignature(append(out, `, "assigned": {`...), e.FollowUp.Assignment.Note)
	}
	if len(e.Comments()) == 0 {
		return out
	}
	out = append(out, `, "comments": [`...)
	for i, comment := range e.Comments() {
		out = output.AppendJSON(append(comma(out, i), `{"text": `...), comment.Comment)
		out = appendSignature(append(out, ", "...), comment.Note)
	}
	return append(out, ']')
}

// appendSignature ends an object with who wrote a note, and when.
func appendSignature(out []byte, n suppress.Note) []byte {
	out = output.AppendJSON(append(out, `"author": `...), n.Author)
	out = output.AppendJSON(append(out, `, "date": `...), dateCell(n.Date).Text)
	return append(out, '}')
}

func (e *encoder) appendFinding(out []byte) []byte {
	out = output.AppendJSON(append(out, `, "rule": `...), e.Finding.Rule)
	if e.Entry == nil && e.Finding.Reason != "" {
		out = output.AppendJSON(append(out, `, "reason": `...), e.Finding.Reason)
	}
	if e.Finding.EvidenceFrom == "" {
		return out
	}
	out = append(out, `, "evidence": {`...)
	for i, field := range e.Finding.Evidence {
		out = output.AppendJSON(comma(out, i), field.Name)
		out = output.AppendJSON(append(out, ": "...), field.Text)
	}
	return output.AppendJSON(append(out, `}, "evidence_from": `...), e.Finding.EvidenceFrom)
}

func appendNote(out []byte, entry *suppress.Entry) []byte {
	out = output.AppendJSON(append(out, `, "reason": `...), entry.Reason)
	out = output.AppendJSON(append(out, `, "author": `...), entry.Author)
	if editors := entry.Editors(); editors != nil {
		out = appendStrings(append(out, `, "edited_by": `...), editors)
	}
	if approver := entry.ApprovedBy(); approver != "" {
		out = output.AppendJSON(append(out, `, "approved_by": `...), approver)
	}
	return output.AppendJSON(append(out, `, "suppression": `...), entry.ID)
}
