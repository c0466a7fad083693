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
	// retry is its run, if it is due only because some tables of that could not be read, or a check held it.
	retry *history.Run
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
			d.files = append(d.files, file{history.FileInput(j, source.Name, path, info), path, i >= len(feeds)})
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
		stamp.WriteString(stampOfInput(&f.Input))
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

// stampOfInput tells a file by its source, path, size and time.
func stampOfInput(in *store.Input) string {
	return fmt.Sprintln(in.Source, in.Path, in.Size, in.Modified.UnixNano())
}

// renewed returns the feeds whose files are not, by size and time, those that a run read.
func (w *watcher) renewed(d *delivery, run *history.Run) (names []string) {
	read := map[string]bool{}
	databases := map[string]bool{}
	// left counts the files that each source had, less those that it has.
	left := map[string]int{}
	for _, in := range w.inputsOf(run) {
		if in.IsFile() {
			read[stampOfInput(&in)] = true
			left[in.Source]++
		} else if run.Tables == nil {
			// A file that holds a database has no stamp in a run of one table.
			databases[in.Source] = true
		}
	}
	for _, f := range d.files {
		left[f.Source]--
	}
	for _, f := range d.files {
		same := read[stampOfInput(&f.Input)] || databases[f.Source] && f.Modified.Before(run.Recorded)
		lostTable := run.Tables != nil && left[f.Source] > 0
		if (!same || lostTable) && !f.reference && !slices.Contains(names, f.Source) {
			names = append(names, f.Source)
		}
	}
	return names
}

// sameBytes reports whether the feeds hold just what a run read, however their times differ.
func (d *delivery) sameBytes(ctx context.Context, run *history.Run, inputs []store.Input) bool {
	contents := func(in *store.Input) string {
		if run.Tables == nil {
			return in.Source + " " + in.SHA256
		}
		// Of many tables, a file's name says which it is.
		return in.Source + " " + in.SHA256 + " " + in.Path
	}
	var now, then []string
	delivered := map[string]bool{}
	for _, f := range d.files {
		if f.reference {
			continue
		}
		var err error
		if f.SHA256, err = feeds.HashFile(ctx, f.onDisk); err != nil {
			return false
		}
		delivered[f.Source] = true
		now = append(now, contents(&f.Input))
	}
	for _, in := range inputs {
		if delivered[in.Source] {
			then = append(then, contents(&in))
		}
	}
	slices.Sort(now)
	slices.Sort(then)
	return slices.Equal(now, then)
}
