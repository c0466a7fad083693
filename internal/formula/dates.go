package formula

import (
	"bytes"
	"time"

	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
)

func dateFunctions() []function {
	return []function{
		{
			usage:   "date(value, layout?)",
			about:   "The date of a timestamp or of `20270131`. With a layout, the date or timestamp that a text spells.",
			example: `date("31.01.27", "dd.mm.yy") == date(20270131)`,
			makes:   makesDate,
			build:   buildDate,
		},
		{
			usage:   "format_date(date, layout)",
			about:   "A date as text.",
			example: `format_date("2027-01-31", "d mmm yyyy") == "31 Jan 2027"`,
			makes:   makesText,
			build:   buildFormatDate,
		},
		{
			usage:   "make_date(year, month, day)",
			about:   "A date from its parts.",
			example: `make_date(2027, 1, 31) == "2027-01-31"`,
			makes:   makesDate,
			call:    makeDate,
		},
		{
			usage:   "today()",
			about:   "The as-of date of the run, never the clock.",
			example: `today() > "2001-01-01"`,
			makes:   makesDate,
			build: onCalendar(func(e *Evaluator, out *value, _ []*value) *value {
				return e.setDate(out, e.formula.calendar.Today, nil)
			}),
		},
		{
			usage:   "year(date)",
			about:   "The year.",
			example: `year("2027-01-31") == 2027`,
			makes:   makesNumber,
			call:    datePart(time.Time.Year),
		},
		{
			usage:   "month(date)",
			about:   "The month, from 1 to 12.",
			example: `month("2027-01-31") == 1`,
			makes:   makesNumber,
			call:    datePart(func(t time.Time) int { return int(t.Month()) }),
		},
		{
			usage:   "day(date)",
			about:   "The day of the month.",
			example: `day("2027-01-31") == 31`,
			makes:   makesNumber,
			call:    datePart(time.Time.Day),
		},
		{
			usage:   "weekday(date)",
			about:   "From 1 for Monday to 7 for Sunday.",
			example: `weekday("2027-01-31") == 7`,
			makes:   makesNumber,
			call:    datePart(func(t time.Time) int { return calendar.DayNumber(t)%7 + 1 }),
		},
		{
			usage:   "days_between(from, to)",
			about:   "The days from one date to another, whatever their times. Negative if `to` is earlier.",
			example: `days_between("2027-01-31", "2027-03-01") == 29`,
			makes:   makesNumber,
			call: func(_ *Evaluator, out *value, args []*value) *value {
				return out.setNumber(whole(calendar.DayNumber(dateOf(args[1])) - calendar.DayNumber(dateOf(args[0]))))
			},
		},
		{
			usage:   "months_between(from, to)",
			about:   "The complete months from one date to another.",
			example: `months_between("2027-01-31", "2027-03-30") == 1`,
			makes:   makesNumber,
			call: func(_ *Evaluator, out *value, args []*value) *value {
				return out.setNumber(whole(monthsBetween(dateOf(args[0]), dateOf(args[1]))))
			},
		},
		{
			usage:   "seconds_between(from, to)",
			about:   "The seconds from one timestamp to another.",
			example: `seconds_between("2027-01-31T09:00Z", "2027-01-31T10:01+01:00") == 60`,
			makes:   makesNumber,
			call: func(_ *Evaluator, out *value, args []*value) *value {
				return out.setNumber(secondsBetween(args[0], args[1]))
			},
		},
		{
			usage:   "add_days(date, count)",
			about:   "So many days later. `date + count` is the same.",
			example: `add_days("2027-01-31", -31) == "2026-12-31"`,
			makes:   makesDate,
			call:    func(e *Evaluator, out *value, args []*value) *value { return e.shift(out, args[0], args[1], 1) },
		},
		{
			usage:   "add_months(date, count)",
			about:   "So many months later, or the end of that month if it is too short.",
			example: `add_months("2027-01-31", 1) == "2027-02-28"`,
			makes:   makesDate,
			call:    monthAdder(1),
		},
		{
			usage:   "add_years(date, count)",
			about:   "So many years later, in the same way.",
			example: `add_years("2028-02-29", 1) == "2029-02-28"`,
			makes:   makesDate,
			call:    monthAdder(12),
		},
		{
			usage:   "end_of_month(date)",
			about:   "The last day of the month.",
			example: `end_of_month("2028-02-03") == "2028-02-29"`,
			makes:   makesDate,
			call: func(e *Evaluator, out *value, args []*value) *value {
				year, month, _ := dateOf(args[0]).Date()
				return e.setDate(out, civil(year, month+1, 0), nil)
			},
		},
	}
}

