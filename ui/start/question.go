package start

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/spelling"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/reading"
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
	var doubt *spelling.UndecidedError
	if !errors.As(failure, &doubt) {
		return reading.Mend(host, request, failure, answered)
	}
	q := spellingQuestion(doubt)
	if source, err := j.Source(q.source); err != nil || sources.SettingNamed(q.setting).Get(&source.Options) != nil {
		return false // asking again would go round in circles
	}
	host.Open(q.picker(func(value string) {
		answered(request.Answered(job.Setting{Name: q.setting, Source: q.source, Value: value}))
	}))
	return true
}

// AskAmount has the analyst say which columns are a source's amount. The answer is one of Overrides.MatchAmounts.
func AskAmount(host screen.Host, unsure *match.UnsureError, answer func(string)) {
	q := question{
		title: "Which is the amount in " + unsure.Source + "?",
		about: "None of its amounts agree with the other source's, so the values cannot tell. " +
			"Check too that the files cover the same period.",
	}
	for _, columns := range unsure.Choices {
		q.values = append(q.values, unsure.Source+"="+strings.Join(columns, ","))
		q.labels = append(q.labels, strings.Join(columns, " less "))
	}
	host.Open(q.picker(answer))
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

func sheetQuestion(file string, sheets []string) question {
	return question{
		title:  "Which sheet of " + filepath.Base(file) + "?",
		about:  "Every sheet is compared with its like in another workbook. Against one table, the first is.",
		values: append([]string{""}, sheets...),
		labels: append([]string{"Every sheet"}, sheets...),
	}
}

func spellingQuestion(doubt *spelling.UndecidedError) question {
	q := question{
		title:   "Day or month first in " + doubt.Source + "?",
		setting: "date-order",
		values:  []string{"dmy", "mdy"},
		labels:  []string{"Day first", "Month first"},
	}
	if doubt.Number {
		q = question{
			title:   "What is the comma in " + doubt.Source + "?",
			setting: "decimal-comma",
			values:  []string{"true", "false"},
			labels:  []string{"It marks decimals", "It marks thousands"},
		}
	}
	if doubt.Sides {
		q = question{
			title:   "Which side is negative in " + doubt.Source + "?",
			setting: "negative",
			values:  []string{"DR", "CR"},
			labels:  []string{"DR, as on a bank statement", "CR, as in a ledger"},
		}
	}
	q.source = doubt.Source
	q.about = fmt.Sprintf("%s: column %s has %s. No value tells how to read it, and the result depends on that.",
		doubt.Place, words.Quote(doubt.Column), words.Quote(doubt.Text))
	for i, value := range q.values {
		options := sources.Options{Spelling: doubt.Spelling}
		var parser table.Parser
		_ = sources.SettingNamed(q.setting).Set(&options, value) // the values are the setting's own
		meaning := parser.Plain(&table.Reading{Spelling: options.Spelling}, table.Cell{Bytes: []byte(doubt.Text)})
		q.labels[i] += ": " + string(meaning.Bytes)
	}
	return q
}
