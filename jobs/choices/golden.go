package choices

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/suppress"
)

// Golden picks the best value of each field of a result, by the job's policy and its analysts' choices.
type Golden struct {
	*golden.Picker
	// Chosen has the choices that hold, and Lapsed those whose field now differs in
	// another way, by the position of their difference in the result.
	Chosen, Lapsed map[int]*Choice
	// Held has those that would hold if they were approved.
	Held map[int]*Choice
	// Configured is set if the job has a policy, or some choice bears on the result.
	Configured bool

	result *compare.Result
	// deciding has the choice behind each field that an analyst decided.
	deciding map[field]*Choice
}

type field struct {
	record *compare.Record
	column int
}

// NewGolden returns the golden record of a result. Pick works on the result of any
// review. The tables need a record of every row, which Feeds.Align gives.
func NewGolden(j *job.Job, result *compare.Result) (*Golden, error) {
	if err := CheckJob(j); err != nil {
		return nil, err
	}
	picker, err := golden.NewPicker(result, j.Golden)
	if err != nil {
		return nil, fmt.Errorf("%s: golden: %w", j.Path, err)
	}
	choices, err := Load(j)
	if err != nil {
		return nil, err
	}
	g := &Golden{Picker: picker, Chosen: map[int]*Choice{}, Lapsed: map[int]*Choice{}, result: result}
	g.deciding, g.Held = map[field]*Choice{}, map[int]*Choice{}
	// Of two choices in one repeating group, the later stands.
	slices.SortStableFunc(choices, func(a, b *Choice) int { return a.Date.Compare(b.Date) })
	for _, choice := range choices {
		source := slices.IndexFunc(result.Sources, func(s compare.SourceSummary) bool { return s.Name == choice.Source })
		covered := suppress.Covers(result, &choice.Target, formula.Calendar{})
		for _, i := range covered {
			if choice.Standing().State.InForce() {
				g.apply(choice, i, source)
			} else {
				g.Held[i] = choice
			}
		}
		if len(covered) == 0 {
			anyValue := &suppress.Target{Scope: suppress.AnyValue, Key: choice.Key, Column: choice.Column}
			for _, i := range suppress.Covers(result, anyValue, formula.Calendar{}) {
				g.Lapsed[i] = choice
			}
		}
	}
	g.Configured = len(j.Golden.Prefer)+len(j.Golden.Columns)+len(g.Chosen)+len(g.Lapsed)+len(g.Held) > 0
	return g, nil
}

// apply lets a choice decide the field of a difference, and any that go with it.
func (g *Golden) apply(choice *Choice, at, source int) {
	d := &g.result.Differences[at]
	columns := g.Override(d.Record, d.Column, source, choice.Value)
	for _, c := range columns {
		g.deciding[field{d.Record, c}] = choice
	}
	differences := d.Record.Differences()
	first := at - slices.IndexFunc(differences, func(other compare.Difference) bool { return other == *d })
	for i, other := range differences {
		if other.Kind == compare.KindValue && slices.Contains(columns, other.Column) {
			g.Chosen[first+i] = choice
		}
	}
}

// Notes say what in the golden record needs a look.
func (g *Golden) Notes() (notes []note.Note) {
	flagged, in := 0, g.result.Inspect()
	for _, d := range g.result.Differences {
		if d.Kind == compare.KindValue && g.Pick(in, d.Record, d.Column).Flagged {
			flagged++
		}
	}
	if flagged > 0 {
		notes = append(notes, note.Warn("flagged-fields", "%s %s flagged: no majority or latest value decided, "+
			"so the preferred source did; tieout golden --explain shows which",
			words.Count(flagged, "field"), words.Pick(flagged, "is", "are")))
	}
	if n := len(g.Held); n > 0 {
		notes = append(notes, note.Warn("held-choices", "%s %s not approved, so the policy decides",
			words.Count(n, "choice"), words.Pick(n, "is", "are")))
	}
	if n := len(g.Lapsed); n > 0 {
		notes = append(notes, note.Warn("lapsed-choices", "%s no longer %s, because the values changed",
			words.Count(n, "choice"), words.Pick(n, "applies", "apply")))
	}
	return notes
}

// cell returns the winning value of a field for writing.
func (g *Golden) cell(in *compare.Inspector, record *compare.Record, column int, choice golden.Choice) output.Cell {
	plain := choice.Cell(in, record, column)
	cell := output.Cell{Text: plain.Bytes, Type: plain.Type}
	if choice.Source >= 0 {
		cell.Value = in.Unconverted(record, choice.Source, column)
		cell.Format = in.Cell(record, choice.Source, column).Format
	} else if choice.Value != "" {
		reading := g.result.Reading(0, column).Plain()
		reading.Conversion = table.Conversion{}
		cell.Value = new(table.Parser).Value(&reading, plain)
	}
	return cell
}

func (g *Golden) eachRecord(visit func(in *compare.Inspector, record *compare.Record) error) error {
	in := g.result.Inspect()
	for _, record := range g.result.Records {
		if record.Rejection != nil {
			continue
		}
		if err := visit(in, record); err != nil {
			return err
		}
	}
	return nil
}

// Rows returns the winning values, with a row for each key.
func (g *Golden) Rows() output.Table {
	return output.Table{
		Name:    "golden",
		Columns: g.result.ColumnNames(),
		Rows: func(yield func([]output.Cell) error) error {
			row := make([]output.Cell, len(g.result.Columns))
			return g.eachRecord(func(in *compare.Inspector, record *compare.Record) error {
				for c := range row {
					row[c] = g.cell(in, record, c, g.Pick(in, record, c))
				}
				return yield(row)
			})
		},
	}
}

// Explained returns a row for each filled field outside the key, with the source and the rule behind it.
func (g *Golden) Explained() output.Table {
	r, text := g.result, output.TextCell
	columns := []string{"key", "column", "value", "source", "rule", "flagged", "reason", "author"}
	return output.Table{Name: "golden", Columns: columns, Rows: func(yield func([]output.Cell) error) error {
		return g.eachRecord(func(in *compare.Inspector, record *compare.Record) error {
			key := text(in.KeyText(record))
			for c, column := range r.Columns {
				choice := g.Pick(in, record, c)
				if column.Role == compare.KeyPart || choice.Rule == "" {
					continue
				}
				var source, reason, author output.Cell
				if choice.Source >= 0 {
					source = text(r.Sources[choice.Source].Name)
				}
				if own := g.deciding[field{record, c}]; own != nil {
					reason, author = text(own.Reason), text(own.By())
				}
				value := g.cell(in, record, c, choice)
				flagged := text(strconv.FormatBool(choice.Flagged))
				row := []output.Cell{key, text(column.Name), value, source, text(choice.Rule), flagged, reason, author}
				if err := yield(row); err != nil {
					return err
				}
			}
			return nil
		})
	}}
}
