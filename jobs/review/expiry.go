package review

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

var period = words.Pattern(`^(\d{1,4}) ?(d|days?|w|weeks?|m|months?|y|years?)$`)

// ParseExpiry reads a date, a period from the as-of date such as "30d", or "never".
func ParseExpiry(text string, asOf time.Time) (time.Time, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "never" {
		return time.Time{}, nil
	}
	if parts := period().FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(parts[1]) // four digits at most
		text = later(asOf, n, parts[2][0]).Format(time.DateOnly)
	}
	date, err := words.ParseDate(text)
	if err != nil {
		err = fmt.Errorf("%w, or give a period such as 30d, 6w or 3m", err)
	}
	return date, err
}

// later returns the date that is so many days, weeks, months or years later, by the first letter of the unit.
func later(date time.Time, count int, unit byte) time.Time {
	switch unit {
	case 'w':
		return date.AddDate(0, 0, 7*count)
	case 'm':
		return date.AddDate(0, count, 0)
	case 'y':
		return date.AddDate(count, 0, 0)
	}
	return date.AddDate(0, 0, count)
}

// CheckExpiry refuses the expiry of a suppression that would not apply as of a date.
func CheckExpiry(expires, asOf time.Time) error {
	if (suppress.Note{Expires: expires}).Expired(asOf) {
		return fmt.Errorf("a suppression that expires on %s would not apply as of %s; give a later date",
			expires.Format(time.DateOnly), asOf.Format(time.DateOnly))
	}
	return nil
}
