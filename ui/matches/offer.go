package matches

import (
	"context"
	"errors"
	"fmt"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/matches"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/start"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) openOffers() {
	var menu []picker.Item
	for _, offer := range s.board.Offers {
		note := words.Number(offer.Followed) + " by hand"
		menu = append(menu, picker.Item{Label: offer.Says, Note: note, Choose: func() { s.openOffer(offer) }})
	}
	switch len(menu) {
	case 0:
		s.host.Say("Once three matches by hand follow one rule, w offers it as a pass.")
	case 1:
		menu[0].Choose()
	default:
		s.host.Open(picker.New("Which rule is to be a pass?", menu))
	}
}

func (s *Screen) openOffer(offer matches.Offer) {
	r := s.review
	about := fmt.Sprintf("%s by hand follow this rule: %s.", words.Count(offer.Followed, "match"), offer.Says)
	form := &dialog.Form{
		Title: "Add the pass " + offer.Pass.Kind.String(),
		Verb:  "add it",
		About: draw.Text(theme.Plain, about).Wrap(dialog.Width - draw.FrameWidth),
	}
	screen.Revise(s.host, r, form, func() (*screen.Revision, error) {
		return &screen.Revision{
			What:  "new pass",
			Did:   "Added the pass " + offer.Pass.Kind.String(),
			Edit:  r.AddingPass(offer.Pass),
			Weigh: func(after *tableset.Set) ([]draw.Line, bool) { return gains(r, after), false },
		}, nil
	})
}

// gains tells what an edit of the job would match, with the first few of those matches.
func gains(before *review.Review, after *tableset.Set) []draw.Line {
	const few, width = 3, dialog.Width - draw.FrameWidth
	book := after.One().Matches()
	gained := before.Matches().Gained(book)
	if len(gained) == 0 {
		return []draw.Line{draw.Text(theme.Plain, "It matches no more rows now, and applies to later runs.")}
	}
	lines := []draw.Line{draw.Text(theme.Plain, "It makes ").Add(theme.Strong, words.Count(len(gained), "match")).
		Add(theme.Plain, " more: "+screen.OpenNow(tableset.Of(before), after))}
	in := book.Result.Inspect()
	for _, one := range gained[:min(few, len(gained))] {
		told := book.Tell(in, matches.Item{Match: one})
		half := (width - len(" = ")) / 2
		lines = append(
			lines,
			draw.Join(toldText(told[0]).Fit(half).Add(theme.Good, " = "), toldText(told[len(told)-1]).Cut(half)),
		)
	}
	return append(lines, andMore(len(gained)-few)...)
}

// TurnOn finds the roles and passes of a job that has none, writes them to it, and then calls done.
func TurnOn(host screen.Host, r *review.Review, done func()) {
	if r.Job.Compare.Match.Rules != nil {
		host.Say("The job matches its rows already; its passes are under match in " + r.Job.Path + ".")
	} else if screen.Revisable(host, r) {
		turnOn(host, nil, done)
	}
}

func turnOn(host screen.Host, amounts []string, done func()) {
	var unsure *match.UnsureError
	host.Edit(screen.Edit{
		Doing:     "Matching",
		Droppable: true,
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			r := s.One()
			p, err := r.ProposeMatching(ctx, amounts, progress)
			if errors.As(err, &unsure) {
				return s, "", nil
			}
			next := r
			if err == nil {
				next, err = r.Commit(review.Edit{What: "start of matching", Job: p})
			}
			switch {
			case err != nil:
				return nil, "", fmt.Errorf("the rows were not matched: %w", err)
			case next.Job.Waiting != nil:
				return tableset.Of(next), "Matching is saved in the job, and waits for approval.", nil
			}
			return tableset.Of(next), "The job now matches its rows: " + screen.OpenNow(s, tableset.Of(next)), nil
		},
		Done: func(err error) {
			switch {
			case unsure != nil:
				start.AskAmount(host, unsure, func(answer string) { turnOn(host, append(amounts, answer), done) })
			case err == nil:
				done()
			}
		},
	})
}
