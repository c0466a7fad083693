package table

import (
	"bytes"
	"time"
)

// The one spelling of each kind of moment. An instant is in UTC and ends in Z,
// so it never equals a timestamp that has no offset.
const (
	timestampLayout = "2006-01-02T15:04:05.999999999"
	instantLayout   = timestampLayout + "Z"
)

// isoDate reads an ISO 8601 date, with or without a time and an offset.
func (p *Parser) isoDate(text []byte) ([]byte, bool) {
	if len(text) < len(time.DateOnly) {
		return nil, false
	}
	if text[4] != '-' {
		return p.stamp(text, false)
	}
	year, month, day, ok := isoDay(text)
	if !ok {
		return nil, false
	}
	if len(text) == len(time.DateOnly) {
		return text, true
	}
	return p.moment(year, month, day, text[10:])
}

// isoDay reads the YYYY-MM-DD that long enough text starts with.
func isoDay(text []byte) (year, month, day int, ok bool) {
	year, okYear := parseDigits(text[:4])
	month, okMonth := parseDigits(text[5:7])
	day, okDay := parseDigits(text[8:10])
	return year, month, day, text[7] == '-' && okYear && okMonth && okDay && validDate(year, month, day)
}

func validDate(year, month, day int) bool {
	if month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || day <= time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

// moment spells a valid date followed by rest, which is empty or holds a time
// and perhaps an offset.
func (p *Parser) moment(year, month, day int, rest []byte) ([]byte, bool) {
	if len(rest) > 0 {
		return p.joined(year, month, day, rest, false)
	}
	start := len(p.buf)
	p.buf = AppendDate(p.buf, year, month, day)
	return p.buf[start:], true
}

// joined is moment for a date that has a time. For loose, see clockAfterDate.
func (p *Parser) joined(year, month, day int, rest []byte, loose bool) ([]byte, bool) {
	at, rest, ok := p.clockAfterDate(rest, loose)
	if !ok || at.hour > 23 {
		return nil, false
	}
	layout := timestampLayout
	if at == (clock{}) {
		layout = time.DateOnly
	}
	if len(rest) > 0 && string(rest) != "Uhr" {
		offset, ok := parseZone(rest)
		if !ok {
			return nil, false
		}
		at.minute -= offset
		layout = instantLayout
	}
	moment := time.Date(year, time.Month(month), day, at.hour, at.minute, at.second, at.nano, time.UTC)
	start := len(p.buf)
	p.buf = moment.AppendFormat(p.buf, layout)
	return p.buf[start:], true
}

// AppendDate appends a date whose year has at most four digits, as YYYY-MM-DD.
func AppendDate(dst []byte, year, month, day int) []byte {
	digit := func(n int) byte { return '0' + byte(uint(n)%10) }
	return append(dst,
		digit(year/1000), digit(year/100), digit(year/10), digit(year), '-',
		digit(month/10), digit(month), '-',
		digit(day/10), digit(day))
}

// timeOfDay reads a time with no date. Hours may pass 23, as in elapsed time.
func (p *Parser) timeOfDay(text []byte) ([]byte, bool) {
	at, rest, ok := parseClock(text)
	if !ok || len(rest) > 0 {
		return nil, false
	}
	start := len(p.buf)
	if at.hour >= 100 {
		p.buf = append(p.buf, byte('0'+at.hour/100))
	}
	p.buf = append(p.buf, byte('0'+at.hour/10%10), byte('0'+at.hour%10))
	p.buf = time.Date(0, 1, 1, 0, at.minute, at.second, at.nano, time.UTC).AppendFormat(p.buf, ":04:05.999999999")
	return p.buf[start:], true
}

type clock struct {
	hour, minute, second, nano int
}

// parseClock reads H:MM, then seconds, their fraction and AM or PM if present.
func parseClock(text []byte) (at clock, rest []byte, ok bool) {
	colon := skipDigits(text, 0)
	if at.hour, ok = parseDigits(text[:colon]); !ok || colon > 3 {
		return at, nil, false
	}
	if at.minute, rest, ok = sixtieths(text[colon:]); !ok {
		return at, nil, false
	}
	if second, after, found := sixtieths(rest); found {
		at.second = second
		at.nano, rest = nanoseconds(after)
	}
	rest = bytes.TrimLeftFunc(rest, isBlank)
	if size := halfOfDay(rest); size > 0 {
		if at.hour < 1 || at.hour > 12 {
			return at, nil, false
		}
		at.hour %= 12
		if rest[0]|0x20 == 'p' {
			at.hour += 12
		}
		rest = bytes.TrimLeftFunc(rest[size:], isBlank)
	}
	return at, rest, true
}

// halfOfDay returns the length of the AM, PM, a.m. or p.m. that text starts with, or 0.
func halfOfDay(text []byte) int {
	switch {
	case len(text) < 2 || text[0]|0x20 != 'a' && text[0]|0x20 != 'p':
	case text[1]|0x20 == 'm':
		return len("am")
	case len(text) >= len("a.m.") && text[1] == '.' && text[2]|0x20 == 'm' && text[3] == '.':
		return len("a.m.")
	}
	return 0
}

// sixtieths reads a colon and two digits below 60.
func sixtieths(text []byte) (n int, rest []byte, ok bool) {
	if len(text) < 3 || text[0] != ':' {
		return 0, nil, false
	}
	n, ok = parseDigits(text[1:3])
	return n, text[3:], ok && n < 60
}

// nanoseconds reads a fraction of a second. One too fine to hold is left
// unread, which makes the cell text instead of rounding two moments into one.
func nanoseconds(text []byte) (int, []byte) {
	if len(text) < 2 || text[0] != '.' && text[0] != ',' {
		return 0, text
	}
	end := skipDigits(text, 1)
	digits := bytes.TrimRight(text[1:end], "0")
	if end == 1 || len(digits) > 9 {
		return 0, text
	}
	nano, _ := parseDigits(digits)
	for range 9 - len(digits) {
		nano *= 10
	}
	return nano, text[end:]
}

// parseOffset reads all of text as Z, UTC, +HH, +HHMM or +HH:MM, in minutes.
func parseOffset(text []byte) (int, bool) {
	switch string(text) {
	case "Z", "z", "UTC", "GMT":
		return 0, true
	}
	if len(text) < 3 || text[0] != '+' && text[0] != '-' {
		return 0, false
	}
	hours, ok := parseDigits(text[1:3])
	minutes := 0
	if rest := text[3:]; ok && len(rest) > 0 {
		rest = bytes.TrimPrefix(rest, []byte(":"))
		minutes, ok = parseDigits(rest)
		ok = ok && len(rest) == 2 && minutes < 60
	}
	offset := hours*60 + minutes
	if text[0] == '-' {
		offset = -offset
	}
	return offset, ok && hours <= 18
}
