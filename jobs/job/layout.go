package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/suppress"
)

// Layout is a report of the job's own: which differences it lists, and how. The
// zero Layout is the ordinary report.
type Layout struct {
	Name, Title string
	// Verdicts and Filter, if set, pick the differences.
	Verdicts []string
	Filter   *Term
	// Internal keeps the whole summary in a report of some verdicts, which is otherwise for an outside party.
	Internal bool
	Work
	// Columns take the place of the ordinary ones. Sums are added up for each group.
	Columns, Group, Sort, Sums []Term
}

// Work picks differences by who is to settle them, and how long they have waited. The zero Work picks all.
type Work struct {
	Owners []string
	// MinAge is in days.
	MinAge int
}

// Narrows reports whether it leaves any out.
func (w Work) Narrows() bool { return len(w.Owners) > 0 || w.MinAge > 0 }

// Admits reports whether it picks a difference with a ruling, that is so many days old.
func (w Work) Admits(ruling suppress.Ruling, days int) bool {
	return days >= w.MinAge && (len(w.Owners) == 0 || slices.ContainsFunc(w.Owners, ruling.OwnedBy))
}

// Term is a formula in a layout.
type Term struct {
	// Heading is the formula itself, unless it was given a name.
	Heading, Formula string
	// Descending is for a term to sort by.
	Descending bool
	Line       int
}

// Layout returns the job's own report with a name, and whether it has one. Any
// verdicts take the place of the report's.
func (d *Daily) Layout(name string, verdicts []string) (layout Layout, own bool) {
	if at := slices.IndexFunc(d.Layouts, func(l Layout) bool { return l.Name == name }); at >= 0 {
		layout, own = d.Layouts[at], true
	}
	if len(verdicts) > 0 {
		layout.Verdicts = verdicts
	}
	return layout, own
}

// ListsDifferences reports whether a kind of report is the ordinary one, or one of the job's own.
func (d *Daily) ListsDifferences(kind string) bool {
	_, own := d.Layout(kind, nil)
	return own || kind == Differences
}

// readLayout reads a report whose other fields are given. If it has a layout, that becomes its kind.
func (d *Daily) readLayout(node *yamlfile.Node, report *Report, fields map[string]yamlfile.Reader) error {
	var l Layout
	own := map[string]yamlfile.Reader{
		"name":     yamlfile.String(&l.Name),
		"title":    yamlfile.String(&l.Title),
		"verdict":  yamlfile.Strings(&l.Verdicts),
		"internal": yamlfile.Bool(&l.Internal),
		"columns":  readTerms(&l.Columns, false),
		"group":    readTerms(&l.Group, false),
		"sort":     readTerms(&l.Sort, true),
		"sum":      readTerms(&l.Sums, false),
		"filter": func(node *yamlfile.Node) error {
			return suppress.ReadFormula(func(text string) error {
				l.Filter = &Term{Formula: text, Line: node.Line}
				_, err := formula.ParseCondition(text)
				return err
			})(node)
		},
	}
	given := false
	for name, read := range own {
		fields[name] = func(node *yamlfile.Node) error {
			given = true
			return read(node)
		}
	}
	err := pathOrFields(node, fields)
	if err != nil || !given {
		return err
	}
	if l.Name == "" {
		l.Name = report.Path
	}
	switch {
	case report.Kind != Differences:
		return fmt.Errorf("only a report of differences has a layout; remove report: %s, or the other fields", report.Kind)
	case l.Name == "":
		return errors.New("a report needs a name to be asked for by, or a path for each run to write")
	case slices.Contains(d.takenKinds(), l.Name):
		return fmt.Errorf("%s is a report already; give this one another name", words.Quote(l.Name))
	}
	d.Layouts = append(d.Layouts, l)
	report.Kind = l.Name
	return nil
}

// readTerms reads a list of formulas, each of which may be `Heading: formula`.
func readTerms(into *[]Term, sorts bool) yamlfile.Reader {
	read := func(heading string, node *yamlfile.Node) error {
		return suppress.ReadFormula(func(text string) error {
			term := Term{Heading: heading, Formula: strings.TrimSpace(text), Line: node.Line}
			if sorts {
				term.Formula, term.Descending = cutDirection(term.Formula)
			}
			if heading == "" {
				term.Heading = term.Formula
			}
			_, err := formula.Parse(term.Formula)
			if err != nil && plainName().MatchString(term.Formula) {
				term.Formula = "`" + term.Formula + "`"
				err = nil
			}
			*into = append(*into, term)
			return err
		})(node)
	}
	return yamlfile.Each(func(node *yamlfile.Node) error {
		if yamlfile.IsText(node) {
			return read("", node)
		}
		return yamlfile.Pairs(node, func(heading, value *yamlfile.Node) error { return read(heading.Value, value) })
	})
}

// plainName is a column's name that has spaces, and so is no formula as it stands.
var plainName = words.Pattern(`^[\pL\pN_. ]+$`)

// cutDirection reads "gap desc", "-gap" and "gap asc".
func cutDirection(text string) (rest string, descending bool) {
	if rest, ok := strings.CutSuffix(text, " desc"); ok {
		return rest, true
	}
	if rest, ok := strings.CutPrefix(text, "-"); ok && plainName().MatchString(rest) {
		return rest, true
	}
	return strings.TrimSuffix(text, " asc"), false
}
