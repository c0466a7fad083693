package history

import (
	"path/filepath"

	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// describeInput describes something that was read, once nothing more will be read of it.
func describeInput(j *job.Job, feeds *feeds.Feeds, read feeds.Input) (store.Input, error) {
	input := store.Input{Source: read.Source, Path: read.Origin.String()}
	sum, file, err := feeds.Hash(read.Origin)
	if file != nil {
		input.SHA256, input.Path, input.Size, input.Modified = sum, FromJob(j, read.Origin.OnDisk()), file.Size(), file.ModTime().UTC()
	}
	return input, err
}

// FromJob returns a path as a run records it: relative to the job, so that it
// holds wherever the folder is moved or mounted.
func FromJob(j *job.Job, path string) string {
	folder, _ := filepath.Abs(filepath.Dir(j.Path))
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
