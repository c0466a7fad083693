package ui

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/table"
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
	// slow is set if it is more than saving.
	slow *loading
	// droppable is as in screen.Edit.
	droppable bool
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
	if t.slow != nil {
		m.tick(t.slow)
	}
}

// slowTask returns the task under way, once it has taken long enough to be shown as more than saving.
// Until then esc means what it would if the task were over.
func (m *model) slowTask() *loading {
	const patience = 4
	if len(m.tasks) == 0 || m.tasks[0].slow == nil || m.tasks[0].slow.ticks < patience {
		return nil
	}
	return m.tasks[0].slow
}

// cancelTasks cancels the slow tasks that lose nothing, or all of them. Those that only save always finish.
func (m *model) cancelTasks(all bool) {
	for _, t := range m.tasks {
		if t.slow != nil && (all || t.droppable) {
			t.slow.cancel()
		}
	}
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
	// A signal is no reason to lose what was typed.
	ctx := context.WithoutCancel(m.ctx)
	if edit.Droppable {
		ctx = m.ctx
	}
	l := newLoading(ctx, edit.Doing)
	l.progress = cmp.Or(edit.Progress, l.progress)
	t := task{droppable: edit.Droppable, run: func(s *tableset.Set) func() {
		defer l.cancel()
		next, message, err := applyIn(l, s, table, edit)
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
	if edit.Slow != nil {
		t.slow = l
	}
	if edit.Foreseen {
		t.foreseenBy = m.current
	}
	m.enqueue(t)
}

func applyIn(l *loading, s *tableset.Set, table string, edit screen.Edit) (*tableset.Set, string, error) {
	if table == "" {
		return edit.On(l.ctx, s, l.progress)
	}
	r := s.Editable(table)
	if r == nil {
		return nil, "", fmt.Errorf("the edit was not saved: the table %s is no longer compared", words.Quote(table))
	}
	own, message, err := edit.On(l.ctx, tableset.Of(r), l.progress)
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
	doing := "Undoing"
	if way == audit.Redo {
		doing = "Redoing"
	}
	m.editIn("", screen.Edit{
		Doing: doing,
		Slow: func(ctx context.Context, s *tableset.Set, progress *table.Progress) (*tableset.Set, string, error) {
			if !s.CanRetrace(way) {
				return s, "There is nothing to " + string(way) + ".", nil
			}
			next, what, err := s.Retrace(ctx, way, progress)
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
		},
	})
}

func (m *model) redoKey() keys.Binding {
	key := keys.Binding{Keys: "U ctrl+r", Help: "Redo what was undone", Do: func() { m.retrace(audit.Redo) }}
	if m.set != nil && m.set.CanRetrace(audit.Redo) {
		key.Hint = "redo"
	}
	return key
}
