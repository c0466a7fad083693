package patterns

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout-dev/tieout/internal/table"
)

// cause is a kind of explanation. Of two that cover as much, the earlier wins.
type cause uint8

const (
	unknown cause = iota
	empty
	lostZeros
	numberText
	signFlip
	scale // by ten to the power n
	swapped
	lostTime
	timeZone // a, beside n
	sameJSON
	letterCase
	spacing
	caseAndSpacing
	accents
	booleans
	sameList
	reordered // lists, or with a those in JSON
	floatNoise
	float32s
	rounding     // to n places
	cutAt        // n characters
	cutShort     // within a word, at any length
	factor       // times a or divided by b, to n places
	offset       // by a
	monthShift   // by n
	timeShift    // by n seconds
	affix        // one of a before, or one of b after
	timeRounding // to the precision n
	constant     // always a
	pair         // a against b
	recoded
	storedType   // a against b
	storedFormat // a against b
	spelling
	otherFormula
	lostFormula
	addedFormula
	layout // of the topic a
	missingRow
	duplicateRow
	missingColumn
	rejected     // with the message a
	outside      // the line or value a
	outsideDate  // the same, in nothing but dates and times
	failedCheck  // named a
	unexpected   // a check of the job's own, named a
	missingTable // as a says
	likeItems    // open, with the text a and any amount b
	nearKey      // of the nearness n
)

// claim is a statement about how the odd value of a cell comes from the base one.
type claim struct {
	cause cause
	// flipped says that it is the base value that comes from the odd one.
	flipped bool
	n       int
	a, b    string
}

// claimsOf appends all that is true of two unequal values, the narrower first.
func claimsOf(claims []claim, base, odd table.Value) []claim {
	claims = timeClaims(typeClaims(claims, base, odd), base, odd)
	switch {
	case len(base.Text) == 0 || len(odd.Text) == 0:
		return append(claims, claim{cause: empty, flipped: len(odd.Text) > 0 || odd.Kind == table.Text})
	case base.Kind == table.Number && odd.Kind == table.Number:
		return numberClaims(claims, base, odd)
	case base.Kind == table.Date && odd.Kind == table.Date:
		return dateClaims(claims, base, odd)
	case base.Kind == table.Text || odd.Kind == table.Text:
		return textClaims(claims, string(base.Text), string(odd.Text))
	}
	return claims
}

const (
	// noise is the share of a number that binary arithmetic may get wrong.
	noise      = 1e-12
	mostPlaces = 10
)

func numberClaims(claims []claim, base, odd table.Value) []claim {
	delta, ok := table.Subtract(odd, base)
	if !ok {
		return claims
	}
	if strings.Contains(delta, ".") {
		delta = strings.TrimSuffix(strings.TrimRight(delta, "0"), ".")
	}
	a := bytes.TrimPrefix(base.Text, []byte("-"))
	b := bytes.TrimPrefix(odd.Text, []byte("-"))
	if bytes.Equal(a, b) {
		claims = append(claims, claim{cause: signFlip})
	} else if power, ok := powerOfTen(a, b); ok && (base.Text[0] == '-') == (odd.Text[0] == '-') {
		claims = append(claims, claim{cause: scale, n: power})
	}
	if size := math.Abs(float(delta)); size < 1 {
		claims = roundingClaims(claims, size, max(float(a), float(b)), places(a), places(b))
	}
	return append(claims, claim{cause: offset, a: delta})
}

// roundingClaims has a claim for each number of places that one side may have
// been rounded to. If both were, in different ways, they are one last digit apart;
// in whole numbers, tenths or tiny amounts, that is more likely another value.
func roundingClaims(claims []claim, distance, size float64, placesA, placesB int) []claim {
	fewer := min(placesA, placesB)
	more := max(placesA, placesB)
	if distance <= size*noise && more > 4 {
		claims = append(claims, claim{cause: floatNoise})
	}
	for n := min(more, mostPlaces); n >= fewer; n-- {
		if unit := math.Pow10(-n); distance < unit || distance == unit && n >= 2 && size >= 10*unit {
			claims = append(claims, claim{cause: rounding, n: n})
		}
	}
	return claims
}

// float returns a number roughly, for ranking and for guesses.
func float[T string | []byte](number T) float64 {
	f, _ := strconv.ParseFloat(string(number), 64) // out of range gives infinity, which explains nothing
	return f
}

