package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// This file finds, from the anchors, the columns for accounts, signs and dates.

// findWithin finds the columns in which the two rows of a pair always agree, and that have few values.
func (s *study) findWithin() {
	for _, x := range s.samples[0].columns {
		for _, y := range s.samples[1].columns {
			if s.mayBeText(0, x) && s.mayBeText(1, y) && s.keepsApart(twin{x, y}) {
				s.roles[0].Within = append(s.roles[0].Within, x.name)
				s.roles[1].Within = append(s.roles[1].Within, y.name)
			}
		}
	}
	// Pairs that cross them were chance.
	for i := range s.roles[0].Within {
		x, y := s.picked[0].column(s.roles[0].Within[i]), s.picked[1].column(s.roles[1].Within[i])
		s.anchors = slices.DeleteFunc(s.anchors, func(pair [2]int32) bool {
			first, second := string(x.values[pair[0]].Text), string(y.values[pair[1]].Text)
			return first != second && first != s.roles[1].Codes[second]
		})
	}
}

func isCurrencyColumn(p *profile) bool {
	isCode := func(text string) bool {
		return len(text) == len("EUR") && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
	}
	p.distinct()
	return hints(p.name, currencyHints) && most(p.filled, p.rows(), 0.9) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(p.counts)), func(text string) bool { return !isCode(text) })
}

func (s *study) keepsApart(t twin) bool {
	named := false
	for _, p := range t {
		named = named || hints(p.name, accountHints+" "+currencyHints)
	}
	rowsEach, fill, sureness := 25, 0.995, 0.99
	if named {
		rowsEach, fill, sureness = 3, 0.9, 0.8
	}
	for _, p := range t {
		if !most(p.filled, p.rows(), fill) || p.distinct() > max(3, p.rows()/rowsEach) || isSignColumn(p) {
			return false
		}
	}
	picked := twin{s.picked[0].column(t[0].name), s.picked[1].column(t[1].name)}
	pairs := s.trusted()
	constant := t[0].distinct() == 1 || t[1].distinct() == 1
	switch {
	case picked.agrees(pairs, sureness) || len(pairs) < 3 && t.overlaps(nil, 0.8) && (named || t[0].name == t[1].name):
		return named || !constant && t.overlaps(nil, fill)
	case isCurrencyColumn(t[0]) && isCurrencyColumn(t[1]):
		// An amount never equals one in another currency. Each side may have a second such column, though.
		return len(s.samples[0].where(isCurrencyColumn)) == 1 && len(s.samples[1].where(isCurrencyColumn)) == 1
	case constant:
		return false
	}
	codes := picked.codes(pairs)
	if codes == nil || !t.overlaps(codes, fill) {
		return false
	}
	if s.roles[1].Codes == nil {
		s.roles[1].Codes = map[string]string{}
	}
	maps.Copy(s.roles[1].Codes, codes)
	return true
}

// overlaps reports whether most rows of each side have a value that the other has, once the second's are decoded.
func (t twin) overlaps(codes map[string]string, share float64) bool {
	var shared [2]int
	t[0].distinct()
	t[1].distinct()
	for text, n := range t[1].counts {
		if code, known := codes[text]; known {
			text = code
		}
		if own := t[0].counts[text]; own > 0 {
			shared[0] += int(own)
			shared[1] += int(n)
		}
	}
	return most(shared[0], t[0].filled, share) && most(shared[1], t[1].filled, share)
}

// codes returns the first column's word for each of the second's, if some pairs show that they go one to one.
func (t twin) codes(pairs [][2]int32) map[string]string {
	const fewest = 5
	together := map[[2]string]int{}
	for _, pair := range pairs {
		together[[2]string{string(t[0].values[pair[0]].Text), string(t[1].values[pair[1]].Text)}]++
	}
	codes, used, covered := map[string]string{}, map[string]bool{}, 0
	for texts, n := range together {
		if n < fewest {
			continue
		}
		if _, again := codes[texts[1]]; again || used[texts[0]] {
			return nil
		}
		codes[texts[1]], used[texts[0]] = texts[0], true
		covered += n
	}
	if len(codes) < 2 || !most(covered, len(pairs), 0.98) {
		return nil
	}
	return codes
}

