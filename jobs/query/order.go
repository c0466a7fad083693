package query

import (
	"bytes"
	"cmp"
	"slices"

	"modernc.org/sqlite/vtab"
)

// order sorts rows by columns that have few values, by counting. That is what most groups are made by,
// and SQLite's own sort would take several times as long as all the rest.
type order struct {
	by     []vtab.OrderBy
	sorted []uint32
}

// ranking has the place of each row's value among those of its column. Equal values share one.
type ranking struct {
	ranks []uint16
	count int
}

// planOrder is nil unless all the columns can be ranked.
func (t *virtualTable) planOrder(by []vtab.OrderBy) *order {
	if t.spilled || slices.ContainsFunc(by, func(o vtab.OrderBy) bool { return o.Column < 0 || t.rank(o.Column) == nil }) {
		return nil
	}
	return &order{by: by}
}

// rank is nil for a column of the table that has too many values.
func (t *virtualTable) rank(i int) *ranking {
	r, known := t.ranked[i]
	if !known {
		if codes, values := t.encode(t.wanted[i]); values != nil {
			r = rankCodes(codes, values, t.kinds[t.wanted[i]])
		}
		t.ranked[i] = r
	}
	return r
}

// encode returns the distinct texts of a column after a null, and each row's place among them. It may give up.
func (t *virtualTable) encode(column int) (codes []uint16, values []entry) {
	const mostValues = 1 << 16
	codes, values = make([]uint16, t.rows), []entry{nil}
	known := map[string]uint16{}
	for _, s := range t.segments {
		if t.ctx.Err() != nil {
			return nil, nil
		}
		// Rows mostly share their entries, whose codes need then not be looked up again.
		var recent [256]struct {
			ref  uint32
			code uint16
		}
		for row := range s.rows {
			e := s.at(column, row)
			if e == nil {
				continue
			}
			ref := s.vectors[column].refs[row]
			last := &recent[ref%uint32(len(recent))]
			if last.ref == ref {
				codes[s.first+row] = last.code
				continue
			}
			text := asString(e.text())
			code, found := known[text]
			if !found {
				if len(values) == mostValues {
					return nil, nil
				}
				code = uint16(len(values))
				known[text] = code
				values = append(values, e)
			}
			codes[s.first+row] = code
			last.ref, last.code = ref, code
		}
	}
	return codes, values
}

// rankCodes turns codes into ranks, in the order that SQLite gives a column of such kinds.
func rankCodes(codes []uint16, values []entry, k kinds) *ranking {
	keys := make([][]byte, len(values))
	places := make([]int, len(values))
	for i := 1; i < len(values); i++ {
		places[i] = i
		// The numbers of a numeric column are all exact, so their digits tell their order.
		if keys[i] = values[i].text(); k.numbers {
			keys[i] = ordered(asString(keys[i]))
		}
	}
	compare := func(a, b int) int { return cmp.Or(cmp.Compare(min(a, 1), min(b, 1)), bytes.Compare(keys[a], keys[b])) }
	slices.SortFunc(places, compare)
	rankOf := make([]uint16, len(values))
	count := 1
	for i := 1; i < len(places); i++ {
		if compare(places[i-1], places[i]) != 0 {
			count++
		}
		rankOf[places[i]] = uint16(count - 1)
	}
	for row, code := range codes {
		codes[row] = rankOf[code]
	}
	return &ranking{ranks: codes, count: count}
}

// rows returns all of them in order. Those that tie stay in the order of the source.
func (o *order) rows(t *virtualTable) ([]uint32, error) {
	if o.sorted != nil {
		return o.sorted, nil
	}
	rows, spare := make([]uint32, t.rows), make([]uint32, t.rows)
	for row := range rows {
		rows[row] = uint32(row)
	}
	for _, by := range slices.Backward(o.by) {
		if err := t.ctx.Err(); err != nil {
			return nil, err
		}
		t.rank(by.Column).sort(spare, rows, by.Desc)
		rows, spare = spare, rows
	}
	o.sorted = rows
	return rows, nil
}

func (r *ranking) sort(to, from []uint32, descending bool) {
	starts := make([]int, r.count)
	for _, rank := range r.ranks {
		starts[rank]++
	}
	at := 0
	for i := range starts {
		if descending {
			i = len(starts) - 1 - i
		}
		starts[i], at = at, at+starts[i]
	}
	for _, row := range from {
		rank := r.ranks[row]
		to[starts[rank]] = row
		starts[rank]++
	}
}
