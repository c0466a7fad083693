package words

import "strings"

// Suggest returns the remedy for a name that is not among the known ones: the
// nearest of them if it looks like a misspelling, or else all of them.
func Suggest(wrong string, known []string) string {
	if nearest, ok := Nearest(wrong, known); ok {
		return "did you mean " + Quote(nearest) + "?"
	}
	if len(known) == 0 {
		return "there are none to choose from"
	}
	return "choose from " + QuoteAll(known)
}

// Nearest returns the known name that wrong is most likely a misspelling of.
func Nearest(wrong string, known []string) (nearest string, ok bool) {
	lower := strings.ToLower(wrong)
	typed := []rune(lower)
	limit := mostSlips(typed)
	best := limit + 2
	for _, name := range known {
		candidate := strings.ToLower(name)
		distance := best
		if runes := []rune(candidate); len(runes) <= len(typed)+limit {
			if edits := Distance(typed, runes); edits <= limit {
				distance = edits
			}
		}
		if len(typed) > 1 && strings.Contains(candidate, lower) {
			distance = min(distance, limit+1)
		}
		if distance < best {
			nearest, best, ok = name, distance, true
		}
	}
	return nearest, ok
}

// Misspelt is Nearest for a slip of the keys. That a known name has wrong in it is not enough.
func Misspelt(wrong string, known []string) (nearest string, ok bool) {
	nearest, ok = Nearest(wrong, known)
	typed := []rune(strings.ToLower(wrong))
	return nearest, ok && Distance(typed, []rune(strings.ToLower(nearest))) <= mostSlips(typed)
}

func mostSlips(typed []rune) int { return max(1, len(typed)/3) }

// Distance counts the insertions, deletions, changes and swaps of neighbours
// that turn a into b.
func Distance(a, b []rune) int {
	before := make([]int, len(b)+1)
	last := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		before, last, row = last, row, before
		row[0] = i + 1
		for j := range b {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
