package ui

import (
	"context"
	"fmt"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/signoff"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/reports/publish"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	historyscreen "github.com/tieout-dev/tieout/ui/history"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (m *model) recordKey() keys.Binding {
	key := keys.Binding{
		Keys: "W",
		Help: "Record a run, and write the job's reports and outputs",
		Do:   func() { m.afterEdits(m.offerToRecord) },
	}
	if _, onHistory := m.current.(*historyscreen.Screen); onHistory {
		key.Hint = "record a run"
	}
	return key
}

// offerToRecord asks first, since a run cannot be undone.
func (m *model) offerToRecord() {
	s := m.set
	if s.Run != nil || m.home != nil {
		m.Say("This is a recorded run. To record another, open the job with: tieout " + s.Job.Name())
		return
	}
	if err := s.Job.Repeatable(); err != nil {
		m.Say("No run can be recorded, as " + err.Error() + ".")
		return
	}
	m.Await("Reading the history", func(ctx context.Context, _ *table.Progress) (func(), error) {
		warnings, err := aboutTheDay(ctx, s)
		return func() {
			m.Open(&dialog.Confirm{
				Title: "Record a run of " + screen.Date(s.AsOf) + "?",
				Text:  append(aboutRecording(s), warnings...),
				Verb:  "record",
				Yes:   m.record,
			})
		}, err
	})
}

// aboutRecording says what recording a set writes.
func aboutRecording(s *tableset.Set) []draw.Line {
	what := "The sources are"
	if s.One() == nil {
		what = "All the tables are"
	}
	text := what + " compared again, and the result is kept in the job's history. A run cannot be undone."
	lines := []draw.Line{draw.Text(theme.Plain, text)}
	if s.Job.Path == "" {
		lines = append(lines, draw.Text(theme.Plain, "A job is saved for these sources first."))
	}
	var written []string
	if n := len(s.Job.Reports); n > 0 {
		written = append(written, words.Count(n, "report"))
	}
	if n := len(s.Job.Outputs); n > 0 {
		written = append(written, words.Count(n, "output"))
	}
	if written != nil {
		lines = append(lines, draw.Text(theme.Plain, "It writes the job's "+words.List(written)+", as tieout run does."))
	}
	return lines
}

// aboutTheDay warns of what another run of a set's date would take the place of.
func aboutTheDay(ctx context.Context, s *tableset.Set) (lines []draw.Line, _ error) {
	if s.Job.Path == "" {
		return nil, nil
	}
	h, err := history.Open(ctx, s.Job)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	if run := h.On(s.AsOf); run != nil {
		text := fmt.Sprintf("! It will stand for the day, in place of run %d.", run.ID)
		lines = append(lines, draw.Text(theme.Warning, text))
	}
	if standing := signoff.OfDate(ctx, h, s.AsOf); standing != "" {
		lines = append(lines, draw.Text(theme.Warning, "! Another run voids the day's sign-off, "+standing+"."))
	}
	return lines, nil
}

// record does what tieout run does, and then shows what it compared, with the edits still to undo.
func (m *model) record() {
	var outcome *publish.Outcome
	var unpublished error
	m.editIn("", screen.Edit{
		Doing:     "Recording the run",
		Droppable: true,
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			saved, err := s.Saved()
			if err == nil {
				outcome, err = recordRun(ctx, saved, progress)
			}
			if outcome == nil {
				return nil, "", fmt.Errorf("no run was recorded: %w", err)
			}
			unpublished = err
			return outcome.Resumed(saved), recorded(outcome), nil
		},
		Done: func(error) {
			if outcome != nil {
				m.logRun(outcome)
			}
			if unpublished != nil {
				m.held = nil
				m.fail(unpublished)
			}
		},
	})
}

func recordRun(ctx context.Context, s *tableset.Set, progress *table.Progress) (*publish.Outcome, error) {
	request, err := s.Request.Reread()
	if err != nil {
		return nil, err
	}
	return publish.Run(ctx, s.Session, request, time.Now(), progress)
}

// recorded tells of a run, and of the first thing that is amiss with it.
func recorded(o *publish.Outcome) string {
	message := "Recorded " + o.Run.String() + ", with " + words.Number(o.Run.Open) + " open."
	if n := len(o.Published); n > 0 {
		message += " Wrote " + words.Pick(n, o.Published[0], words.Number(n)+" reports and outputs") + "."
	}
	switch {
	case len(o.Remarks) > 0:
		message += " n has " + words.Count(len(o.Remarks), "note") + " on it: " + o.Remarks[0].String() + "."
	case o.Run.Partial != "":
		message += " The gate will not count it as clean: " + o.Run.Partial + "."
	}
	return message
}

func (m *model) logRun(o *publish.Outcome) {
	m.status.log = append(m.status.log, "recorded "+o.Run.String()+": "+o.Standing())
	for _, name := range o.Published {
		m.status.log = append(m.status.log, "wrote "+name)
	}
	m.status.log = append(m.status.log, note.Texts(o.Remarks)...)
}
