// Package screen says what the workbench and its screens ask of each other.
package screen

import (
	"context"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/keys"
)

// Screen is a tab that shows one table.
type Screen interface {
	Tab
	// Show gives the screen the review, at first and after every edit and reload.
	Show(*review.Review)
}

// Overview is a tab that shows many tables together.
type Overview interface {
	Tab
	// ShowSet is as Screen's Show.
	ShowSet(*tableset.Set)
}

// Tab is a screen or an overview. Its methods are all called from one
// goroutine, and none but Title and Keys before it is first shown something.
type Tab interface {
	Title() string
	Keys() []keys.Group
	// View draws the screen at exactly a size.
	View(width, height int) []draw.Line
	Mouse(Mouse)
	// Busy reports whether the screen awaits work that changes what the next key
	// would act on. Keys wait until it is over.
	Busy() bool
}

// Holder is a screen that reads a result besides that of the review it was last
// shown. The workbench closes all others.
type Holder interface {
	// Holds returns that result, or nil.
	Holds() *compare.Result
}

// Mouse is a click, or a turn of the wheel, at a point of the screen.
type Mouse struct {
	X, Y int
	// Wheel is the number of lines to scroll down, and 0 for a click.
	Wheel int
}

// Host is the workbench, as a screen sees it.
type Host interface {
	Open(dialog.Dialog)
	// Say puts a message in the status line until the next key.
	Say(message string)
	// Go runs work in the background, and then the function it returns among the screen's methods.
	Go(work func() (finish func()))
	// Await is Go for work that keys must wait for. It shows progress, and esc
	// cancels it. doing names it, as in "Tracing".
	Await(doing string, work func(context.Context, *table.Progress) (finish func(), err error))
	// Edit saves an edit, after those before it.
	Edit(Edit)
	// Copy puts rows on the clipboard. what names them for the status line.
	Copy(what string, rows [][]string)
	// Browse goes to the differences, and shows those that a filter admits.
	Browse(browse.Filter)
	// Match goes to the open rows that can be matched by hand, and selects that of a difference, if it is one.
	// Of several differences, in order, it marks the rows and selects the first.
	Match(differences ...int)
	// Tag asks for a verdict on some differences, and calls tagged if it gets one.
	Tag(differences []int, tagged func())
	// Enter goes into one of many tables, which must have a review.
	Enter(table string)
	// Switch shows another review of the same table, such as a recorded run.
	Switch(r *review.Review)
}

// TooMuchToCopy is what to say of more than a terminal takes onto its clipboard.
const TooMuchToCopy = "That is too much for the clipboard; e exports it to a file."

// Edit is a change to the suppression list, or to the job.
type Edit struct {
	// Apply runs in the background on the latest review, and says what it did.
	Apply func(*review.Review) (next *review.Review, message string, err error)
	// ApplyToSet, if set, takes the place of Apply. Inside a table, it is given the set of that one.
	ApplyToSet func(*tableset.Set) (next *tableset.Set, message string, err error)
	// Done, if set, is called once the screens show the outcome.
	Done func(error)
	// Foreseen says that the screen already shows the edit as made, so keys need not wait for it.
	Foreseen bool
	// Slow, if set, takes the place of both, for an edit that compares the sources again.
	// It shows progress, and can be cancelled. Doing names it, as in "Changing the key".
	Slow  func(context.Context, *tableset.Set, *table.Progress) (next *tableset.Set, message string, err error)
	Doing string
	// Progress, if set, is that of work for Slow which is under way already.
	Progress *table.Progress
	// Droppable says that nothing typed is lost with it, so ctrl+c need not wait for it.
	Droppable bool
}

// On makes the edit. Apply needs a set of one.
func (e Edit) On(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
	switch {
	case e.Slow != nil:
		return e.Slow(ctx, s, progress)
	case e.ApplyToSet != nil:
		return e.ApplyToSet(s)
	}
	return OfOne(e.Apply(s.One()))
}

// OfOne returns the outcome of an edit of a review as that of its set.
func OfOne(next *review.Review, message string, err error) (*tableset.Set, string, error) {
	if err != nil {
		return nil, "", err
	}
	return tableset.Of(next), message, nil
}

// ReopenOnFailure returns the Done of an edit that came from a form, so that a failure loses nothing typed.
func ReopenOnFailure(host Host, form *dialog.Form) func(error) {
	return func(err error) {
		if err != nil && form != nil {
			form.Reopen()
			host.Open(form)
		}
	}
}
