package patterns

import "github.com/tieout-dev/tieout/compare"

func (s *Screen) pairHint() string {
	if at, ok := s.panes.List.Current(); ok && s.ready && s.all[at].Parts[0].Pairings != nil {
		return "pair"
	}
	return ""
}

// pair goes to the Matches screen. Likely pairs arrive marked, so that one key accepts them all.
func (s *Screen) pair(at int) {
	p := s.all[at].Parts[0]
	if p.In(s.set).Result.Differences[p.Positions[0]].Kind != compare.KindRow {
		s.host.Say("This is not a pattern of rows that lack a partner.")
		return
	}
	if s.set.One() == nil {
		s.host.Enter(p.Table)
	}
	if p.Pairings == nil {
		s.host.Match(p.Positions[0])
		return
	}
	s.host.Match(p.Positions...)
	s.host.Say("O accepts all the marked pairs, and enter one.")
}
