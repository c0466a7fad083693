package job

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
)

// looserMatch says how the job can match rows that it did not. A pass that goes, or only suggests, makes it no looser.
func (c *change) looserMatch(was, now *compare.MatchOptions) {
	switch {
	case !now.On() || was.Infer && was.Rules == nil && now.Rules == nil:
		return
	case was.Rules == nil || now.Rules == nil:
		c.say("rows that no key pairs are matched")
		return
	}
	for _, source := range c.now.SourceNames() {
		before, after := was.Rules.Of(source), now.Rules.Of(source)
		if fmt.Sprint(before) != fmt.Sprint(after) {
			c.say("source %s is matched by other roles", words.Quote(source))
		}
	}
	if now.Rules.NoCarry && !was.Rules.NoCarry {
		c.say("open items are not carried forward")
	}
	for _, pass := range now.Rules.Passes {
		if !pass.Suggest && !slices.ContainsFunc(was.Rules.Passes, pass.IsWithin) {
			c.say("the pass %s is new or wider: %s", pass.Kind, pass.Describe(c.now.SourceNames()))
		}
	}
}
