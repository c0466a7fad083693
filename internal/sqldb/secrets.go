package sqldb

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

const (
	secretWord = `(?:pass(?:word|wd|phrase)|pwd|secret|(?:access|account|api|auth|private|secret)[_ -]?(?:key|token))`
	// Each of these ends where a secret starts.
	beforeNamedSecret = secretWord + `(?:["']?\s*[=:]\s*|\s+['"]|\s+(?:is|was)\s)` +
		`|(?:^|[\s;&?])pass\s*[=:]|[\s;&?]token=|--` + secretWord + `\s` +
		`|\bidentified\s+by\s|\bopen(?:rowset|datasource)\s*\(|\b(?:mysql|mariadb|sqlcmd|bcp)\b.*\s-p`
)

// In each form, the one group that matches starts with the secret.
var (
	namedSecret = words.Pattern(`(?i)(?:` + beforeNamedSecret + `)(.+)`)
	loginSecret = words.Pattern(`(?i)` + strings.Join([]string{
		`\b[jo]dbc:(\S)`,
		// A URL whose :// is mistyped.
		`\b(?:postgres(?:ql)?|mysql|mariadb|sqlserver|oracle|trino)(?::|;?//)(\S)`,
		// user:password@host, but not a drive's path or a cast.
		`(?:[^\s:]{2}|\W\w|^\W):([^\s:]\S*@|[^\s:][^'"\n]*@)`,
		`:(.*@(?:tcp|unix)\()`,
		`/(\S+@//)`,
		`^\w:([^\s\\/].*@)`,
		// A line of .pgpass.
		`[\w*]:(?:\d{4,5}|\*):[^\s:]+:[^\s:]+:(\S)`,
	}, "|"))
	// user/password@host, as SQL*Plus takes it, and u:/password@host differ from paths only by how they end.
	slashedSecret = words.Pattern(`(?:^|[\s='"(])(?:\w[\w#$.]*/|\w:)(\S+@[^\s'"]+)`)
	fileEnding    = words.Pattern(
		`(?i)(?:\*|\.(?:[ctp]sv|txt|dat|xls[xm]?|xml|xslt?|(?:nd)?jsonl?|ya?ml|` +
			`parquet|db|sqlite3?|gz|zst|bz2|zip|html|pdf|md))$`,
	)
	valueOnNextLine = words.Pattern(`(?i)(` + secretWord + `\s*=[ \t\r]*\n\s*).+`)
	urlStart        = words.Pattern(`[A-Za-z][\w+.-]+://`)
)

// HideSecrets returns any text without the passwords and tokens in it: those of URLs, of other
// programs' connection strings, and of SQL. A password may hold anything, so the rest of its line goes too.
func HideSecrets(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, "\r\n")
		kept.WriteString(hideInLine(bare) + line[len(bare):])
	}
	return valueOnNextLine().ReplaceAllString(kept.String(), "${1}"+hidden)
}

func hideInLine(line string) string {
	secret := secretStart(line)
	url := urlStart().FindStringIndex(line)
	switch {
	case url != nil && url[0] < secret:
		address, rest, spaced := strings.Cut(Redact(line[url[0]:]), " ")
		if spaced {
			address += " " + hideInLine(rest)
		}
		return line[:url[0]] + address
	case secret < len(line):
		return line[:secret] + hidden
	}
	return line
}

// secretStart returns the place of the first secret in a line, or else the line's length.
func secretStart(line string) int {
	forms := [][]int{namedSecret().FindStringSubmatchIndex(line), loginSecret().FindStringSubmatchIndex(line)}
	for _, found := range slashedSecret().FindAllStringSubmatchIndex(line, -1) {
		if !fileEnding().MatchString(line[:found[1]]) {
			forms = append(forms, found)
		}
	}
	start := len(line)
	for _, found := range forms {
		for group := 2; group < len(found); group += 2 {
			if found[group] >= 0 {
				start = min(start, found[group])
			}
		}
	}
	return start
}

// HoldsSecret reports whether HideSecrets would change a text.
func HoldsSecret(text string) bool { return HideSecrets(text) != text }

// HideQuoted hides the secrets of given wherever a message quotes it: whole or cut short, in
// quotes or as a path. Unlike HideSecrets, it leaves the message's own words alone.
func HideQuoted(message, given string) string {
	safe := HideSecrets(given)
	if safe == given {
		return message
	}
	// What both share is no secret. One character of it stays, to tell a short password from a word.
	for len(given) > 1 && len(safe) > 1 && given[:2] == safe[:2] {
		given, safe = given[1:], safe[1:]
	}
	for len(given) > 2 && !strings.HasSuffix(safe, hidden) && given[len(given)-1] == safe[len(safe)-1] {
		given, safe = given[:len(given)-1], safe[:len(safe)-1]
	}
	quoted := strconv.Quote(given)
	for _, spelling := range []string{given, quoted[1 : len(quoted)-1], words.Printable(given), filepath.Clean(given)} {
		if len(spelling) > 1 {
			message = strings.ReplaceAll(message, spelling, safe)
		}
		for end := min(len(spelling), len(message)); end > 1 && strings.Contains(message, "…"); end-- {
			message = strings.ReplaceAll(message, spelling[:end]+"…", safe)
		}
	}
	return message
}
