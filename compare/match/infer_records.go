package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// This file finds the passes for records: rows that describe one thing each, such as a customer or a bond.

// identifier is a column of each of two samples that may say which rows are the same.
type identifier struct {
	columns [2]*profile
	// pairs are the rows that alone have a value in it.
	pairs [][2]int32
}

// twin is a column that two samples have.
type twin [2]*profile

func twinsOf(a, z *sample) (twins []twin) {
	for _, p := range a.columns {
		if other := z.column(p.name); other != nil {
			twins = append(twins, twin{p, other})
		}
	}
	return twins
}

// agreement counts the pairs of rows that are equal in a column, among those in which either is filled.
func (t twin) agreement(pairs [][2]int32) (equal, filled int) {
	for _, pair := range pairs {
		x, y := t[0].values[pair[0]], t[1].values[pair[1]]
		if len(x.Text)+len(y.Text) > 0 {
			filled++
			equal += count(x.Equal(y))
		}
	}
	return equal, filled
}

func (t twin) agrees(pairs [][2]int32, share float64) bool {
	equal, filled := t.agreement(pairs)
	return most(equal, filled, share)
}

func identifierOf(x, y *profile) identifier {
	id := identifier{columns: [2]*profile{x, y}}
	rows := map[string]int32{}
	for n, value := range x.values {
		if x.count(value) == 1 {
			rows[string(value.Text)] = int32(n)
		}
	}
	for n, value := range y.values {
		if row, known := rows[string(value.Text)]; known && y.count(value) == 1 {
			id.pairs = append(id.pairs, [2]int32{row, int32(n)})
		}
	}
	return id
}

func mayIdentify(p *profile) bool {
	return p.filled > 0 && !p.isMeasure() && p.dates == 0 && p.isUnique()
}

// identifiersOf returns the unique columns whose equal values stand in rows that agree elsewhere too, the best first.
func identifiersOf(a, z *sample) (found []identifier) {
	for _, x := range a.where(mayIdentify) {
		for _, y := range z.where(mayIdentify) {
			isTwin := x.name == y.name
			if !isTwin && (z.column(x.name) != nil || a.column(y.name) != nil) {
				continue
			}
			if id := identifierOf(x, y); len(id.pairs) > 0 && id.isBorneOut(a, z) {
				found = append(found, id)
			}
		}
	}
	slices.SortStableFunc(found, func(p, q identifier) int { return cmp.Compare(len(q.pairs), len(p.pairs)) })
	return found
}

// isBorneOut reports whether nearly all the pairs share some other value that few rows have. Two
// systems that each count from 1 do not. Where no other column could show it, long values will do.
func (id *identifier) isBorneOut(a, z *sample) bool {
	const studied, longValue = 300, 7
	others := func(s *sample, own *profile) []*profile {
		return s.where(func(p *profile) bool { return p != own && p.isVaried() })
	}
	first, second := others(a, id.columns[0]), others(z, id.columns[1])
	every := 1 + len(id.pairs)/studied
	borne, long, all := 0, 0, 0
	var t tokenizer
	for _, pair := range id.pairs {
		value := id.columns[0].values[pair[0]]
		if xxh3.Hash(value.Text)%uint64(every) != 0 {
			continue
		}
		all++
		long += count(value.Kind == table.Text && len(value.Text) >= longValue && !isSerial(value.Text))
		own := t.fingerprints(first, pair[0])
		borne += count(slices.ContainsFunc(t.fingerprints(second, pair[1]), func(other uint64) bool {
			return slices.Contains(own, other)
		}))
	}
	return most(borne, all, 0.9) || most(long, all, 0.9) && (most(borne, all, 0.2) || len(first) == 0 || len(second) == 0)
}

// isSerial reports whether a text is one number after a prefix, as CUST-000123 is.
func isSerial(text []byte) bool {
	keys := new(tokenizer).appendKeys(nil, text)
	return len(keys) <= 2 && len(keys) > 0 && keys[len(keys)-1].isNumber() && keys[len(keys)-1]&^keyKinds < 1e7
}

// fingerprints hashes a row's values in some columns, whatever their case and punctuation.
func (t *tokenizer) fingerprints(columns []*profile, row int32) (prints []uint64) {
	for _, p := range columns {
		if value := p.values[row]; len(value.Text) > 0 && 10*int(p.count(value)-1) <= p.rows() {
			t.folded = appendBare(t.folded[:0], value.Text, value.Kind == table.Number)
			prints = append(prints, xxh3.Hash(t.folded))
		}
	}
	return prints
}

