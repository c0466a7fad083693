package patterns

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// Spanning is one cause, in all the tables of a set that have it. In a set of one, it is a Pattern.
type Spanning struct {
	// Name and Where are as a pattern's, and Where names the tables too.
	Name, Where string
	// Parts are its pattern in each table, the largest first. A table may have several.
	Parts []Part
	// Money is the sum of the parts'.
	Money table.Value
}

// Part is a pattern of one table.
type Part struct {
	Table string
	*Pattern

	result *compare.Result
}

// Finder finds the causes of a set, and goes through a table again only once it has
// another result. Any goroutine may use it, and the zero value is ready.
type Finder struct {
	mu    sync.Mutex
	known map[*compare.Result][]Pattern
}

// Across returns the causes of a set, the largest first.
func Across(ctx context.Context, s *tableset.Set) ([]Spanning, error) {
	return new(Finder).Across(ctx, s)
}

// Across is the package's Across.
func (f *Finder) Across(ctx context.Context, s *tableset.Set) ([]Spanning, error) {
	parts, err := f.parts(ctx, s)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return len(b.Positions) - len(a.Positions) })
	if s.One() == nil {
		inOneZone(parts)
	}
	var all []Spanning
	places := map[[2]string]int{}
	for _, part := range parts {
		cause, shared := part.sharedCause()
		at, known := places[cause]
		if !known || !shared || s.One() != nil {
			at = len(all)
			places[cause] = at
			all = append(all, Spanning{Name: part.Name})
		}
		all[at].Parts = append(all[at].Parts, part)
	}
	for i := range all {
		all[i].describe()
	}
	slices.SortStableFunc(all, func(a, b Spanning) int { return b.Count() - a.Count() })
	return all, nil
}

func (f *Finder) parts(ctx context.Context, s *tableset.Set) ([]Part, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var parts []Part
	found := map[*compare.Result][]Pattern{}
	for _, t := range s.Tables {
		if t.Review == nil || len(t.Review.Result.Differences) == 0 {
			continue
		}
		r := t.Review.Result
		found[r] = f.known[r]
		if found[r] == nil {
			var err error
			if found[r], err = Find(ctx, r); err != nil {
				return nil, err
			}
		}
		for i := range found[r] {
			parts = append(parts, Part{Table: t.Name, Pattern: &found[r][i], result: r})
		}
	}
	f.known = found
	return parts, nil
}

// sharedCause returns what the patterns of other tables have too if their cause is the same. A
// name that only describes, as that of missing rows does, is no sign of one cause.
func (p Part) sharedCause() (cause [2]string, shared bool) {
	cause[0] = p.Name
	switch p.cause {
	case unknown, missingTable, duplicateRow, recoded, nearKey:
		return cause, false
	case missingRow:
		return cause, p.trait != nil
	case empty, pair, constant, missingColumn, outside, outsideDate, otherFormula:
		cause[1] = table.FoldName(cmp.Or(strings.Join(p.ColumnNames(p.result), "\x00"), p.Where))
	case layout:
		// One program spells all headers, places them and declares all types. Columns move, and formulas change, one by one.
		ofProgram := []compare.Topic{compare.HeaderText, compare.HeaderRow, compare.ColumnType}
		if !slices.Contains(ofProgram, compare.Topic(p.a)) {
			cause[1] = strings.Join(p.asideNames(p.result), "\x00")
		}
	}
	return cause, true
}

// inOneZone gives the parts whose times are in one zone the same name for it. A small
// table, or one of a single winter, shows no more than an offset.
func inOneZone(parts []Part) {
	isPlace := func(p Part) bool { return p.cause == timeZone && slices.Contains(changingZones, table.Zone(p.a)) }
	at := slices.IndexFunc(parts, isPlace)
	if at < 0 {
		return
	}
	place := parts[at]
	for i, part := range parts {
		if part.Name == place.Name || part.cause != timeZone || part.n != place.n {
			continue
		}
		moved := *part.Pattern
		moved.a, moved.columns = place.a, nil
		moved.describe(part.result)
		if moved.Name == place.Name && moved.fitsZone(part.result) {
			parts[i].Pattern = &moved
		}
	}
}

func (s *Spanning) describe() {
	var sum table.Sum
	involved := false
	for _, part := range s.Parts {
		involved = sum.Add(part.Money) || involved
	}
	if involved {
		s.Money = sum.Value()
	}
	first, tables := s.Parts[0], s.Tables()
	sameWhere := !slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Where != first.Where })
	switch {
	case first.Table == "":
		s.Where = first.Where
	case len(s.Parts) == 1:
		s.Where = first.Table + " · " + first.Where
	case len(tables) == 1:
		s.Where = first.Table
	case sameWhere:
		s.Where = words.Count(len(tables), "table") + " · " + first.Where
	default:
		s.Where = words.Count(len(tables), "table")
	}
}

// Title is the name, with where it is.
func (s *Spanning) Title() string {
	if s.Parts[0].Table == "" {
		return s.Parts[0].Title()
	}
	return s.Where + ": " + s.Name
}

// Tables returns the names of the tables that it is in, in the order of its parts.
func (s *Spanning) Tables() []string {
	var names []string
	seen := map[string]bool{}
	for _, part := range s.Parts {
		if !seen[part.Table] {
			seen[part.Table] = true
			names = append(names, part.Table)
		}
	}
	return names
}

// Count is how many differences it has.
func (s *Spanning) Count() (n int) {
	for _, part := range s.Parts {
		n += len(part.Positions)
	}
	return n
}

// OpenCount is how many of those are still open in a set with the same results.
func (s *Spanning) OpenCount(set *tableset.Set) (n int) {
	for _, part := range s.Parts {
		n += part.OpenCount(part.In(set))
	}
	return n
}

// Stake is the money at stake as a rough number, for ranking.
func (s *Spanning) Stake() float64 { return roughly(s.Money) }

// HasCause is false for the differences that are left over in a column.
func (s *Spanning) HasCause() bool { return s.Parts[0].HasCause() }

// Verdict returns a name for the cause.
func (s *Spanning) Verdict() string { return s.Parts[0].Verdict() }

// Cap is the largest of the parts'. A rule's cap counts in each table.
func (s *Spanning) Cap() (limit int) {
	for _, part := range s.Parts {
		limit = max(limit, part.Cap(part.result))
	}
	return limit
}

// In returns the review of the part's table, in a set with the same results.
func (p Part) In(set *tableset.Set) *review.Review { return set.Named(p.Table).Review }
