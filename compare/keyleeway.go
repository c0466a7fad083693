package compare

// This file says when a key is all but unique. Each copy of a key after its
// first in a source is a surplus row.

// counts has a number for each source.
type counts [MaxSources]int

// leeway is how far a key may repeat.
type leeway struct {
	surplus counts
	// everywhere lets every source repeat it. Otherwise that shows the key to lack a part.
	everywhere bool
}

// The most surplus rows that are taken for slips, however many rows there are. A
// fixed number lets the first rows of a large source rule a key out.
const (
	mostSlips          = 100
	mostCompositeSlips = 10
)

// slipsOf returns the leeway that a key has at first: one row in a hundred, or
// one row. rows is nil if the sources have not been counted.
func (s *keySearch) slipsOf(key []int, rows []int) leeway {
	most := mostSlips
	if len(key) > 1 {
		most = mostCompositeSlips
	}
	l := leeway{everywhere: len(key) == 1 && !s.numbered && s.plan.keyLike(key[0])}
	for source := range s.plan.sources {
		l.surplus[source] = most
	}
	for source, n := range rows {
		l.surplus[source] = min(most, max(n/100, min(n/4, 1)))
		// Among few rows, one that every source repeats is no small share.
		l.everywhere = l.everywhere && n >= 20
	}
	return l
}

// duplicatesOf returns the leeway for the rows that not even all of some columns
// tell apart, and reports whether they are few: a tenth, or a few of a small source.
func (pr *profile) duplicatesOf(columns []int) (l leeway, few bool) {
	for source, n := range pr.rows {
		l.surplus[source] = max(n/10, min(n/3, 3))
	}
	l.everywhere = true
	all := pr.try(columns, &l)
	for source, n := range pr.rows {
		l.surplus[source] = all.surplus[source] + min(n/100, mostSlips)
	}
	return l, all.fits
}

// admits reports whether the surplus rows of some sources are within the leeway.
func (l *leeway) admits(surplus []int) bool {
	uniqueSomewhere := false
	for source, n := range surplus {
		if n > l.surplus[source] {
			return false
		}
		uniqueSomewhere = uniqueSomewhere || n == 0
	}
	return uniqueSomewhere || l.everywhere
}
