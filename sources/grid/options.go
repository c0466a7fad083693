package grid

import "github.com/tieout-dev/tieout/sources/workbook"

// Options say what the user knows about the layout.
type Options struct {
	NoHeader bool
	// HeaderRow is the line or sheet row of the header, or 0 to find it.
	HeaderRow int
	// HeaderRows is how many rows the header has, or 0 to find that.
	HeaderRows int
	// Range is the part of a sheet that holds the table, or zero for all of it.
	Range workbook.Range
	// RuledHeader is the line that the rules of a list mark as its header, or 0.
	RuledHeader int
	// SkipFooter is how many filled rows at the end are not data.
	SkipFooter int
	// Formulas has the cells of a workbook keep their formulas.
	Formulas bool
	// Expect are column names that the user has mentioned, such as the key.
	Expect []string
	// Advise says how to give one of these settings a value for this source alone. It may be nil.
	Advise func(setting, value string) string
}

// Advice says how to give a setting a value.
func (o Options) Advice(setting, value string) string {
	if o.Advise == nil {
		return "--" + setting + "=" + value
	}
	return o.Advise(setting, value)
}
