package browse

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/suppress"
)

// Facet is a property that differences are filtered by.
type Facet uint8

// The facets.
const (
	ByState Facet = iota
	ByVerdict
	ByOwner
	ByKind
	ByOutlier
	ByMissing
	ByColumn
	facetCount
)

func (f Facet) String() string {
	return [...]string{"show", "verdict", "owner", "kind", "outlier", "missing from", "column"}[f]
}

// The values of ByState.
const (
	StateOpen      = "open"
	StateExplained = "explained"
	StateAll       = ""
)

// Filter says which differences to show. The zero Filter admits all.
type Filter struct {
	// Wanted has a name for each facet that is narrowed. Names outlast a reload; positions would not.
	Wanted [facetCount]string
	// Within, if it has a Label, admits only some positions of one result.
	Within struct {
		Label string
		Set   bitset.Set
	}
}

// With returns the filter with a facet set. A verdict is either open or not, so
// it takes the place of a state, and the other way round.
func (f Filter) With(facet Facet, value string) Filter {
	if facet <= ByVerdict {
		f.Wanted[ByState], f.Wanted[ByVerdict] = "", ""
	}
	f.Wanted[facet] = value
	return f
}

// Terms names the filter's conditions.
func (f Filter) Terms() []string {
	terms := []string{cmp.Or(f.Wanted[ByVerdict], f.Wanted[ByState], "all")}
	for facet := ByOwner; facet < facetCount; facet++ {
		if f.Wanted[facet] != "" {
			terms = append(terms, facet.String()+" "+f.Wanted[facet])
		}
	}
	if f.Within.Label != "" {
		terms = append(terms, f.Within.Label)
	}
	return terms
}

// Sieve is a filter made ready for one result.
type Sieve struct {
	filter Filter
	result *compare.Result
	// wanted has the positions of the wanted names: past the end for one that the result lacks.
	wanted                  [facetCount]int
	onlyOpen, onlyExplained bool
	byPlace                 bool
}

// Sieve returns the filter ready for a result.
func (f Filter) Sieve(r *compare.Result) *Sieve {
	s := &Sieve{
		filter:        f,
		result:        r,
		onlyOpen:      f.Wanted[ByState] == StateOpen,
		onlyExplained: f.Wanted[ByState] == StateExplained,
	}
	for facet := ByKind; facet < facetCount; facet++ {
		names := s.names(facet)
		s.wanted[facet] = slices.Index(names, f.Wanted[facet])
		if f.Wanted[facet] == "" {
			s.wanted[facet] = -1
			continue
		}
		s.byPlace = true
		if s.wanted[facet] < 0 {
			s.wanted[facet] = len(names)
		}
	}
	return s
}

func (s *Sieve) names(facet Facet) []string {
	switch facet {
	case ByKind:
		return compare.KindNames
	case ByColumn:
		return s.result.ColumnNames()
	}
	return s.result.AllLabels()
}

// Admits reports whether the difference at a position passes, given its ruling.
func (s *Sieve) Admits(i int, ruling suppress.Ruling) bool {
	return s.admitsRuling(ruling) && s.within(i) && s.misses(&s.result.Differences[i]) == 0
}

// Sift returns the differences that pass, given all their rulings.
func (s *Sieve) Sift(rulings *suppress.Rulings) bitset.Set {
	admitted := make(bitset.Set, rulings.Len()/64+1)
	var last suppress.Ruling
	passes := s.admitsRuling(last)
	for i, ruling := range rulings.All() {
		if ruling != last {
			last = ruling
			passes = s.admitsRuling(ruling)
		}
		if passes && s.within(i) && (!s.byPlace || s.misses(&s.result.Differences[i]) == 0) {
			admitted[i>>6] |= 1 << (i & 63)
		}
	}
	return admitted
}

func (s *Sieve) within(i int) bool { return s.filter.Within.Label == "" || s.filter.Within.Set.Has(i) }

func (s *Sieve) admitsRuling(ruling suppress.Ruling) bool {
	return s.admitsVerdict(ruling) && s.admitsOwner(ruling)
}

func (s *Sieve) admitsOwner(ruling suppress.Ruling) bool {
	return s.filter.Wanted[ByOwner] == "" || ruling.OwnedBy(s.filter.Wanted[ByOwner])
}

func (s *Sieve) admitsVerdict(ruling suppress.Ruling) bool {
	if s.onlyOpen || s.onlyExplained {
		return ruling.Open() == s.onlyOpen
	}
	return s.filter.Wanted[ByVerdict] == "" || s.filter.Wanted[ByVerdict] == ruling.Verdict()
}

