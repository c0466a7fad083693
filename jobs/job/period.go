package job

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// DaysToRun returns the business days of a period, with notes on what that passes over. For a job that compares
// each delivery with the last they are the deliveries, since what changed in one that is left out would never show.
func (j *Job) DaysToRun(from, to time.Time) (days []time.Time, notes []note.Note, err error) {
	if !j.ReadsByDate() {
		return nil, nil, fmt.Errorf("%s: no source has {date}, so every day would read the same data; put it in their paths",
			j.Path)
	}
	passOver := func(dates []time.Time, what string) {
		if len(dates) > 0 {
			notes = append(notes, note.Inform("passed-over", "passed over %s: %s", what, j.spans(dates)))
		}
	}
	period := fmt.Sprintf("from %s to %s", from.Format(time.DateOnly), to.Format(time.DateOnly))
	business := j.Calendar.Days(from, to)
	delivered, dated := j.Deliveries(from, to)
	days = business
	nothing := "there is no business day %s; check the dates, and the job's weekend and holidays"
	if dated && j.FollowsDeliveries() {
		nothing = "there is no delivery %s to compare with an earlier one; check the dates, and the job's paths"
		days = slices.DeleteFunc(slices.Clone(delivered), j.Calendar.IsHoliday)
		idle := except(business, days)
		passOver(idle, words.Count(len(idle), "business day")+" with no delivery")
	}
	passOver(except(delivered, days), "what was delivered for a weekend or a holiday, which --as-of can run")
	if dated && j.FollowsDeliveries() && len(days) > 0 {
		if _, found := j.Previous(days[0]); !found {
			passOver(days[:1], "the first delivery, which has none before it")
			days = days[1:]
		}
	}
	if len(days) == 0 {
		return nil, notes, fmt.Errorf(nothing, period)
	}
	return days, notes, nil
}

func except(dates, others []time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(dates), func(date time.Time) bool {
		return slices.ContainsFunc(others, date.Equal)
	})
}

// spans lists dates, and gives only the ends of business days in a row.
func (j *Job) spans(dates []time.Time) string {
	var spans []string
	for start := 0; start < len(dates); {
		end := start
		for end+1 < len(dates) && j.Calendar.Add(dates[end], 1).Equal(dates[end+1]) {
			end++
		}
		span := dates[start].Format(time.DateOnly)
		if end > start {
			span += " to " + dates[end].Format(time.DateOnly)
		}
		spans = append(spans, span)
		start = end + 1
	}
	return strings.Join(spans, ", ")
}