const secondsInDay = 24 * 60 * 60

func civil(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func digits(text []byte) int {
	n := 0
	for _, c := range text {
		n = n*10 + int(c-'0')
	}
	return n
}

// dateOf returns the day of a value that is known to be a date. The one
// spelling ends in yyyy-mm-dd, and then perhaps a time.
func dateOf(v *value) time.Time {
	end := len(v.text) - len(clockOf(v))
	year := digits(v.text[:end-6])
	if v.text[0] == '-' {
		year = -1 // an offset moved the first moments of the year 0
	}
	return civil(year, time.Month(digits(v.text[end-5:end-3])), digits(v.text[end-2:end]))
}

// clockOf returns what follows the day in a date's one spelling.
func clockOf(v *value) []byte {
	if at := bytes.IndexByte(v.text, 'T'); at >= 0 {
		return v.text[at:]
	}
	return nil
}

// momentOf takes a timestamp without an offset to be in UTC.
func momentOf(v *value) time.Time {
	clock, err := time.Parse("T15:04:05", string(bytes.TrimSuffix(clockOf(v), []byte("Z"))))
	if err != nil {
		return dateOf(v) // it has no time
	}
	return dateOf(v).Add(clock.Sub(civil(0, 1, 1)))
}

func (e *Evaluator) setDate(out *value, date time.Time, clock []byte) *value {
	if year := date.Year(); year < 1 || year > 9999 {
		return e.failf("it makes a date outside the years 1 to 9999")
	}
	start := len(e.buf)
	e.buf = append(date.AppendFormat(e.buf, time.DateOnly), clock...)
	*out = value{kind: table.Date, text: e.buf[start:], cell: table.Cell{Bytes: e.buf[start:], Type: table.TypeDate}}
	return out
}

func makeDate(e *Evaluator, out *value, args []*value) *value {
	year := e.integer(args, 0)
	month := e.integer(args, 1)
	day := e.integer(args, 2)
	date := civil(year, time.Month(month), day)
	if int(date.Month()) != month || date.Day() != day || date.Year() != year {
		return e.failf("there is no day %d in month %d of %d", day, month, year)
	}
	return e.setDate(out, date, nil)
}

func datePart(part func(time.Time) int) implementation {
	return func(_ *Evaluator, out *value, args []*value) *value {
		return out.setNumber(whole(part(dateOf(args[0]))))
	}
}

// shift moves a date by a number of days, forward or back.
func (e *Evaluator) shift(out, date, days *value, direction int) *value {
	if !integral.accept(e, days) {
		return &blank
	}
	count, _ := e.number(days).integer()
	return e.setDate(out, dateOf(date).AddDate(0, 0, direction*count), clockOf(date))
}

func addMonths(date time.Time, count int) time.Time {
	year, month, day := date.Date()
	last := civil(year, month+time.Month(count)+1, 0)
	return last.AddDate(0, 0, min(0, day-last.Day()))
}

func monthAdder(months int) implementation {
	return func(e *Evaluator, out *value, args []*value) *value {
		return e.setDate(out, addMonths(dateOf(args[0]), months*e.integer(args, 1)), clockOf(args[0]))
	}
}

func monthsBetween(from, to time.Time) int {
	if to.Before(from) {
		return -monthsBetween(to, from)
	}
	months := 12*(to.Year()-from.Year()) + int(to.Month()-from.Month())
	if addMonths(from, months).After(to) {
		months--
	}
	return months
}

func secondsBetween(from, to *value) number {
	a, b := momentOf(from), momentOf(to)
	// Twenty-one digits are far within the limit.
	seconds, _ := number{units: b.Unix() - a.Unix()}.add(number{units: int64(b.Nanosecond() - a.Nanosecond()), scale: 9})
	return seconds
}
