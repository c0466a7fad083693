package formula

import (
	"slices"
	"sort"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
)

// Calendar is the as-of date and the job's holidays.
type Calendar struct {
	today    time.Time
	holidays []int // the day numbers of those on weekdays, in order
}

// NewCalendar returns the calendar in which Monday to Friday are business days, but for the holidays.
func NewCalendar(asOf time.Time, holidays []time.Time) Calendar {
	c := Calendar{today: words.Day(asOf)}
	for _, holiday := range holidays {
		if day := dayNumber(words.Day(holiday)); day%7 < 5 {
			c.holidays = append(c.holidays, day)
		}
	}
	slices.Sort(c.holidays)
	c.holidays = slices.Compact(c.holidays)
	return c
}

// through counts the business days from the start of time through a day.
func (c *Calendar) through(day int) int {
	holidays, _ := slices.BinarySearch(c.holidays, day+1)
	return day/7*5 + min(day%7+1, 5) - holidays
}

// step returns the day that is count business days away.
func (c *Calendar) step(day, count int) int {
	if count == 0 {
		return day
	}
	wanted := c.through(day) + count
	if count < 0 {
		wanted = c.through(day-1) + count + 1
	}
	const pastYear9999 = 4_000_000
	return sort.Search(pastYear9999, func(day int) bool { return c.through(day) >= wanted })
}

func calendarFunctions() []function {
	return []function{
		{
			usage: "is_business_day(date)", about: "Whether it is Monday to Friday, and not one of the job's `holidays`.",
			example: `!is_business_day("2027-01-31")`, makes: makesBool,
			build: onCalendar(func(e *Evaluator, _ *value, args []*value) *value {
				c, day := &e.formula.calendar, dayNumber(dateOf(args[0]))
				return boolean(c.through(day) > c.through(day-1))
			}),
		},
		{
			usage: "add_business_days(date, count)", about: "So many business days later, or earlier if the count is negative.",
			example: `add_business_days("2027-01-29", 2) == "2027-02-02"`, makes: makesDate,
			build: onCalendar(func(e *Evaluator, out *value, args []*value) *value {
				date := dateOf(args[0])
				days := e.formula.calendar.step(dayNumber(date), e.integer(args, 1)) - dayNumber(date)
				return e.setDate(out, date.AddDate(0, 0, days), clockOf(args[0]))
			}),
		},
		{
			usage: "business_days_between(from, to)", about: "The business days after the earlier date, through the later. Negative if `to` is earlier.",
			example: `business_days_between("2027-01-29", "2027-02-02") == 2`, makes: makesNumber,
			build: onCalendar(func(e *Evaluator, out *value, args []*value) *value {
				c := &e.formula.calendar
				return out.setNumber(whole(c.through(dayNumber(dateOf(args[1]))) - c.through(dayNumber(dateOf(args[0])))))
			}),
		},
	}
}

// onCalendar builds a function that is no constant, since Parse has no calendar.
func onCalendar(call implementation) builder {
	return func(c *compiler, f *function, args []*node) (*node, error) {
		c.varying++
		return c.applyWith(f, args, call), nil
	}
}
