package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// longestCode is far more than a spreadsheet allows.
const longestCode = 8192

// sameCode reports whether two codes of number format differ only in quoting, escaping and letter case.
func sameCode(a, b string) bool {
	return a == b || len(a) <= longestCode && len(b) <= longestCode && evenlyQuoted(a) == evenlyQuoted(b)
}

// evenlyQuoted returns a code in small letters, in which only what would otherwise do something is escaped.
func evenlyQuoted(code string) string {
	tokens := codeToken().FindAllString(strings.ToLower(code), -1)
	active := `0123456789#?%@*_;[]"\abdeghmnpsy`
	isDate := slices.ContainsFunc(tokens, func(t string) bool { return len(t) == 1 && strings.ContainsAny(t, "ymdhs") })
	if !isDate {
		active += ".,/"
	}
	var out strings.Builder
	for _, token := range tokens {
		if len(token) == 1 || token[0] != '"' && token[0] != '\\' {
			out.WriteString(token)
			continue
		}
		literal := token[1:]
		if token[0] == '"' {
			literal = strings.TrimSuffix(literal, `"`)
		}
		for _, r := range literal {
			if strings.ContainsRune(active, r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
	}
	return out.String()
}

// showAlike reports whether two codes of number format differ in no more than
// saving a workbook in another format changes.
func showAlike(a, b string) bool {
	if len(a) > longestCode || len(b) > longestCode {
		return a == b
	}
	lookA, lookB := lookOf(a), lookOf(b)
	return lookA == lookB || mayShowAs(a, lookB) || mayShowAs(b, lookA)
}

// regional are the codes that stand for whatever the computer's region prefers, with the looks that may be.
var regional = []struct {
	prefix string
	look   func() *regexp.Regexp
}{
	{"mm-dd-yy", words.Pattern(`^[dmy]{1,4}([-/.][dmy]{1,2}[-/.])[dmy]{1,4}\.?$`)},
	{"m/d/yy h:mm", words.Pattern(`^[dmy]{1,4}([-/.][dmy]{1,2}[-/.])[dmy]{1,4}\.?hh?:mm$`)},
	{"mmss.0", words.Pattern(`^mm:ss\.0$`)},
	{"[$-f800]", words.Pattern(`^[^hs]*mmm[^hs]*$`)},
	{"[$-x-sysdate]", words.Pattern(`^[^hs]*mmm[^hs]*$`)},
	{"[$-f400]", words.Pattern(`^hh?:mm:ss(am/pm)?$`)},
	{"[$-x-systime]", words.Pattern(`^hh?:mm:ss(am/pm)?$`)},
}

func mayShowAs(code, look string) bool {
	code = strings.ToLower(code)
	for _, r := range regional {
		if code == r.prefix || r.prefix[0] == '[' && strings.HasPrefix(code, r.prefix) {
			return r.look().MatchString(look)
		}
	}
	return false
}

var (
	codeToken = words.Pattern(`(?s)"[^"]*"|[\\_*].|\[[^\]]*\]|.`)
	// optionalDigits are those before the decimal point, which show the same however many there are.
	optionalDigits = words.Pattern(`(^|[^.0#?])[#,]*#`)
	impliedTests   = [][]string{{"[>=0]", "[>0]"}, {"[<0]"}, {"[=0]"}}
)

// lookOf returns a code without its quoting, padding, spaces, letter case and locale.
func lookOf(code string) string {
	sections := []string{""}
	for _, token := range codeToken().FindAllString(strings.ToLower(code), -1) {
		last := len(sections) - 1
		switch {
		case token == ";":
			sections = append(sections, "")
		case last >= len(impliedTests) || !slices.Contains(impliedTests[last], token):
			sections[last] += tokenLook(token)
		}
	}
	if last := len(sections) - 1; last > 0 && sections[last] == "@" {
		sections = sections[:last]
	}
	for i, section := range sections {
		sections[i] = sectionLook(section, i)
	}
	isBoolean := len(sections) == 3 && sections[0] == sections[1] && !strings.ContainsAny(code, "0#?@")
	if isBoolean {
		return "general"
	}
	return strings.Join(sections, ";")
}

func tokenLook(token string) string {
	var text string
	switch {
	case len(token) == 1:
		return strings.TrimSpace(token)
	case token[0] == '_' || token[0] == '*':
		return ""
	case token[0] == '"':
		text = token[1 : len(token)-1]
	case token[0] == '\\':
		text = token[1:]
	case strings.HasPrefix(token, "[$"):
		text, _, _ = strings.Cut(token[2:len(token)-1], "-")
	default:
		return strings.TrimSpace(token)
	}
	// A quoted % does not multiply.
	return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "%", `\%`)
}

func sectionLook(section string, place int) string {
	// The dash of accounts is followed by blank digits, to line it up.
	if place == 2 && !strings.Contains(section, "0") {
		return strings.TrimRight(section, "#?")
	}
	section = strings.ReplaceAll(section, "mmmmm", "mmm") // OpenDocument has no month of one letter.
	return optionalDigits().ReplaceAllStringFunc(section, func(digits string) string {
		lead := strings.TrimRight(digits, "#,")
		if strings.Contains(digits[len(lead):], ",") {
			return lead + "#,"
		}
		return lead
	})
}
