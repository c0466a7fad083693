package start

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/spelling"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// question is a setting of a source that its files leave open.
type question struct {
	title, about    string
	source, setting string
	// values are the answers, and labels how they are offered.
	values, labels []string
}

// Ask has the analyst settle why a request failed to load, and reports whether
// they can. answered is given the request with the answers in it.
func Ask(host screen.Host, request review.Request, failure error, answered func(review.Request)) bool {
	questions := questionsOf(failure)
	for _, q := range questions {
		if source, err := request.Job.Source(q.source); err != nil || settingNamed(q.setting).Get(&source.Options) != nil {
			return false // asking again would go round in circles
		}
	}
	if len(questions) > 0 {
		askEach(host, request, questions, answered)
	}
	return len(questions) > 0
}

func askEach(host screen.Host, request review.Request, questions []question, answered func(review.Request)) {
	if len(questions) == 0 {
		answered(request)
		return
	}
	q := questions[0]
	host.Open(q.picker(func(value string) {
		askEach(host, withAnswer(request, q.source, q.setting, value), questions[1:], answered)
	}))
}

func (q *question) picker(answer func(value string)) *picker.Picker {
	var items []picker.Item
	for i, value := range q.values {
		items = append(items, picker.Item{Label: q.labels[i], Choose: func() { answer(value) }})
	}
	menu := picker.New(q.title, items)
	menu.About = []draw.Line{draw.Text(theme.Plain, q.about)}
	return menu
}

func sheetQuestion(c feeds.SheetChoice) question {
	return question{
		title: "Which sheet of " + filepath.Base(c.File) + "?", about: "The workbook has several filled sheets, and one is compared.",
		source: c.Source, setting: "sheet", values: c.Sheets, labels: c.Sheets,
	}
}

func questionsOf(failure error) (questions []question) {
	var sheets *feeds.SheetChoice
	var doubt *spelling.UndecidedError
	switch {
	case errors.As(failure, &sheets):
		for _, choice := range slices.Insert(slices.Clone(sheets.Others), 0, *sheets) {
			questions = append(questions, sheetQuestion(choice))
		}
	case errors.As(failure, &doubt):
		questions = append(questions, spellingQuestion(doubt))
	}
	return questions
}

func spellingQuestion(doubt *spelling.UndecidedError) question {
	q := question{title: "Day or month first in " + doubt.Source + "?", setting: "date-order", values: []string{"dmy", "mdy"}, labels: []string{"Day first", "Month first"}}
	if doubt.Number {
		q = question{title: "What is the comma in " + doubt.Source + "?", setting: "decimal-comma", values: []string{"true", "false"}, labels: []string{"It marks decimals", "It marks thousands"}}
	}
	q.source = doubt.Source
	q.about = fmt.Sprintf("%s: column %s has %s. No value tells how to read it, and the result depends on that.", doubt.Place, words.Quote(doubt.Column), words.Quote(doubt.Text))
	for i, value := range q.values {
		var options sources.Options
		var parser table.Parser
		_ = settingNamed(q.setting).Set(&options, value) // the values are the setting's own
		meaning := parser.Plain(&table.Reading{Spelling: options.Spelling}, table.Cell{Bytes: []byte(doubt.Text)})
		q.labels[i] += ": " + string(meaning.Bytes)
	}
	return q
}

func settingNamed(name string) sources.Setting {
	return sources.Settings[slices.IndexFunc(sources.Settings, func(s sources.Setting) bool { return s.Name == name })]
}

// withAnswer gives a source a setting, as its flag would. A new job is saved with it.
func withAnswer(request review.Request, name, setting, value string) review.Request {
	answer := func(j *job.Job) error {
		source, err := j.Source(name)
		if err != nil {
			return err
		}
		return settingNamed(setting).Set(&source.Options, value)
	}
	_ = answer(request.Job) // the source is the job's, and the value one that the setting takes
	if flags := request.Flags; request.Job.Path != "" {
		request.Flags = func(j *job.Job) error {
			if flags == nil {
				return answer(j)
			}
			return errors.Join(flags(j), answer(j))
		}
		request.Notes = append(slices.Clip(request.Notes), fmt.Sprintf("for later runs, add %s: %s to source %s in %s",
			strings.ReplaceAll(setting, "-", "_"), value, name, request.Job.Path))
	}
	return request
}
