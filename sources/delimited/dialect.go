package delimited

import (
	"bytes"
	"fmt"
	"strings"
)

// Dialect is what the user has said about how a file is written. The rest is found.
type Dialect struct {
	Separator string
	// Quotes says whether a quote at the start of a field encloses it.
	Quotes Choice
	// Escapes says whether a backslash escapes what follows it.
	Escapes Choice
	// RowNames says whether each row starts with a field that the header does not name.
	RowNames Choice
}

// Choice is a yes or a no that may be left to the file.
type Choice uint8

// The values of a Choice.
const (
	Found Choice = iota
	Yes
	No
)

// style is how fields are written.
type style struct {
	separator       string
	quotes, escapes bool
}

// assumed returns the style that holds until the file shows another.
func (d Dialect) assumed() style {
	return style{separator: d.Separator, quotes: d.Quotes != No, escapes: d.Escapes == Yes}
}

// Text without a backslash or a quote reads the same in every style. So the style is
// settled only when a pass first meets one, and then from all the rows: a clean file
// never pays for it, and where the evidence stands makes no difference.

// readsPlainly reports whether the scanner reads some of the rows rightly.
func (r *rows) readsPlainly(text []byte) bool {
	hasQuote := func() bool { return bytes.IndexByte(text, '"') >= 0 }
	if r.Escapes != No && bytes.IndexByte(text, '\\') >= 0 || r.doubtsQuotes() && hasQuote() {
		s, err := r.style()
		if err != nil || s.escapes || !s.quotes {
			return false
		}
	}
	// A separator such as || can overlap itself, which only reading from the left sorts out.
	return len(r.Separator) == 1 || !hasQuote()
}

// doubtsQuotes reports whether quotes may be text. With commas and semicolons they are needed too often.
func (r *rows) doubtsQuotes() bool {
	if r.Quotes != Found {
		return r.Quotes == No
	}
	return r.Separator != "," && r.Separator != ";" && !r.quotedHeader
}

// findStyle is what style does, once.
func (r *rows) findStyle() (style, error) {
	defer r.file.Release(r.text)
	s := r.assumed()
	used := r.findEscapes()
	if r.Quotes == Found && r.doubtsQuotes() && r.quotesAreText() {
		s.quotes = false
	}
	dump := s
	dump.escapes = true
	if r.Quotes == Found && r.doubtsQuotes() && r.Separator == "\t" {
		dump.quotes = used.quote // a dump that encloses its fields escapes the quotes in them
	}
	telling := used.null || used.quote || used.boundary
	switch {
	case r.Escapes == Yes:
		return dump, nil
	case r.Escapes == No, used.first < 0, used.foreign, used.quote && !dump.quotes:
		return s, nil
	case !telling && r.Separator != "\t", s.quotes && r.quotesGuardBackslashes():
		return s, nil
	case telling:
		if r.misfits(dump) {
			return s, nil
		}
		if used.null || r.misfits(s) {
			return dump, nil
		}
	}
	if r.Separator != "\t" || r.hasOwnBackslashes() {
		return s, nil
	}
	return s, fmt.Errorf("%s: %s may be an escape, as in a database's dump, or plain text; "+
		"say which with %s or %s", r.origin.At(r.lineAt(used.first)), r.text[used.first:used.first+2],
		r.layout.Advice("escapes", "true"), r.layout.Advice("escapes", "false"))
}

// escapes is what the backslashes of a file stand before.
type escapes struct {
	first int // where the first one is, or -1
	// foreign is set by one that no dump would write, as in C:\Users.
	foreign bool
	// null is set by a field that is \N, and boundary by a separator or a line end.
	null, quote, boundary bool
}

func (r *rows) findEscapes() escapes {
	used := escapes{first: bytes.IndexByte(r.text, '\\')}
	for at := used.first; at >= 0 && !used.foreign; {
		before, after := r.text[:at], r.text[at+1:]
		switch {
		case len(after) == 0:
			used.foreign = true
			return used
		case after[0] == '"':
			used.quote = true
		case r.endsField(after):
			used.boundary = true
		case after[0] == 'N' && r.startsField(before) && r.endsField(after[1:]):
			used.null = true
		case after[0] == '\\':
		default:
			drive := at >= 2 && before[at-1] == ':' && r.startsField(before[:at-2])
			used.foreign = drive || strings.IndexByte(escapeLetters, after[0]) < 0
		}
		next := bytes.IndexByte(after[1:], '\\')
		if next < 0 {
			break
		}
		at += 2 + next
	}
	return used
}

func (r *rows) startsField(before []byte) bool {
	return len(before) == 0 || isLineEnd(before[len(before)-1]) || bytes.HasSuffix(before, []byte(r.Separator))
}

func (r *rows) endsField(after []byte) bool {
	return len(after) == 0 || isLineEnd(after[0]) || bytes.HasPrefix(after, []byte(r.Separator))
}

// misfits reports whether a style leaves some row with a backslash malformed, or of the wrong width.
func (r *rows) misfits(s style) bool {
	reader := newReader(r.text, s, r.width)
	continued := false
	for at := 0; at < len(r.text); {
		row, stray, err := reader.strict(at)
		if err != nil {
			return true
		}
		text := r.text[at:row.end]
		if (stray || row.fields != r.width) && (continued || bytes.IndexByte(text, '\\') >= 0) {
			return true
		}
		continued = bytes.HasSuffix(text, []byte(`\`))
		at = row.next
	}
	return false
}

// quotesAreText reports whether every line with a quote is a whole row as it stands,
// and some field opens a quote that does not close at its end.
func (r *rows) quotesAreText() bool {
	separator := []byte(r.Separator)
	stray := false
	for rest := r.text; ; {
		quote := bytes.IndexByte(rest, '"')
		if quote < 0 {
			return stray
		}
		start := bytes.LastIndexAny(rest[:quote], "\r\n") + 1
		end := lineEnd(rest, quote)
		line := rest[start:end]
		isMargin := r.margins[len(r.text)-len(rest)+start]
		rest = rest[end:]
		if isMargin {
			continue
		}
		if bytes.Count(line, separator)+1 != r.width {
			return false
		}
		for field := range bytes.SplitSeq(line, separator) {
			field = bytes.Trim(field, " ")
			stray = stray || len(field) > 0 && field[0] == '"' && (len(field) == 1 || field[len(field)-1] != '"')
		}
	}
}
