package patterns

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

// describe names a pattern and its columns.
func (p *Pattern) describe(r *compare.Result) {
	var present compare.SourceSet
	has := make([]bool, len(r.Columns))
	for _, i := range p.Positions {
		d := &r.Differences[i]
		present |= d.In
		if d.Column >= 0 && !has[d.Column] {
			has[d.Column] = true
			p.columns = append(p.columns, d.Column)
		}
	}
	slices.Sort(p.columns)
	switch {
	case p.cause == outside || p.cause == outsideDate || p.cause == failedCheck || p.cause == unexpected:
		p.Where = p.a
	case p.cause == missingTable:
		p.Where = "(table)"
	case p.cause == layout && len(p.Positions) == 1:
		p.Where = r.ColumnOf(&r.Differences[p.Positions[0]])
	case p.cause == layout:
		p.Where = "(layout)"
	case len(p.columns) == 0:
		p.Where = "(rows)"
	case len(p.columns) == 1:
		p.Where = r.Columns[p.columns[0]].Name
	default:
		p.Where = words.Count(len(p.columns), "column")
	}
	subject := words.List(r.Labels(p.odd))
	other := words.List(r.Labels(present &^ p.odd))
	if p.flipped {
		subject, other = other, subject
	}
	p.Name = p.name(r, subject, other)
	if p.trait != nil {
		p.Name += ": " + r.Columns[p.trait.column].Name + "=" + p.trait.value
	}
}

// ColumnNames returns the names of the columns that the pattern is in.
func (p *Pattern) ColumnNames(r *compare.Result) []string {
	names := make([]string, len(p.columns))
	for i, c := range p.columns {
		names[i] = r.Columns[c].Name
	}
	return names
}

// asideNames returns what its differences are called, if they are in no row.
func (p *Pattern) asideNames(r *compare.Result) (names []string) {
	for _, i := range p.Positions {
		names = append(names, r.ColumnOf(&r.Differences[i]))
	}
	return names
}

// plainCauses has, for each cause, what needs no more than the subject's name, and a verdict to offer.
var plainCauses = [...]struct{ name, verdict string }{
	unknown:        {},
	empty:          {"Empty in %s", "LEFT_EMPTY"},
	lostZeros:      {"Leading zeros lost in %s", "LOST_ZEROS"},
	numberText:     {"Same number, written another way in %s", "NUMBER_AS_TEXT"},
	timeZone:       {"", "TIME_ZONE"},
	sameJSON:       {"Same JSON, written another way in %s", "JSON_SPELLING"},
	booleans:       {"Same boolean, written another way in %s", "BOOLEAN_SPELLING"},
	sameList:       {"Same list, written another way in %s", "LIST_SPELLING"},
	reordered:      {"Same items, in another order in %s", "REORDERED"},
	float32s:       {"Equal as 32-bit floats in %s", "FLOAT32"},
	timeRounding:   {"", "ROUNDING"},
	signFlip:       {"Sign flipped in %s", "SIGN_FLIP"},
	scale:          {"", "SCALED"},
	swapped:        {"Day and month swapped in %s", "DAY_MONTH_SWAP"},
	lostTime:       {"Time of day lost in %s", "LOST_TIME"},
	letterCase:     {"Letter case only, in %s", "LETTER_CASE"},
	spacing:        {"Spacing only, in %s", "SPACING"},
	caseAndSpacing: {"Case or spacing only, in %s", "CASE_OR_SPACING"},
	accents:        {"Accents only, in %s", "ACCENTS"},
	floatNoise:     {"Rounding past the 12th digit in %s", "ROUNDING"},
	rounding:       {"", "ROUNDING"},
	cutAt:          {"", "CUT_OFF"},
	cutShort:       {"Cut off within a word in %s", "CUT_OFF"},
	factor:         {"", "SCALED"},
	offset:         {"", "OFFSET"},
	monthShift:     {"", "DATE_SHIFT"},
	timeShift:      {"", "DATE_SHIFT"},
	affix:          {"", "AFFIX"},
	constant:       {"", "STAND_IN"},
	pair:           {"", "CHANGED"},
	recoded:        {"", "RECODED"},
	storedType:     {"", "CELL_TYPE"},
	storedFormat:   {"", "CELL_FORMAT"},
	spelling:       {"Same value, spelled differently in %s", "SPELLING"},
	otherFormula:   {"Another formula in %s", "OTHER_FORMULA"},
	lostFormula:    {"A constant in place of the formula in %s", "HARD_CODED"},
	addedFormula:   {"A formula in place of the constant in %s", "CALCULATED"},
	layout:         {"", "LAYOUT"},
	missingRow:     {"Missing from %s", "LEFT_OUT"},
	duplicateRow:   {"Duplicate in %s", "DUPLICATE"},
	missingColumn:  {"Column missing from %s", "LEFT_OUT"},
	rejected:       {},
	outside:        {},
	outsideDate:    {"", "TIMING"},
	failedCheck:    {"Under half the usual rows in %s", "FEWER_ROWS"},
	unexpected:     {"A check failed in %s", "AS_DELIVERED"},
	missingTable:   {"", "LEFT_OUT"},
	likeItems:      {"", "LEFT_OUT"},
	nearKey:        {},
}

