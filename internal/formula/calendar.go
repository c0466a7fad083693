package formula

import (
	"time"

	"github.com/tieout-dev/tieout/internal/calendar"
)

// Calendar is the as-of date and the job's business days.
type Calendar struct {
	Today time.Time
	calendar.Calendar
}

func calendarFunctions() []function {
	return []function{
		{
			usage:   "is_business_day(date)",
			about:   "Whether it is neither in the job's `weekend` nor one of its `holidays`.",
			example: `!is_business_day("2027-01-31")`,
			makes:   makesBool,
			build: onCalendar(func(e *Evaluator, _ *value, args []*value) *value {
				return boolean(e.formula.calendar.IsBusinessDay(dateOf(args[0])))
			}),
		},
		{
			usage:   "add_business_days(date, count)",
			about:   "So many business days later, or earlier if the count is negative.",
			example: `add_business_days("2027-01-29", 2) == "2027-02-02"`,
			makes:   makesDate,
			build: onCalendar(func(e *Evaluator, out *value, args []*value) *value {
				date := e.formula.calendar.Add(dateOf(args[0]), e.integer(args, 1))
				return e.setDate(out, date, clockOf(args[0]))
			}),
		},
		{
			usage:   "business_days_between(from, to)",
			about:   "The business days after the earlier date, through the later. Negative if `to` is earlier.",
			example: `business_days_between("2027-01-29", "2027-02-02") == 2`,
			makes:   makesNumber,
			build: onCalendar(func(e *Evaluator, out *value, args []*value) *value {
				return out.setNumber(whole(e.formula.calendar.Between(dateOf(args[0]), dateOf(args[1]))))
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
