package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Unpaired looks for partners among the rows of a result that have none. It reads only the result,
// so it serves a recorded one too. Any goroutine may use it, until the result is closed.
type Unpaired struct {
	// Rows are those that some source lacks, other than surplus copies of a key, in the result's order.
	Rows []UnpairedRow

	result  *Result
	options MatchOptions

	mu     sync.Mutex
	boards map[[2]int]*openPair
}

// UnpairedRow is a record that some source lacks, and the position of the difference that says so.
type UnpairedRow struct {
	Record   *Record
	Position int
}

// Candidate is a row that may belong with another. Its record's first source is the one that was looked at.
type Candidate struct {
	UnpairedRow
	Why string
}

const (
	// MostAlike bounds the rows without amounts that are searched by likeness. With more, the key is wrong.
	MostAlike = 100_000
	// commonRows is how many rows with partners are read, from each source, to show what is common.
	commonRows = 5000
)

// Unpaired lists the rows that have no partner. Of the options, it uses the calendar and the decisions that part rows.
// Without any, those hold that the result was made with.
func (r *Result) Unpaired(options MatchOptions) *Unpaired {
	if options.Decisions == nil && r.Matching != nil {
		options.Decisions = r.Matching.decisions
	}
	u := &Unpaired{result: r, options: options, boards: map[[2]int]*openPair{}}
	for i := range r.Differences {
		if d := &r.Differences[i]; d.Kind == KindRow && !d.Duplicate {
			u.Rows = append(u.Rows, UnpairedRow{d.Record, i})
		}
	}
	return u
}

// Candidates returns the best few partners for one of the rows, from each source that lacks it, best first.
// The first call reads all the rows, and the others are quick.
func (u *Unpaired) Candidates(ctx context.Context, record *Record, most int) (found []Candidate, err error) {
	own := record.In.First()
	for other := range (allSources(len(u.result.Sources)) &^ record.In).All() {
		pair, err := u.boardOf(ctx, [2]int{min(own, other), max(own, other)})
		if err != nil {
			return nil, err
		}
		side := slices.Index(pair.sources[:], own)
		index, known := slices.BinarySearchFunc(pair.rows[side], record.place, func(row UnpairedRow, place uint32) int {
			return cmp.Compare(row.Record.place, place)
		})
		if !known {
			continue
		}
		for _, candidate := range pair.board.Candidates(side, index, most) {
			// An entry that cancels it is of its own source.
			if row := pair.rowOf(candidate.Row); int(candidate.Row.Source) == side || row.Record.In&record.In == 0 {
				found = append(found, Candidate{row, candidate.Why})
			}
		}
	}
	return found, nil
}

func (u *Unpaired) boardOf(ctx context.Context, sources [2]int) (*openPair, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if pair := u.boards[sources]; pair != nil {
		return pair, nil
	}
	pair, err := u.newPair(ctx, sources)
	if err != nil {
		return nil, err
	}
	if rows := len(pair.rows[0]) + len(pair.rows[1]); rows > MostAlike && !pair.Rules.ByAmount() {
		return nil, fmt.Errorf("candidates are not looked for among more than %s; choose a better key, or run with --match",
			words.Count(MostAlike, "unpaired row"))
	}
	if pair.board, err = match.NewBoard(ctx, &pair.Input); err == nil {
		u.boards[sources] = pair
	}
	return pair, err
}

// Matched reports whether passes were made over the rows, and not only analysts' decisions applied.
func (r *Result) Matched() bool { return r.Matching != nil && len(r.Matching.Rules.Passes) > 0 }

// openPair is the unpaired rows of two sources, as an input to the matcher.
type openPair struct {
	match.Input
	sources [2]int
	// rows go with those of the sides, after which come rows that have partners.
	rows  [2][]UnpairedRow
	board *match.Board
}

func (p *openPair) rowOf(row match.Row) UnpairedRow { return p.rows[row.Source][row.Index] }

// newPair gives each side the records whose first source it is, and that the other lacks.
func (u *Unpaired) newPair(ctx context.Context, sources [2]int) (pair *openPair, err error) {
	r := u.result
	pair = &openPair{sources: sources, Input: match.Input{Calendar: u.options.Calendar}}
	for side, source := range sources {
		var records []*Record
		for _, row := range u.Rows {
			if in := row.Record.In; in.First() == source && !in.Has(sources[1-side]) {
				pair.rows[side] = append(pair.rows[side], row)
				records = append(records, row.Record)
			}
		}
		pair.Sides[side] = r.sideOf(source, records, r.somePaired(source))
	}
	pair.Apart = u.apart(pair)
	if r.Matched() {
		pair.Rules = r.Matching.Rules
		return pair, nil
	}
	pair.Rules, err = r.inferNear(ctx, pair.Sides[:])
	return pair, err
}

// sideOf makes a side of a source's rows in some records. The paired ones are taken.
func (r *Result) sideOf(source int, open, paired []*Record) *match.Side {
	side := &match.Side{
		Name:     r.Sources[source].Name,
		Columns:  make([]string, len(r.Columns)),
		Readings: r.readings[source],
	}
	for c, column := range r.Columns {
		if column.In.Has(source) && !column.Item {
			side.Columns[c] = column.Name
		}
		if column.Role == Ignored {
			side.Ignored = append(side.Ignored, column.Name)
		}
	}
	parts := map[*view]int{}
	addRecords(side, source, slices.Concat(open, paired), func(v *view) int {
		if _, known := parts[v]; !known {
			parts[v] = len(side.Parts)
			part := &table.Part{}
			part.Separator, part.Fields = v.all.Layout()
			side.Parts = append(side.Parts, part)
		}
		return parts[v]
	})
	for index := len(open); index < side.Len(); index++ {
		side.Taken.Put(index, true)
	}
	return side
}

// somePaired returns some of a source's rows that have partners, as far as the result has them.
func (r *Result) somePaired(source int) (paired []*Record) {
	if m := r.Matching; r.Itemised() {
		for i := 0; m.kept != nil && i < len(m.Matches); i += 1 + len(m.Matches)/commonRows {
			rows := m.Rows(&m.Matches[i])
			at := slices.IndexFunc(rows, func(row match.Row) bool { return int(row.Source) == source })
			if at >= 0 && m.Matches[i].Confirmed {
				paired = append(paired, m.Record(rows[at]))
			}
		}
		return paired
	}
	for i := 0; i < len(r.Records); i += 1 + len(r.Records)/commonRows {
		if r.Records[i].In == allSources(len(r.Sources)) {
			paired = append(paired, r.Records[i])
		}
	}
	return paired
}

// apart returns the rows that each parting names.
func (u *Unpaired) apart(pair *openPair) [][]match.Row {
	partings := map[Pin][]int{}
	for i, decision := range u.options.Decisions {
		for _, pin := range decision.Rows {
			if decision.Apart {
				partings[pin] = append(partings[pin], i)
			}
		}
	}
	if len(partings) == 0 {
		return nil
	}
	sets := make([][]match.Row, len(u.options.Decisions))
	in := u.result.Inspect()
	for side, rows := range pair.rows {
		for index, row := range rows {
			for source := range row.Record.In.All() {
				for _, i := range partings[Pin{u.result.Sources[source].Name, in.Contents(row.Record, source)}] {
					sets[i] = append(sets[i], match.Row{Index: int32(index), Source: uint8(side)})
				}
			}
		}
	}
	return sets
}
