package delimited

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/grid"
)

var separatorLine = words.Pattern(`^"?(?i:sep)=([^"\r\n])"?[,;\t ]*(\r\n|\r|\n|$)`)

// cutSeparatorLine removes the first line if it is Excel's "sep=;".
func cutSeparatorLine(text []byte) (rest []byte, separator string) {
	match := separatorLine().FindSubmatch(text[:min(len(text), table.MaxColumns)])
	if match == nil || !utf8.Valid(match[1]) {
		return text, ""
	}
	return text[len(match[0]):], string(match[1])
}

// On a tie the comma loses, as it is the one most often found inside values.
var usualSeparators = []string{"\t", ";", "|", ","}

// findSeparator returns the separator under which the first rows look most like a table.
func findSeparator(text []byte, line int, d Dialect, layout grid.Options) string {
	best, bestRows, bestNames := ",", 0, 0
	head := text[:min(len(text), table.BlockSize)]
	for _, d.Separator = range slices.Concat(oddSeparators(head), usualSeparators) {
		if !bytes.Contains(head, []byte(d.Separator)) {
			continue
		}
		s := readSample(text, line, d.assumed(), layout.HeaderRow)
		rows, names := s.score(layout, slices.Contains(usualSeparators, d.Separator))
		// A part of a long separator divides every row as well, and finds no more names.
		isPart := bestRows > 0 && strings.Contains(best, d.Separator) && names <= bestNames
		winsTie := names > bestNames || names > 0 && names == bestNames && !slices.Contains(usualSeparators, best)
		if !isPart && (rows > bestRows || rows == bestRows && winsTie) {
			best, bestRows, bestNames = d.Separator, rows, names
		}
	}
	return best
}

// Separators are made of these signs. Only the rare ones stand alone.
const (
	rareSigns      = "~^¦§\x01\x1f"
	separatorSigns = rareSigns + "|;:#@!*$%&\t"
)

// oddSeparators returns the few runs of signs, such as ~|~, that the first lines have most of.
func oddSeparators(head []byte) []string {
	const most = 3
	top := head[:min(len(head), 4096)]
	var runs []string
	counts := map[string]int{}
	for run := range bytes.FieldsFuncSeq(top, func(c rune) bool { return !strings.ContainsRune(separatorSigns, c) }) {
		if maySeparate(run) {
			if counts[string(run)] == 0 {
				runs = append(runs, string(run))
			}
			counts[string(run)]++
		}
	}
	slices.SortStableFunc(runs, func(a, b string) int { return counts[b] - counts[a] })
	runs = runs[:min(len(runs), most)]
	if first := top[:lineEnd(top, 0)]; bytes.HasPrefix(first, []byte(`"`)) && bytes.Contains(first, []byte(`" "`)) {
		runs = append(runs, " ") // as R writes a table
	}
	return runs
}

// maySeparate tells a separator from empty fields, as in ;; and from a sign of a value, as in 5%;
func maySeparate(run []byte) bool {
	consistsOf := func(signs string) bool { return len(bytes.Trim(run, signs)) == 0 }
	switch {
	case len(run) > 8, consistsOf("\t;"):
		return false
	case len(run) == 1:
		return consistsOf(rareSigns)
	}
	return consistsOf(rareSigns+"|") || run[0] == run[len(run)-1] && run[0] != ';' && run[0] != '\t'
}

// score rates a sample by the rows that agree on the number of fields with its header, which
// counts too: a separator that only the rows have makes a title of it. It also counts the header's
// names. Both are 0 if the header is not divided.
func (s sample) score(layout grid.Options, usual bool) (agreeing, names int) {
	if len(s.rows) == 0 {
		return 0, 0
	}
	header, err := grid.FindHeader(s.rows, layout)
	if err != nil {
		return 0, 0
	}
	header = max(header, 0)
	fields := s.extents[header].fields
	if fields < 2 {
		return 0, 0
	}
	body := s.from(header + 1)
	width := body.usualWidth(fields)
	if width > fields+1 {
		width = fields
	}
	agreeing = 4
	divided := 1
	for i, row := range body.extents {
		switch {
		case row.fields == fields, row.fields == width && len(body.rows[i].Cells) <= fields:
			agreeing += 4
		case row.fields == width:
			agreeing += 3
		case row.fields > 1:
			agreeing += 2
		default:
			continue
		}
		divided++
	}
	// Without a header, one value that happens to hold a semicolon proves nothing. Nor do a few with odd signs.
	few := 2*divided <= len(s.rows)
	if layout.NoHeader && few || !usual && (few || header > 0 && fields == 2 || !s.isEven(header)) {
		return 0, 0
	}
	// A comma in a title and in the amounts divides each line but the header.
	if len(body.rows) > 0 && body.extents[0].fields == 1 && divided > 1 {
		agreeing -= 3
	}
	if s.hidesHeader() {
		agreeing /= 2
	}
	if s.fault != nil {
		agreeing--
	}
	for _, name := range s.rows[header].Cells {
		if strings.Trim(name, separatorSigns) != "" {
			names++
		}
	}
	return agreeing, names
}

// hidesHeader reports whether an undivided row has another separator just as often as the
// two divided rows below it, as a header has where rows are split at their decimal commas.
func (s sample) hidesHeader() bool {
	for i := 0; i+2 < len(s.rows); i++ {
		if s.extents[i].fields > 1 || s.quoted[i] || s.extents[i+1].fields == 1 {
			continue
		}
		for _, other := range usualSeparators[:len(usualSeparators)-1] {
			count := func(row int) int { return strings.Count(s.rows[row].Written(" "), other) }
			if n := count(i); n > 1 && count(i+1) == n && count(i+2) == n {
				return true
			}
		}
	}
	return false
}

// isEven reports whether nearly all the rows that are divided are as wide as the header, or have one more field.
func (s sample) isEven(header int) bool {
	uneven := 0
	for _, row := range s.extents[header:] {
		if more := row.fields - s.extents[header].fields; row.fields > 1 && more != 0 && more != 1 {
			uneven++
		}
	}
	return uneven <= 1+len(s.rows)/10
}
