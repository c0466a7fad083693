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
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// jsonDraft is the result that docs/result.schema.json describes, but for the differences, which
// are encoded as it is written. It holds no times, and line numbers only in matches,
// so the same data always gives the same bytes.
type jsonDraft struct {
	batches []jsonBatch
	// text follows the last batch.
	text   []byte
	indent string
}

// jsonBatch is some text, and then a range of the differences that a comparison lists.
type jsonBatch struct {
	text     []byte
	of       *comparison
	from, to int
	indent   string
	// ofMatches is set if the range is of its matches instead.
	ofMatches bool
}

// batch is how many differences a core encodes between writes.
const batch = 512

func (c *comparison) writeJSON(ctx context.Context, w *bufio.Writer) error {
	j := &jsonDraft{text: []byte("{\n"), indent: "  "}
	j.result(c)
	j.text = append(j.text, "}\n"...)
	return j.write(ctx, w)
}

func (w *whole) writeJSON(ctx context.Context, to *bufio.Writer) error {
	j := &jsonDraft{text: []byte("{\n"), indent: "  "}
	j.line(`"schema": %d`, output.Schema)
	j.line(`"result": %q`, w.figures.Status)
	j.rates(w.figures)
	if n := w.figures.Missing + w.figures.Tables[suppress.Failed]; n > 0 {
		j.line(`"uncompared_tables": %d`, n)
	}
	j.counts(w.figures, w.AllNotes())
	j.approvals(w.Approvals())
	j.line(`"skipped": %s`, appendStrings(nil, w.Skipped))
	j.share(w.share())
	j.text = append(j.text, `  "tables": [`...)
	j.indent = "      "
	for i, t := range w.Tables {
		if i > 0 {
			j.text = append(j.text, ',')
		}
		j.text = append(j.text, "\n    {\n"...)
		j.table(t, w.comparisons[t])
		j.text = append(j.text, "    }"...)
	}
	j.text = append(j.text, "\n  ]\n}\n"...)
	return j.write(ctx, to)
}

func (j *jsonDraft) table(t *tableset.Table, c *comparison) {
	j.line(`"name": %s`, output.AppendJSON(nil, t.Name))
	if t.MissingFrom != nil {
		j.line(`"missing_from": %s`, appendStrings(nil, t.MissingFrom))
	}
	if t.Err == nil {
		j.result(c)
		return
	}
	j.line(`"result": %q`, suppress.Failed)
	j.text = fmt.Appendf(j.text, "%s\"message\": %s\n", j.indent, output.AppendJSON(nil, t.Err.Error()))
}

// line adds a property that is not the last.
func (j *jsonDraft) line(format string, values ...any) {
	j.text = append(j.text, j.indent...)
	j.text = fmt.Appendf(j.text, format, values...)
	j.text = append(j.text, ",\n"...)
}

func (j *jsonDraft) result(c *comparison) {
	j.line(`"schema": %d`, output.Schema)
	j.line(`"result": %q`, c.Status())
	if !c.Result.Lone() {
		j.sources(c.Result)
		j.rates(c.figures())
	}
	j.counts(c.figures(), c.AllNotes())
	j.approvals(c.Approvals)
	if p := c.Result.Pushdown; p != nil {
		j.line(`"pushdown": {"engine": %q, "rows_fetched": %d}`, p.Engine, p.RowsFetched)
	}
	j.share(c.alone().share())
	j.matches(c)
	j.text = append(j.text, j.indent+`"differences": [`...)
	for from := 0; from < c.count(); from += batch {
		to := min(from+batch, c.count())
		j.batches = append(j.batches, jsonBatch{text: j.text, of: c, from: from, to: to, indent: j.indent})
		j.text = nil
	}
	if c.count() > 0 {
		j.text = append(j.text, "\n"+j.indent...)
	}
	j.text = append(j.text, "]\n"...)
}

func (j *jsonDraft) sources(r *compare.Result) {
	j.line(`"key": %s`, appendStrings(nil, r.KeyNames()))
	if r.KeyDeclared {
		j.line(`"key_declared": %t`, true)
	}
	var sources []byte
	for s, source := range r.Sources {
		const format = `  {"name": %s, "rows": %d, "only": %d, "missing": %d, "unshared_columns": %s%s},`
		name := output.AppendJSON(nil, source.Name)
		unshared := appendStrings(nil, r.Unshared(s))
		more := rulesJSON(&source)
		if source.Carried > 0 {
			more = fmt.Appendf(more, `, "carried": %d`, source.Carried)
		}
		sources = append(sources, "\n"+j.indent...)
		sources = fmt.Appendf(sources, format, name, source.Rows, source.Only, source.Missing, unshared, more)
	}
	j.line(`"sources": [%s`+"\n%s]", sources[:len(sources)-1], j.indent)
}

func (j *jsonDraft) rates(f tableset.Figures) {
	rate := func(rate compare.Rate) []byte {
		if rate.Of == 0 {
			return []byte("null")
		}
		return fractionCell(rate, resultPlaces).Text
	}
	cells := f.Cells
	j.line(`"rows": {"paired": %d, "different": %d}`, f.Rows.Paired, f.Rows.Different)
	j.line(`"cells": {"compared": %d, "equal": %d, "different": %d, "uncompared": %d, "respelled": %d, "tolerated": %d}`,
		cells.Compared, cells.Equal(), cells.Different, cells.Uncompared, cells.Respelled, cells.Tolerated)
	j.line(`"match_rate": {"paired": %s, "overall": %s}`, rate(cells.Paired()), rate(cells.Overall()))
}

func (j *jsonDraft) counts(f tableset.Figures, notes []note.Note) {
	var verdicts []byte
	for i, verdict := range slices.Sorted(maps.Keys(f.Verdicts)) {
		verdicts = output.AppendJSON(comma(verdicts, i), verdict)
		verdicts = fmt.Appendf(verdicts, ": %d", f.Verdicts[verdict])
	}
	j.line(`"open": %d`, f.Open)
	j.line(`"explained": %d`, f.Explained)
	j.line(`"verdicts": {%s}`, verdicts)
	j.line(`"notes": %s`, appendStrings(nil, note.Texts(notes)))
}

func (j *jsonDraft) share(s share) {
	if s.filtered() {
		j.line(`"filtered": {"listed": %d, "of": %d}`, s.listed, s.of)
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

// write encodes the batches on all cores.
func (j *jsonDraft) write(ctx context.Context, w io.Writer) error {
	encoders := make([]*encoder, parallel.Workers())
	err := parallel.WriteInOrder(ctx, w, len(j.batches), func(dst []byte, worker, n int) []byte {
		if encoders[worker] == nil {
			encoders[worker] = new(encoder)
		}
		return encoders[worker].appendBatch(dst, &j.batches[n])
	})
	if err != nil {
		return err
	}
	_, err = w.Write(j.text)
	return err
}
