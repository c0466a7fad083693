package tableset

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/sources"
)

// Plan is the tables of a request, found and paired, and not yet compared. Close it when done.
type Plan struct {
	Request reconcile.Request
	// Job is the whole job, under the request's overrides.
	Job *job.Job
	// Pairs are in the order of their names. They are nil if the sources are one table each.
	Pairs []*job.Pair
	// Skipped names the tables that the job or the flags leave out.
	Skipped []string
	Notes   []note.Note

	shelf *sources.Shelf
}

// Many reports whether the sources hold many tables.
func (p *Plan) Many() bool { return p.Pairs != nil }

// Close releases what was opened to list the tables.
func (p *Plan) Close() { p.shelf.Close() }

// Find lists the tables of a request's sources, and pairs them.
func Find(ctx context.Context, request reconcile.Request) (*Plan, error) {
	j, err := request.Effective()
	if err != nil {
		return nil, err
	}
	p := &Plan{Request: request, Job: j, shelf: new(sources.Shelf)}
	pairs := map[string]*job.Pair{}
	for _, source := range j.Sources {
		paths, _, _ := j.Resolve(&source, request.AsOf)
		if len(paths) != 1 || request.Recorded != nil {
			return p, nil
		}
		files, err := os.ReadDir(paths[0])
		if err != nil {
			return p, nil //nolint:nilerr // it is no folder
		}
		for _, file := range files {
			name := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
			if pairs[name] == nil {
				pairs[name] = &job.Pair{Name: name, Locations: map[string]*sources.Location{}}
			}
			pairs[name].Locations[source.Name] = &sources.Location{Paths: []string{filepath.Join(paths[0], file.Name())}}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		p.Pairs = append(p.Pairs, pairs[name])
	}
	return p, ctx.Err()
}
