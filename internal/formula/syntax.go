package formula

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/tieout-dev/tieout/internal/words"
)

const maxFormulaBytes = 64 << 10

// parseTree parses a formula with its names, numbers and texts masked by
// stand-ins of the same length, to be read from the formula by their places.
// expr would turn numbers into floats, refuse \d in a pattern, and take some
// names for its own.
func parseTree(text string) (ast.Node, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New(`it is empty; for a blank write nil, and put quotes around a formula that starts with ! or #`)
	case len(text) > maxFormulaBytes:
		return nil, fmt.Errorf("it is longer than the limit of %d KiB; put long lists in a table", maxFormulaBytes>>10)
	}
	masked, err := mask(text)
	if err != nil {
		return nil, err
	}
	tree, err := parser.Parse(masked)
	var fault *file.Error
	if errors.As(err, &fault) {
		return nil, explain([]rune(text), fault)
	}
	return tree.Node, err
}

var token = words.Pattern(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'` + // a text
	"|`(?:[^`]|``)*`" + // a name in backquotes
	`|[\pL_$][\pL\pM\pN_$]*` + // a bare name
	`|\d{4}-\d\d?-\d\d?\b` + // a date that lacks its quotes
	`|\.?\d(?:[eE][-+]\d|[\pL\d_]|\.\d)*` + // a number
	`|[=!<>]=+|<>|=[<>]?|&&?|\|\|?|/[/*]` + // an operator, perhaps of another language
	"|[\"'`“”‘’]") // a stray quote

// foreignRemedy returns the remedy for a token that belongs to some other language.
func foreignRemedy(word string) string {
	switch word {
	case "=", "===":
		return "write == to compare"
	case "<>", "!==":
		return "write != to compare"
	case "=<", "=>":
		return "write <= or >= to compare"
	case "&":
		return "write && for and, or concat() to join text"
	case "|":
		return "write || for or"
	case "//", "/*":
		return "formulas have no comments, and floor(a / b) divides to a whole number"
	case `"`, "'", "`":
		return "close the quote"
	case "“", "”", "‘", "’":
		return `use straight quotes, "like these"`
	}
	if '0' <= word[0] && word[0] <= '9' && strings.Count(word, "-") == 2 {
		return `put a date in quotes, as in "2027-01-31"`
	}
	return ""
}

func mask(text string) (string, error) {
	var masked strings.Builder
	end := 0
	for _, at := range token().FindAllStringIndex(text, -1) {
		masked.WriteString(text[end:at[0]])
		word := text[at[0]:at[1]]
		before := strings.TrimSpace(masked.String())
		end = at[1]
		if remedy := foreignRemedy(word); remedy != "" {
			character := utf8.RuneCountInString(text[:at[0]]) + 1
			return "", fmt.Errorf("%s at character %d is not understood; %s", word, character, remedy)
		}
		called := strings.HasPrefix(strings.TrimSpace(text[end:]), "(")
		masked.WriteString(standIn(word, before, called))
	}
	return masked.String() + text[end:], nil
}

// standIn returns what expr is shown for a token, given the masked text before it.
func standIn(word, before string, called bool) string {
	length := utf8.RuneCountInString(word)
	lower := strings.ToLower(word)
	switch c := word[0]; {
	case strings.IndexByte("=!<>&|", c) >= 0:
		return word
	case c == '"' || c == '\'':
		return `"` + strings.Repeat("_", length-2) + `"`
	case c == '.' || '0' <= c && c <= '9':
		return strings.Repeat("0", length)
	case strings.HasSuffix(before, "."):
	case slices.Contains([]string{"and", "or", "not", "in"}, lower):
		return lower
	case called && slices.Contains([]string{"any", "all", "filter", "map"}, lower):
		return lower // expr allows # only inside these
	case slices.Contains([]string{"matches", "contains", "startsWith", "endsWith"}, word) && followsValue(before):
		return word
	}
	return strings.Repeat("_", length)
}

// followsValue tells the operator in `a contains b` from a function or a column of that name.
func followsValue(before string) bool {
	before = strings.TrimSpace(strings.TrimSuffix(before, "not"))
	return before != "" && strings.IndexByte(`_0")]#`, before[len(before)-1]) >= 0
}

func explain(text []rune, fault *file.Error) error {
	switch {
	case strings.Contains(fault.Message, "EOF"):
		return errors.New("it ends too soon; look for a missing value or an unclosed bracket")
	case strings.Contains(fault.Message, "exceeds"):
		return errTooComplex
	case strings.Contains(fault.Message, "??"):
		return errors.New("?? is mixed with another operator; put brackets around it, as in (a ?? 0) + b")
	case strings.Contains(fault.Message, "expected at least"):
		return errors.New("any, all, filter and map take a list and a formula, as in any(prices, # > 100)")
	}
	from := min(max(fault.From, 0), len(text))
	to := min(max(fault.To, from), len(text))
	const remedy = "look for a missing operator, and write a name that has spaces with _ or in `backquotes`"
	return fmt.Errorf("%s at character %d is not expected; %s", words.Quote(string(text[from:to])), from+1, remedy)
}

var errTooComplex = errors.New("it has more parts than the limit of 10,000; split it, or put long lists in a table")

// typed returns a name, number or text as it was typed.
func (s *Syntax) typed(n ast.Node) string {
	return string(s.runes[n.Location().From:n.Location().To])
}

// word returns a name without its backquotes, or a text without its quotes.
func (s *Syntax) word(n ast.Node) string {
	switch typed := s.typed(n); typed[0] {
	case '`':
		return strings.ReplaceAll(typed[1:len(typed)-1], "``", "`")
	case '"', '\'':
		return unescape(typed[1 : len(typed)-1])
	default:
		return typed
	}
}

// unescape leaves a backslash that starts no escape, so that "\d+" is a pattern.
func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		if at := strings.IndexByte(`\"'ntr`, after[0]); at >= 0 {
			plain.WriteByte("\\\"'\n\t\r"[at])
			text = after[1:]
		} else if r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0); err == nil && after[0] == 'u' {
			plain.WriteRune(r)
			text = rest
		} else {
			plain.WriteByte('\\')
			text = after
		}
	}
}
