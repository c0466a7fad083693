package workbook

import (
	"cmp"
	"strings"

	"github.com/tieout-dev/tieout/internal/a1"
)

// Definitions are the names that a workbook gives to ranges and values. The zero value has none.
type Definitions struct {
	forms map[scopedName]func() string
}

// scopedName is in lower case. Its sheet is empty if it is the whole workbook's.
type scopedName struct{ sheet, name string }

func scoped(sheet, name string) scopedName {
	return scopedName{strings.ToLower(sheet), strings.TrimPrefix(strings.ToLower(name), "_xlnm.")}
}

// Add defines a name for one sheet, or for all if that is empty. form gives the form that it
// would have in cell A1, and is called only if a formula uses the name.
func (d *Definitions) Add(sheet, name string, form func() string) {
	if d.forms == nil {
		d.forms = map[scopedName]func() string{}
	}
	key := scoped(sheet, name)
	if d.forms[key] != nil {
		form = func() string { return a1.Unreadable("that is defined twice") }
	}
	d.forms[key] = form
}

// find returns the name that a word means on a sheet, whose own names outrank the workbook's.
func (d *Definitions) find(sheet, word string) (name scopedName, found bool) {
	candidates := []scopedName{scoped(sheet, word), scoped("", word)}
	if dot := strings.LastIndexByte(word, '.'); dot > 0 { // OpenDocument has a dot after a sheet.
		candidates = append(candidates, scoped(strings.TrimPrefix(word[:dot], "$"), word[dot+1:]))
	}
	for _, name := range candidates {
		if d.forms[name] != nil {
			return name, true
		}
	}
	return name, false
}

// Scope is the names as the formulas of one sheet see them. The zero value has none.
type Scope struct {
	all   *Definitions
	sheet string
	// defined has the forms that were met, each with its definitions.
	defined map[string]string
}

// On returns the scope of a sheet, for one goroutine.
func (d *Definitions) On(sheet Sheet) Scope {
	if !sheet.Formulas || len(d.forms) == 0 {
		return Scope{}
	}
	return Scope{all: d, sheet: sheet.Name, defined: map[string]string{}}
}

// define returns a form with what its names stand for, and how many bytes were newly made for that.
func (s Scope) define(form string, row int) (defined string, made int) {
	if s.all == nil || a1.IsUnreadable(form) {
		return form, 0
	}
	if defined, known := s.defined[form]; known {
		return defined, 0
	}
	defined = a1.Defining(form, s.used(form, row))
	s.defined[form] = defined
	return defined, len(defined)
}

// used returns the names in a form, and then those in their definitions, each once.
func (s Scope) used(form string, row int) (used []a1.Definition) {
	var sheets []string // of those whose definitions are yet to be gone through
	seen := map[scopedName]bool{}
	gather := func(form string, row int, own string) {
		for sheet, word := range a1.Words(form, row) {
			name, found := s.all.find(cmp.Or(sheet, own), word)
			if found && !seen[name] {
				seen[name] = true
				used = append(used, a1.Definition{Name: word, Form: s.all.forms[name]()})
				sheets = append(sheets, name.sheet)
			}
		}
	}
	gather(form, row, s.sheet)
	for i := 0; len(sheets) > 0; i++ {
		own := sheets[0]
		sheets = sheets[1:]
		gather(used[i].Form, 1, own)
	}
	return used
}
