package patterns

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

// Condition returns a formula for the pattern, or "" if it has none. It fails for
// missing rows whose formula would also explain the loss of rows that are there today.
func (p *Pattern) Condition(ctx context.Context, r *review.Review, progress *table.Progress) (string, error) {
	if p.cause == missingRow && p.trait != nil {
		if err := p.checkTraitIsRare(ctx, r, progress); err != nil {
			return "", err
		}
	}
	return p.narrowest(ctx, r.Result)
}

// Cap returns the most differences that a rule for the pattern should cover: about
// twice today's, so that a usual day passes and a fault of another size does not. 0 is none.
func (p *Pattern) Cap(r *compare.Result) int {
	const least = 5
	if r.Differences[p.Positions[0]].Record == nil {
		return 0 // its formula names each one, so there can be no more
	}
	limit, step := max(least, 2*len(p.Positions)), 1
	for step*100 <= limit {
		step *= 10
	}
	return (limit + step - 1) / step * step
}

// narrowest returns the narrowest formula that holds for the whole pattern, or
// failing that for most of it, or else "". Each is tried as a verdict rule would try it.
func (p *Pattern) narrowest(ctx context.Context, r *compare.Result) (best string, err error) {
	most := 0
	for _, text := range p.conditions(r) {
		test, fault := suppress.Compile(text, suppress.Subject{Result: r})
		if fault != nil {
			continue // its values are longer than a formula may be
		}
		sample := Spread(p.Positions, 100)
		if some, err := test.Select(ctx, sample); err == nil && 2*len(some.Positions) < len(sample) {
			continue
		}
		all, err := test.Select(ctx, nil)
		if err != nil {
			return "", err
		}
		score := 2 * common(all.Positions, p.Positions)
		if len(all.Failed) > 0 {
			score-- // a difference on which a rule fails is kept from every later rule
		}
		if score > most {
			best, most = text, score
		}
		if most == 2*len(p.Positions) {
			break
		}
	}
	return best, nil
}

// common counts what two ordered lists both have.
func common(a, b []int) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b = a[1:], b[1:]
			n++
		}
	}
	return n
}

// conditions returns formulas for the cause, the narrowest first. There are none
// for a cause that could only be told as "any difference here".
func (p *Pattern) conditions(r *compare.Result) []string {
	first := &r.Differences[p.Positions[0]]
	about := []string{"kind == " + literal(first.Kind.String())}
	if len(p.columns) > 0 {
		about = slices.Insert(about, 0, isOneOf("column", literals(p.ColumnNames(r))))
	}
	if t := p.trait; t != nil {
		about = append(about, fieldName(r, t.source, t.column)+" == "+literal(t.value))
	}
	var tests []string
	odd := literals(r.Names(p.odd))
	switch {
	case p.cause == unknown,
		p.cause == nearKey,
		p.cause == outside,
		p.cause == failedCheck,
		p.cause == unexpected,
		p.cause == missingTable,
		p.cause == missingRow && p.trait == nil:
	case p.cause == missingRow, p.cause == missingColumn:
		tests = []string{"missing_from == " + oneOrList(odd)}
	case p.cause == likeItems:
		about = append(about, "missing_from == "+oneOrList(odd))
		tests = p.itemTests(r)
	case p.cause == duplicateRow:
		tests = []string{and("duplicate", "missing_from == "+oneOrList(literals(r.Names(r.Missing(first)))))}
	case p.cause == outsideDate:
		about = slices.Insert(about, 0, "column == "+literal(p.a))
		tests = []string{datesOf(r, first).test(r, first)}
	case p.cause == layout:
		tests = []string{isOneOf("column", literals(p.asideNames(r)))}
	case p.cause == rejected:
		tests = p.rejectionTests(r)
	case first.Kind == compare.KindValue:
		for _, relation := range p.relations(r) {
			tests = append(tests, p.across(r, relation))
		}
	case len(r.Sources) > 2:
		tests = []string{"outliers == " + oneOrList(odd), "blank(outliers)"}
	default:
		return []string{and(about...)}
	}
	for i, test := range tests {
		tests[i] = and(append(about, test)...)
	}
	return tests
}

func (p *Pattern) rejectionTests(r *compare.Result) []string {
	message := p.message(r)
	test := "rejection == " + literal(message)
	if strings.Contains(message, anyValue) {
		test = "rejection matches " + literal("^"+strings.ReplaceAll(regexp.QuoteMeta(message), anyValue, `"[^"]*"`)+"$")
	}
	if len(r.Key) == 0 {
		return []string{test}
	}
	return []string{and(test, "!blank("+fieldName(r, p.odd.First(), r.Key[0])+")"), test}
}

