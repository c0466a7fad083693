package match

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Kind is a way of matching. Histories store its number, so a new one goes last.
type Kind uint8

// The kinds of pass.
const (
	// Hand is an analyst's match, and no pass of a job.
	Hand Kind = iota
	Equal
	Reference
	Name
	SameAmount
	Alike
	Cancel
	Group
	Gap
	Subset
	Likeness
	// Balance is a row that only states a balance. It needs no partner, and is no pass of a job.
	Balance
	// Earlier is a row that an earlier run cleared, and that its source has again. It is no pass either.
	Earlier
)

// KindNames are the names of the kinds, in order.
var KindNames = []string{
	"hand", "equal", "reference", "name", "amount", "alike", "cancel", "group", "gap", "subset", "likeness", "balance",
	"earlier",
}

func (k Kind) String() string { return KindNames[k] }

// Meaning says what the rows of such a match have in common.
func (k Kind) Meaning() string {
	return [...]string{
		Hand:       "matched by an analyst",
		Equal:      "equal in some columns",
		Reference:  "the same amount and reference",
		Name:       "the same amount and name",
		SameAmount: "the same amount, with no rival",
		Alike:      "equal amounts that cannot be told apart",
		Cancel:     "entries that cancel in one source",
		Group:      "a group of lines that adds up",
		Gap:        "the same reference, with a small gap",
		Subset:     "connected lines that add up",
		Likeness:   "more alike than any other row",
		Balance:    "a line that only states a balance",
		Earlier:    "cleared in an earlier run",
	}[k]
}

// ParseKind returns the kind of pass that a job names.
func ParseKind(name string) (Kind, error) {
	known := KindNames[Equal:Balance]
	at := slices.Index(known, name)
	if at < 0 {
		return 0, fmt.Errorf("there is no pass %s; %s", words.Quote(name), words.Suggest(name, known))
	}
	return Equal + Kind(at), nil
}

// NeedsAmount reports whether the pass goes by amounts.
func (k Kind) NeedsAmount() bool { return Reference <= k && k <= Subset }

// TakesColumns reports whether the pass names columns.
func (k Kind) TakesColumns() bool { return k == Equal || k == Group }

// Pass is one step of matching.
type Pass struct {
	Kind Kind `json:"Kind"`
	// Days is the window, in business days to either side of the usual lag.
	Days int `json:"Days,omitempty"`
	// Columns go by source, or by Every source that has them. They are those to be equal, or to group by.
	Columns map[string][]string `json:"Columns,omitempty"`
	// Loosely lets equal columns differ in letter case, punctuation and leading zeros.
	Loosely bool `json:"Loosely,omitempty"`
	// AtMost bounds a gap.
	AtMost *table.Tolerance `json:"AtMost,omitempty"`
	// Suggest keeps the pass from confirming.
	Suggest bool `json:"Suggest,omitempty"`
}

// The settings of a pass that states none.
const (
	DefaultDays = 5
	DefaultGap  = "5%"
	// MostDays bounds a window.
	MostDays = 2600
)

// NewPass returns a pass with its usual settings.
func NewPass(kind Kind) Pass {
	pass := Pass{Kind: kind}
	if kind.NeedsAmount() {
		pass.Days = DefaultDays
	}
	if kind == Gap {
		pass.AtMost, _ = table.ParseTolerance(DefaultGap) // a constant
	}
	return pass
}

// ColumnsOf returns the columns that the pass names for a source.
func (p *Pass) ColumnsOf(source string) []string { return either(p.Columns[source], p.Columns[Every]) }

// UsualPasses returns the passes of a job that lists none.
func UsualPasses(byAmount bool) []Pass {
	if !byAmount {
		return []Pass{NewPass(Likeness)}
	}
	return itemPasses(DefaultDays, farDays, nil)
}

// itemPasses puts the surer evidence first, so that a bare amount takes no line from it.
// Groups come before names, or a line of one could be taken for the whole of another.
func itemPasses(days, quotedDays int, groups []Pass) []Pass {
	const cancelDays = 10
	pass := func(kind Kind, days int) Pass {
		p := NewPass(kind)
		p.Days = days
		return p
	}
	return slices.Concat(
		[]Pass{pass(Reference, quotedDays), pass(Cancel, max(cancelDays, days))},
		groups,
		[]Pass{pass(Name, days), pass(SameAmount, days), pass(Alike, days)},
		[]Pass{pass(Subset, quotedDays), pass(Gap, quotedDays)},
	)
}

// IsWithin reports whether another pass confirms all that this one can.
func (p *Pass) IsWithin(other Pass) bool {
	sameColumns := maps.EqualFunc(
		p.Columns,
		other.Columns,
		func(a, b []string) bool { return slices.EqualFunc(a, b, table.SameName) },
	)
	return p.Kind == other.Kind && !other.Suggest && sameColumns && p.Days <= other.Days &&
		(other.Loosely || !p.Loosely) && other.AtMost.Covers(p.AtMost)
}
