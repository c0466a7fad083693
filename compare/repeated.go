package compare

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/warm"
)

// group is the rows of one repeated key while they are being paired.
//
// Rows are told apart by hashes of their contents, never by where they stood, so
// the pairing is the same however rows, columns and sources are ordered. Hashes
// only propose pairs: every pair is then judged on its real bytes.
type group struct {
	sources SourceSet
	members []member
	// cells holds the hash of each checked cell of each member that has been described.
	cells []uint64
	// seeds make a cell's hash depend on its column's name.
	seeds []uint64
	// tuples are the rows that have been paired, and later the surplus too.
	tuples [][]member

	// Scratch space.
	slab, spare []member
	order       []hashed
}

type member struct {
	row
	// raw, exact and value hash its bytes, its cells, and their values.
	raw, exact, value uint64
	cells             int // where its hashes start in group.cells
}

// judgeRepeated pairs and judges the rows of a key that some source repeats.
func (w *worker) judgeRepeated(ctx context.Context, chain ref) {
	g := &w.group
	g.sources = 0
	g.members = g.members[:0]
	g.cells = g.cells[:0]
	g.tuples = g.tuples[:0]
	g.slab = g.slab[:0]
	for chain != 0 {
		m := member{row: w.index.row(chain)}
		chain = w.index.next(chain)
		g.members = append(g.members, m)
		if g.sources.Has(m.view.source) {
			w.tally.surplus[m.view.source]++
		}
		g.sources |= 1 << m.view.source
	}
	for i := range g.members {
		warm.Short(g.members[i].bytes)
	}
	for i := range g.members {
		m := &g.members[i]
		m.raw = xxh3.Hash(m.bytes) + uint64(m.view.shape)
	}
	w.tally.repeatedKeys++
	if !w.plan.wholeRows {
		w.noteMergedKeys()
	}

	// Rows that are the same bytes in every source are the usual case, and need no splitting.
	if g.sources == w.plan.all && !w.plan.options.EveryRow {
		g.pairAlike(func(m *member) uint64 { return m.raw })
		for _, tuple := range g.tuples {
			w.judgeTuple(tuple, 0)
		}
		g.tuples = g.tuples[:0]
	}
	if len(g.members) == 0 {
		return
	}
	w.describe()
	g.pairAlike(func(m *member) uint64 { return m.exact })
	g.pairAlike(func(m *member) uint64 { return m.value })
	w.pairNearest(ctx)

	for _, tuple := range g.tuples {
		slices.SortFunc(tuple, byContent)
	}
	slices.SortStableFunc(g.tuples, func(a, b []member) int { return slices.CompareFunc(a, b, byContent) })
	occurrence := 1
	for _, tuple := range g.tuples {
		recorded := w.judgeTuple(tuple, occurrence)
		if recorded {
			occurrence++
		}
	}
}

// columnsByName returns the checked columns in an order that no source's layout affects.
func (g *group) columnsByName() []int {
	columns := make([]int, len(g.seeds))
	for c := range columns {
		columns[c] = c
	}
	slices.SortFunc(columns, func(a, b int) int { return cmp.Compare(g.seeds[a], g.seeds[b]) })
	return columns
}

func byContent(a, b member) int {
	return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.exact, b.exact))
}

// byPlace breaks the ties between rows that have the same contents.
func byPlace(a, b *member) int {
	c := cmp.Or(cmp.Compare(a.view.source, b.view.source), cmp.Compare(a.exact, b.exact), cmp.Compare(a.raw, b.raw))
	if c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(a.view.origin.File, b.view.origin.File), cmp.Compare(a.line, b.line))
}

func (w *worker) judgeTuple(tuple []member, occurrence int) bool {
	var present SourceSet
	for i := range tuple {
		w.rows[tuple[i].view.source] = tuple[i].row
		present |= 1 << tuple[i].view.source
	}
	return w.judge(present, occurrence)
}

// hashed is a member's place under one of its hashes. Sorting these is much
// faster than sorting the members.
type hashed struct {
	hash          uint64
	source, place int32
}

