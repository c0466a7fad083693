package ui

import (
	"errors"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/screen"
)

// task is work on the review. Tasks run one at a time, in the order asked for,
// each on the review that the one before it left.
type task struct {
	run func(*review.Review) (finish func())
	// foreseenBy is the screen, if any, whose keys need not wait for the task.
	foreseenBy screen.Screen
}

func (m *model) enqueue(t task) {
	m.status.failure = nil
	m.tasks = append(m.tasks, t)
	if len(m.tasks) == 1 {
		m.startTask()
	}
}

func (m *model) startTask() {
	t, r := m.tasks[0], m.review
	m.Go(func() func() {
		m.writing.RLock()
		defer m.writing.RUnlock()
		finish := t.run(r)
		return func() {
			finish()
			m.tasks = m.tasks[1:]
			if len(m.tasks) > 0 {
				m.startTask()
			}
		}
	})
}

// Edit implements screen.Host.
func (m *model) Edit(edit screen.Edit) {
	t := task{run: func(r *review.Review) func() {
		next, message, err := edit.Apply(r)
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

func (m *model) edited(next *review.Review, message string, err error) {
	if err != nil {
		m.fail(err)
		return
	}
	if m.review.Job.Path == "" && next.Job.Path != "" {
		message += " Saved the job " + next.Job.Path + ", so that later runs remember."
		m.status.log = append(m.status.log, "saved the job "+next.Job.Path+", with its suppressions in "+next.Job.ListPath())
	}
	m.show(next)
	m.Say(message)
}

func (m *model) undo() {
	m.Edit(screen.Edit{Apply: func(r *review.Review) (*review.Review, string, error) {
		next, what, err := r.Undo(m.ctx, nil)
		if errors.Is(err, review.ErrNothingToUndo) {
			return r, "There is nothing to undo.", nil
		}
		return next, "Undid the " + what + ".", err
	}})
}
