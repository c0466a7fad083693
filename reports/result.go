package reports

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/parallel"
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
		const format = "\n    " + `{"name": %s, "rows": %d, "only": %d, "missing": %d, "unshared_columns": %s%s},`
		name := output.AppendJSON(nil, source.Name)
		unshared := appendStrings(nil, r.Unshared(s))
		sources = fmt.Appendf(sources, format, name, source.Rows, source.Only, source.Missing, unshared, rulesJSON(&source))
	}
	for i, verdict := range slices.Sorted(maps.Keys(c.Outcome.Verdicts)) {
		verdicts = output.AppendJSON(comma(verdicts, i), verdict)
		verdicts = fmt.Appendf(verdicts, ": %d", c.Outcome.Verdicts[verdict])
	}
	fmt.Fprintln(w, "{")
	line(`"schema": %d`, output.Schema)
	line(`"result": %q`, c.Status())
	line(`"key": %s`, appendStrings(nil, r.KeyNames()))
	if r.KeyDeclared {
		line(`"key_declared": %t`, true)
	}
	line(`"sources": [%s`+"\n  ]", sources[:len(sources)-1])
	line(`"rows": {"paired": %d, "different": %d}`, r.Rows.Paired, r.Rows.Different)
	line(`"cells": {"compared": %d, "equal": %d, "different": %d, "uncompared": %d, "respelled": %d, "tolerated": %d}`,
		cells.Compared, cells.Equal(), cells.Different, cells.Uncompared, cells.Respelled, cells.Tolerated)
	line(`"match_rate": {"paired": %s, "overall": %s}`, rate(cells.Paired()), rate(cells.Overall()))
	line(`"open": %d`, c.Outcome.Open)
	line(`"explained": %d`, c.Outcome.Explained)
	line(`"verdicts": {%s}`, verdicts)
	line(`"notes": %s`, appendStrings(nil, note.Texts(c.AllNotes())))
	if p := r.Pushdown; p != nil {
		line(`"pushdown": {"engine": %q, "rows_fetched": %d}`, p.Engine, p.RowsFetched)
	}
	if c.only != nil {
		line(`"filtered": {"listed": %d, "of": %d}`, c.count(), len(r.Differences))
	}
}

// rulesJSON is what the rules of a source did, if it has any.
func rulesJSON(source *compare.SourceSummary) []byte {
	if !hasRules(*source) {
		return nil
	}
	out := fmt.Appendf(nil, `, "filtered": %d, "rejected": %d, "steps": [`, source.Filtered(), source.Rejected)
	for i, step := range source.Steps {
		out = fmt.Appendf(comma(out, i), `{"step": %s, "in": %d, "filtered": %d, "rejected": %d, "out": %d}`,
			output.AppendJSON(nil, step.Name), step.In, step.Filtered, step.Rejected, step.Out)
	}
	return append(out, ']')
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

// writeJSONDifferences encodes batches on all cores. Each is written once the one before it has been.
func (c *comparison) writeJSONDifferences(ctx context.Context, w io.Writer) error {
	batches := (c.count() + batch - 1) / batch
	turns := make([]chan struct{}, batches+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	encoders := make([]*encoder, parallel.Workers())
	return parallel.Share(ctx, batches, func(ctx context.Context, worker, n int) error {
		if encoders[worker] == nil {
			encoders[worker] = c.newEncoder()
		}
		encoded := encoders[worker].encode(n*batch, min((n+1)*batch, c.count()))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-turns[n]:
		}
		if _, err := w.Write(encoded); err != nil {
			return err
		}
		close(turns[n+1])
		return nil
	})
}