// pairsOf returns rows of two samples that are surely the same, by the column that gives the most.
func pairsOf(a, z *sample) [][2]int32 {
	var best [][2]int32
	for _, t := range twinsOf(a, z) {
		if !t[0].isVaried() || !t[1].isVaried() {
			continue
		}
		if id := identifierOf(t[0], t[1]); len(id.pairs) > len(best) && id.isBorneOut(a, z) {
			best = id.pairs
		}
	}
	return best
}

// areRecords reports whether two samples are of one table: the same columns, with the same names and dates in them.
func areRecords(a, z *sample) bool {
	twins := twinsOf(a, z)
	if !most(len(twins), max(len(a.columns), len(z.columns)), 0.7) {
		return false
	}
	pairs := pairsOf(a, z)
	telling, dated := 0, false
	for _, t := range twins {
		switch {
		case t[0].dates > 0 && t[0].isDate():
			dated = true
			if !t.agrees(pairs, 0.8) && !hints(t[0].name, stampHints) {
				return false
			}
		case t[0].isVaried() && !t[0].isMeasure():
			telling += count(t.agrees(pairs, 0.6))
		}
	}
	return telling > 1 || telling == 1 && (!dated || ownIDs([]*sample{a, z}) != nil)
}

// stampHints name the times at which a system touched a row, which two copies of it need not share.
const stampHints = "updated modified changed loaded synced"

func inferRecords(q *Question, samples []*sample) *Rules {
	rules := &Rules{Roles: map[string]Roles{}}
	own := ownIDs(samples)
	for _, s := range samples {
		if len(own) > 0 && s.column(own[0]) != nil {
			rules.Roles[s.side.Name] = Roles{Own: own}
		}
	}
	isOwn := func(name string) bool { return slices.Contains(own, name) }
	if len(q.Key) > 0 && !slices.ContainsFunc(q.Key, isOwn) {
		rules.Passes = append(rules.Passes, Pass{Kind: Equal, Columns: map[string][]string{Every: q.Key}, Loosely: true})
	}
	if rest := restOfRow(samples, slices.Concat(own, q.Key)); rest != nil {
		rules.Passes = append(rules.Passes, Pass{Kind: Equal, Columns: map[string][]string{Every: rest}})
	}
	for i, a := range samples {
		for _, z := range samples[i+1:] {
			for _, id := range identifiersOf(a, z) {
				if name := id.columns[0].name; !isOwn(name) && !slices.Equal(q.Key, []string{name}) {
					rules.addIdentifier(a, z, id)
				}
			}
		}
	}
	rules.Passes = append(rules.Passes, NewPass(Likeness))
	return rules
}

func (r *Rules) addIdentifier(a, z *sample, id identifier) {
	first, second := id.columns[0].name, id.columns[1].name
	pass := Pass{Kind: Equal, Columns: map[string][]string{a.side.Name: {first}, z.side.Name: {second}}}
	if first == second {
		pass.Columns = map[string][]string{Every: {first}}
	}
	same := func(other Pass) bool {
		return !other.Loosely && maps.EqualFunc(other.Columns, pass.Columns, slices.Equal)
	}
	if !slices.ContainsFunc(r.Passes, same) {
		r.Passes = append(r.Passes, pass)
	}
}

// restOfRow returns the columns that every sample has, but for some, if together they tell its rows apart.
func restOfRow(samples []*sample, without []string) []string {
	shared := namesOf(samples[0].where(func(p *profile) bool {
		return !slices.Contains(without, p.name) &&
			!slices.ContainsFunc(samples, func(s *sample) bool { return s.column(p.name) == nil })
	}))
	for _, s := range samples {
		distinct := map[uint64]bool{}
		hashes := make([]uint64, len(s.indexes))
		for _, name := range shared {
			for n, value := range s.column(name).values {
				hashes[n] = mix(hashes[n] + xxh3.Hash(value.Text))
			}
		}
		for _, hash := range hashes {
			distinct[hash] = true
		}
		if len(hashes) > 0 && !most(len(distinct), len(hashes), 0.9) {
			return nil
		}
	}
	return shared
}

// ownIDs returns the column in which each source numbers the same rows in its own way, if there is one.
func ownIDs(samples []*sample) []string {
	for i, a := range samples {
		for _, z := range samples[i+1:] {
			pairs := pairsOf(a, z)
			for _, t := range twinsOf(a, z) {
				leads := t[0] == a.columns[0] &&
					!slices.ContainsFunc(t[0].values, func(v table.Value) bool { return !isSerial(v.Text) })
				named := hints(t[0].name, idHints) || leads
				if !named || !mayIdentify(t[0]) || !mayIdentify(t[1]) {
					continue
				}
				if equal, filled := t.agreement(pairs); filled > 0 && !most(equal, filled, 0.5) {
					return []string{t[0].name}
				}
			}
		}
	}
	return nil
}
