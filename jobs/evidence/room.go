package evidence

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/store"
)

// room is a private temporary folder in which runs are repeated, with a history of its own.
// All that is written goes through root, which no path can lead out of.
type room struct {
	*history.History
	root *os.Root
	// progress counts the work of all that is done in it.
	progress *table.Progress
	remove   func()
}

func newRoom(ctx context.Context, name string, progress *table.Progress) (*room, error) {
	if name == "" || strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name+job.Suffix) {
		return nil, fmt.Errorf("%s cannot name a job", words.Quote(name))
	}
	folder, err := os.MkdirTemp("", "tieout-evidence-")
	if err != nil {
		return nil, scratch.Explain(err)
	}
	r := &room{progress: progress, remove: exit.Litter(folder)}
	if r.root, err = os.OpenRoot(folder); err == nil {
		r.History, err = history.Open(ctx, &job.Job{Path: filepath.Join(folder, name+job.Suffix)})
	}
	if err != nil {
		r.remove()
		return nil, err
	}
	return r, nil
}

// Close removes the folder.
func (r *room) Close() {
	r.History.Close()
	_ = r.root.Close()
	r.remove()
}

// restore adds a run to the room's history. Several goroutines call read.
func (r *room) restore(
	ctx context.Context,
	summary []byte,
	parts []store.Hash,
	read func(store.Hash) ([]byte, error),
) error {
	return r.Restore(ctx, summary, func(sink store.Sink) error {
		return parallel.Share(ctx, len(parts), func(ctx context.Context, _, i int) error {
			contents, err := read(parts[i])
			if err == nil {
				_, err = sink.Blob(ctx, contents)
			}
			return err
		})
	})
}

func (r *room) write(name string, fill func(io.Writer) error) error {
	if err := r.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := r.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = fill(file)
	return errors.Join(err, file.Close())
}

// placeLists puts a run's lists beside the job, and takes away any other's.
func (r *room) placeLists(lists audit.Texts) error {
	for list, path := range audit.Paths(r.Job) {
		name := filepath.Base(path)
		err := r.root.RemoveAll(name)
		if text, had := lists[list]; had && err == nil {
			err = r.root.WriteFile(name, text, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copier copies the member of a pack that is one of a run's files.
type copier func(ctx context.Context, to io.Writer, member string) error

// placeInputs writes a run's files, each under its own source, and returns what has the job read them.
func (r *room) placeInputs(ctx context.Context, run *history.Run, copyFile copier) (given []job.Argument, _ error) {
	inputs, err := r.InputsOf(ctx, run)
	if err != nil {
		return nil, err
	}
	files := map[string][]string{}
	for _, input := range inputs {
		name := inputName(run.Date, input)
		if input.SHA256 == "" || slices.Contains(files[input.Source], r.pathOf(name)) {
			continue
		}
		if err := r.write(name, func(to io.Writer) error { return copyFile(ctx, to, name) }); err != nil {
			return nil, err
		}
		files[input.Source] = append(files[input.Source], r.pathOf(name))
	}
	j, _, err := r.JobOf(ctx, run)
	if err != nil {
		return nil, err
	}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		for _, path := range r.pathsFor(j, &source, run, files[source.Name]) {
			given = append(given, job.Argument{Name: source.Name, Path: path})
		}
	}
	return given, nil
}

func (r *room) pathOf(name string) string {
	return filepath.Join(r.root.Name(), filepath.FromSlash(name))
}

// pathsFor returns a source's own folders and globs, moved into the room, since those can name
// tables and columns. If they do not lead to its files there, it returns the files themselves.
func (r *room) pathsFor(j *job.Job, source *job.Source, run *history.Run, files []string) (paths []string) {
	for _, pattern := range source.Patterns {
		path := r.moved(j.Expansions(pattern, run.Date), inputFolder(run.Date, source.Name))
		if path == "" {
			return files
		}
		paths = append(paths, path)
	}
	if paths == nil {
		return files
	}
	return paths
}

// moved returns the first of some paths that leads to files in a folder of the room, or "".
func (r *room) moved(paths iter.Seq[string], folder string) string {
	for path := range paths {
		path = r.pathOf(folder + "/" + localName(path))
		if found, _ := filepath.Glob(path); found != nil {
			return path
		}
	}
	return ""
}

// withoutFolder leaves the room out of a message.
func (r *room) withoutFolder(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.ReplaceAll(err.Error(), r.root.Name()+string(filepath.Separator), ""))
}
