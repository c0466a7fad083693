package review

import (
	"errors"

	"github.com/tieout-dev/tieout/jobs/audit"
)

// ErrEndOfTrail is the error of an undo or a redo when no edit is left for it.
var ErrEndOfTrail = errors.New("no edit is left to undo or redo")

// Trail holds what would undo each edit so far, and what would redo each that was undone.
// It never changes. The zero Trail has no edits.
type Trail[T any] struct {
	undo, redo *link[T]
}

type link[T any] struct {
	step T
	rest *link[T]
}

// After returns the trail after a new edit, which a step undoes. What was undone can then no longer be redone.
func (t Trail[T]) After(step T) Trail[T] { return Trail[T]{undo: &link[T]{step, t.undo}} }

// Next returns the next step one way, if there is one.
func (t Trail[T]) Next(way audit.Way) (step T, found bool) {
	next := t.undo
	if way == audit.Redo {
		next = t.redo
	}
	if next == nil {
		return step, false
	}
	return next.step, true
}

// Retraced returns the trail once its next step one way has been taken. back takes that back.
func (t Trail[T]) Retraced(way audit.Way, back T) Trail[T] {
	if way == audit.Redo {
		return Trail[T]{undo: &link[T]{back, t.undo}, redo: t.redo.rest}
	}
	return Trail[T]{undo: t.undo.rest, redo: &link[T]{back, t.redo}}
}

// follows reports whether one edit made the trail of another.
func (t Trail[T]) follows(before Trail[T]) bool { return t.undo != nil && t.undo.rest == before.undo }
