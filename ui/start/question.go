package start

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/ui/reading"
	"github.com/tieout-dev/tieout/ui/screen"
)

// Ask has the analyst settle why a request failed to load, and reports whether
// they can. answered is given the request with the answers in it.
func Ask(host screen.Host, request reconcile.Request, failure error, answered func(reconcile.Request)) bool {
	j, err := request.Effective()
	if err != nil {
		return false
	}
	var unsure *match.UnsureError
	if errors.As(failure, &unsure) {
		AskAmount(host, unsure, func(answer string) {
			request.Overrides.MatchAmounts = append(slices.Clip(request.Overrides.MatchAmounts), answer)
			answered(request)
		})
		return true
	}
	q := screen.SpellingQuestion(failure)
	if q == nil {
		return reading.Mend(host, request, failure, answered)
	}
	if source, err := j.Source(q.Source); err != nil || sources.SettingNamed(q.Setting).Get(&source.Options) != nil {
		return false // asking again would go round in circles
	}
	host.Open(q.Picker(func(value string) {
		answered(request.Answered(job.Setting{Name: q.Setting, Source: q.Source, Value: value}))
	}))
	return true
}

// AskAmount has the analyst say which columns are a source's amount. The answer is one of Overrides.MatchAmounts.
func AskAmount(host screen.Host, unsure *match.UnsureError, answer func(string)) {
	q := screen.Question{
		Title: "Which is the amount in " + unsure.Source + "?",
		About: "None of its amounts agree with the other source's, so the values cannot tell. " +
			"Check too that the files cover the same period.",
	}
	for _, columns := range unsure.Choices {
		q.Values = append(q.Values, unsure.Source+"="+strings.Join(columns, ","))
		q.Labels = append(q.Labels, strings.Join(columns, " less "))
	}
	host.Open(q.Picker(answer))
}

func sheetQuestion(file string, sheets []string) screen.Question {
	return screen.Question{
		Title:  "Which sheet of " + filepath.Base(file) + "?",
		About:  "Every sheet is compared with its like in another workbook. Against one table, the first is.",
		Values: append([]string{""}, sheets...),
		Labels: append([]string{"Every sheet"}, sheets...),
	}
}
