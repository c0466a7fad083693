package patterns

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

// itemClass is what some open items of one source share. It has no amount if they have many.
type itemClass struct {
	source       int
	text, amount string
}

// itemPatterns groups the open items of a result that was matched by amounts: those with one text
// and amount, such as service charges, and then those with one text, such as cheques.
func itemPatterns(r *compare.Result) []Pattern {
	// A long list of small classes would hide the large ones.
	const fewest, mostClasses = 2, 20
	text, amount := r.ItemColumn(compare.ItemText), r.ItemColumn(compare.ItemAmount)
	if text < 0 || amount < 0 {
		return nil
	}
	classes := map[itemClass][]int{}
	in := r.Inspect()
	for _, row := range r.Unpaired(compare.MatchOptions{}).Rows {
		source := row.Record.In.First()
		class := itemClass{source, wordsOf(in.Plain(row.Record, source, text)), in.Plain(row.Record, source, amount)}
		if class.text != "" {
			classes[class] = append(classes[class], row.Position)
		}
	}
	var patterns []Pattern
	takeLargest := func() {
		for _, class := range largestClasses(classes, fewest, mostClasses) {
			positions := classes[class]
			delete(classes, class)
			slices.Sort(positions)
			patterns = append(patterns, Pattern{
				claim:     claim{cause: likeItems, a: class.text, b: class.amount},
				Positions: positions,
				odd:       r.Missing(&r.Differences[positions[0]]),
			})
		}
	}
	takeLargest()
	byText := map[itemClass][]int{}
	for class, positions := range classes {
		class.amount = ""
		byText[class] = append(byText[class], positions...)
	}
	classes = byText
	takeLargest()
	return patterns
}

func largestClasses(classes map[itemClass][]int, fewest, most int) []itemClass {
	large := slices.DeleteFunc(
		slices.Collect(maps.Keys(classes)),
		func(c itemClass) bool { return len(classes[c]) < fewest },
	)
	slices.SortFunc(large, func(a, b itemClass) int {
		return cmp.Or(
			len(classes[b])-len(classes[a]),
			a.source-b.source,
			cmp.Compare(a.text, b.text),
			cmp.Compare(a.amount, b.amount),
		)
	})
	return large[:min(len(large), most)]
}

// wordsOf leaves out of a text the numbers and codes, which change from line to line.
func wordsOf(text string) string {
	hasDigit := func(field string) bool { return strings.ContainsAny(field, "0123456789") }
	return strings.Join(slices.DeleteFunc(strings.Fields(text), hasDigit), " ")
}

func (p *Pattern) itemName(subject string) string {
	return fmt.Sprintf("Missing from %s: %s%s", subject, words.Quote(p.a), either(p.b != "", ", each "+p.b, ""))
}

// itemTests has none for a text alone, which would also explain the loss of any later line of that payee.
func (p *Pattern) itemTests(r *compare.Result) []string {
	if p.b == "" {
		return nil
	}
	source := r.Differences[p.Positions[0]].In.First()
	text := fieldName(r, source, r.ItemColumn(compare.ItemText))
	amount := fieldName(r, source, r.ItemColumn(compare.ItemAmount)) + " == " + p.b
	return []string{and(amount, text+" == "+literal(p.a)), and(amount, text+" contains "+literal(p.a))}
}