// misses has a bit for each facet of the difference itself that keeps it out.
func (s *Sieve) misses(d *compare.Difference) (missed uint) {
	if w := s.wanted[ByKind]; w >= 0 && w != int(d.Kind) {
		missed |= 1 << ByKind
	}
	if w := s.wanted[ByOutlier]; w >= 0 && !d.Outliers.Has(w) {
		missed |= 1 << ByOutlier
	}
	if w := s.wanted[ByMissing]; w >= 0 && (d.Duplicate || !s.result.Missing(d).Has(w)) {
		missed |= 1 << ByMissing
	}
	if w := s.wanted[ByColumn]; w >= 0 && w != d.Column {
		missed |= 1 << ByColumn
	}
	return missed
}

// Choice is a value of a facet, with the number of differences that choosing it would show.
type Choice struct {
	Facet Facet
	Value string
	Count int
}

// Choices returns the ways to change the filter over some of the differences: by
// facet, and the most frequent first.
func (f Filter) Choices(r *compare.Result, rulings *suppress.Rulings, among []int) []Choice {
	s := f.Sieve(r)
	var counts [facetCount][]int
	for facet := ByKind; facet < facetCount; facet++ {
		counts[facet] = make([]int, len(s.names(facet)))
	}
	verdicts, open := map[string]int{}, 0
	owners := map[string]int{}
	for _, i := range among {
		if !s.within(i) {
			continue
		}
		d, ruling := &r.Differences[i], rulings.At(i)
		missed := s.misses(d)
		if missed == 0 && s.admitsVerdict(ruling) {
			owners[ruling.Owner()]++
		}
		if missed == 0 && s.admitsOwner(ruling) {
			verdicts[ruling.Verdict()]++
			if ruling.Open() {
				open++
			}
		}
		if s.admitsRuling(ruling) {
			s.count(&counts, d, missed)
		}
	}
	choices := append(rulingChoices(verdicts, open), ownerChoices(owners, f.Wanted[ByOwner])...)
	for facet := ByKind; facet < facetCount; facet++ {
		for at, name := range s.names(facet) {
			if counts[facet][at] > 0 || at == s.wanted[facet] {
				choices = append(choices, Choice{facet, name, counts[facet][at]})
			}
		}
	}
	const states = 3
	slices.SortStableFunc(choices[states:], func(a, b Choice) int {
		return cmp.Or(cmp.Compare(a.Facet, b.Facet), b.Count-a.Count)
	})
	return choices
}

// count counts a difference under each facet that no other keeps it out of.
func (s *Sieve) count(counts *[facetCount][]int, d *compare.Difference, missed uint) {
	if missed&^(1<<ByKind) == 0 {
		counts[ByKind][d.Kind]++
	}
	if missed&^(1<<ByColumn) == 0 && d.Column >= 0 {
		counts[ByColumn][d.Column]++
	}
	if missed&^(1<<ByOutlier) == 0 {
		for source := range d.Outliers.All() {
			counts[ByOutlier][source]++
		}
	}
	if missed&^(1<<ByMissing) == 0 && !d.Duplicate {
		for source := range s.result.Missing(d).All() {
			counts[ByMissing][source]++
		}
	}
}

func rulingChoices(verdicts map[string]int, open int) []Choice {
	all := 0
	for _, n := range verdicts {
		all += n
	}
	choices := []Choice{{ByState, StateOpen, open}, {ByState, StateExplained, all - open}, {ByState, StateAll, all}}
	for _, verdict := range slices.Sorted(maps.Keys(verdicts)) {
		choices = append(choices, Choice{ByVerdict, verdict, verdicts[verdict]})
	}
	return choices
}

// ownerChoices offers none where nothing has an owner, but always the one that is wanted, so that it can be lifted.
func ownerChoices(owners map[string]int, wanted string) (choices []Choice) {
	if _, listed := owners[wanted]; !listed && !suppress.IsNobody(wanted) {
		owners[wanted] = 0
	}
	if _, unowned := owners[""]; wanted == "" && unowned && len(owners) == 1 {
		return nil
	}
	for _, owner := range slices.Sorted(maps.Keys(owners)) {
		choices = append(choices, Choice{ByOwner, cmp.Or(owner, suppress.Nobody), owners[owner]})
	}
	return choices
}
