package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"time"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/sources"
)

// request turns arguments and flags into what to review.
func (f *comparisonFlags) request(args []string) (review.Request, error) {
	request, err := f.newRequest()
	if err != nil {
		return request, err
	}
	if namesJob(args) {
		request.Job, err = openJob(args)
	} else {
		request.Job, request.Notes, err = jobForFiles(args, !f.noJob)
	}
	if err != nil {
		return request, err
	}
	if request.Job.Path != "" {
		request.Flags = f.apply // a new job is saved with them
	}
	return request, f.apply(request.Job)
}

func (f *readingFlags) newRequest() (review.Request, error) {
	today := words.Day(time.Now())
	request := review.Request{AsOf: today, Today: today, Author: author()}
	if f.asOf == "" {
		return request, nil
	}
	var err error
	if request.AsOf, err = words.ParseDate(f.asOf); err != nil {
		err = fmt.Errorf("--as-of: %w", err)
	}
	return request, err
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
	return len(args) < 2 || job.IsFileName(args[0]) || !isFile(args[0]) && exists(args[0]+job.Suffix)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// openJob opens JOB [NAME=PATH...], or with no arguments the folder's one job.
func openJob(args []string) (*job.Job, error) {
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
	if url := job.ParseArgument(args[0]).Path; sources.IsURL(url) {
		return nil, fmt.Errorf("%s: there is nothing to compare it with; give a second source", url)
	}
	if isFile(args[0]) && !job.IsFileName(args[0]) && !exists(args[0]+job.Suffix) {
		return nil, fmt.Errorf("%s: this is not a job, and there is nothing to compare it with; give a second source", args[0])
	}
	j, err := job.Open(args[0])
	if err != nil {
		return nil, err
	}
	for _, arg := range args[1:] {
		argument := job.ParseArgument(arg)
		if argument.Name == "" {
			return nil, fmt.Errorf("say which source of the job %s is, as in %s=%[1]s", arg, j.Sources[0].Name)
		}
		source, err := j.Source(argument.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", j.Path, err)
		}
		source.Given = append(source.Given, argument.Path)
	}
	return j, nil
}

// jobForFiles returns the job in the current folder that matches the files, or a new one.
func jobForFiles(args []string, match bool) (j *job.Job, notes []string, err error) {
	arguments := make([]job.Argument, len(args))
	for i, arg := range args {
		arguments[i] = job.ParseArgument(arg)
	}
	if match {
		if j, notes, err = job.Matching(".", arguments); err != nil {
			return nil, nil, err
		}
	}
	if j != nil {
		return j, append(notes, fmt.Sprintf("using the job %s, whose sources match these files", j.Path)), nil
	}
	j, err = job.FromFiles(arguments)
	return j, notes, err
}
