// Package calendar says which dates are business days, and counts them.
// A date is midnight in UTC.
package calendar

import (
	"slices"
	"sort"
	"time"
)

// Calendar is a weekend and some holidays. The zero Calendar has Saturday and
// Sunday off, and no holidays.
type Calendar struct {
	// weekend is nil for the usual one.
	weekend []time.Weekday
	// holidays are day numbers in order, and workdaysOff those outside the weekend.
	holidays, workdaysOff []int
}

var usualWeekend = []time.Weekday{time.Saturday, time.Sunday}

// New returns a calendar. A nil weekend is Saturday and Sunday; any other must
// leave a business day in the week.
func New(weekend []time.Weekday, holidays []time.Time) Calendar {
	c := Calendar{weekend: weekend}
	for _, holiday := range holidays {
		c.holidays = append(c.holidays, DayNumber(holiday))
	}
	slices.Sort(c.holidays)
	c.holidays = slices.Compact(c.holidays)
	c.workdaysOff = slices.DeleteFunc(slices.Clone(c.holidays), c.inWeekend)
	return c
}

const before1970, secondsInDay = 719_533, 24 * 60 * 60

// DayNumber counts days from a Monday before the year 0.
func DayNumber(date time.Time) int {
	return int((date.Unix() + before1970*secondsInDay) / secondsInDay)
}

// DateOf returns the date that has a day number.
func DateOf(day int) time.Time { return time.Unix(int64(day-before1970)*secondsInDay, 0).UTC() }

func (c Calendar) daysOff() []time.Weekday {
	if c.weekend == nil {
		return usualWeekend
	}
	return c.weekend
}

func (c Calendar) inWeekend(day int) bool {
	return slices.Contains(c.daysOff(), time.Weekday((day+1)%7))
}

// Through counts the business days from the start of time through a day.
func (c Calendar) Through(day int) int {
	count := day + 1
	for _, weekday := range c.daysOff() {
		first := (int(weekday) + 6) % 7
		count -= (day + 7 - first) / 7
	}
	holidays, _ := slices.BinarySearch(c.workdaysOff, day+1)
	return count - holidays
}

// IsHoliday reports whether a date is listed as a holiday, even in a weekend.
func (c Calendar) IsHoliday(date time.Time) bool {
	_, listed := slices.BinarySearch(c.holidays, DayNumber(date))
	return listed
}

// IsBusinessDay reports whether a date is neither a holiday nor in the weekend.
func (c Calendar) IsBusinessDay(date time.Time) bool {
	return !c.inWeekend(DayNumber(date)) && !c.IsHoliday(date)
}

// OffBeyond returns the weekdays and the holidays that it has off, and that are business days in another.
func (c Calendar) OffBeyond(other Calendar) (weekdays []time.Weekday, holidays []time.Time) {
	for _, weekday := range c.daysOff() {
		if !slices.Contains(other.daysOff(), weekday) {
			weekdays = append(weekdays, weekday)
		}
	}
	for _, day := range c.workdaysOff {
		if date := DateOf(day); other.IsBusinessDay(date) {
			holidays = append(holidays, date)
		}
	}
	return weekdays, holidays
}

// Between counts the business days after from, through to. It is negative if to is earlier.
func (c Calendar) Between(from, to time.Time) int {
	return c.Through(DayNumber(to)) - c.Through(DayNumber(from))
}

// Add returns the date that is count business days later, or earlier if count is negative.
func (c Calendar) Add(date time.Time, count int) time.Time {
	if count == 0 {
		return date
	}
	start := DayNumber(date)
	wanted := c.Through(start) + count
	if count < 0 {
		wanted = c.Through(start-1) + count + 1
	}
	const pastYear9999 = 4_000_000
	end := sort.Search(pastYear9999, func(day int) bool { return c.Through(day) >= wanted })
	return date.AddDate(0, 0, end-start)
}

// Before returns the last business day before a date.
func (c Calendar) Before(date time.Time) time.Time { return c.Add(date, -1) }

// Days returns the business days of a period, with both its ends.
func (c Calendar) Days(from, to time.Time) []time.Time {
	var days []time.Time
	for day := from; !day.After(to); day = day.AddDate(0, 0, 1) {
		if c.IsBusinessDay(day) {
			days = append(days, day)
		}
	}
	return days
}