// pairAlike moves to g.tuples each set of members, one from every source of the
// group, that have the same hash.
func (g *group) pairAlike(hash func(*member) uint64) {
	members, order := g.members, g.order[:0]
	for i := range members {
		order = append(order, hashed{hash(&members[i]), int32(members[i].view.source), int32(i)})
	}
	slices.SortFunc(order, func(a, b hashed) int {
		switch {
		case a.hash != b.hash:
			return cmp.Compare(a.hash, b.hash)
		case a.source != b.source:
			return int(a.source - b.source)
		}
		return byPlace(&members[a.place], &members[b.place])
	})
	g.order = order
	g.members, g.spare = g.spare[:0], members
	var held [MaxSources][]hashed
	for len(order) > 0 {
		runs, fewest := held[:0], len(order) // of one hash, by source
		for first := order[0].hash; len(order) > 0 && order[0].hash == first; {
			n := 1
			for n < len(order) && order[n].hash == first && order[n].source == order[0].source {
				n++
			}
			runs = append(runs, order[:n])
			fewest = min(fewest, n)
			order = order[n:]
		}
		if len(runs) < g.sources.Len() {
			fewest = 0
		}
		for i := range fewest {
			at := len(g.slab)
			for _, run := range runs {
				g.slab = append(g.slab, members[run[i].place])
			}
			g.tuples = append(g.tuples, g.slab[at:])
		}
		for _, run := range runs {
			for _, left := range run[fewest:] {
				g.members = append(g.members, members[left.place])
			}
		}
	}
}

// describe hashes the cells of every member.
func (w *worker) describe() {
	g, p := &w.group, w.plan
	for _, check := range p.checks[len(g.seeds):] {
		g.seeds = append(g.seeds, xxh3.HashString(p.columns[check.column].folded))
	}
	for i := range g.members {
		m := &g.members[i]
		m.cells = len(g.cells)
		w.parser.Reset()
		for c, cell := range w.splitters[0].Split(m.view.checked, m.bytes) {
			value := w.pairingValue(m.view.source, &p.checks[c], cell)
			if p.checks[c].booleans {
				value = value.AsBool()
			}
			hash := xxh3.HashSeed(value.Text, g.seeds[c]+uint64(value.Kind))
			g.cells = append(g.cells, hash)
			m.value += hash
			if p.typed.Has(m.view.source) {
				hash += xxh3.HashStringSeed(cell.Format.String(), uint64(cell.Type))
			}
			if cell.Format.HasFormula() {
				hash += xxh3.HashString(cell.Format.Formula())
			}
			m.exact += xxh3.HashSeed(cell.Bytes, hash)
		}
		if p.options.Strict && !p.wholeRows {
			for _, cell := range w.keySplitter.Split(m.view.key, m.bytes) {
				m.exact += xxh3.HashSeed(cell.Bytes, uint64(cell.Type))
			}
		}
	}
}

// noteMergedKeys looks for a source that spells the group's key in two ways.
// To that source they are two keys, and equality must not merge them.
func (w *worker) noteMergedKeys() {
	// Text has one spelling, so a key that is all text cannot have been merged.
	some := &w.group.members[0]
	w.parser.Reset()
	spelled := false
	for k, cell := range w.keySplitter.Split(some.view.key, some.bytes) {
		reading := &w.plan.readings[some.view.source][w.plan.key[k]]
		spelled = spelled || w.parser.Value(reading, cell).Kind != table.Text || reading.Spelling.Undecided()
	}
	if !spelled {
		return
	}
	var first [MaxSources][]table.Cell
	for i := range w.group.members {
		m := &w.group.members[i]
		s := m.view.source
		if first[s] == nil {
			first[s] = w.splitters[s].Split(m.view.key, m.bytes)
			continue
		}
		for k, cell := range w.keySplitter.Split(m.view.key, m.bytes) {
			if bytes.Equal(cell.Bytes, first[s][k].Bytes) {
				continue
			}
			column := w.plan.key[k]
			asText := w.plan.readings[s][column]
			asText.Text = true
			w.parser.Reset()
			if !w.parser.Value(&asText, cell).Equal(w.parser.Value(&asText, first[s][k])) {
				w.tally.columns[column].mergesKeys = true
			}
		}
	}
}
