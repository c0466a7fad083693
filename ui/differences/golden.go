package differences

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/ui/golden"
)

// loadGolden reads the choices again, in the background. A job with no policy and
// no choice shows no winners: most comparisons are not after one.
func (s *Screen) loadGolden() {
	r := s.review
	if choices.CheckJob(r.Job) != nil {
		return
	}
	s.host.Go(func() func() {
		g, err := choices.NewGolden(r.Job, r.Result)
		return func() {
			switch {
			case r != s.review:
			case err != nil:
				s.golden = nil
				s.host.Say("There is no golden record: " + err.Error() + ".")
			case !g.Configured:
				s.golden = nil
			default:
				s.golden = g
			}
		}
	})
}

func (s *Screen) chooseGolden() {
	r := s.review
	if !golden.Possible(s.host, r) {
		return
	}
	at, ok := s.list.Current()
	if !ok || r.Result.Differences[at].Kind != compare.KindValue {
		s.host.Say("A golden value is chosen where the sources' values differ; select such a difference.")
		return
	}
	s.host.Await("Reading the choices", func(context.Context, *table.Progress) (func(), error) {
		g, err := choices.NewGolden(r.Job, r.Result)
		return func() { golden.Choose(s.host, r, g, at) }, err
	})
}

// wins reports whether a source's value of a differing field is the golden one.
func (sub subject) wins(in *compare.Inspector, f field, source int) bool {
	return sub.golden != nil && f.difference != nil && f.difference.Kind == compare.KindValue &&
		sub.golden.Pick(in, sub.Record, f.column).Source == source
}
