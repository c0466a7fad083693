package watch

import (
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/reports/publish"
)

// commandLimit keeps a command that hangs from holding up every later run.
const commandLimit = 10 * time.Minute

// event is what the job's command is told.
type event struct {
	date time.Time
	// result is a run's status, or "error" or "late".
	result, message string
	outcome         *publish.Outcome
}

// call runs the job's command in the job's folder. Its arguments are just those
// that the job lists, and no shell reads them, so no data can become a command.
func (w *watcher) call(ctx context.Context, e event) {
	then := w.job.Watch.Then
	if len(then) == 0 {
		return
	}
	limited, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	command := exec.CommandContext(limited, then[0], then[1:]...)
	command.Dir = filepath.Dir(w.job.Path)
	command.Stdout = w.Log
	command.Stderr = w.Log
	command.WaitDelay = time.Second
	var run, open, explained, checks string
	var published []string
	if o := e.outcome; o != nil {
		run = strconv.Itoa(o.Run.ID)
		open = strconv.Itoa(o.Run.Open)
		explained = strconv.Itoa(o.Run.Explained)
		checks = strconv.Itoa(o.Run.OpenChecks)
		for _, name := range o.Published {
			if path, err := filepath.Abs(name); err == nil && !sqldb.IsURL(name) {
				published = append(published, path)
			}
		}
	}
	command.Env = append(
		command.Environ(),
		"TIEOUT_JOB="+w.job.Name(),
		"TIEOUT_DATE="+e.date.Format(time.DateOnly),
		"TIEOUT_RESULT="+e.result,
		"TIEOUT_MESSAGE="+words.Printable(e.message),
		"TIEOUT_RUN="+run,
		"TIEOUT_OPEN="+open,
		"TIEOUT_EXPLAINED="+explained,
		"TIEOUT_FAILED_CHECKS="+checks,
		"TIEOUT_FILES="+strings.Join(published, "\n"),
	)
	if err := command.Run(); err != nil && ctx.Err() == nil {
		w.summary.Failed = true
		w.log("the command " + words.Quote(then[0]) + " failed: " + err.Error())
	}
}
