package compare

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// rowSplit is what splitting has shown of the rows being judged, by the places of the judged columns.
type rowSplit struct {
	// The cells outside from and to agree.
	from, to int
	// identical has bits for some of the first 64 places, whose cells are the same in all the rows.
	identical uint64
	// spliced is set if the rows are the same bytes outside one cell.
	spliced bool
	// ahead is set while the rows are split already, before they are judged.
	ahead bool
}

// splitRows sets w.cells to the judged cells of the sources that are present.
func (w *worker) splitRows(present SourceSet) {
	lead, others := &w.rows[present.First()], present&(present-1)
	cells := w.splitters[present.First()].Split(lead.view.judged, lead.bytes)
	w.cells[present.First()] = cells
	from, to := len(cells), 0
	spliced := len(cells) > 1
	identical := ^uint64(0)
	for ; others != 0; others &= others - 1 {
		s := others.First()
		first, end := 0, len(cells)
		if own := &w.rows[s]; own.view.shape == lead.view.shape && w.plan.alignments == nil {
			w.cells[s], first, end = w.splitters[s].SplitBeside(own.view.judged, own.bytes, lead.bytes, cells)
		} else {
			w.cells[s] = w.splitters[s].Split(own.view.judged, own.bytes)
		}
		if end-first < len(cells) {
			identical &^= uint64(end-first) << first
		} else {
			identical &= table.SurelyIdentical(cells, w.cells[s])
		}
		spliced = spliced && end == first+1
		from = min(from, first)
		to = max(to, end)
	}
	w.split = rowSplit{from: from, to: to, identical: identical, spliced: spliced && to == from+1}
}

// splitAhead splits the unlike rows of two sources, and reports whether that shows them to have one key.
// They would be split for judging anyway, so this spares reading the key of the held one.
func (w *worker) splitAhead(held, streamed *row) bool {
	if w.plan.keyPlaces == 0 {
		return false
	}
	w.rows[held.view.source].set(held)
	w.rows[streamed.view.source].set(streamed)
	w.splitRows(w.plan.all)
	w.split.ahead = w.plan.keyPlaces&^w.split.identical == 0
	return w.split.ahead
}

// preparePlaces sets the masks over the judged columns.
func (p *plan) preparePlaces() {
	p.alike, p.keyPlaces = 0, 0
	if p.alignments != nil {
		return // Sorting their items changes the cells.
	}
	for i, check := range p.checks {
		if check.alike {
			p.alike |= 1 << i
		}
	}
	if len(p.sources) != 2 || p.matching != nil || !p.readAlikeIn(p.key, 0, 1) {
		return
	}
	for _, c := range p.key {
		i := slices.Index(p.judged, c)
		if i < 0 || i >= 64 {
			p.keyPlaces = 0
			return
		}
		p.keyPlaces |= 1 << i
	}
}
