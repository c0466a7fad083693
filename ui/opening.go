package ui

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/columns"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/start"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Resolver turns what was chosen on the start screen into what to review.
type Resolver func(start.Choice) (reconcile.Request, error)

// startWith has the workbench begin on the start screen.
func (m *model) startWith(resolve Resolver) {
	m.start = start.New(m, func(choice start.Choice) {
		request, err := resolve(choice)
		if err != nil {
			m.startAgain(err)
			return
		}
		m.open(choice.Apply(request))
	})
}

// choosing reports whether the analyst has yet to leave the start screen.
func (m *model) choosing() bool { return m.start != nil && m.set == nil }

func (m *model) startAgain(err error) {
	m.held = nil
	m.fail(err)
	m.start.Show()
}

func (m *model) open(request reconcile.Request) {
	m.request = request
	m.fatal = nil
	m.load()
}

// opened ends the first load: with the workbench, a question, or the error.
func (m *model) opened(s *tableset.Set, err error) {
	if err == nil {
		m.show(s)
		if r := s.One(); r != nil && m.start != nil && r.Job.Path == "" && !r.Result.Matched() &&
			(r.Result.KeyFound || r.Result.WholeRows) {
			columns.OpenKey(m, r)
		}
		return
	}
	m.dropUnfinished()
	asked := start.Ask(m, m.request, err, m.open)
	switch {
	case asked:
		m.fatal = err // it stands if there is no answer
		m.held = nil  // keys typed ahead were not meant as one
	case m.start != nil:
		m.startAgain(err)
	default:
		m.fatal = err
	}
}

// offerMapping has the analyst map the columns of sources that share no name. The failure stands if they do not.
func (m *model) offerMapping(u *review.Unmapped, failure error) {
	m.fatal = failure
	m.held = nil // keys typed ahead were not meant for it
	mapper := columns.NewMapper(m, u)
	mapper.Chosen = func(renames [][]mapping.Match) { m.saveMapping(mapper, u, u.Renaming(renames)) }
	mapper.Match = func() {
		mapper.Close()
		request := m.request
		request.Overrides.Match = true
		m.open(request)
	}
	mapper.Cancelled = func() {
		if m.start != nil {
			m.fatal = nil
			m.start.Show()
		}
	}
	m.Open(mapper)
}

// saveMapping compares the sources under a mapping, and first asks what the mapped columns leave open.
func (m *model) saveMapping(mapper *columns.Mapper, u *review.Unmapped, edit job.Edit) {
	m.Await("Comparing", func(ctx context.Context, progress *table.Progress) (func(), error) {
		r, err := u.Map(ctx, edit, progress)
		if q := screen.SpellingQuestion(err); q != nil {
			return func() {
				m.held = nil // keys typed ahead were not meant as an answer
				m.Open(q.Picker(func(value string) { m.saveMapping(mapper, u, job.Together(edit, q.Saving(value))) }))
			}, nil
		}
		return func() {
			mapper.Close()
			m.mapped(r)
		}, err
	})
}

func (m *model) mapped(r *review.Review) {
	m.fatal = nil
	m.show(tableset.Of(r))
	key := "No key was found"
	if !r.Result.WholeRows {
		key = "The key is " + words.List(r.Result.KeyNames())
	}
	m.Say(key + ". The mapping is saved in " + r.Job.Path + ".")
}

// opening draws what comes before there is a review.
func (m *model) opening() []draw.Line {
	if m.loading != nil {
		if m.loading.ticks == 0 { // a quick load shows no flash of progress
			return nil
		}
		title := draw.Text(theme.Accent, "tieout").Add(theme.Plain, "  "+m.loading.doing)
		body := draw.Centre([]draw.Line{title, nil, m.loading.view()}, m.width, m.height-1)
		return append(body, keys.Footer(m.urgentKeys(), m.width))
	}
	d := m.dialog()
	if d == nil {
		return nil
	}
	brand := draw.Text(theme.Accent, " tieout ").
		Add(theme.Muted, " reconcile tables, and remember what has been explained").
		Cut(m.width)
	status := append(m.failureLines(), m.messageLines()...)
	body := make([]draw.Line, m.height-headerHeight-len(status)-1)
	m.overlay(body, d)
	return slices.Concat([]draw.Line{brand, nil}, body, status, m.footer(d.Keys()))
}
