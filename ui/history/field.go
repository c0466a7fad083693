package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) openFieldForm() {
	r := s.review.Result
	names := s.review.Result.ColumnNames()
	if r.WholeRows {
		s.host.Say("A field is followed by its key, and this job has none.")
		return
	}
	form := &dialog.Form{Title: "Follow a field over time", Verb: "show"}
	for _, name := range r.KeyNames() {
		form.Fields = append(form.Fields, &dialog.Field{Label: name})
	}
	parts := form.Fields
	column := &dialog.Field{Label: "Column", Hint: "all", Options: names}
	form.Fields = append(slices.Clip(parts), column)
	form.Submit = func() error {
		var key []string
		for _, part := range parts {
			key = append(key, part.Value())
		}
		if strings.Join(key, "") == "" {
			return parts[0].Blame(errors.New("give the row's key"))
		}
		if name := column.Value(); name != "" && table.FindName(names, name) < 0 {
			return column.Blame(fmt.Errorf("there is no column %s; %s", words.Quote(name), words.Suggest(name, names)))
		}
		OpenField(s.host, s.review.Job, key, column.Value())
		return nil
	}
	s.host.Open(form)
}

// event is something that a source did to a row on a recorded day.
type event struct {
	run            *history.Run
	source, column string
	from, to       draw.Line
}

// OpenField shows the values that each source has given a field of a row, or all its fields if column is empty.
func OpenField(host screen.Host, j *job.Job, key []string, column string) {
	host.Await("Reading the history", func(ctx context.Context, _ *table.Progress) (func(), error) {
		var events []event
		var notes []note.Note
		var days []*history.Run
		err := withHistory(ctx, j, func(h *history.History) (err error) {
			days = h.Days()
			if len(days) > 0 {
				events, notes, err = eventsOf(ctx, h, key, column)
			}
			return err
		})
		return func() {
			if len(days) == 0 {
				host.Say("No run is recorded, so this field has no past; the History screen says how to start.")
				return
			}
			title := strings.TrimSpace(compare.KeyText(key)+" "+column) + " over time"
			text := func(width int) []draw.Line { return timeline(days, events, notes, width) }
			host.Open(&dialog.Reader{Title: title, Text: text})
		}, err
	})
}

func eventsOf(
	ctx context.Context,
	h *history.History,
	key []string,
	column string,
) (events []event, notes []note.Note, err error) {
	filter := history.Filter{Key: key}
	_, err = h.Arrivals(ctx, filter, func(a history.Arrival) error {
		what := draw.Text(theme.Warning, string(a.Event))
		events = append(events, event{run: a.Run, source: a.Source, column: "(row)", to: what})
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if column != "" {
		filter.Columns = []string{column}
	}
	notes, err = h.Changes(ctx, filter, func(c history.Change) error {
		to := draw.Against([]byte(c.To), []byte(c.From)).Excerpt(theme.Changed, 400)
		to = draw.Join(draw.Text(theme.Accent, "→ "), to)
		events = append(events, event{run: c.Run, source: c.Source, column: c.Column, from: draw.Data(c.From), to: to})
		return nil
	})
	slices.SortStableFunc(events, func(a, b event) int { return b.run.Date.Compare(a.run.Date) })
	return events, notes, err
}

func timeline(days []*history.Run, events []event, notes []note.Note, width int) []draw.Line {
	facts := screen.Facts{Width: width}
	summary := fmt.Sprintf("%s in %s, from %s to %s.",
		words.Count(len(events), "change"), words.Count(len(days), "recorded day"), days[0].Day(), days[len(days)-1].Day())
	facts.Block(draw.Text(theme.Plain, summary).Wrap(width)...)
	for _, n := range notes {
		facts.Block(draw.Text(theme.Warning, "! "+n.String()).Wrap(width)...)
	}
	if len(events) == 0 {
		return facts.Lines
	}
	rows := [][]draw.Line{grid.Headings("date", "source", "field", "from", "  to")}
	for i, e := range events {
		var date draw.Line
		if i == 0 || events[i-1].run != e.run {
			date = draw.Text(theme.Plain, day(e.run.Date))
		}
		row := []draw.Line{date, draw.Text(theme.Plain, e.source), draw.Text(theme.Muted, e.column), e.from, e.to}
		rows = append(rows, row)
	}
	facts.Block(grid.Figures(rows, len(rows[0]), width)...)
	return facts.Lines
}
