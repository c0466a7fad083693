package matches

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Offer is a pass that some matches by hand have followed.
type Offer struct {
	Pass match.Pass
	// Says is what they have in common, and Followed how many they are.
	Says     string
	Followed int
}

const (
	// fewMatches is how many must follow a rule for it to be offered.
	fewMatches = 3
	// mostExamples bounds the matches that are studied.
	mostExamples = 200
)

// example is a match by hand, between two of its sources.
type example struct {
	sources [2]int
	// rows have, for each of the two, the text of each row's cells.
	rows [2][][]string
	gap  match.Amount
	// days is how far its dates are from the usual lag, at most.
	days int
}

func (e *example) isPair() bool { return len(e.rows[0]) == 1 && len(e.rows[1]) == 1 }

// offers returns the passes that the job lacks, the most followed first.
func (b Book) offers(days calendar.Calendar) []Offer {
	examples := b.examples(days)
	if len(examples) < fewMatches {
		return nil
	}
	offers := b.equalOffers(examples)
	if b.ByAmount() {
		offers = slices.Concat(offers, b.groupOffers(examples), []Offer{b.windowOffer(examples), b.gapOffer(examples)})
	}
	offers = slices.DeleteFunc(offers, func(o Offer) bool { return o.Followed < fewMatches || b.hasPass(&o.Pass) })
	slices.SortStableFunc(offers, func(x, y Offer) int { return y.Followed - x.Followed })
	return offers
}

// hasPass reports whether the job confirms all that a pass would, however it names the columns.
func (b Book) hasPass(pass *match.Pass) bool {
	return slices.ContainsFunc(b.Result.Matching.Rules.Passes, func(own match.Pass) bool {
		for source, columns := range pass.Columns {
			if !slices.EqualFunc(columns, own.ColumnsOf(source), table.SameName) {
				return false
			}
		}
		own.Columns = pass.Columns
		return pass.IsWithin(own)
	})
}

func (b Book) examples(days calendar.Calendar) (examples []example) {
	m := b.Result.Matching
	if m == nil {
		return nil
	}
	in := b.Result.Inspect()
	for i := range m.Matches {
		one := &m.Matches[i]
		if one.Pass != match.Hand || len(examples) == mostExamples {
			continue
		}
		rows := b.Rows(one)
		e := example{sources: [2]int{rows[0].Source, rows[len(rows)-1].Source}, gap: m.Detail(one).Gap}
		if e.sources[0] == e.sources[1] || slices.ContainsFunc(rows, func(row Row) bool { return row.Record == nil }) {
			continue
		}
		for _, row := range rows {
			if side := slices.Index(e.sources[:], row.Source); side >= 0 {
				e.rows[side] = append(e.rows[side], b.cells(in, row))
			}
		}
		e.days = b.daysApart(&e, days)
		examples = append(examples, e)
	}
	return examples
}

func (b Book) cells(in *compare.Inspector, row Row) []string {
	cells := make([]string, len(b.Result.Columns))
	for column := range cells {
		cells[column] = string(in.Value(row.Record, row.Source, column).Text)
	}
	return cells
}

func (b Book) rolesOf(source int) match.Roles {
	return b.Result.Matching.Rules.Of(b.Result.Sources[source].Name)
}

func (b Book) daysApart(e *example, days calendar.Calendar) (most int) {
	column := b.Result.ItemColumn(compare.ItemDate)
	if column < 0 {
		return 0
	}
	var earliest, latest [2]int
	for side, rows := range e.rows {
		var own []int
		for _, row := range rows {
			if date, err := time.Parse(time.DateOnly, row[column]); err == nil {
				own = append(own, days.Through(calendar.DayNumber(date))-b.rolesOf(e.sources[side]).Lag)
			}
		}
		if own == nil {
			return 0
		}
		earliest[side], latest[side] = slices.Min(own), slices.Max(own)
	}
	return max(latest[0]-earliest[1], latest[1]-earliest[0])
}

// window rounds some days up to whole weeks, since the next item will be a little later still.
func window(days int) int {
	const week = match.DefaultDays
	return min(match.MostDays, max(1, (days+week-1)/week)*week)
}

// telling returns the columns of a source that could say which row it is, or which group it is in.
func (b Book) telling(source int) (columns []int) {
	roles := b.rolesOf(source)
	for c, column := range b.Result.Columns {
		role := roleIn(roles, column.Name)
		hasNoPart := role == noRole || role == textRole || role == ownRole
		if column.In.Has(source) && !column.Item && column.Role != compare.Ignored && hasNoPart {
			columns = append(columns, c)
		}
	}
	return columns
}

// equalOffers finds the columns that are equal in some pairs, with another value in each.
func (b Book) equalOffers(examples []example) (offers []Offer) {
	type link struct {
		sources, columns [2]int
	}
	var links []link
	values, loose := map[link]map[string]bool{}, map[link]bool{}
	for _, e := range examples {
		if !e.isPair() {
			continue
		}
		first, second := e.rows[0][0], e.rows[1][0]
		holders := map[string][]int{}
		for _, c := range b.telling(e.sources[1]) {
			holders[loosely(second[c])] = append(holders[loosely(second[c])], c)
		}
		delete(holders, "")
		for _, c := range b.telling(e.sources[0]) {
			value := loosely(first[c])
			for _, other := range holders[value] {
				l := link{e.sources, [2]int{c, other}}
				if values[l] == nil {
					links, values[l] = append(links, l), map[string]bool{}
				}
				values[l][value] = true
				loose[l] = loose[l] || first[c] != second[other]
			}
		}
	}
	r := b.Result
	for _, l := range links {
		pass := match.NewPass(match.Equal)
		pass.Loosely, pass.Columns = loose[l], map[string][]string{}
		for side, source := range l.sources {
			pass.Columns[r.Sources[source].Name] = []string{r.Columns[l.columns[side]].Name}
		}
		offers = append(offers, Offer{pass, b.describe(&pass), len(values[l])})
	}
	return offers
}

