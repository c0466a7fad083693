package screen

import (
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/spelling"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Question is something that the sources leave open.
type Question struct {
	Title, About string
	// Source and Setting are set if the answer is a reading setting.
	Source, Setting string
	// Values are the answers, and Labels how they are offered.
	Values, Labels []string
}

// Picker returns the question as a menu.
func (q *Question) Picker(answer func(value string)) *picker.Picker {
	var items []picker.Item
	for i, value := range q.Values {
		items = append(items, picker.Item{Label: q.Labels[i], Choose: func() { answer(value) }})
	}
	menu := picker.New(q.Title, items)
	menu.About = []draw.Line{draw.Text(theme.Plain, q.About)}
	return menu
}

// Saving returns the edit that writes an answer to the job.
func (q *Question) Saving(value string) job.Edit {
	return job.SetReading([]string{q.Source}, job.Values{q.Setting: {value}})
}

// SpellingQuestion returns the question that would settle a failure, if that is of a
// cell that can be read in two ways, and otherwise nil.
func SpellingQuestion(failure error) *Question {
	doubt, ok := errors.AsType[*spelling.UndecidedError](failure)
	if !ok {
		return nil
	}
	q := &Question{
		Title:   "Day or month first in " + doubt.Source + "?",
		Setting: "date-order",
		Values:  []string{"dmy", "mdy"},
		Labels:  []string{"Day first", "Month first"},
	}
	if doubt.Number {
		q = &Question{
			Title:   "What is the comma in " + doubt.Source + "?",
			Setting: "decimal-comma",
			Values:  []string{"true", "false"},
			Labels:  []string{"It marks decimals", "It marks thousands"},
		}
	}
	if doubt.Sides {
		q = &Question{
			Title:   "Which side is negative in " + doubt.Source + "?",
			Setting: "negative",
			Values:  []string{"DR", "CR"},
			Labels:  []string{"DR, as on a bank statement", "CR, as in a ledger"},
		}
	}
	q.Source = doubt.Source
	q.About = fmt.Sprintf("%s: column %s has %s. No value tells how to read it, and the result depends on that.",
		doubt.Place, words.Quote(doubt.Column), words.Quote(doubt.Text))
	for i, value := range q.Values {
		options := sources.Options{Spelling: doubt.Spelling}
		var parser table.Parser
		_ = sources.SettingNamed(q.Setting).Set(&options, value) // the values are the setting's own
		meaning := parser.Plain(&table.Reading{Spelling: options.Spelling}, table.Cell{Bytes: []byte(doubt.Text)})
		q.Labels[i] += ": " + string(meaning.Bytes)
	}
	return q
}
