package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
)

// request turns arguments and flags into what to compare.
func (f *comparisonFlags) request(args []string) (reconcile.Request, error) {
	args = fromGit(args)
	if namesJob(args) {
		return f.requestForJob(args)
	}
	arguments := make([]job.Argument, len(args))
	for i, arg := range args {
		arguments[i] = job.ParseArgument(arg)
	}
	match, notes, err := f.jobForFiles(arguments)
	if err != nil {
		return reconcile.Request{}, err
	}
	request, err := f.requestFor(match.Job, match.Files)
	request.Notes = notes
	return request, err
}

// requestForJob is request for JOB [NAME=PATH...], or with no arguments the folder's one job.
func (f *readingFlags) requestForJob(args []string) (reconcile.Request, error) {
	jobArgs := min(1, len(args))
	j, err := openJob(args[:jobArgs])
	if err != nil {
		return reconcile.Request{}, err
	}
	var files job.Overrides
	for _, arg := range args[jobArgs:] {
		argument := job.ParseArgument(arg)
		if err := argument.Check(); err != nil {
			return reconcile.Request{}, err
		}
		if argument.Name == "" {
			return reconcile.Request{}, fmt.Errorf("say which source of the job %s is, as in %s=%[1]s", arg, j.Sources[0].Name)
		}
		files.Files = append(files.Files, argument)
	}
	return f.requestFor(j, files)
}

// newSession returns the session of a command. Its author is the given one, if there is one.
func newSession(name string) *review.Session {
	if name == "" {
		name = author()
	}
	return &review.Session{Author: name, Today: words.Day(time.Now()), Keys: usualKeys(), Warn: tellNote}
}

func author() string {
	name := os.Getenv("TIEOUT_AUTHOR")
	if name != "" {
		return name
	}
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return cmp.Or(name, "unknown")
}

// namesJob reports whether the arguments are a job and its overrides, not files.
func namesJob(args []string) bool {
	switch {
	case len(args) < 2 || job.IsFileName(args[0]):
		return true
	case isFile(args[0]) || !exists(args[0]+job.Suffix):
		return false
	}
	// A folder may have the name of its job, which only takes sources that say which they are.
	isBare := func(arg string) bool { return job.ParseArgument(arg).Name == "" }
	return !exists(args[0]) || !slices.ContainsFunc(args[1:], isBare)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// openJob opens the job that an argument names, or with none the folder's one job.
func openJob(args []string) (*job.Job, error) {
	j, err := findJob(args)
	if err != nil {
		return nil, err
	}
	return audit.Hold(context.Background(), j)
}

func findJob(args []string) (*job.Job, error) {
	if len(args) == 0 {
		switch paths := job.In("."); len(paths) {
		case 0:
			return nil, errors.New("there is no job in this folder; give two or more files to compare, or a job")
		case 1:
			return job.Load(paths[0])
		default:
			return nil, fmt.Errorf("this folder has the jobs %s; name one", words.List(paths))
		}
	}
	argument := job.ParseArgument(args[0])
	if err := argument.Check(); err != nil && !exists(args[0]+job.Suffix) {
		return nil, err
	}
	if sources.IsURL(argument.Path) {
		return nil, fmt.Errorf("%s: there is nothing to compare it with; give a second source", sqldb.Redact(argument.Path))
	}
	if isFile(args[0]) && !job.IsFileName(args[0]) && !exists(args[0]+job.Suffix) {
		return nil, fmt.Errorf("%s: this is not a job, and there is nothing to compare it with; give a second source",
			args[0])
	}
	return job.Open(args[0])
}

// jobForFiles returns the job in the current folder that matches the files, or a new one.
func (f *comparisonFlags) jobForFiles(arguments []job.Argument) (match *job.Match, notes []note.Note, err error) {
	if !f.noJob {
		if match, notes, err = job.Matching(".", arguments, f.settings); err != nil {
			return nil, nil, err
		}
	}
	if match != nil {
		if match.Job, err = audit.Hold(context.Background(), match.Job); err != nil {
			return nil, nil, err
		}
		found := note.Inform("job-found", "using the job %s, whose sources match these files", match.Job.Path)
		return match, append(notes, found), nil
	}
	j, err := job.FromFiles(arguments)
	return &job.Match{Job: j}, notes, err
}