// isSignColumn reports whether a column only says debit or credit.
func isSignColumn(p *profile) bool {
	isOther := func(text string) bool { return !isAmong(text, debitWords) && !isAmong(text, creditWords) }
	return p.distinct() <= 4 && most(p.filled, p.rows(), 0.9) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(p.counts)), isOther)
}

func isNegativeWord(roles *Roles, text []byte) bool {
	return slices.ContainsFunc(roles.Negative, func(word string) bool { return strings.EqualFold(word, string(text)) })
}

func (s *study) isUnsigned(side int) bool {
	return !slices.ContainsFunc(amountsIn(s.samples[side], &s.roles[side]), Amount.Negative) && s.roles[side].Sign == "" &&
		len(s.roles[side].In) == 1 && len(s.roles[side].Out) == 0
}

// findSigns gives unsigned amounts their signs, and turns one side round if the two count in opposite ways.
func (s *study) findSigns() {
	for side := range s.roles {
		if columns := s.samples[side].where(isSignColumn); s.isUnsigned(side) && len(columns) > 0 {
			s.roles[side].Sign, s.roles[side].Negative = columns[0].name, negativeWords(columns[0])
		}
	}
	for side := range s.roles {
		if s.isUnsigned(side) {
			s.predictSigns(side)
		}
	}
	// A balance shows which way round its side is, and the other side follows.
	follower := count(s.roles[1].Balance == "" || s.roles[0].Balance != "")
	if lead := &s.roles[1-follower]; lead.Balance != "" {
		first := s.firsts[1-follower]
		if up, down, _ := followers(first.column(lead.Balance), amountsIn(first, lead)); down > up {
			lead.In, lead.Out = lead.Out, lead.In
		}
	}
	if roles := &s.roles[follower]; s.areOpposite() {
		roles.In, roles.Out = roles.Out, roles.In
	}
}

// negativeWords returns a sign column's words for a debit, or else the one that goes with its word for a credit.
func negativeWords(p *profile) (words []string) {
	debits, credits := strings.Fields(debitWords), strings.Fields(creditWords)
	for _, text := range slices.Sorted(maps.Keys(p.counts)) {
		if isAmong(text, debitWords) {
			words = append(words, text)
		}
	}
	if words != nil {
		return words
	}
	for text := range p.counts {
		words = append(words, debits[slices.Index(credits, strings.ToLower(text))])
	}
	slices.Sort(words)
	return words
}

// predictSigns looks for the column of a side that tells which of its anchors are negative on the other.
func (s *study) predictSigns(side int) {
	const mostValues = 30
	others := amountsIn(s.picked[1-side], &s.roles[1-side])
	pairs := s.trusted()
	negatives := 0
	for _, pair := range pairs {
		negatives += count(others[pair[1-side]].Negative())
	}
	fewestWrong := min(negatives, len(pairs)-negatives) / 5
	if negatives == 0 || negatives == len(pairs) {
		return
	}
	for _, p := range s.picked[side].columns {
		if !s.mayBeText(side, p) || p.distinct() > min(mostValues, max(2, len(pairs)/3)) {
			continue
		}
		signs := map[string][2]int{}
		for _, pair := range pairs {
			text := string(p.values[pair[side]].Text)
			counts := signs[text]
			counts[count(others[pair[1-side]].Negative())]++
			signs[text] = counts
		}
		wrong := 0
		var negative []string
		for _, text := range slices.Sorted(maps.Keys(signs)) {
			wrong += min(signs[text][0], signs[text][1])
			if signs[text][1] > signs[text][0] {
				negative = append(negative, text)
			}
		}
		if wrong <= fewestWrong {
			fewestWrong = wrong - 1
			s.roles[side].Sign, s.roles[side].Negative = p.name, negative
		}
	}
}

// areOpposite goes by the anchors, or without any by which way most lines go.
func (s *study) areOpposite() bool {
	votes := 0
	if pairs := s.trusted(); len(pairs) > 0 {
		first, second := amountsIn(s.picked[0], &s.roles[0]), amountsIn(s.picked[1], &s.roles[1])
		for _, pair := range pairs {
			votes += 2*count(first[pair[0]].Negative() != second[pair[1]].Negative()) - 1
		}
		// One payment and its refund must not turn a side round.
		return votes > 1 || votes > 0 && (len(first)+len(second) == 2 || s.hasDebits())
	}
	var negative [2]bool
	for side, whole := range s.samples {
		var sum Amount
		for _, amount := range amountsIn(whole, &s.roles[side]) {
			sum = sum.Plus(amount)
		}
		negative[side] = sum.Negative()
	}
	return negative[0] != negative[1] && min(len(s.samples[0].indexes), len(s.samples[1].indexes)) > 2
}

