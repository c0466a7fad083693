package workbook

import (
	"bytes"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
)

// AppendShown appends a finite number as the date or time that it is shown as, if it can be one.
func AppendShown(dst []byte, n float64, shows Display, from1904 bool) ([]byte, table.Type) {
	if shows != AsNumber {
		if shown, ok := AppendDays(dst, n, shows, from1904); ok {
			return shown, table.TypeDate
		}
	}
	return AppendFloat(dst, n), table.TypeNumber
}

// Counting is how a writer turns the serials before March 1900 into dates.
type Counting bool

// The ways of counting.
const (
	EvenDays     Counting = false // 0 is 30 December 1899
	PhantomCount Counting = true  // 0 is the 31st, since a 29 February follows
)

// AppendMoment is AppendISO for a format that writes out as a date whatever has a
// date's or a time's format: 36 hours are noon on the day after day 0.
func AppendMoment(dst, literal []byte, shows Display, from1904 bool, counting Counting) ([]byte, table.Type, bool) {
	early := bytes.HasPrefix(literal, []byte("1899-12-3")) || from1904 && bytes.HasPrefix(literal, []byte("1904-01-01"))
	// Excel has no dates before 1900, and writes a negative number as one.
	early = early || counting == PhantomCount && bytes.HasPrefix(literal, []byte("18"))
	if early || shows == AsElapsed {
		if days, ok := serialOf(literal, from1904, counting); ok {
			if shows == AsNumber {
				shows = AsTime
			}
			dst, kind := AppendShown(dst, days, shows, from1904)
			return dst, kind, true
		}
	}
	dst, ok := AppendISO(dst, literal, shows)
	return dst, table.TypeDate, ok
}

func serialOf(literal []byte, from1904 bool, counting Counting) (float64, bool) {
	t, err := time.Parse("2006-01-02T15:04:05", string(literal))
	if err != nil {
		if t, err = time.Parse(time.DateOnly, string(literal)); err != nil {
			return 0, false
		}
	}
	ms := t.Round(time.Millisecond).UnixMilli()
	switch {
	case from1904:
		ms -= epoch1904 * day
	case counting == PhantomCount && ms < (epoch1900+phantomDay+1)*day:
		ms -= (epoch1900 + 1) * day
	default:
		ms -= epoch1900 * day
	}
	if counting == PhantomCount && ms < 0 && ms >= -day { // Other programs write times on the 30th.
		ms += day
	}
	return float64(ms) / day, true
}
