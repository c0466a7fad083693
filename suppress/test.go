package suppress

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/words"
)

// Test is a condition on the differences of one result. Verdict rules, patterns
// and filters all use it. Any number of goroutines may share one.
type Test struct {
	vocabulary *vocabulary
	formula    *formula.Formula
	// proved is set if a proof goes with it, which is then evidence for a value that differs.
	proved bool
}

// Compile reads a condition, and checks its names against a subject.
func Compile(text string, s Subject) (*Test, error) {
	syntax, err := formula.ParseCondition(text)
	if err != nil {
		return nil, err
	}
	return newVocabulary(s, syntax.Names()).compile(syntax)
}

func (v *vocabulary) compile(syntax *formula.Syntax) (*Test, error) {
	compiled, err := syntax.Compile(v.scope())
	return &Test{vocabulary: v, formula: compiled}, cmp.Or(err, v.lost)
}

// narrow keeps the differences that a rule or a pattern with this test is about, so
// that it explains only what it speaks of. Unless it names a kind, that is cells:
// otherwise blank(beta.invoice) would explain every row that beta lacks. If it looks at
// the data it is about values, and not types or formats. And a duplicate is no missing row.
// A missing table is too much for a formula to take in by the way, as kind != "value" would.
// stated is what is said of the differences outside the formula.
func (t *Test) narrow(positions []int, stated *Target) []int {
	slots := t.formula.Slots()
	namesKind := stated.Kind != "" || slices.Contains(slots, kindSlot)
	namesDuplicates := stated.Duplicate || slices.Contains(slots, t.vocabulary.duplicateSlot)
	readsData := slices.ContainsFunc(slots, func(slot int) bool { return !t.vocabulary.isPlace(slot) })
	return slices.DeleteFunc(positions, func(i int) bool {
		switch d := &t.vocabulary.Result.Differences[i]; {
		case d.Kind == compare.KindTable:
			return !stated.OfTable()
		case d.Duplicate:
			return !namesDuplicates
		case namesKind:
			return false
		case d.Kind.OfStorage():
			return readsData || t.proved && t.vocabulary.Result.SharesCell(i)
		default:
			return !d.Kind.OfCell()
		}
	})
}

// Selection is the outcome of a test.
type Selection struct {
	// Positions are the differences for which it holds, and Failed those on which
	// the formula failed, both in the order given.
	Positions, Failed []int
	// Failure is the first of the failures, with its difference.
	Failure error
}

func (s Selection) note(who string) note.Note {
	return note.Warn("formula-failed", "%s failed on %s, which it leaves open; %s %v",
		who, words.Count(len(s.Failed), "difference"), words.Pick(len(s.Failed), "at", "first at"), s.Failure)
}

// Select tests the differences at some positions, or all if positions is nil, on
// every core. It fails only if it is cancelled.
func (t *Test) Select(ctx context.Context, positions []int) (Selection, error) {
	if positions == nil {
		positions = t.vocabulary.everyPosition()
	}
	return t.vocabulary.sift(ctx, positions, func() check {
		return func(c *cursor) (bool, error) { return c.evaluator.Test(t.formula, c) }
	})
}

func (v *vocabulary) everyPosition() []int {
	positions := make([]int, len(v.Result.Differences))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// check decides on the difference under a cursor.
type check func(*cursor) (bool, error)

// sift runs checks over some differences. Each goroutine gets its own from newCheck.
func (v *vocabulary) sift(ctx context.Context, positions []int, newCheck func() check) (Selection, error) {
	const share = 4096
	parts := make([]Selection, (len(positions)+share-1)/share)
	cursors := make([]*cursor, parallel.Workers())
	checks := make([]check, len(cursors))
	err := parallel.Share(ctx, len(parts), func(_ context.Context, worker, n int) error {
		if cursors[worker] == nil {
			cursors[worker], checks[worker] = v.cursor(), newCheck()
		}
		end := min((n+1)*share, len(positions))
		parts[n] = cursors[worker].sift(positions[n*share:end], checks[worker])
		return nil
	})
	held := 0
	for _, part := range parts {
		held += len(part.Positions)
	}
	all := Selection{Positions: make([]int, 0, held)}
	for _, part := range parts {
		all.Positions = append(all.Positions, part.Positions...)
		all.Failed = append(all.Failed, part.Failed...)
		if all.Failure == nil {
			all.Failure = part.Failure
		}
	}
	return all, err
}

func (c *cursor) sift(positions []int, holds check) (s Selection) {
	for _, i := range positions {
		c.move(i)
		held, err := holds(c)
		switch {
		case err != nil:
			s.Failed = append(s.Failed, i)
			if s.Failure == nil {
				s.Failure = fmt.Errorf("%s: %w", c.place(), err)
			}
		case held:
			s.Positions = append(s.Positions, i)
		}
	}
	return s
}

// place names the difference for a message.
func (c *cursor) place() string {
	var parts []string
	if c.Record != nil {
		parts = append(parts, "key "+words.Quote(c.inspector.KeyText(c.Record)))
	}
	if name := c.vocabulary.Result.ColumnOf(c.Difference); name != "" {
		parts = append(parts, "column "+words.Quote(name))
	}
	return strings.Join(parts, ", ")
}
