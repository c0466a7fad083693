package matches

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/words"
)

// Row is one source's row of a record.
type Row struct {
	Record *compare.Record
	Source int
}

// RowsOf returns those that a record has.
func RowsOf(record *compare.Record) (rows []Row) {
	for source := range record.In.All() {
		rows = append(rows, Row{record, source})
	}
	return rows
}

// Book is a result with the entries that were fed into it. It never changes, and any goroutine may use it.
type Book struct {
	Result *compare.Result
	// Table is set if the result is that of one of many.
	Table   string
	Entries []*Entry
}

// ByAmount reports whether the rows are items with amounts, and not records.
func (b Book) ByAmount() bool { return b.Result.Matching != nil && b.Result.Matching.Rules.ByAmount() }

// Unpaired reports whether a difference is a row that could be given a partner.
func Unpaired(d *compare.Difference) bool { return d.Kind == compare.KindRow && !d.Duplicate }

// openRows yields the rows that some source has no partner for.
func (b Book) openRows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for i := range b.Result.Differences {
			d := &b.Result.Differences[i]
			for source := range d.In.All() {
				if Unpaired(d) && !yield(Row{d.Record, source}) {
					return
				}
			}
		}
	}
}

// Rows returns those of a match. The result must have kept them, unless they are open.
func (b Book) Rows(of *match.Match) (rows []Row) {
	m := b.Result.Matching
	for _, row := range m.Rows(of) {
		rows = append(rows, Row{m.Record(row), int(row.Source)})
	}
	return rows
}

// Text says in a few words what a row is: its key, and unless that was made to name it, its first values.
func (b Book) Text(in *compare.Inspector, row Row) string {
	const fewValues, longest = 3, 100
	r := b.Result
	var parts []string
	add := func(column int) {
		if text := in.Plain(row.Record, row.Source, column); text != "" {
			parts = append(parts, text)
		}
	}
	for _, column := range r.Key {
		add(column)
	}
	for column := range r.Columns {
		if role := r.Columns[column].Role; !r.Itemised() && len(parts) < fewValues && role == compare.Compared {
			add(column)
		}
	}
	text := strings.Join(parts, " ")
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// Place names a row as the command line does, as in bank:12. A carried one has its first day too.
func (b Book) Place(row Row) string {
	_, line := row.Record.Where(row.Source)
	place := fmt.Sprint(b.Result.Sources[row.Source].Name, ":", line)
	if day := row.Record.CarriedFrom(row.Source); day != "" {
		return place + "@" + day
	}
	return place
}

func (b Book) pin(in *compare.Inspector, row Row) compare.Pin {
	return compare.Pin{Source: b.Result.Sources[row.Source].Name, Contents: in.Contents(row.Record, row.Source)}
}

// At returns the record of the open row that starts on a line of a source.
func (b Book) At(name string, line int) (*compare.Record, error) {
	r := b.Result
	source := slices.IndexFunc(r.Sources, func(s compare.SourceSummary) bool { return s.Name == name })
	if source < 0 {
		known := r.Names(1<<len(r.Sources) - 1)
		return nil, fmt.Errorf("there is no source %s; %s", words.Quote(name), words.Suggest(name, known))
	}
	place := fmt.Sprint(name, ":", line)
	open, taken := b.openAt(source, line), b.confirmedAt(source, line)
	switch {
	case len(open) > 0 && len(open)+len(taken) > 1:
		in := r.Inspect()
		var choices []string
		for _, d := range open {
			choices = append(choices, in.ID(d)+" ("+b.Text(in, Row{d.Record, source})+")")
		}
		return nil, fmt.Errorf("%s: more than one row has this line, in different files; give the id of an open one: %s",
			place, strings.Join(choices, ", "))
	case len(open) > 0 && !Unpaired(open[0]):
		return nil, fmt.Errorf("%s: this row is a surplus copy of its key, and cannot be matched; tag it", place)
	case len(open) > 0:
		return open[0].Record, nil
	case len(taken) > 0:
		return nil, fmt.Errorf("%s: this row is in the match %s already; tieout match remove parts that",
			place, r.Matching.ID(taken[0]))
	case r.Itemised():
		return nil, fmt.Errorf(
			"%s: no row starts on this line; tieout compare lists the open ones, and a carried one goes by its id",
			place,
		)
	}
	return nil, fmt.Errorf(
		"%s: no row starts on this line, or the key has paired it; tieout compare lists the open ones",
		place,
	)
}

func (b Book) openAt(source, line int) (found []*compare.Difference) {
	for i := range b.Result.Differences {
		d := &b.Result.Differences[i]
		if d.Kind != compare.KindRow || !d.In.Has(source) {
			continue
		}
		if _, own := d.Record.Where(source); own == line && d.Record.CarriedFrom(source) == "" {
			found = append(found, d)
		}
	}
	return found
}

// confirmedAt returns the matches that have a row on a line, and a partner for it in every source.
func (b Book) confirmedAt(source, line int) (found []*match.Match) {
	m := b.Result.Matching
	if m == nil {
		return nil
	}
	isAt := func(row match.Row) bool {
		return int(row.Source) == source && int(row.Line) == line && m.CarriedFrom(row) == ""
	}
	for i := range m.Matches {
		one := &m.Matches[i]
		rows := m.Rows(one)
		whole := len(b.Result.Sources) == 2 || len(rows) == len(b.Result.Sources)
		if one.Confirmed && whole && slices.ContainsFunc(rows, isAt) {
			found = append(found, one)
		}
	}
	return found
}
