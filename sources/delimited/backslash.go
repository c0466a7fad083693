package delimited

import (
	"bytes"
	"encoding/json"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// quotesGuardBackslashes reports whether every backslash is in a quoted field, and only fields that
// need it are quoted. So tieout writes a file, while a dump encloses all its text or none.
func (r *rows) quotesGuardBackslashes() bool {
	for _, text := range [][]byte{r.header, r.text} {
		reader := newReader(text, style{separator: r.Separator, quotes: true}, 0)
		for at := 0; at < len(text); {
			field, end, quoting := reader.field(at)
			switch {
			case quoting == table.Unclosed,
				quoting == table.Quoted && !needsQuotes(field),
				quoting == table.Literal && bytes.IndexByte(field, '\\') >= 0:
				return false
			case bytes.HasPrefix(text[end:], reader.pattern):
				at = end + len(reader.pattern)
			default:
				at = end + 1
			}
		}
	}
	return true
}

func needsQuotes(field []byte) bool {
	return len(field) == 0 || bytes.ContainsAny(field, "\\\",;|\t\r\n") || field[len(field)-1] == ' ' ||
		bytes.HasPrefix(bytes.TrimPrefix(field, []byte("'")), []byte(" "))
}

// networkPath is like \\nas\team, in which a dump would have doubled each backslash.
var networkPath = words.Pattern(`(^|[ "'=(])\\\\[\w.$-]+\\[\w$]`)

// hasOwnBackslashes reports whether some value makes sense only as it stands: a
// network path, or JSON that would be broken if its backslashes were a dump's.
func (r *rows) hasOwnBackslashes() bool {
	dump := newReader(nil, style{separator: r.Separator, escapes: true}, 0)
	for line := range bytes.FieldsFuncSeq(r.text, func(c rune) bool { return c == '\r' || c == '\n' }) {
		for field := range bytes.SplitSeq(line, dump.pattern) {
			if bytes.IndexByte(field, '\\') < 0 {
				continue
			}
			if bytes.Contains(field, []byte(`\\`)) && networkPath().Match(field) {
				return true
			}
			if field[0] != '{' && field[0] != '[' || !json.Valid(field) {
				continue
			}
			dump.decoded, dump.ends = dump.decoded[:0], dump.ends[:0]
			dump.add(field, false)
			if !json.Valid(dump.decoded) {
				return true
			}
		}
	}
	return false
}
