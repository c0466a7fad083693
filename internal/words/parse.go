package words

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

// ParseBool reads true or false, as people type them.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", Quote(text))
}

// ParseDate reads a date that the user typed. It is midnight in UTC.
func ParseDate(text string) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil {
		return date, fmt.Errorf("%s is not a date; write it year first, as in 2027-01-31", Quote(text))
	}
	return date, nil
}

// Day returns the date on the wall at a moment, in the form that ParseDate gives.
func Day(moment time.Time) time.Time {
	year, month, day := moment.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// Pattern returns a regular expression that is compiled on first use, since a
// small comparison takes less time than compiling them all would.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
