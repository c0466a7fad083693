package differences

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// condition is the formula that the listed differences pass.
type condition struct {
	// text is the last formula typed that was sound, and test is nil if there is none.
	text string
	test *suppress.Test
	// failure tells of the differences that it could not be worked out for.
	failure error
}

func (s *Screen) openFormula() {
	line := &dialog.Find{Prompt: "=", Hint: "such as " + screen.ExampleFormula(s.review.Result), Move: s.list.Move}
	line.Input.Offer(s.where.text)
	// A formula that is half typed leaves the list as it was.
	line.Changed = func(text string) {
		line.Problem = s.compile(strings.TrimSpace(text))
		if line.Problem == nil {
			s.search(s.current(), debounce)
		}
	}
	line.Remark = func() draw.Line {
		if s.where.failure != nil {
			return draw.Text(theme.Warning, "! "+s.where.failure.Error())
		}
		return draw.Text(theme.Muted, screen.FormulaNames(s.review.Result)+", verdict, owner, age")
	}
	s.host.Open(line)
}

// compile puts a formula in force, if it is sound.
func (s *Screen) compile(text string) error {
	if text == "" {
		s.where = condition{}
		return nil
	}
	test, err := s.review.Test(text)
	if err == nil {
		s.where = condition{text: text, test: test}
	}
	return err
}

// recompile has the formula see the review as it is now. One that no longer makes sense is dropped.
func (s *Screen) recompile() {
	if err := s.compile(s.where.text); err != nil {
		s.where = condition{}
		s.host.Say("The formula was dropped: " + err.Error() + ".")
	}
}

// readsRulings reports whether a tag can change what passes.
func (c *condition) readsRulings() bool {
	syntax, err := formula.ParseCondition(c.text)
	return err == nil && slices.ContainsFunc(syntax.Names(), func(name string) bool {
		return slices.Contains([]string{"verdict", "reason", "open", "owner", "comments"}, strings.ToLower(name))
	})
}

// toggleUnproven shows the differences for which a rule claims a cause and has no evidence.
func (s *Screen) toggleUnproven() {
	switch {
	case s.filter.Wanted[browse.ByVerdict] == suppress.NoProof:
		s.Browse(openOnly)
	case s.unproven() == 0:
		s.host.Say("No difference is " + suppress.NoProof + ": no verdict rule lacks its evidence.")
	default:
		s.Browse(browse.Filter{}.With(browse.ByVerdict, suppress.NoProof))
	}
}

func (s *Screen) unproven() int {
	if s.review == nil {
		return 0
	}
	return s.review.Outcome.Verdicts[suppress.NoProof]
}
