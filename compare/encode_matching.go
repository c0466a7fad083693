package compare

import (
	"io"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// storedMatching is the part of a Matching that is in the head. Its lists of rows follow the records.
type storedMatching struct {
	Rules              *match.Rules
	Inferred, Itemised bool
	Decimals           int
	Accounts           []match.Account
	Lapsed             []string
	Details            []match.Detail
	Spans              [][]storedSpan
	Matches, Open      int
	// Kept counts the rows that were kept, by source.
	Kept []int `json:",omitempty"`

	Standings      []Standing  `json:",omitempty"`
	Gaps           []storedGap `json:",omitempty"`
	Follows, Since string      `json:",omitempty"`
}

type storedGap struct {
	Match   int
	Account string
	// Record is its place from 1, or 0.
	Record int
}

type storedSpan struct {
	First int32
	View  int
}

func (e *encoder) matchingHead(h *storedHead, m *Matching) *storedMatching {
	stored := &storedMatching{
		Rules:     m.Rules,
		Inferred:  m.Inferred,
		Itemised:  m.Itemised,
		Decimals:  m.Decimals,
		Accounts:  m.Accounts,
		Lapsed:    m.Lapsed,
		Details:   m.details,
		Spans:     make([][]storedSpan, len(m.spans)),
		Matches:   len(m.Matches),
		Open:      len(m.Open),
		Standings: m.Standings,
		Follows:   m.Follows,
		Since:     m.Since,
	}
	for _, gap := range m.Gaps {
		own := storedGap{Match: gap.Match, Account: gap.Account}
		if gap.Record != nil {
			own.Record = int(gap.Record.place) + 1
		}
		stored.Gaps = append(stored.Gaps, own)
	}
	for source, spans := range m.spans {
		for _, span := range spans {
			stored.Spans[source] = append(stored.Spans[source], storedSpan{span.first, e.view(h, source, span.view)})
		}
	}
	for _, blocks := range m.kept {
		rows := 0
		for _, block := range blocks {
			rows += len(block.Rows)
			for _, span := range block.Rows {
				h.Bytes += int64(len(e.portablePacked(block.Row(span)))) // and the head lists every format
			}
		}
		stored.Kept = append(stored.Kept, rows)
	}
	return stored
}

func (e *encoder) writeMatching(w io.Writer, m *Matching) (err error) {
	const flushAt = 1 << 16
	out := e.buf[:0]
	flush := func(least int) {
		if len(out) < least {
			return
		}
		if err == nil {
			_, err = w.Write(out)
		}
		out = out[:0]
	}
	for i := range m.Matches {
		one := &m.Matches[i]
		confirmed := 0
		if one.Confirmed {
			confirmed = 1
		}
		out = appendNumbers(out, int(one.ID), int(one.Pass), confirmed, int(one.Detail), int(one.To-one.From))
		for _, row := range m.Rows(one) {
			out = appendMatchRow(out, row)
		}
		flush(flushAt)
	}
	for _, open := range m.Open {
		out = appendNumbers(appendMatchRow(out, open.Row), int(open.Record.place))
		flush(flushAt)
	}
	for _, block := range slices.Concat(m.kept...) {
		for _, span := range block.Rows {
			out = table.AppendSized(out, e.portablePacked(block.Row(span)))
		}
		flush(flushAt)
	}
	flush(0)
	return err
}

func appendMatchRow(dst []byte, row match.Row) []byte {
	return appendNumbers(dst, int(row.Source), int(row.Index), int(row.Line))
}

func (d *decoder) matchRow() match.Row {
	return match.Row{Source: uint8(d.number()), Index: int32(d.number()), Line: int32(d.number())}
}

// matching reads what follows the records.
func (d *decoder) matching(r *Result) *Matching {
	stored := d.head.Matching
	m := &Matching{
		Rules:     stored.Rules,
		Inferred:  stored.Inferred,
		Itemised:  stored.Itemised,
		Decimals:  stored.Decimals,
		Accounts:  stored.Accounts,
		Lapsed:    stored.Lapsed,
		Matches:   scratch.Array[match.Match](d.store.disk, stored.Matches),
		details:   stored.Details,
		spans:     make([][]partSpan, len(stored.Spans)),
		Standings: stored.Standings,
		Follows:   stored.Follows,
		Since:     stored.Since,
	}
	for _, gap := range stored.Gaps {
		own := MatchGap{Match: gap.Match, Account: gap.Account}
		if gap.Record > 0 {
			own.Record = r.Records[gap.Record-1]
		}
		m.Gaps = append(m.Gaps, own)
	}
	for source, spans := range stored.Spans {
		for _, span := range spans {
			m.spans[source] = append(m.spans[source], partSpan{span.First, d.views[span.View]})
		}
	}
	for i := range m.Matches {
		one := &m.Matches[i]
		one.ID = uint64(d.number())
		one.Pass = match.Kind(d.number())
		one.Confirmed = d.number() == 1
		one.Detail = int32(d.number())
		one.From = int32(len(m.rows))
		for range d.number() {
			m.rows = scratch.Append(d.store.disk, m.rows, d.matchRow())
		}
		one.To = int32(len(m.rows))
	}
	for range stored.Open {
		row := d.matchRow()
		m.Open = scratch.Append(d.store.disk, m.Open, OpenRow{row, r.Records[d.number()]})
	}
	for _, rows := range stored.Kept {
		m.kept = append(m.kept, d.keptBlocks(rows))
	}
	return m
}

func (d *decoder) keptBlocks(rows int) (blocks []table.Block) {
	var data, packed []byte
	room := make([]table.Span, min(rows, keptRows))
	for ; rows > 0; rows -= keptRows {
		spans := room[:min(rows, keptRows)]
		data = data[:0]
		for i := range spans {
			packed = d.packed(packed)
			spans[i] = table.Span{Start: uint32(len(data)), End: uint32(len(data) + len(packed))}
			data = append(data, packed...)
		}
		blocks = append(blocks, (&table.Block{Data: data, Rows: spans}).CopyTo(d.store.disk))
	}
	return blocks
}
