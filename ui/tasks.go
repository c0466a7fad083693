package ui

import (
	"fmt"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/screen"
)

// task is work on the set. Tasks run one at a time, in the order asked for,
// each on the set that the one before it left.
type task struct {
	run func(*tableset.Set) (finish func())
	// foreseenBy is the screen, if any, whose keys need not wait for the task.
	foreseenBy screen.Tab
	// doing names it on the status line, if it is more than saving.
	doing string
}

func (m *model) enqueue(t task) {
	m.status.failure = nil
	m.tasks = append(m.tasks, t)
	if len(m.tasks) == 1 {
		m.startTask()
	}
}

func (m *model) startTask() {
	t, s := m.tasks[0], m.set
	m.Go(func() func() {
		m.writing.RLock()
		defer m.writing.RUnlock()
		finish := t.run(s)
		return func() {
			finish()
			m.tasks = m.tasks[1:]
			if len(m.tasks) > 0 {
				m.startTask()
			}
		}
	})
}

// afterEdits does something once the edits that wait have been made, and keys wait for that.
func (m *model) afterEdits(do func()) {
	if len(m.tasks) == 0 {
		do()
		return
	}
	m.enqueue(task{run: func(*tableset.Set) func() { return do }})
}

// Edit implements screen.Host.
func (m *model) Edit(edit screen.Edit) { m.editIn(m.table, edit) }

// editIn queues an edit of one of many tables, or with no name of the set itself.
func (m *model) editIn(table string, edit screen.Edit) {
	t := task{doing: edit.Doing, run: func(s *tableset.Set) func() {
		next, message, err := applyIn(s, table, edit)
		return func() {
			m.edited(next, message, err)
			if err != nil && !edit.Foreseen {
				m.held = nil // they were typed in the belief that the edit was made
			}
			if edit.Done != nil {
				edit.Done(err)
			}
		}
	}}
	if edit.Foreseen {
		t.foreseenBy = m.current
	}
	m.enqueue(t)
}

func applyIn(s *tableset.Set, table string, edit screen.Edit) (*tableset.Set, string, error) {
	if table == "" {
		return edit.On(s)
	}
	r := s.Editable(table)
	if r == nil {
		return nil, "", fmt.Errorf("the edit was not saved: the table %s is no longer compared", words.Quote(table))
	}
	own, message, err := edit.On(tableset.Of(r))
	if err != nil {
		return nil, "", err
	}
	next, err := s.With(own.One())
	return next, message, err
}

func (m *model) edited(next *tableset.Set, message string, err error) {
	if err != nil {
		m.fail(err)
		return
	}
	if m.set.Job.Path == "" && next.Job.Path != "" {
		message += " Saved the job " + next.Job.Path + ", so that later runs remember."
		m.status.log = append(m.status.log, "saved the job "+next.Job.Path+", with its suppressions in "+next.Job.ListPath())
	}
	if warning := m.status.warning.Swap(nil); warning != nil {
		message += " But " + *warning
		m.status.log = append(m.status.log, *warning)
	}
	m.show(next)
	m.Say(message)
}

// retrace undoes an edit, or redoes one.
func (m *model) retrace(way audit.Way) {
	m.editIn("", screen.Edit{ApplyToSet: func(s *tableset.Set) (*tableset.Set, string, error) {
		if !s.CanRetrace(way) {
			return s, "There is nothing to " + string(way) + ".", nil
		}
		next, what, err := s.Retrace(m.ctx, way, nil)
		if err != nil {
			return nil, "", err
		}
		message := "Undid the " + what + "; U redoes it."
		if way == audit.Redo {
			message = "Redid the " + what + "."
		}
		if next.Approvals().Waiting > s.Approvals().Waiting {
			message += " That waits for approval."
		}
		return next, message, nil
	}})
}

func (m *model) redoKey() keys.Binding {
	key := keys.Binding{Keys: "U ctrl+r", Help: "Redo what was undone", Do: func() { m.retrace(audit.Redo) }}
	if m.set != nil && m.set.CanRetrace(audit.Redo) {
		key.Hint = "redo"
	}
	return key
}