func places(number []byte) int {
	_, fraction, _ := bytes.Cut(number, []byte("."))
	return len(fraction)
}

// powerOfTen returns how far the point moves from a to b, if their digits are the same.
func powerOfTen(a, b []byte) (int, bool) {
	var bufferA, bufferB [40]byte
	digitsA, pointA := significant(bufferA[:0], a)
	digitsB, pointB := significant(bufferB[:0], b)
	return pointB - pointA, bytes.Equal(digitsA, digitsB)
}

func significant(buffer, number []byte) (digits []byte, point int) {
	whole, fraction, _ := bytes.Cut(number, []byte("."))
	buffer = append(buffer, whole...)
	buffer = append(buffer, fraction...)
	digits = bytes.TrimLeft(buffer, "0")
	return bytes.TrimRight(digits, "0"), len(digits) - len(fraction)
}

func dateClaims(claims []claim, baseDate, oddDate table.Value) []claim {
	const day = len(time.DateOnly)
	base, odd := string(baseDate.Text), string(oddDate.Text)
	a, _ := baseDate.Moment()
	b, _ := oddDate.Moment()
	sameClock := base[day:] == odd[day:]
	switch {
	case base[:day] == odd[:day] && min(len(base), len(odd)) == day:
		claims = append(claims, claim{cause: lostTime, flipped: len(base) == day})
	case sameClock && a.Year() == b.Year() && int(a.Month()) == b.Day() && a.Day() == int(b.Month()):
		claims = append(claims, claim{cause: swapped})
	}
	endOfShorterMonth := a.Day() > b.Day() && b.AddDate(0, 0, 1).Day() == 1
	if sameClock && (a.Day() == b.Day() || endOfShorterMonth) {
		claims = append(claims, claim{cause: monthShift, n: 12*(b.Year()-a.Year()) + int(b.Month()-a.Month())})
	}
	if a.Nanosecond() == b.Nanosecond() && !a.Equal(b) {
		claims = append(claims, claim{cause: timeShift, n: int(b.Unix() - a.Unix())})
	}
	return claims
}

func textClaims(claims []claim, base, odd string) []claim {
	long, short := base, odd
	flipped := len(odd) > len(base)
	if flipped {
		long, short = odd, base
	}
	if before, ok := strings.CutSuffix(long, short); ok && strings.Trim(before, "0") == "" {
		return append(claims, claim{cause: lostZeros, flipped: flipped})
	}
	if a, b := withoutSpaces(base), withoutSpaces(odd); strings.EqualFold(a, b) {
		if strings.EqualFold(base, odd) {
			claims = append(claims, claim{cause: letterCase})
		} else if a == b {
			claims = append(claims, claim{cause: spacing})
		}
		return append(claims, claim{cause: caseAndSpacing})
	}
	if withoutAccents(base) == withoutAccents(odd) {
		return append(claims, claim{cause: accents})
	}
	if before, ok := strings.CutSuffix(long, short); ok {
		claims = append(claims, claim{cause: affix, flipped: flipped, a: before})
	}
	if rest, ok := strings.CutPrefix(long, short); ok {
		claims = cutClaims(claims, short, rest, flipped)
		claims = append(claims, claim{cause: affix, flipped: flipped, b: rest})
	}
	return claims
}

func cutClaims(claims []claim, kept, lost string, flipped bool) []claim {
	const shortest, mostSpaces = 3, 3
	length := utf8.RuneCountInString(kept)
	if length < shortest {
		return claims
	}
	// A cut that falls after a space looks shorter, since values are trimmed.
	for spaces := range 1 + min(mostSpaces, len(lost)-len(strings.TrimLeft(lost, " "))) {
		claims = append(claims, claim{cause: cutAt, flipped: flipped, n: length + spaces})
	}
	last, _ := utf8.DecodeLastRuneInString(kept)
	if next, size := utf8.DecodeRuneInString(lost); unicode.IsLetter(last) && unicode.IsLetter(next) && len(lost) > size {
		claims = append(claims, claim{cause: cutShort, flipped: flipped})
	}
	return claims
}

func without(text string, unwanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text)
}

func withoutSpaces(text string) string { return without(text, unicode.IsSpace) }

// withoutAccents drops the marks of Latin, Greek and Cyrillic. Those of other scripts make other letters.
func withoutAccents(text string) string {
	return without(norm.NFD.String(text), func(r rune) bool { return '\u0300' <= r && r <= '\u036f' })
}
