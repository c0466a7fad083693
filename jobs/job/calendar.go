package job

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// CalendarOn returns what formulas know of dates, as of one.
func (j *Job) CalendarOn(asOf time.Time) formula.Calendar {
	return formula.Calendar{Today: asOf, Calendar: j.Calendar}
}

// daysOff are the fields of a job that make its calendar.
type daysOff struct {
	// weekend is nil if the job does not say.
	weekend  []time.Weekday
	holidays []time.Time
}

func (d *daysOff) readHoliday(text string) error {
	day, err := words.ParseDate(text)
	d.holidays = append(d.holidays, day)
	return err
}

func (d *daysOff) readWeekend(node *yamlfile.Node) error {
	names := []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	d.weekend = []time.Weekday{}
	return yamlfile.Each(yamlfile.Text(func(text string) error {
		lower := strings.ToLower(text)
		day := time.Weekday(slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(lower, name) }))
		switch {
		case day < 0:
			return fmt.Errorf("%s is not a day of the week; %s", words.Quote(text), words.Suggest(text, names))
		case slices.Contains(d.weekend, day):
		case len(d.weekend) == len(names)-1:
			return fmt.Errorf("the weekend leaves no business day; remove %s", words.Quote(text))
		default:
			d.weekend = append(d.weekend, day)
		}
		return nil
	}))(node)
}
