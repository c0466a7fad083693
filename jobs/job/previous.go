package job

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
)

// previousMark starts the placeholder for the last delivery before the as-of date.
const previousMark = "{previous"

// followed returns the source's paths that name the day of the last delivery. A month or a year names none.
func (s *Source) followed() []string {
	return slices.DeleteFunc(slices.Clone(s.Patterns), func(pattern string) bool {
		return !strings.Contains(pattern, previousMark+"}") &&
			!slices.ContainsFunc(strings.Split(pattern, previousMark+":")[1:], formHasDay)
	})
}

func formHasDay(rest string) bool {
	form, _, _ := strings.Cut(rest, "}")
	return strings.Contains(form, "DD")
}

// FollowsDeliveries reports whether the job reads the files of the delivery before each date.
func (j *Job) FollowsDeliveries() bool {
	return slices.ContainsFunc(slices.Concat(j.Sources, j.Tables), func(s Source) bool { return len(s.followed()) > 0 })
}

// Previous returns the date that {previous} stands for: the last on which any path that holds it has
// a file, so that a delivery which lacks one file is an error. If none is found, it is the business day before.
func (j *Job) Previous(asOf time.Time) (previous time.Time, found bool) {
	var patterns []string
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		followed := source.followed()
		switch {
		case len(followed) == 0:
		case len(source.Given) > 0:
			if _, day := undated(filepath.Clean(source.Given[0])); !day.IsZero() && day.Before(asOf) {
				return day, true
			}
		case !j.confined:
			patterns = append(patterns, followed...)
		}
	}
	if patterns != nil {
		for day := range j.daysBefore(asOf) {
			delivered := func(pattern string) bool { return j.finds(pattern, onDates(asOf, day)) }
			if slices.ContainsFunc(patterns, delivered) {
				return day, true
			}
		}
	}
	return j.Calendar.Before(asOf), false
}

// OlderDelivery is the cause of the note that PreviousNotes gives.
const OlderDelivery note.Cause = "older-delivery"

// PreviousNotes tell if the last delivery is older than the business day before, since one may have been lost.
func (j *Job) PreviousNotes(asOf time.Time) []note.Note {
	previous, found := j.Previous(asOf)
	if !found || !previous.Before(j.Calendar.Before(asOf)) {
		return nil
	}
	const text = "{previous} is %s, the last delivery before %s"
	return []note.Note{note.Inform(OlderDelivery, text, previous.Format(time.DateOnly), asOf.Format(time.DateOnly))}
}

// daysBefore yields the days that may have had the last delivery, latest first. Two years let a yearly one be late.
func (j *Job) daysBefore(asOf time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		earliest := asOf.AddDate(-2, 0, 0)
		for day := asOf.AddDate(0, 0, -1); day.After(earliest); day = day.AddDate(0, 0, -1) {
			if !j.Calendar.IsHoliday(day) && !yield(day) {
				return
			}
		}
	}
}

// Expansions yields what a path may have stood for on a date, whichever delivery was then the last.
func (j *Job) Expansions(pattern string, asOf time.Time) iter.Seq[string] {
	return func(yield func(string) bool) {
		for day := range j.daysBefore(asOf) {
			path, err := j.expandWith(pattern, onDates(asOf, day))
			if err != nil || !yield(path) || !strings.Contains(pattern, previousMark) {
				return
			}
		}
	}
}

// dayBefore returns the source whose file is the delivery before the other's,
// if the job is made from two files of one feed, and otherwise -1.
func (j *Job) dayBefore() int {
	if len(j.Sources) != 2 {
		return -1
	}
	first, firstDay := undated(filepath.Clean(j.Sources[0].Given[0]))
	second, secondDay := undated(filepath.Clean(j.Sources[1].Given[0]))
	if first != second {
		return -1
	}
	feed := Job{Sources: []Source{{Patterns: []string{strings.ReplaceAll(first, "{date", previousMark)}}}}
	follows := func(later, earlier time.Time) bool {
		previous, found := feed.Previous(later)
		return found && previous.Equal(earlier) || j.Calendar.Before(later).Equal(earlier)
	}
	switch {
	case follows(secondDay, firstDay):
		return 0
	case follows(firstDay, secondDay):
		return 1
	}
	return -1
}
