package browse

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
)

// condition narrows a search by a formula.
type condition struct {
	test    *suppress.Test
	failed  int
	failure error
}

// Where has the search find only differences that pass a test, if there is one.
func (s *Search) Where(test *suppress.Test) *Search {
	s.where.test = test
	return s
}

// Failure tells of the differences so far on which the formula failed, and which are left out.
func (s *Search) Failure() error {
	if s.where.failed == 0 {
		return nil
	}
	failed := words.Count(s.where.failed, "difference")
	return fmt.Errorf("the formula fails on %s, left out here; %w", failed, s.where.failure)
}

// next takes enough of some positions for one step, and returns those that pass.
func (c *condition) next(positions []int) (passed []int, taken int) {
	if c.test == nil {
		taken = min(len(positions), pageSize)
		return positions[:taken], taken
	}
	taken = min(len(positions), 8*pageSize)
	if taken == 0 {
		return nil, 0
	}
	selection, _ := c.test.Select(context.Background(), positions[:taken]) // it fails only when cancelled
	c.failed += len(selection.Failed)
	if c.failure == nil {
		c.failure = selection.Failure
	}
	return selection.Positions, taken
}
