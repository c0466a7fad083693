package suppress

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/words"
)

// Verdicts with a meaning of their own.
const (
	// Divergent is the verdict of a difference that nobody has explained.
	Divergent = "DIVERGENT"
	// NoProof says that a cause was claimed without evidence. It stays open.
	NoProof = "NO_PROOF"
	// Investigating keeps a difference open, with a note on it.
	Investigating = "INVESTIGATING"
)

var verdictForm = words.Pattern(`^[\p{L}\p{N}_]+$`)

// VerdictName returns the name of a verdict as it is stored: "their bug" is THEIR_BUG.
func VerdictName(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToUpper(text), "-", " ")), "_")
}

// ParseVerdict is VerdictName for a verdict that a rule or an analyst gives.
func ParseVerdict(text string) (string, error) {
	name := VerdictName(text)
	switch {
	case name == Divergent || name == NoProof:
		return "", fmt.Errorf("%s is for differences that nothing explains; name the cause, or use %s", name, Investigating)
	case !verdictForm().MatchString(name):
		quoted := words.Quote(text)
		return "", fmt.Errorf("%s is not a verdict; name the cause in letters, digits and _, as in THEIR_BUG", quoted)
	}
	return name, nil
}

// Unsettled reports whether a verdict leaves a difference open: whether one of its
// words says that the cause is not known yet. PENDING_APPROVAL does, and OPENING_BALANCE does not.
func Unsettled(verdict string) bool {
	if verdict == Divergent || verdict == NoProof {
		return true
	}
	previous := ""
	for word := range strings.FieldsFuncSeq(verdict, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if unsettledWord(previous, word) {
			return true
		}
		previous = word
	}
	return false
}

func unsettledWord(previous, word string) bool {
	switch word {
	case "OPEN", "REOPEN", "REOPENED", "UNEXPLAINED", "UNRESOLVED", "PENDING", "TODO":
		return true
	case "OPENED":
		return previous == "RE"
	case "DO":
		return previous == "TO"
	case "EXPLAINED", "RESOLVED":
		return previous == "NOT" || previous == "YET" || previous == "UN"
	}
	return strings.Contains(word, "INVESTIGAT")
}
