package statement

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/words"
)

// baiRecord is a record and its continuations, whose fields are read in turn.
type baiRecord struct {
	code string
	line int
	// pieces has what follows the code in each, without the slash at its end.
	pieces
	// widths has the length of each as it was written, or 0 if a slash ended it.
	widths []int
	// at is the piece that is being read. What has been read of it is cut off.
	at int
}

// field returns the next field, which is empty past the record's end.
func (r *baiRecord) field() string {
	if r.done() {
		return ""
	}
	field, rest, more := strings.Cut(r.texts[r.at], ",")
	r.texts[r.at] = rest
	if !more {
		r.at++
	}
	return strings.TrimSpace(field)
}

func (r *baiRecord) done() bool { return r.at == len(r.texts) }

// rest returns the pieces that have not been read, in which commas and slashes are text.
func (r *baiRecord) rest() []string { return r.texts[r.at:] }

// text joins the rest, for a file whose lines are full at a width.
func (r *baiRecord) text(width int) string {
	return unwrap(r.rest(), func(i int) bool { return r.widths[r.at+i] == width })
}

// baiSplitter gathers lines into records.
type baiSplitter struct {
	text  *cursor
	visit func(*baiRecord) error
	// record is the one being gathered, if it has a code.
	record baiRecord
	// packed is set once a line has had several records.
	packed bool
}

// The codes of records.
const (
	fileHeader     = "01"
	groupHeader    = "02"
	accountHeader  = "03"
	detail         = "16"
	accountTrailer = "49"
	continuation   = "88"
	groupTrailer   = "98"
	fileTrailer    = "99"
)

// recordStart tells a record from a piece of text such as the end of 12/16,2023.
var recordStart = words.Pattern(
	`^(16,\d{3},[-+]?\d*(/|,[012SVDZ]?[,/])|88,|(49|98|99),[-+]?\d*,\d*(,\d*)? *(/|$)|` +
		`03,[^,]*,([A-Z]{3})?[,/]|0[12],[^,]*,[^,]*,(\d,)?\d{6},)`)

func startsRecord(text []byte) bool {
	const enough = 128
	return recordStart().Match(text[:min(enough, len(text))])
}

// eachRecord visits the records of a text.
func eachRecord(text *cursor, visit func(*baiRecord) error) error {
	s := &baiSplitter{text: text, visit: visit}
	if err := text.eachLine(s.readLine); err != nil {
		return err
	}
	return s.flush()
}

func (s *baiSplitter) readLine(line []byte) error {
	for len(line) > 0 {
		end := s.endOfRecord(line)
		if err := s.add(line[:end]); err != nil {
			return err
		}
		line = line[end:]
		s.packed = s.packed || len(line) > 0
	}
	return nil
}

// endOfRecord returns where a second record starts on a line, after a slash or padding, or else the line's length.
func (s *baiSplitter) endOfRecord(line []byte) int {
	for start := 1; start+2 < len(line); start++ {
		if line[start+2] != ',' || line[start-1] != '/' && line[start-1] != ' ' {
			continue
		}
		before := bytes.TrimRight(line[:start], " ")
		slashed := bytes.HasSuffix(before, []byte("/"))
		padded := start-len(before) > 1
		if len(before) == 0 || !slashed && !padded || !startsRecord(line[start:]) {
			continue
		}
		// Anything may follow 88, so after padding or in 12/88, it could well be text.
		inText := s.record.code == detail || bytes.HasPrefix(line, []byte(detail))
		afterDigit := len(before) > 1 && allDigits(string(before[len(before)-2]))
		if line[start] != '8' || s.packed || slashed && (!inText || !afterDigit) {
			return start
		}
	}
	return len(line)
}

func (s *baiSplitter) add(written []byte) error {
	text, slashed := bytes.CutSuffix(bytes.TrimSpace(written), []byte("/"))
	var code string
	if len(text) > 2 && allDigits(string(text[:2])) && (text[2] == ',' || string(text[:3]) == "88:") {
		code = string(text[:2])
	}
	r := &s.record
	switch {
	case code == continuation && r.code != "":
		text = text[3:]
	case r.code == detail && code != detail && code != accountTrailer && !startsRecord(text):
		// Some banks let a text run on over lines.
	case code == "":
		return malformed(string(written), "a record of BAI2")
	default:
		if err := s.flush(); err != nil {
			return err
		}
		r.code, r.line = code, s.text.line
		text = text[3:]
	}
	width := 0
	if !slashed {
		width = utf8.RuneCount(bytes.TrimRight(written, " "))
	}
	r.widths = append(r.widths, width)
	return r.add(text)
}

func (s *baiSplitter) flush() error {
	r := &s.record
	if r.code == "" {
		return nil
	}
	err := s.visit(r)
	r.reset()
	r.code, r.widths, r.at = "", r.widths[:0], 0
	if err != nil {
		return onLine(r.line, err)
	}
	return s.text.ctx.Err()
}
