package match

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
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