// hasDebits reports whether a side's signs rest on the word debit, which a bank and its customer mean in opposite ways.
func (s *study) hasDebits() bool {
	isDebit := func(name string) bool { return hints(name, debitHints) }
	return slices.ContainsFunc(s.roles[:], func(r Roles) bool {
		return r.Sign != "" || slices.ContainsFunc(slices.Concat(r.In, r.Out), isDebit)
	})
}

// findDates takes the two columns whose dates lie closest in the anchors, and the windows from how close that is.
func (s *study) findDates() {
	const farOff = 30
	s.days, s.quotedDays = DefaultDays, farDays
	isDate := func(p *profile) bool { return p.isDate() || p.rows() == 0 && hints(p.name, dateHints) }
	var best []int
	least := -1
	for _, x := range s.samples[0].where(isDate) {
		for _, y := range s.samples[1].where(isDate) {
			lags := s.lagsOf(x.name, y.name, func([2]int32) bool { return true })
			usual := quantile(lags, 0.5)
			cost := farOff*(len(s.anchors)-len(lags)) + len(lags)*max(usual, -usual)/3
			for _, lag := range lags {
				cost += min(farOff, max(lag-usual, usual-lag))
			}
			if least < 0 || cost < least {
				best, least = lags, cost
				s.roles[0].Date, s.roles[1].Date = x.name, y.name
			}
		}
	}
	if least < 0 {
		return
	}
	lagsWhere := func(wanted func([2]int32) bool) []int { return s.lagsOf(s.roles[0].Date, s.roles[1].Date, wanted) }
	if len(best) < fewestLags {
		// Too few to show the usual lag, but the window must hold those whose texts agree.
		for _, lag := range lagsWhere(func(pair [2]int32) bool { return slices.Contains(s.sure, pair) }) {
			s.days = max(s.days, min(farDays, lag*5/4), min(farDays, -lag*5/4))
		}
	}
	quoted := lagsWhere(func(pair [2]int32) bool { return s.quoted[pair] })
	s.setWindows(best, lagsWhere(func(pair [2]int32) bool { return !s.quoted[pair] }), quoted)
}

// fewestLags is how many pairs it takes to show the usual lag.
const fewestLags = 5

// setWindows goes by the lags of some pairs, and by those among them that share no reference and that share one.
func (s *study) setWindows(all, bare, quoted []int) {
	const widest = 60
	if len(all) < fewestLags {
		return
	}
	usual := quantile(all, 0.5)
	s.roles[0].Lag, s.roles[1].Lag = max(0, -usual), max(0, usual)
	spread := func(lags []int, share float64) int {
		distances := make([]int, len(lags))
		for i, lag := range lags {
			distances[i] = max(lag-usual, usual-lag)
		}
		return quantile(distances, share)
	}
	s.days = max(DefaultDays, min(widest, spread(bare, 0.98)))
	s.quotedDays = max(farDays, s.days, min(2*widest, spread(quoted, 0.998)*5/4))
}

// lagsOf returns by how many business days the second row is later, for the wanted anchors that have both dates.
func (s *study) lagsOf(first, second string, wanted func([2]int32) bool) (lags []int) {
	var parser table.Parser
	x, y := s.picked[0].column(first), s.picked[1].column(second)
	for _, pair := range s.anchors {
		parser.Reset()
		from, to := dayOf(parser.AsDate(x.values[pair[0]])), dayOf(parser.AsDate(y.values[pair[1]]))
		if from != noDay && to != noDay && wanted(pair) {
			lags = append(lags, s.Calendar.Through(int(to))-s.Calendar.Through(int(from)))
		}
	}
	return lags
}

// quantile sorts some numbers.
// The median of an even count is the middle one nearer to 0, so that it turns with the sides.
func quantile(numbers []int, share float64) int {
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	at := int(share * float64(len(numbers)-1))
	if mirrored := len(numbers) - 1 - at; share == 0.5 && numbers[at] < 0 {
		return min(0, numbers[mirrored])
	}
	return numbers[at]
}
