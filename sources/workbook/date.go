package workbook

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Times are counted in milliseconds, and days from 1 January 1970.
const (
	day = 24 * 60 * 60 * 1000

	epoch1900 = -25569 // 30 December 1899, which is right from March 1900 on
	epoch1904 = -24107
	lastDay   = 2932896 // 31 December 9999

	// phantomDay is the serial of 29 February 1900, which spreadsheets count
	// although there was no such day.
	phantomDay = 60
)

// AppendSerial appends a number of days as ISO text, and reports whether it can be a date or time.
func AppendSerial(dst, literal []byte, shows Display, from1904 bool) ([]byte, bool) {
	serial, ok := parseFloat(literal)
	if !ok {
		return dst, false
	}
	return AppendDays(dst, serial, shows, from1904)
}

// AppendDays is AppendSerial for a finite number that is not stored as text.
func AppendDays(dst []byte, serial float64, shows Display, from1904 bool) ([]byte, bool) {
	if serial < 0 || serial > lastDay-epoch1900+1 {
		return dst, false
	}
	ms := int64(math.Round(serial * day))
	switch days := ms / day; {
	case shows == AsElapsed, shows == AsTime && serial < 1:
		return appendClock(dst, ms), true
	case from1904:
		ms += epoch1904 * day
	case days == 0, days == phantomDay:
		return dst, false
	case days < phantomDay:
		ms += (epoch1900 + 1) * day
	default:
		ms += epoch1900 * day
	}
	if ms/day > lastDay {
		return dst, false
	}
	return appendMoment(dst, ms), true
}

// appendMoment appends a date, with its time unless that is midnight.
func appendMoment(dst []byte, ms int64) []byte {
	year, month, date := time.UnixMilli(ms).UTC().Date()
	dst = appendPair(appendPair(dst, year/100), year%100)
	dst = appendPair(append(dst, '-'), int(month))
	dst = appendPair(append(dst, '-'), date)
	if clock := (ms%day + day) % day; clock != 0 {
		dst = appendClock(append(dst, 'T'), clock)
	}
	return dst
}

func appendClock(dst []byte, ms int64) []byte {
	if hours := ms / 3600_000; hours < 100 {
		dst = appendPair(dst, int(hours))
	} else {
		dst = strconv.AppendInt(dst, hours, 10)
	}
	dst = appendPair(append(dst, ':'), int(ms/60_000%60))
	dst = appendPair(append(dst, ':'), int(ms/1000%60))
	if rest := int(ms % 1000); rest != 0 {
		dst = appendPair(append(dst, '.', '0'+byte(rest/100)), rest%100)
	}
	return dst
}

func appendPair(dst []byte, n int) []byte { return append(dst, '0'+byte(n/10), '0'+byte(n%10)) }

var isoLayouts = []string{
	time.DateOnly, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", time.TimeOnly, "15:04",
}

// AppendISO appends a date that is stored as ISO text, spelled as one stored as
// a serial would be, and reports whether it is a date.
func AppendISO(dst, literal []byte, shows Display) ([]byte, bool) {
	// A workbook has no time zone. Writers that add a Z mean the time as it stands.
	text := strings.TrimSuffix(strings.TrimPrefix(string(literal), "T"), "Z")
	for _, layout := range isoLayouts {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		ms := t.Round(time.Millisecond).UnixMilli()
		if layout[0] == '1' || shows == AsTime && t.Year() < 1900 {
			return appendClock(dst, (ms%day+day)%day), true
		}
		return appendMoment(dst, ms), true
	}
	if units, isDuration := strings.CutPrefix(text, "PT"); isDuration {
		if d, err := time.ParseDuration(strings.ToLower(units)); err == nil && d >= 0 {
			return appendClock(dst, d.Round(time.Millisecond).Milliseconds()), true
		}
	}
	if _, err := time.Parse(time.RFC3339, text); err == nil {
		return append(dst, text...), true
	}
	return dst, false
}
