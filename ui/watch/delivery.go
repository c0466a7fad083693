package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// delivery is the files that a job would read for one date, as they are now.
type delivery struct {
	date  time.Time
	files []file
	// missing are the feeds that have not arrived.
	missing []string
	// databases is set if some feed is one, and so may differ at any time.
	databases bool
}

type file struct {
	store.Input
	onDisk string
	// reference is set for the file of a table, whose renewal is no delivery.
	reference bool
}

// feedsOf returns the sources that the job reads, with a merge standing for its parts.
func feedsOf(j *job.Job) (feeds []*job.Source) {
	names := j.SourceNames()
	for i := 0; i < len(names); i++ {
		source, err := j.Source(names[i])
		switch {
		case err != nil: // the run says so
		case source.Merge == nil:
			feeds = append(feeds, source)
		default:
			listed := func(name string) bool { return slices.Contains(names, name) }
			parts := slices.DeleteFunc(slices.Clone(source.Merge.Policy.Prefer), listed)
			names = append(names, parts...)
		}
	}
	return feeds
}

// unfinished are the endings that programs give a file while they transfer it.
var unfinished = []string{".part", ".partial", ".filepart", ".crdownload", ".tmp"}

func deliveryOf(j *job.Job, date time.Time) *delivery {
	d := &delivery{date: date}
	feeds := feedsOf(j)
	all := feeds
	for i := range j.Tables {
		if !slices.Contains(feeds, &j.Tables[i]) && j.Tables[i].Merge == nil {
			all = append(all, &j.Tables[i])
		}
	}
	for i, source := range all {
		if source.URL != "" {
			d.databases = d.databases || i < len(feeds)
			continue
		}
		paths, _, err := j.Resolve(source, date)
		arrived := err == nil
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil || inTransfer(path, source) {
				arrived = false
				continue
			}
			input := store.Input{Source: source.Name, Path: j.Relative(path), Size: info.Size(), Modified: info.ModTime()}
			d.files = append(d.files, file{input, path, i >= len(feeds)})
		}
		if !arrived {
			d.missing = append(d.missing, source.Name)
		}
	}
	return d
}

// inTransfer reports whether a file has an unfinished ending that the source does not ask for.
func inTransfer(path string, source *job.Source) bool {
	ending := filepath.Ext(path)
	sameEnding := func(pattern string) bool { return filepath.Ext(pattern) == ending }
	return slices.Contains(unfinished, strings.ToLower(ending)) && !slices.ContainsFunc(source.Patterns, sameEnding)
}

// stamp changes whenever any of the files does.
func (d *delivery) stamp() string {
	var stamp strings.Builder
	for _, f := range d.files {
		fmt.Fprintln(&stamp, f.Path, f.Size, f.Modified.UnixNano())
	}
	return stamp.String()
}

// newest is when the last of the feeds was written.
func (d *delivery) newest() (newest time.Time) {
	for _, f := range d.files {
		if !f.reference && f.Modified.After(newest) {
			newest = f.Modified
		}
	}
	return newest
}

// renewed returns the feeds whose files are not, by size and time, those that a run read.
func (d *delivery) renewed(run *history.Run) (names []string) {
	for _, f := range d.files {
		read := slices.ContainsFunc(run.Inputs, func(in store.Input) bool {
			sameStamp := in.Path == f.Path && in.Size == f.Size && in.Modified.Equal(f.Modified)
			// A file that holds a database has no stamp in the run.
			olderDatabase := in.SHA256 == "" && f.Modified.Before(run.Recorded)
			return in.Source == f.Source && (sameStamp || olderDatabase)
		})
		if !read && !f.reference && !slices.Contains(names, f.Source) {
			names = append(names, f.Source)
		}
	}
	return names
}

// sameBytes reports whether the feeds hold just what a run read, however their times and names differ.
func (d *delivery) sameBytes(ctx context.Context, run *history.Run) bool {
	var now, then []string
	for _, f := range d.files {
		if f.reference {
			continue
		}
		sum, err := feeds.HashFile(ctx, f.onDisk)
		now = append(now, f.Source+" "+sum)
		if err != nil {
			return false
		}
	}
	for _, in := range run.Inputs {
		if slices.ContainsFunc(d.files, func(f file) bool { return f.Source == in.Source && !f.reference }) {
			then = append(then, in.Source+" "+in.SHA256)
		}
	}
	slices.Sort(now)
	slices.Sort(then)
	return slices.Equal(now, then)
}