// relation writes how one value, to, comes from another.
type relation func(from, to string) string

// across says that each odd source has a relation to the others, and that those agree.
func (p *Pattern) across(r *compare.Result, holds relation) string {
	var sometimes compare.SourceSet
	always := ^sometimes
	for _, i := range p.Positions {
		always &= r.Differences[i].In
		sometimes |= r.Differences[i].In
	}
	names := func(set compare.SourceSet) (names []string) {
		for _, source := range r.Names(set) {
			names = append(names, identifier(source))
		}
		return names
	}
	base := "coalesce(" + strings.Join(names(sometimes&^p.odd), ", ") + ")"
	if steady := always &^ p.odd; steady != 0 {
		base = names(steady)[0]
	}
	var tests []string
	for source, name := range names(1<<len(r.Sources) - 1) {
		absent := literal(r.Sources[source].Name) + " in missing_from"
		switch {
		case p.odd.Has(source) && p.flipped:
			tests = append(tests, holds(name, base))
		case p.odd.Has(source):
			tests = append(tests, holds(base, name))
		case name == base:
		case always.Has(source):
			tests = append(tests, name+" == "+base)
		default:
			tests = append(tests, "("+name+" == "+base+" || "+absent+")")
		}
	}
	return and(tests...)
}

// relations returns the ways to write the cause of a difference in value, the narrowest first.
func (p *Pattern) relations(r *compare.Result) []relation {
	var all []relation
	for _, form := range p.forms() {
		all = append(all, func(from, to string) string {
			// One pass, so that a mark in a user's text or name is never taken for one of the form's.
			return strings.NewReplacer("$from", from, "$to", to, "$n", strconv.Itoa(p.n), "$value", literal(p.a)).Replace(form)
		})
	}
	if p.cause == affix {
		all = append(all, func(from, to string) string {
			var longer []string
			for _, text := range literals(p.affixes()) {
				longer = append(longer, "concat("+either(p.a != "", text+", "+to, to+", "+text)+")")
			}
			return and("!blank("+to+")", isOneOf(from, longer))
		})
	}
	if pairs := p.valuePairs(r, mostListed); len(pairs) > 0 {
		all = append(all, func(from, to string) string {
			if p.flipped {
				from, to = to, from
			}
			var tests []string
			for _, values := range pairs {
				tests = append(tests, and(from+" == "+literal(values[0]), to+" == "+literal(values[1])))
			}
			return either(len(tests) == 1, tests[0], "("+strings.Join(tests, " || ")+")")
		})
	}
	return all
}

// mostListed is how many pairs of values a formula lists and can still be read.
const mostListed = 50

// valuePairs returns the different base and odd values of a pattern, or none if there are more than so many.
func (p *Pattern) valuePairs(r *compare.Result, most int) [][2]string {
	var pairs [][2]string
	in := r.Inspect()
	seen := map[[2]string]bool{}
	for _, i := range p.Positions {
		d := &r.Differences[i]
		base := in.Value(d.Record, (d.In &^ p.odd).First(), d.Column)
		odd := in.Value(d.Record, p.odd.First(), d.Column)
		if values := [2]string{string(base.Text), string(odd.Text)}; !seen[values] {
			seen[values] = true
			pairs = append(pairs, values)
			if len(pairs) > most {
				return nil
			}
		}
	}
	return pairs
}

func and(tests ...string) string { return strings.Join(tests, " && ") }

func oneOrList(items []string) string {
	return either(len(items) == 1, items[0], "["+strings.Join(items, ", ")+"]")
}

func isOneOf(name string, items []string) string {
	return name + either(len(items) == 1, " == ", " in ") + oneOrList(items)
}

// literal writes any text so that a formula takes it as nothing else.
func literal(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r <= 0xffff && !unicode.IsPrint(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func literals(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = literal(text)
	}
	return quoted
}

var (
	plainName   = words.Pattern(`^[\pL_][\pL\d_]*$`)
	formulaWord = words.Pattern(`^(?i:true|false|nil|null|and|or|not|in|matches|contains|startswith|endswith)$`)
)

// identifier writes the name of a column or a source for a formula.
func identifier(name string) string {
	if plainName().MatchString(name) && !formulaWord().MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func fieldName(r *compare.Result, source, column int) string {
	return identifier(r.Sources[source].Name) + "." + identifier(r.Columns[column].Name)
}