// name says the cause. subject are the sources that it is said of.
func (p *Pattern) name(r *compare.Result, subject, other string) string {
	switch p.cause {
	case unknown:
		return "No common cause"
	case scale:
		return fmt.Sprintf("%s%s in %s", either(p.n > 0, "×", "÷"), p.power(), subject)
	case factor:
		return fmt.Sprintf("%s%s in %s", either(p.a != "", "×", "÷"), p.a+p.b, subject)
	case rounding:
		return fmt.Sprintf("Rounding, by %s at most%s", unit(p.n), either(len(r.Sources) > 2, ", in "+subject, ""))
	case offset:
		return fmt.Sprintf("%s %s in %s", p.a[1:], either(p.a[0] == '+', "higher", "lower"), subject)
	case monthShift, timeShift:
		return fmt.Sprintf("%s %s in %s", p.period(), either(p.n > 0, "later", "earlier"), subject)
	case timeZone:
		return fmt.Sprintf("Local time (%s) in %s", p.a, subject)
	case timeRounding:
		return fmt.Sprintf("Times rounded to %s in %s", precisions[p.n].name, subject)
	case cutAt:
		return fmt.Sprintf("Cut off at %s in %s", words.Count(p.n, "character"), subject)
	case affix:
		part := either(p.a != "", "Prefix", "Ending")
		return fmt.Sprintf("%s missing in %s: %s", part, subject, words.QuoteAll(p.affixes()))
	case constant:
		return fmt.Sprintf("Always %s in %s", shown(p.a), subject)
	case pair:
		return fmt.Sprintf("%s → %s in %s", shown(p.a), shown(p.b), subject)
	case recoded:
		return fmt.Sprintf("%s values replaced in %s, as %s → %s", words.Number(p.n), subject, shown(p.a), shown(p.b))
	case storedType:
		return fmt.Sprintf("Type only: %s in %s, %s in %s", p.a, other, p.b, subject)
	case storedFormat:
		return fmt.Sprintf("Format only: %s in %s, %s in %s", p.a, other, p.b, subject)
	case rejected:
		return fmt.Sprintf("Rejected in %s: %s", subject, p.message(r))
	case outside:
		return "Differs outside the table"
	case layout:
		return compare.Topic(p.a).Describe()
	case outsideDate:
		return "Only a date or time differs, outside the table"
	case missingTable:
		return "Table " + p.a
	case likeItems:
		return p.itemName(subject)
	case nearKey:
		return nearnessNames[p.n]
	}
	return fmt.Sprintf(plainCauses[p.cause].name, subject)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func shown(value string) string {
	if value == "" {
		return "empty"
	}
	return words.Quote(value)
}

// unit writes the last of some decimal places: 0.01 for two.
func unit(places int) string { return strconv.FormatFloat(math.Pow10(-places), 'f', -1, 64) }

// power writes what a scale multiplies or divides by.
func (c claim) power() string { return "1" + strings.Repeat("0", max(c.n, -c.n)) }

const secondsInDay = 24 * 60 * 60

// period writes the size of a shift in the largest unit that divides it.
func (c claim) period() string {
	size := max(c.n, -c.n)
	if c.cause == monthShift {
		return cmp.Or(inUnits(size, 12, "year"), inUnits(size, 1, "month"))
	}
	return cmp.Or(
		inUnits(size, secondsInDay, "day"),
		inUnits(size, 60*60, "hour"),
		inUnits(size, 60, "minute"),
		inUnits(size, 1, "second"),
	)
}

func inUnits(size, unit int, name string) string {
	return either(size%unit == 0, words.Count(size/unit, name), "")
}
