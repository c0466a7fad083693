package screen

import (
	"strings"

	"github.com/tieout-dev/tieout/compare"
)

// ExampleFormula returns a formula about a result's differences, to show the form.
func ExampleFormula(r *compare.Result) string {
	for i := range r.Differences[:min(len(r.Differences), 100)] {
		if d := &r.Differences[i]; d.Kind.OfCell() {
			return `column == "` + r.Columns[d.Column].Name + `" && gap > 10`
		}
	}
	return `kind == "row"`
}

// FormulaNames lists the chief names that a formula about a difference can use.
func FormulaNames(r *compare.Result) string {
	names := []string{"column", "kind", "gap"}
	for _, source := range r.Sources[:min(2, len(r.Sources))] {
		name := source.Name + ".COLUMN"
		if source.Label() != source.Name {
			name += " (" + source.Label() + ")"
		}
		names = append(names, name)
	}
	return "Names: " + strings.Join(append(names, "outliers"), ", ")
}