func (b Book) describe(pass *match.Pass) string {
	return pass.Describe(b.Result.Names(1<<len(b.Result.Sources) - 1))
}

// loosely returns a text without its case, punctuation and leading zeros.
func loosely(text string) string {
	return strings.TrimLeft(strings.Join(strings.FieldsFunc(strings.ToLower(text), isPunctuation), ""), "0")
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// groupOffers finds the columns that are the same in all the lines of a sum, with another value in each match.
func (b Book) groupOffers(examples []example) (offers []Offer) {
	for side := range 2 {
		for _, c := range b.telling(side) {
			values, days := map[string]bool{}, 0
			for _, e := range examples {
				rows := e.rows[side]
				differs := func(row []string) bool { return row[c] != rows[0][c] || row[c] == "" }
				if len(rows) > 1 && len(e.rows[1-side]) == 1 && e.gap.IsZero() && !slices.ContainsFunc(rows, differs) {
					values[rows[0][c]], days = true, max(days, e.days)
				}
			}
			pass := match.NewPass(match.Group)
			pass.Days = window(days)
			pass.Columns = map[string][]string{b.Result.Sources[side].Name: {b.Result.Columns[c].Name}}
			offers = append(offers, Offer{pass, b.describe(&pass) + ", " + within(pass.Days), len(values)})
		}
	}
	return offers
}

func within(days int) string { return "within " + words.Count(days, "business day") }

// windowOffer is for equal amounts that were further apart than the job allows.
func (b Book) windowOffer(examples []example) Offer {
	offer := Offer{Pass: match.NewPass(match.SameAmount)}
	for _, e := range examples {
		own := match.Pass{Kind: match.SameAmount, Days: e.days}
		if e.isPair() && e.gap.IsZero() && !b.hasPass(&own) {
			offer.Followed++
			offer.Pass.Days = max(offer.Pass.Days, window(e.days))
		}
	}
	offer.Says = "the same amount " + within(offer.Pass.Days)
	return offer
}

// gapOffer is for lines of one reference whose amounts were further apart than the job allows.
func (b Book) gapOffer(examples []example) Offer {
	offer := Offer{Pass: match.NewPass(match.Gap)}
	var widest match.Amount
	for _, e := range examples {
		if e.gap.IsZero() || !b.sharesReference(&e) || b.allowsGap(&e) {
			continue
		}
		offer.Followed++
		offer.Pass.Days = max(offer.Pass.Days, window(e.days))
		widest = slices.MaxFunc([]match.Amount{widest, e.gap.Size()}, match.Amount.Compare)
	}
	offer.Pass.AtMost, _ = table.ParseTolerance(widest.String()) // it is a number, and not negative
	offer.Says = "the same reference, with a gap of at most " + widest.String()
	return offer
}

func (b Book) allowsGap(e *example) bool {
	column := b.Result.ItemColumn(compare.ItemAmount)
	var sum match.Amount
	for _, row := range e.rows[0] {
		amount, _ := match.AmountOf(table.Value{Kind: table.Number, Text: []byte(cmp.Or(row[column], "0"))})
		sum = sum.Plus(amount)
	}
	sums := []table.Value{sum.Value(), sum.Plus(e.gap).Value()}
	return slices.ContainsFunc(b.Result.Matching.Rules.Passes, func(own match.Pass) bool {
		return own.Kind == match.Gap && !own.Suggest && e.days <= own.Days && own.AtMost.Allows(sums)
	})
}

// sharesReference reports whether both sides quote one number that is too long to be chance.
func (b Book) sharesReference(e *example) bool {
	const shortest = 4
	column := b.Result.ItemColumn(compare.ItemText)
	var numbers [2]map[string]bool
	for side, rows := range e.rows {
		numbers[side] = map[string]bool{}
		for _, row := range rows {
			for digits := range strings.FieldsFuncSeq(row[column], func(r rune) bool { return !unicode.IsDigit(r) }) {
				digits = strings.TrimLeft(digits, "0")
				numbers[side][digits] = len(digits) >= shortest
			}
		}
	}
	return slices.ContainsFunc(
		slices.Collect(maps.Keys(numbers[0])),
		func(digits string) bool { return numbers[1][digits] },
	)
}

// Gained returns the confirmed matches of a later book on the same files that have a row which is open in this one.
func (b Book) Gained(later Book) (gained []*match.Match) {
	type place struct {
		source, line int
		origin       table.Origin
	}
	open := map[place]bool{}
	for row := range b.openRows() {
		origin, line := row.Record.Where(row.Source)
		open[place{row.Source, line, origin}] = true
	}
	m := later.Result.Matching
	if m == nil {
		return nil
	}
	wasOpen := func(row match.Row) bool { return open[place{int(row.Source), int(row.Line), m.Origin(row)}] }
	for i := range m.Matches {
		if one := &m.Matches[i]; one.Confirmed && one.Pass != match.Hand && slices.ContainsFunc(m.Rows(one), wasOpen) {
			gained = append(gained, one)
		}
	}
	return gained
}
