package compare

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// point is where a cell lies among those of its kind. Text lies nowhere, and has the kind of an empty cell.
type point struct {
	kind table.Kind
	at   float64
}

// pointOf measures numbers as they are, and dates and times in seconds.
func pointOf(value table.Value) point {
	switch value.Kind {
	case table.Number:
		at, _ := strconv.ParseFloat(string(value.Text), 64) // one that is too large is infinite
		return point{value.Kind, max(-1e150, min(at, 1e150))}
	case table.Date:
		date := min(len(value.Text), len(time.DateOnly))
		day, _ := time.Parse(time.DateOnly, string(value.Text[:date])) // a value's date is valid
		return point{value.Kind, float64(day.Unix()) + secondsOf(bytes.Trim(value.Text[date:], "T Z"))}
	case table.Time:
		return point{value.Kind, secondsOf(value.Text)}
	}
	return point{}
}

// secondsOf reads hours, minutes and seconds, or nothing.
func secondsOf(clock []byte) (seconds float64) {
	clock, negative := bytes.CutPrefix(clock, []byte("-"))
	unit := 3600.0
	for part := range bytes.SplitSeq(clock, []byte(":")) {
		n, _ := strconv.ParseFloat(string(part), 64)
		seconds += n * unit
		unit /= 60
	}
	if negative {
		return -seconds
	}
	return seconds
}

// ruler measures how far apart the rows of a group are.
type ruler struct {
	members []member
	hashes  []uint64
	// points go by member, and then by checked column.
	points [][]point
	// columns are in an order that no source's layout affects, and spans have the range of each.
	columns []int
	spans   []float64
}

// measure returns the ruler of the group, which is made when first needed.
func (n *nearest) measure() *ruler {
	if n.ruler != nil {
		return n.ruler
	}
	w, checks := n.w, n.w.plan.checks
	r := &ruler{members: n.members, hashes: w.group.cells, columns: w.group.columnsByName()}
	all := make([]point, len(n.members)*len(checks))
	least := slices.Repeat([]float64{math.Inf(1)}, len(checks))
	most := slices.Repeat([]float64{math.Inf(-1)}, len(checks))
	for i, m := range n.members {
		points := all[i*len(checks):][:len(checks)]
		w.parser.Reset()
		for c, cell := range w.splitters[0].Split(m.view.checked, m.bytes) {
			points[c] = pointOf(w.parser.Value(&w.plan.readings[m.view.source][checks[c].column], cell))
			if points[c].kind != table.Empty {
				least[c] = min(least[c], points[c].at)
				most[c] = max(most[c], points[c].at)
			}
		}
		r.points = append(r.points, points)
	}
	for c := range checks {
		r.spans = append(r.spans, most[c]-least[c])
	}
	n.ruler = r
	return r
}

// distance adds up, for each cell in which two rows differ, the share of its
// column's range that lies between them. Texts are as far apart as can be.
func (r *ruler) distance(a, b int32) (sum float64) {
	// Of two pairings with the same total, this favours the one that does not cross.
	const barelyMore = 1.000001
	for _, c := range r.columns {
		x, y := r.points[a][c], r.points[b][c]
		switch {
		case r.hashes[r.members[a].cells+c] == r.hashes[r.members[b].cells+c]:
		case x.kind == table.Empty || x.kind != y.kind:
			sum++
		case x.at != y.at:
			sum += math.Pow(math.Abs(x.at-y.at)/r.spans[c], barelyMore)
		}
	}
	return sum
}

// axis returns the column in which some rows lie at the most points, if they lie at several in any.
func (r *ruler) axis(rows []int32) (column int, ok bool) {
	most := 1
	var places []float64
	for _, c := range r.columns {
		places = places[:0]
		for _, i := range rows {
			if p := r.points[i][c]; p.kind != table.Empty {
				places = append(places, p.at)
			}
		}
		slices.Sort(places)
		if distinct := len(slices.Compact(places)); distinct > most {
			column, most = c, distinct
		}
	}
	return column, most > 1
}

// along sorts rows by their point in a column, and returns those points.
func (r *ruler) along(column int, rows []int32) []float64 {
	place := func(row int32) float64 { return r.points[row][column].at }
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(place(a), place(b)) })
	places := make([]float64, len(rows))
	for i, row := range rows {
		places[i] = place(row)
	}
	return places
}
