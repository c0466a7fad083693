package compare

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
)

// Carried is what one run of a job that matches amounts hands on to the next. Histories store it
// as JSON by the names of its fields. It names no run, so a day that is run again alike hands on the same.
type Carried struct {
	// Day is that of the run, and Since that of the first which it rests on.
	Day, Since string
	Sides      [2]CarriedSide
	Standings  []Standing
	// Dates and Closed are what the cleared rows refer to.
	Dates  []accountDate
	Closed []closedMatch
	// Currencies is set if each amount kept its currency.
	Currencies bool `json:",omitzero"`
	// Formats are the codes of the number formats in the rows.
	Formats []string `json:",omitempty"`
}

// CarriedSide is one source's share of what is carried.
type CarriedSide struct {
	Name    string
	Columns []string
	Roles   match.Roles
	// Parts have the open rows.
	Parts []carriedPart `json:",omitempty"`

	// Cleared are the other rows of its last files, by which to know them if they come again.
	// Hashed names the columns that their hashes are of.
	Cleared clearedRows `json:",omitempty"`
	Hashed  []string
	// Statements are those of the earlier days, if they stated balances.
	// Overlapped is set if the last had rows of the one before.
	Statements []deliveredStatement `json:",omitempty"`
	Overlapped bool                 `json:",omitzero"`
}

// carriedPart is the open rows that first came in one file on one day.
type carriedPart struct {
	Origin table.Origin
	Day    string
	Rows   []carriedRow
}

type carriedRow struct {
	Line int
	// Cells are packed, and mean the same in any spelling.
	Cells []byte
	// Amount and Account are as the job read them.
	Amount  match.Amount
	Account string `json:",omitempty"`
	// Filed is set if the last files had it, and Gone if files that should have had it did not.
	Filed, Gone bool `json:",omitzero"`
}

type accountDate struct {
	Account string
	Day     int
}

// closedMatch is a confirmed match that left nothing to carry.
type closedMatch struct {
	Rows int           `json:"n"`
	Gap  *match.Amount `json:"gap,omitempty"`
}

type deliveredStatement struct {
	Digest uint64
	Day    string
}

// rowMark is what tells a row from others.
type rowMark struct {
	hash   uint64
	amount match.Amount
	// date is its place among some accountDates.
	date int32
	// closed is the place of its match in Carried.Closed, from 1. It is 0 if that cannot be made again.
	closed int32
}

type clearedRows []rowMark

// MarshalText packs the rows, of which there may be millions.
func (rows clearedRows) MarshalText() ([]byte, error) {
	var packed, amount []byte
	for _, row := range rows {
		amount = row.amount.Append(amount[:0], 0)
		packed = binary.LittleEndian.AppendUint64(packed, row.hash)
		packed = table.AppendSized(appendNumbers(packed, int(row.date), int(row.closed)), amount)
	}
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText reads what MarshalText wrote.
func (rows *clearedRows) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	d := &decoder{from: bufio.NewReader(bytes.NewReader(packed)), err: err}
	var hash [8]byte
	for d.err == nil {
		if _, err := io.ReadFull(d.from, hash[:]); errors.Is(err, io.EOF) {
			return nil
		}
		row := rowMark{hash: binary.LittleEndian.Uint64(hash[:]), date: int32(d.number()), closed: int32(d.number())}
		if d.raw = d.sized(d.raw); d.err == nil {
			d.err = row.amount.UnmarshalText(d.raw)
		}
		*rows = append(*rows, row)
	}
	return d.err
}

func (c *Carried) partsOf(source int) []carriedPart {
	if c == nil {
		return nil
	}
	return c.Sides[source].Parts
}

