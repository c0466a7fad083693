package reports

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/output"
)

// matchBatch is how many matches a core encodes between writes.
const matchBatch = 4096

// matches adds those of a comparison, if it was asked for any.
func (j *jsonDraft) matches(c *comparison) {
	m := c.Result.Matching
	if m == nil {
		return
	}
	j.text = append(j.text, j.indent+`"matches": [`...)
	for from := 0; from < len(m.Matches); from += matchBatch {
		to := min(from+matchBatch, len(m.Matches))
		j.batches = append(j.batches, jsonBatch{text: j.text, of: c, from: from, to: to, indent: j.indent, ofMatches: true})
		j.text = nil
	}
	if len(m.Matches) > 0 {
		j.text = append(j.text, "\n"+j.indent...)
	}
	j.text = append(j.text, "],\n"...)
}

// appendMatches appends a batch of matches, with a line for each.
func (e *encoder) appendMatches(out []byte, b *jsonBatch) []byte {
	r := b.of.Result
	m := r.Matching
	start := "\n" + b.indent + `  {"id": `
	severalFiles := slices.ContainsFunc(r.Sources, func(s compare.SourceSummary) bool { return len(s.Origins) > 1 })
	var id [8]byte
	for n := b.from; n < b.to; n++ {
		one := &m.Matches[n]
		detail := m.Detail(one)
		if n > 0 {
			out = append(out, ',')
		}
		out = append(out, start...)
		if detail.Decision != "" {
			out = output.AppendJSON(out, detail.Decision)
		} else {
			binary.BigEndian.PutUint64(id[:], one.ID)
			out = append(hex.AppendEncode(append(out, '"'), id[:]), '"')
		}
		if one.Confirmed {
			out = append(out, `, "state": "confirmed", "pass": "`...)
		} else {
			out = append(out, `, "state": "suggested", "pass": "`...)
		}
		out = append(append(out, one.Pass.String()...), `", "lines": `...)
		out = e.appendRows(out, m.Rows(one), m, severalFiles)
		if m.Accounts != nil {
			out = append(detail.Gap.Append(append(out, `, "gap": "`...), 0), '"')
		}
		if !one.Confirmed {
			out = e.appendReasons(out, detail, m, severalFiles)
		}
		out = append(out, '}')
	}
	return out
}

// appendRows writes the lines that some rows have in today's files, and then where the carried ones came from.
func (e *encoder) appendRows(out []byte, rows []match.Row, m *compare.Matching, severalFiles bool) []byte {
	isCarried := func(row match.Row) bool { return m.CarriedFrom(row) != "" }
	own := rows
	if m.Follows != "" && slices.ContainsFunc(rows, isCarried) {
		own = slices.DeleteFunc(slices.Clone(rows), isCarried)
	}
	out = e.appendBySource(out, own, nil)
	if severalFiles {
		out = e.appendBySource(append(out, `, "files": `...), own, m)
	}
	if len(own) == len(rows) {
		return out
	}
	out = append(out, `, "carried": [`...)
	written := 0
	for _, row := range rows {
		if !isCarried(row) {
			continue
		}
		out = output.AppendJSON(append(comma(out, written), `{"source": `...), e.of.sourceNames[row.Source])
		out = output.AppendJSON(append(out, `, "file": `...), m.Origin(row).String())
		out = fmt.Appendf(out, `, "line": %d, "from": %q}`, row.Line, m.CarriedFrom(row))
		written++
	}
	return append(out, ']')
}

// appendBySource writes the lines of some rows, or with a matching their files.
func (e *encoder) appendBySource(out []byte, rows []match.Row, files *compare.Matching) []byte {
	out = append(out, '{')
	for i, row := range rows {
		switch {
		case i == 0:
			out = append(append(out, e.sources[row.Source]...), '[')
		case row.Source != rows[i-1].Source:
			out = append(append(append(out, "], "...), e.sources[row.Source]...), '[')
		default:
			out = append(out, ", "...)
		}
		if files != nil {
			out = output.AppendJSON(out, files.Origin(row).String())
		} else {
			out = strconv.AppendInt(out, int64(row.Line), 10)
		}
	}
	if len(rows) > 0 {
		out = append(out, ']')
	}
	return append(out, '}')
}

func (e *encoder) appendReasons(out []byte, detail *match.Detail, m *compare.Matching, severalFiles bool) []byte {
	out = output.AppendJSON(append(out, `, "why": `...), detail.Why)
	out = append(out, `, "rivals": [`...)
	for i, rival := range detail.Rivals {
		out = e.appendRows(append(comma(out, i), `{"lines": `...), []match.Row{rival.Row}, m, severalFiles)
		out = append(output.AppendJSON(append(out, `, "why": `...), rival.Why), '}')
	}
	return append(out, ']')
}
