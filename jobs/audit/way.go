package audit

import "github.com/tieout-dev/tieout/jobs/store"

// Way says how an edit retraces an earlier one, and is what the log calls it. A new edit has none.
type Way store.Action

// The ways. Either puts back just what was there, so it neither gives nor voids an approval of that.
const (
	Undo = Way(actionUndo)
	Redo = Way(actionRedo)
)

// Retracing returns the editor as one whose edits go a way.
func (by Editor) Retracing(way Way) Editor {
	by.retraces = store.Action(way)
	return by
}