// turned returns the same with the sources the other way round.
func (c *Carried) turned() *Carried {
	other := *c
	other.Standings, other.Closed = slices.Clone(c.Standings), slices.Clone(c.Closed)
	slices.Reverse(other.Sides[:])
	for i := range other.Standings {
		slices.Reverse(other.Standings[i].Sides[:])
		other.Standings[i].WrittenOff = other.Standings[i].WrittenOff.Negated()
	}
	for i, closed := range other.Closed {
		if closed.Gap != nil {
			other.Closed[i].Gap = new(closed.Gap.Negated())
		}
	}
	return &other
}

// withCarried gives each source the rows that are carried for it, as further parts.
func withCarried(sources []Source, o *MatchOptions) ([]Source, error) {
	if o.Carried == nil || len(sources) != len(o.Carried.Sides) {
		o.Carried = nil
		return sources, nil
	}
	if sources[0].Name == o.Carried.Sides[1].Name || sources[1].Name == o.Carried.Sides[0].Name {
		o.Carried = o.Carried.turned()
	}
	sources = slices.Clone(sources)
	for s := range sources {
		if err := o.Carried.addTo(&sources[s], &o.Carried.Sides[s], o.Rules.Of(sources[s].Name)); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func (c *Carried) addTo(source *Source, side *CarriedSide, roles match.Roles) error {
	t := *source.Table
	if (len(t.Columns) == 0 || source.Partial) && t.Size() == 0 {
		t = *emptyWith(&t, side.Columns)
		source.Partial, source.Computed = false, nil
	}
	t.Columns, t.Parts = slices.Clone(t.Columns), slices.Clone(t.Parts)
	source.Table = &t
	fields := side.fieldsOf(t.Names(), roles)
	stored := &table.Part{Fields: table.MatchNames(side.Columns, side.Columns)}
	all := stored.ProjectAll()
	var splitter table.Splitter
	var packed []byte
	for _, part := range side.Parts {
		spool := new(table.Spool)
		for _, row := range part.Rows {
			packed = table.AppendReformatted(
				packed[:0],
				row.Cells,
				func(f table.Format) table.Format { return table.FormatOf(c.Formats[f]) },
			)
			if err := spool.Add(row.Line, splitter.Split(all, packed)); err != nil {
				return err
			}
		}
		t.Parts = append(t.Parts, &table.Part{Origin: part.Origin, Fields: fields, Rows: spool})
		for column, field := range fields {
			if field >= 0 {
				t.Columns[column].Types |= spool.Types()[field]
			}
		}
	}
	return nil
}

// fieldsOf gives each of today's columns its place in the carried rows: by its name, or else by the role that it plays.
func (side *CarriedSide) fieldsOf(columns []string, roles match.Roles) []int {
	fields := table.MatchNames(side.Columns, table.DistinctNames(columns))
	names := func(r match.Roles) [][]string { return [][]string{r.In, r.Out, {r.Sign}, {r.Date}, r.Text, r.Within} }
	earlier := names(side.Roles)
	for role, now := range names(roles) {
		for i, name := range now[:min(len(now), len(earlier[role]))] {
			column, field := table.FindName(columns, name), table.FindName(side.Columns, earlier[role][i])
			if column >= 0 && fields[column] < 0 && !slices.Contains(fields, field) {
				fields[column] = field
			}
		}
	}
	return fields
}

// markCarried gives the views of a source's carried rows their days, and returns how many rows come before those.
func (s *stage) markCarried(source int) (own int) {
	own = s.sides[source].Len()
	parts, views := s.books.carried.partsOf(source), s.views[source]
	for i, part := range parts {
		views[len(views)-len(parts)+i].carried = part.Day
		own -= len(part.Rows)
	}
	return own
}

// KeptRows reports whether Record gives those of confirmed matches too.
func (m *Matching) KeptRows() bool { return m.kept != nil }

// CarriedFrom returns the day of the run that first had a source's row, or nothing if today's files have it.
func (r *Record) CarriedFrom(source int) string { return r.row(source).view.carried }

// CarriedFrom is the same for any row.
func (m *Matching) CarriedFrom(of match.Row) string {
	if m.Follows == "" {
		return ""
	}
	return m.viewOf(of).carried
}
