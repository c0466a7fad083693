// Package guard keeps whatever tieout writes from replacing what a job reads or keeps.
package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// File fails if a file may not be written at path. Every report, output and export asks first.
func File(ctx context.Context, j *job.Job, path string) error {
	if err := notKept(j, path); err != nil {
		return err
	}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		if j.InFolderOf(&source, path) {
			return fmt.Errorf("%s: this is in the folder that %s reads, so it would replace a table or be taken for one; "+
				"write it elsewhere", path, words.Quote(source.Name))
		}
	}
	if j.IsFeed(path) || wasRead(ctx, j, path) {
		return refusal(path, "a feed or a table")
	}
	return nil
}

func refusal(path, what string) error {
	return fmt.Errorf("%s: this is one of the inputs (%s), and writing would replace it; choose another name", path, what)
}

// notKept refuses the files that make up a job, and tieout's own.
func notKept(j *job.Job, path string) error {
	for _, spelling := range []string{path, atomicfile.Resolve(path)} {
		if strings.EqualFold(filepath.Base(filepath.Dir(spelling)), atomicfile.StateName) {
			return inState(path)
		}
		if job.IsOwnFileName(spelling) {
			return refusal(path, "a job, or one of its lists")
		}
	}
	if j.Path != "" && isState(j, path) {
		return inState(path)
	}
	if slices.ContainsFunc(j.Parts(), func(part string) bool { return atomicfile.SamePlace(part, path) }) {
		return refusal(path, "a part of the job")
	}
	return nil
}

func inState(path string) error {
	return refusal(path, "a history, or something else in "+atomicfile.StateName)
}

// isState reports whether a path leads into the job's folder of state, or where a link in that does.
func isState(j *job.Job, path string) bool {
	folder := atomicfile.StatePath(j.Path, "")
	entries, _ := os.ReadDir(folder) // there may be none yet
	return atomicfile.Within(folder, path) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return atomicfile.Same(filepath.Join(folder, entry.Name()), path)
	})
}

// wasRead reports whether a recorded run read a file, which it may have been given in the place of a feed.
func wasRead(ctx context.Context, j *job.Job, path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	h, err := history.Open(ctx, j.Whole())
	if err != nil {
		return false // a damaged history must not keep check from writing its report
	}
	defer h.Close()
	return slices.ContainsFunc(h.Files(ctx), func(read string) bool { return atomicfile.Same(read, path) })
}
