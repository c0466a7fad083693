package reports

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/suppress"
)

// writeJSON writes the result that docs/result.schema.json describes. It holds no
// line numbers or times, so the same data always gives the same bytes.
func (c *comparison) writeJSON(ctx context.Context, w *bufio.Writer) error {
	c.writeJSONHead(w)
	w.WriteString(`  "differences": [`)
	if err := c.writeJSONDifferences(ctx, w); err != nil {
		return err
	}
	if c.count() > 0 {
		w.WriteString("\n  ")
	}
	_, err := w.WriteString("]\n}\n")
	return err
}

func (c *comparison) writeJSONHead(w io.Writer) {
	r, cells := c.Result, c.Result.Cells
	line := func(format string, values ...any) { fmt.Fprintf(w, "  "+format+",\n", values...) }
	rate := func(rate compare.Rate) []byte {
		if rate.Of == 0 {
			return []byte("null")
		}
		return fractionCell(rate, resultPlaces).Text
	}
	var sources, verdicts []byte
	for s, source := range r.Sources {
		sources = fmt.Appendf(sources, "\n    "+`{"name": %s, "rows": %d, "only": %d, "missing": %d, "unshared_columns": %s},`,
			output.AppendJSON(nil, source.Name), source.Rows, source.Only, source.Missing, appendStrings(nil, r.Unshared(s)))
	}
	for i, verdict := range slices.Sorted(maps.Keys(c.Outcome.Verdicts)) {
		verdicts = fmt.Appendf(output.AppendJSON(comma(verdicts, i), verdict), ": %d", c.Outcome.Verdicts[verdict])
	}
	fmt.Fprintln(w, "{")
	line(`"schema": %d`, output.Schema)
	line(`"result": %q`, c.Status())
	line(`"key": %s`, appendStrings(nil, r.KeyNames()))
	line(`"sources": [%s`+"\n  ]", sources[:len(sources)-1])
	line(`"rows": {"paired": %d, "different": %d}`, r.Rows.Paired, r.Rows.Different)
	line(`"cells": {"compared": %d, "equal": %d, "different": %d, "uncompared": %d, "respelled": %d, "tolerated": %d}`,
		cells.Compared, cells.Equal(), cells.Different, cells.Uncompared, cells.Respelled, cells.Tolerated)
	line(`"match_rate": {"paired": %s, "overall": %s}`, rate(cells.Paired()), rate(cells.Overall()))
	line(`"open": %d`, c.Outcome.Open)
	line(`"explained": %d`, c.Outcome.Explained)
	line(`"verdicts": {%s}`, verdicts)
	line(`"notes": %s`, appendStrings(nil, c.AllNotes()))
	if p := r.Pushdown; p != nil {
		line(`"pushdown": {"engine": %q, "rows_fetched": %d}`, p.Engine, p.RowsFetched)
	}
	if c.only != nil {
		line(`"filtered": {"listed": %d, "of": %d}`, c.count(), len(r.Differences))
	}
}

// comma appends what goes before the ith item of a list.
func comma(dst []byte, i int) []byte {
	if i > 0 {
		return append(dst, ", "...)
	}
	return dst
}

func appendStrings(dst []byte, texts []string) []byte {
	dst = append(dst, '[')
	for i, text := range texts {
		dst = output.AppendJSON(comma(dst, i), text)
	}
	return append(dst, ']')
}

// batch is how many differences a core encodes between writes.
const batch = 512

// writeJSONDifferences encodes batches on all cores. The turn to write goes round
// the workers in order.
func (c *comparison) writeJSONDifferences(ctx context.Context, w io.Writer) error {
	batches := (c.count() + batch - 1) / batch
	turns := make([]chan struct{}, max(1, min(runtime.GOMAXPROCS(0), batches)))
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group sync.WaitGroup
	for worker := range turns {
		group.Go(func() {
			e := c.newEncoder()
			for n := worker; n < batches; n += len(turns) {
				encoded := e.encode(n*batch, min((n+1)*batch, c.count()))
				select {
				case <-ctx.Done():
					return
				case <-turns[worker]:
				}
				if _, err := w.Write(encoded); err != nil {
					stop(err)
				}
				turns[(worker+1)%len(turns)] <- struct{}{}
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// encoder writes differences as JSON.
type encoder struct {
	*cursor
	comparison *comparison
	// sources and columns hold `"name": ` for each.
	sources, columns [][]byte
	out              []byte
}

func (c *comparison) newEncoder() *encoder {
	names := make([]string, len(c.Result.Sources))
	for s, source := range c.Result.Sources {
		names[s] = source.Name
	}
	return &encoder{cursor: c.cursor(), comparison: c, sources: output.JSONNames(names), columns: output.JSONNames(c.Result.ColumnNames())}
}

// encode returns a range of the listed differences, a line each.
func (e *encoder) encode(from, to int) []byte {
	out := e.out[:0]
	for n := from; n < to; n++ {
		if n > 0 {
			out = append(out, ',')
		}
		e.comparison.move(e.cursor, e.comparison.at(n))
		out = append(append(out, "\n    {\"id\": \""...), e.id()...)
		out = append(append(out, `", "kind": "`...), e.kind()...)
		out = e.appendKey(append(out, `", "key": {`...))
		if e.Column >= 0 {
			out = output.AppendJSON(append(out, `, "column": `...), e.column())
		}
		if e.Kind.OfCell() {
			out = e.appendCell(out)
		} else {
			out = e.appendAbsence(out)
		}
		out = append(e.appendRuling(out), '}')
	}
	e.out = out
	return out
}

func (e *encoder) appendKey(out []byte) []byte {
	if e.Record == nil {
		return append(out, '}')
	}
	for i, part := range e.keyParts() {
		column := e.result.Key[i]
		out = append(comma(out, i), e.columns[column]...)
		if part == "" {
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
		out = append(append(append(out, `}, "`...), e.kind()...), `s": {`...)
		for source := range e.In.All() {
			out = output.AppendJSON(append(comma(out, source-first), e.sources[source]...), e.storage(source))
		}
	}
	return e.appendSources(append(out, `}, "outliers": `...), e.Outliers)
}

// appendAbsence writes who lacks a row or column, and the row as the first source that has it wrote it.
func (e *encoder) appendAbsence(out []byte) []byte {
	out = e.appendSources(append(out, `, "missing_from": `...), e.result.Missing(e.Difference))
	if e.Kind != compare.KindRow {
		return out
	}
	out = append(out, `, "row": {`...)
	source, written := e.In.First(), 0
	for column := range e.result.Columns {
		if e.result.Columns[column].In.Has(source) {
			out = e.appendValue(append(comma(out, written), e.columns[column]...), source, column)
			written++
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
	if e.Entry != nil {
		out = appendNote(out, e.Entry)
	}
	if e.Lapsed != nil {
		out = output.AppendJSON(append(out, `, "previous": {"verdict": `...), e.Lapsed.Verdict)
		out = append(appendNote(out, e.Lapsed), '}')
	}
	return out
}

func appendNote(out []byte, entry *suppress.Entry) []byte {
	out = output.AppendJSON(append(out, `, "reason": `...), entry.Reason)
	out = output.AppendJSON(append(out, `, "author": `...), entry.Author)
	return output.AppendJSON(append(out, `, "suppression": `...), entry.ID)
}
