package table

import (
	"bytes"
	"slices"
	"strconv"
	"time"
)

// joins are what may stand between a date and its time, besides commas and spaces.
var joins = []string{"T", "_", ";", ":", "-", "–", "@", "/", "at ", "um ", "à ", "om "}

// clockAfterDate reads what joins a time to a date, and the time. Digits alone make
// one only after T or a semicolon, unless loose is set: 2024-01-05-000123 is likely an id.
func (p *Parser) clockAfterDate(text []byte, loose bool) (at clock, rest []byte, ok bool) {
	if len(text) > 1 && (text[0] == 'T' || text[0] == ' ') {
		if at, rest, ok = parseClock(text[1:]); ok {
			return at, rest, true
		}
	}
	rest = bytes.TrimLeftFunc(text, func(r rune) bool { return r == ',' || isBlank(r) })
	if len(rest) == 0 {
		return at, nil, false
	}
	join := ""
	for _, candidate := range joins {
		if hasPrefix(rest, candidate) {
			join, rest = candidate, bytes.TrimLeftFunc(rest[len(candidate):], isBlank)
			break
		}
	}
	digits := skipDigits(rest, 0)
	switch {
	case len(rest) == len(text):
		return at, nil, false
	case digits == len("hhmmss") && (loose || join == "T" || join == ";"):
		return p.clockOf(rest[:2], rest[2:4], rest[4:6], rest[6:])
	case digits == len("hhmm") && join == "T":
		return p.clockOf(rest[:2], rest[2:4], []byte("00"), rest[4:])
	case digits == 2 && len(rest) >= len("hh.mm.ss") && rest[2] == rest[5] && bytes.ContainsAny(rest[2:3], ".-_"):
		return p.clockOf(rest[:2], rest[3:5], rest[6:8], rest[8:])
	case join == "-" && len(rest) == len("hh:mm") && text[len(text)-len(rest)-1] == '-':
		return at, nil, false // the offset of a date, as XML has it
	}
	return parseClock(rest)
}

// clockOf is parseClock for a time whose parts have no colons between them.
func (p *Parser) clockOf(hour, minute, second, rest []byte) (clock, []byte, bool) {
	start := len(p.buf)
	p.buf = append(append(p.buf, hour...), ':')
	p.buf = append(append(p.buf, minute...), ':')
	p.buf = append(append(p.buf, second...), rest...)
	return parseClock(p.buf[start:])
}

// stamp reads YYYYMMDD or an ISO date, and then a time.
func (p *Parser) stamp(text []byte, loose bool) ([]byte, bool) {
	if len(text) < len("YYYYMMDDThhmm") || text[0] != '1' && text[0] != '2' {
		return nil, false
	}
	if text[4] == '-' {
		year, month, day, ok := isoDay(text)
		if !ok {
			return nil, false
		}
		return p.joined(year, month, day, text[len(time.DateOnly):], loose)
	}
	year, month, day, ok := compactDay(text[:8])
	if !ok {
		return nil, false
	}
	return p.joined(year, month, day, text[8:], loose)
}

// compactDay reads YYYYMMDD, in the years that a timestamp is likely to have.
func compactDay(text []byte) (year, month, day int, ok bool) {
	n, ok := parseDigits(text)
	year, month, day = n/10000, n/100%100, n%100
	return year, month, day, ok && year >= 1900 && year < 2200 && validDate(year, month, day)
}

// besideDate returns what a value stands for beside a date. An epoch time is an
// instant if that date is one, and otherwise the time that it was in UTC.
func (p *Parser) besideDate(v Value, instant bool) Value {
	switch v.Kind {
	case Text:
		if moment, ok := p.stamp(v.Text, true); ok {
			return Value{Date, moment}
		}
	case Number:
		if moment, ok := p.digitStamp(v.Text); ok {
			return Value{Date, moment}
		}
		if at, ok := epoch(v.Text); ok {
			return p.epochValue(at, instant)
		}
	}
	return p.AsDate(v)
}

// EpochsAsInstants makes instants of the epoch times that stand beside a date, for where other times have a zone.
func (p *Parser) EpochsAsInstants(values []Value) {
	if slices.ContainsFunc(values, func(v Value) bool { return v.Kind == Date }) {
		for i := range values {
			values[i] = p.besideDate(values[i], true)
		}
	}
}

