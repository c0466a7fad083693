package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Rules say what the columns mean, and by which passes rows are matched. Histories store them by their tags.
type Rules struct {
	// Roles go by the name of a source. Those of Every source hold where it has none of its own.
	Roles  map[string]Roles `json:"Roles,omitempty"`
	Passes []Pass           `json:"Passes,omitempty"`
	// NoCarry keeps the open items of one run out of the next.
	NoCarry bool `json:"NoCarry,omitempty"`
}

// Every stands for all sources, in the place of a name.
const Every = ""

// Roles are the parts that the columns of one source play.
type Roles struct {
	// In are added and Out subtracted, to give a row's amount.
	In  []string `json:"In,omitempty"`
	Out []string `json:"Out,omitempty"`
	// Sign is a column that turns the amount round in the rows where it is among Negative.
	Sign     string   `json:"Sign,omitempty"`
	Negative []string `json:"Negative,omitempty"`
	Date     string   `json:"Date,omitempty"`
	// Lag is by how many business days its dates are usually later than the other source's.
	Lag int `json:"Lag,omitempty"`
	// Text has names and references. Beside an amount it is no difference, unless it is among Compare
	// too. Without one, it is what likeness goes by, and is every column but Own if it is nil.
	Text    []string `json:"Text,omitempty"`
	Compare []string `json:"Compare,omitempty"`
	// Within are the columns that no match may cross. Codes gives the other source's word for their values.
	Within []string          `json:"Within,omitempty"`
	Codes  map[string]string `json:"Codes,omitempty"`
	// Balance is the running balance.
	Balance string `json:"Balance,omitempty"`
	// Own are ids that each source gives out for itself, and so are not compared.
	Own []string `json:"Own,omitempty"`
}

// Of returns the roles of a source.
func (r *Rules) Of(source string) Roles {
	own, every := r.Roles[source], r.Roles[Every]
	if !own.HasAmount() {
		own.In, own.Out = every.In, every.Out
	}
	if own.Sign == "" {
		own.Sign, own.Negative = every.Sign, every.Negative
	}
	own.Date = cmp.Or(own.Date, every.Date)
	own.Balance = cmp.Or(own.Balance, every.Balance)
	own.Text = either(own.Text, every.Text)
	own.Compare = either(own.Compare, every.Compare)
	own.Within = either(own.Within, every.Within)
	own.Own = either(own.Own, every.Own)
	if own.Codes == nil {
		own.Codes = every.Codes
	}
	return own
}

func either(first, second []string) []string {
	if first != nil {
		return first
	}
	return second
}

// HasAmount reports whether the rows have one.
func (r *Roles) HasAmount() bool { return len(r.In)+len(r.Out) > 0 }

// ByAmount reports whether the rows are items of money or stock, and not records.
func (r *Rules) ByAmount() bool {
	for _, roles := range r.Roles {
		if roles.HasAmount() {
			return true
		}
	}
	return false
}

// Evidence returns the columns that serve to match rows, and are therefore no differences.
func (r *Roles) Evidence() []string {
	if !r.HasAmount() {
		return r.Own
	}
	columns := slices.Concat(r.In, r.Out, r.Within, r.Own, []string{r.Sign, r.Date}, r.Text)
	return slices.DeleteFunc(columns, func(name string) bool { return name == "" || table.FindName(r.Compare, name) >= 0 })
}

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
)

// KindNames are the names of the kinds, in order.
var KindNames = []string{
	"hand", "equal", "reference", "name", "amount", "alike", "cancel", "group", "gap", "subset", "likeness", "balance",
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
	sameColumns := maps.EqualFunc(p.Columns, other.Columns, func(a, b []string) bool { return slices.EqualFunc(a, b, table.SameName) })
	return p.Kind == other.Kind && !other.Suggest && sameColumns && p.Days <= other.Days &&
		(other.Loosely || !p.Loosely) && other.AtMost.Covers(p.AtMost)
}
