package patterns

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/table"
)

// Pairing is two unpaired rows that seem to be one, by the positions of their
// differences. To confirm it is to give the row at Odd the key of that at Base.
type Pairing struct {
	Base, Odd int
}

// The ways in which two rows are near.
const (
	nearCase = iota
	nearZeros
	nearPadding
	nearTypo
	nearContents
)

var nearnessNames = [...]string{
	nearCase:     "Keys differ in letter case",
	nearZeros:    "Keys differ in leading zeros",
	nearPadding:  "Keys differ in padding or punctuation",
	nearTypo:     "Keys differ by a typo",
	nearContents: "Rows equal in all but the key",
}

// partSeparator joins the parts of a key, here and in the job.
const partSeparator = "|"

// unpairedRow is a row that some source lacks.
type unpairedRow struct {
	position int
	in       compare.SourceSet
	key      string
	// contents is a hash of its cells, or 0 if they say too little to go by.
	contents uint64
	// doubtful is set if its key is near more than one other.
	doubtful bool
}

// matcher pairs unpaired rows. It goes by signatures that near rows share, and
// never compares all with all.
type matcher struct {
	result *compare.Result
	in     *compare.Inspector
	// shared are the compared columns that every source has.
	shared   []int
	unpaired []unpairedRow
	paired   bitset.Set
	pairings [len(nearnessNames)][]Pairing
}

// nearKeyPatterns returns a pattern for each way in which unpaired rows are near, and their positions.
func nearKeyPatterns(ctx context.Context, r *compare.Result) ([]Pattern, bitset.Set) {
	m := &matcher{result: r, in: r.Inspect()}
	m.read(ctx)
	if len(m.unpaired) > 0 {
		bareKey := func(row *unpairedRow) uint64 { return maphash.String(seed, m.bare(row.key)) }
		crowded := m.match(bareKey, m.keyNearness)
		for _, row := range crowded {
			row.doubtful = true
		}
		m.match(func(row *unpairedRow) uint64 { return row.contents }, func(a, b *unpairedRow) int {
			if oneTypo(a.key, b.key) {
				return nearTypo
			}
			return nearContents
		})
		m.matchTypos(ctx)
	}
	var patterns []Pattern
	for nearness, pairings := range m.pairings {
		p := Pattern{claim: claim{cause: nearKey, n: nearness}, Pairings: pairings}
		slices.SortFunc(pairings, func(a, b Pairing) int { return a.Base - b.Base })
		for _, pairing := range pairings {
			p.Positions = append(p.Positions, pairing.Base, pairing.Odd)
			p.odd |= r.Differences[pairing.Odd].In
		}
		slices.Sort(p.Positions)
		if len(pairings) > 0 {
			patterns = append(patterns, p)
		}
	}
	return patterns, m.paired
}

func (m *matcher) read(ctx context.Context) {
	r := m.result
	lacking := 0
	for _, source := range r.Sources {
		if source.Missing > 0 {
			lacking++
		}
	}
	if r.WholeRows || lacking < 2 {
		return
	}
	for c, column := range r.Columns {
		if column.Role == compare.Compared && column.In.Len() == len(r.Sources) {
			m.shared = append(m.shared, c)
		}
	}
	for i := range r.Differences {
		d := &r.Differences[i]
		if i%4096 == 0 && ctx.Err() != nil {
			m.unpaired = nil
			return
		}
		// A new key would go to every row of a repeated one.
		if d.Kind != compare.KindRow || d.Record.Occurrence > 0 {
			continue
		}
		parts := m.in.Key(d.Record)
		if key := strings.Join(parts, partSeparator); len(parts) == 1 || strings.Count(key, partSeparator) < len(parts) {
			m.unpaired = append(m.unpaired, unpairedRow{position: i, in: d.In, key: key, contents: m.contents(d.Record)})
		}
	}
}

func (m *matcher) contents(record *compare.Record) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	telling := 0
	for _, c := range m.shared {
		value := m.in.Value(record, record.In.First(), c)
		maphash.WriteComparable(&hash, maphash.Bytes(seed, value.Text))
		if len(value.Text) > 0 {
			telling++
		}
		if value.Kind == table.Number && len(value.Text) > 3 {
			telling++
		}
	}
	if telling < 2 {
		return 0
	}
	return hash.Sum64()
}

// eachPart changes the parts of a key.
func (m *matcher) eachPart(key string, change func(string) string) string {
	if len(m.result.Key) == 1 {
		return change(key)
	}
	parts := strings.Split(key, partSeparator)
	for i := range parts {
		parts[i] = change(parts[i])
	}
	return strings.Join(parts, partSeparator)
}

func withoutZeros(part string) string { return strings.TrimLeft(part, "0") }

// bare returns a key without case, padding and leading zeros. In a number, the
// sign and the point are no padding.
func (m *matcher) bare(key string) string {
	return m.eachPart(strings.ToLower(key), func(part string) string {
		numeric := strings.Trim(strings.TrimPrefix(part, "-"), "0123456789.") == ""
		return withoutZeros(without(part, func(r rune) bool {
			return !numeric &&
				(unicode.IsSpace(r) || strings.ContainsRune("-_./'*", r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r))
		}))
	})
}

func (m *matcher) keyNearness(a, b *unpairedRow) int {
	switch {
	case strings.EqualFold(a.key, b.key):
		return nearCase
	case m.eachPart(a.key, withoutZeros) == m.eachPart(b.key, withoutZeros):
		return nearZeros
	}
	return nearPadding
}

// signedRow is an unpaired row under one of its signatures.
type signedRow struct {
	signature uint64
	row       int
}

// eachAlike visits the unpaired rows of each signature.
func eachAlike(all []signedRow, visit func(alike []signedRow)) {
	slices.SortFunc(all, func(a, b signedRow) int { return cmp.Compare(a.signature, b.signature) })
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && all[to].signature == all[from].signature {
			to++
		}
		visit(all[from:to])
	}
}

// match pairs the unpaired rows that are the only two with their signature, and
// returns those of larger crowds.
func (m *matcher) match(
	signature func(*unpairedRow) uint64,
	nearness func(a, b *unpairedRow) int,
) (crowded []*unpairedRow) {
	m.dropPaired()
	all := make([]signedRow, len(m.unpaired))
	for i := range m.unpaired {
		all[i] = signedRow{signature(&m.unpaired[i]), i}
	}
	eachAlike(all, func(alike []signedRow) {
		if len(alike) == 2 && alike[0].signature != 0 {
			if a, b := &m.unpaired[alike[0].row], &m.unpaired[alike[1].row]; a.in&b.in == 0 {
				m.pair(a, b, nearness(a, b))
			}
		}
		if len(alike) > 2 {
			for _, one := range alike {
				crowded = append(crowded, &m.unpaired[one.row])
			}
		}
	})
	return crowded
}

func (m *matcher) dropPaired() {
	m.unpaired = slices.DeleteFunc(m.unpaired, func(row unpairedRow) bool { return m.paired.Has(row.position) })
}

// pair takes the key of the row that more sources have, or else the earlier source.
func (m *matcher) pair(base, odd *unpairedRow, nearness int) {
	if cmp.Or(odd.in.Len()-base.in.Len(), base.in.First()-odd.in.First()) > 0 {
		base, odd = odd, base
	}
	m.pairings[nearness] = append(m.pairings[nearness], Pairing{base.position, odd.position})
	m.paired.Put(base.position, true)
	m.paired.Put(odd.position, true)
}