// digitStamp reads YYYYMMDDhhmm, with or without seconds and their fraction.
func (p *Parser) digitStamp(number []byte) ([]byte, bool) {
	const dayMillis = 86_400_000
	whole := skipDigits(number, 0)
	if whole != 12 && whole != 14 && whole != 17 || whole != 14 && whole < len(number) {
		return nil, false
	}
	year, month, day, ok := compactDay(number[:8])
	if n, _ := strconv.ParseInt(string(number), 10, 64); !ok || whole == 12 && n%dayMillis == 0 {
		return nil, false // a midnight of 1976, in milliseconds
	}
	start := len(p.buf)
	p.buf = append(append(p.buf, 'T'), number[8:min(whole, 14)]...)
	if whole == 17 {
		p.buf = append(p.buf, '.')
	}
	p.buf = append(p.buf, number[min(whole, 14):]...)
	return p.moment(year, month, day, p.buf[start:])
}

// epoch reads seconds, milliseconds, microseconds or nanoseconds since 1970. Its size tells which, up to the year 2286.
func epoch(number []byte) (time.Time, bool) {
	digits, negative := bytes.CutPrefix(number, []byte("-"))
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	if len(whole) < 9 || len(whole) > 19 {
		return time.Time{}, false
	}
	// below counts the digits of the whole part that are less than a second.
	below := (len(whole) - 8) / 3 * 3
	if below+len(fraction) > 9 {
		return time.Time{}, false
	}
	seconds, _ := strconv.ParseInt(string(whole[:len(whole)-below]), 10, 64)
	nine := [9]byte([]byte("000000000"))
	copy(nine[:], whole[len(whole)-below:])
	copy(nine[below:], fraction)
	nanos, _ := parseDigits(nine[:])
	if negative {
		seconds, nanos = -seconds, -nanos
	}
	return time.Unix(seconds, int64(nanos)).UTC(), true
}

func (p *Parser) epochValue(at time.Time, instant bool) Value {
	layout := timestampLayout
	if instant {
		layout = instantLayout
	} else if at.Truncate(24 * time.Hour).Equal(at) {
		layout = time.DateOnly
	}
	return p.date(at, layout)
}

// zoneHours has the names of zones that stand for one offset. CST, IST and BST stand for several.
var zoneHours = []struct {
	name  string
	hours int
}{
	{"UTC", 0},
	{"UT", 0},
	{"WET", 0},
	{"WEST", 1},
	{"CET", 1},
	{"CEST", 2},
	{"MEZ", 1},
	{"MESZ", 2},
	{"EET", 2},
	{"EEST", 3},
	{"EST", -5},
	{"EDT", -4},
	{"CDT", -5},
	{"MST", -7},
	{"MDT", -6},
	{"PST", -8},
	{"PDT", -7},
	{"SAST", 2},
	{"HKT", 8},
	{"SGT", 8},
	{"JST", 9},
	{"KST", 9},
	{"AWST", 8},
	{"AEST", 10},
	{"AEDT", 11},
	{"NZST", 12},
	{"NZDT", 13},
}

// parseZone reads all of text as an offset in minutes: CET, +01:00, GMT+1, or an offset and then a name for it.
func parseZone(text []byte) (int, bool) {
	if offset, ok := parseOffset(text); ok {
		return offset, true
	}
	if last := len(text) - 1; text[0] == '(' && text[last] == ')' {
		text = text[1:last]
	}
	for _, zone := range zoneHours {
		if string(text) == zone.name {
			return zone.hours * 60, true
		}
	}
	if hasPrefix(text, "UTC") || hasPrefix(text, "GMT") {
		text = bytes.TrimLeft(text[3:], " ")
		if len(text) == len("+1") {
			text = []byte{text[0], '0', text[1]}
		}
	}
	if end := bytes.IndexAny(text, " ["); end >= 0 && isZoneName(bytes.TrimLeft(text[end:], " ")) {
		text = text[:end]
	}
	return parseOffset(text)
}

// isZoneName reports whether text is such as CET, [Europe/Paris] or (Central European Time).
func isZoneName(text []byte) bool {
	if len(text) < 3 {
		return false
	}
	if ends := string([]byte{text[0], text[len(text)-1]}); ends == "[]" || ends == "()" {
		return bytes.ContainsAny(text, "/") || bytes.HasSuffix(text, []byte("Time)")) || isZoneName(text[1:len(text)-1])
	}
	last := text[len(text)-1]
	return len(text) <= 4 && (last == 'T' || string(text) == "UTC") &&
		!bytes.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' })
}
