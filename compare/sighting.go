package compare

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// sighting is what a pass came across in one column, that a survey does not look for.
type sighting struct {
	// rounded are the sources with an id such as 4.00123E+15, in a key or in a cell that differs.
	rounded atomic.Uint32
	// instants is set by a key that has an offset, and truths by cells that differ only as true and True do.
	instants, truths atomic.Bool
}

func sight(flag *atomic.Bool) {
	if !flag.Load() {
		flag.Store(true)
	}
}

func (s *sighting) sightRounded(source int) {
	if s.rounded.Load()>>source&1 == 0 {
		s.rounded.Or(1 << source)
	}
}

func (w *worker) sightKey(source, column int, cell table.Cell, value table.Value) {
	sighting := &w.plan.sightings[column]
	if table.IsRounded(cell) {
		sighting.sightRounded(source)
	}
	if value.IsInstant() {
		sight(&sighting.instants)
	}
}

// sightDifference looks at a cell whose values, in w.values, differ.
func (w *worker) sightDifference(i int, in SourceSet) {
	sighting := &w.plan.sightings[w.plan.checks[i].column]
	for j, value := range w.values {
		if truth := value.AsBool(); truth.Kind == table.Bool {
			recased := func(v table.Value) bool { return !v.Equal(value) && v.AsBool().Equal(truth) }
			if slices.ContainsFunc(w.values[:j], recased) {
				sight(&sighting.truths)
			}
		}
	}
	for s := range in.All() {
		if text := w.cells[s][i].Bytes; table.MayBeRounded(text) && table.IsRounded(w.cells[s][i]) && w.anyLongID(i, in) {
			sighting.sightRounded(s)
		}
	}
}

func (w *worker) anyLongID(i int, in SourceSet) bool {
	const shortest = 12
	for s := range in.All() {
		text := bytes.TrimSpace(w.cells[s][i].Bytes)
		if len(text) >= shortest && countDigits(text) == len(text) {
			return true
		}
	}
	return false
}

// learnSightings changes the readings by what a pass came across, and reports whether it did.
func (p *plan) learnSightings(ctx context.Context, progress *table.Progress) (changed bool, err error) {
	recased := p.columnsWhere(func(c int) bool { return p.sightings[c].truths.Load() && !slices.Contains(p.recased, c) })
	if len(recased) > 0 {
		p.recased = append(p.recased, recased...)
		if err := p.confirmSurveys(ctx, recased, progress); err != nil {
			return false, err
		}
		changed = p.decideSpellings()
	}
	for _, c := range p.key {
		if first := &p.readings[0][c]; first.Serials && !first.Instants && p.sightings[c].instants.Load() {
			for s := range p.sources {
				p.readings[s][c].Instants = true
			}
			changed = true
		}
	}
	return changed, nil
}

// holdsTruths reports whether true and True are one value in a column. They are made so only where that
// changes something, and not among other words, where True may be a name, nor in a database's text.
func (p *plan) holdsTruths(c int) bool {
	const othersPerTruth = 4
	var cases []spelling.Cases
	truths, others := 0, 0
	for s := range p.columns[c].In.All() {
		own := p.surveys[s].Truths(p.at[s][c])
		truths += own.Count
		others += own.Others
		if own.Cases != 0 {
			cases = append(cases, own.Cases)
		}
	}
	matters := len(slices.Compact(cases)) > 1 || slices.Contains(p.recased, c)
	return matters && othersPerTruth*truths >= others && !p.hasSchemas(c)
}

// casedAlike reports whether every source has shown true and false in the same letter cases.
func (p *plan) casedAlike(c int) bool {
	first := p.columns[c].In.First()
	cases := p.surveys[first].Truths(p.at[first][c]).Cases
	return p.everySurvey(c, func(survey *spelling.Survey, at int) bool { return survey.Truths(at).Cases == cases })
}

const roundedRemedy = "export the column again, as text"

// roundedKey fails if a key has lost digits, since its rows could pair with those of other ids.
func (p *plan) roundedKey(ctx context.Context) error {
	for _, c := range p.key {
		sources := SourceSet(p.sightings[c].rounded.Load())
		// A key that was only found may be a column of large measurements.
		meant := !p.wholeRows && (len(p.options.Key) > 0 || p.keyLike(c))
		if sources == 0 || !meant || p.options.Column(p.columns[c].Name).Text {
			continue
		}
		s := sources.First()
		return p.sources[s].Table.EachRow(ctx, func(place table.Place, cells []table.Cell) error {
			cell := cells[p.at[s][c]]
			if !table.IsRounded(cell) {
				return nil
			}
			name := words.Quote(p.columns[c].Name)
			return fmt.Errorf("%s: key column %s: %s is an id that a spreadsheet has rounded, and its last digits are lost; "+
				"%s, or choose another --key; --text %[2]s pairs such ids as they are written",
				place, name, words.Quote(string(cell.Bytes)), roundedRemedy)
		})
	}
	return nil
}

func (p *plan) notesOnRounding() (notes []note.Note) {
	for c, column := range p.columns {
		for s := range SourceSet(p.sightings[c].rounded.Load()).All() {
			rounded := note.Warn("rounded-ids", "column %s has long numbers that a spreadsheet has rounded, "+
				"as in 4.00123E+15, and their last digits are lost; %s", words.Quote(column.Name), roundedRemedy)
			notes = append(notes, rounded.At(p.sources[s].Table.Parts[0].Origin.String()).About(p.sources[s].Name))
		}
	}
	return notes
}
