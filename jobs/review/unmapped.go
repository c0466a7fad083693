package review

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

// Unmapped is a request that cannot be carried out until its sources have a column name in common.
type Unmapped struct {
	Job *job.Job
	// Sources go with the job's.
	Sources []*mapping.Source

	session *Session
	request reconcile.Request
}

// Unmapped studies the columns of a request that failed. It returns nil unless mapping them is the remedy.
func (s *Session) Unmapped(
	ctx context.Context,
	request reconcile.Request,
	failure error,
	progress *table.Progress,
) *Unmapped {
	if !errors.As(failure, new(compare.ColumnError)) {
		return nil
	}
	j, err := request.Effective()
	if err != nil || j.Repeatable() != nil {
		return nil
	}
	f := feeds.Open(j, request.AsOf, progress)
	defer f.Close()
	tables, err := f.Tables(ctx)
	if err != nil {
		return nil
	}
	var headers [][]string
	for _, t := range tables {
		headers = append(headers, t.Names())
	}
	if shareAName(headers) || slices.ContainsFunc(headers, func(names []string) bool { return len(names) == 0 }) {
		return nil
	}
	sources, err := mapping.Study(ctx, tables, progress)
	if err != nil {
		return nil // the first failure stands
	}
	return &Unmapped{Job: j, Sources: sources, session: s, request: request}
}

func shareAName(headers [][]string) bool {
	return slices.ContainsFunc(headers[0], func(name string) bool {
		return !slices.ContainsFunc(headers, func(names []string) bool { return table.FindName(names, name) < 0 })
	})
}

// Aligns reports whether some renames, which go by source, give all the sources a column in common.
func (u *Unmapped) Aligns(renames [][]mapping.Match) bool {
	headers := make([][]string, len(u.Sources))
	for s, source := range u.Sources {
		for _, column := range source.Columns {
			headers[s] = append(headers[s], column.Name)
		}
		for _, m := range renames[s] {
			headers[s] = append(headers[s], m.To)
		}
	}
	return shareAName(headers)
}

// Renaming returns the edit that makes some renames, which go by source.
func (u *Unmapped) Renaming(renames [][]mapping.Match) job.Edit {
	return func(top *yamlfile.Node) {
		for s, source := range u.Job.Sources {
			job.AddRenames(source.Name, renames[s])(top)
		}
	}
}

// Map compares the sources under an edit that renames some columns, and then writes
// that to the job. Files that have no job get one, with the key that was found.
func (u *Unmapped) Map(ctx context.Context, edit job.Edit, progress *table.Progress) (*Review, error) {
	try := func(key []string) (*Proposal, error) {
		revision, err := u.Job.Revise(edit, job.Draft{Key: key})
		if err != nil {
			return nil, err
		}
		return u.session.try(ctx, revision, u.request, progress)
	}
	p, err := try(u.Job.Compare.Key)
	if err == nil && u.Job.Path == "" && p.After.Result.KeyFound && !p.After.Result.WholeRows {
		key := p.After.Result.KeyNames()
		p.Discard()
		p, err = try(key)
	}
	if err != nil {
		return nil, err
	}
	inForce, err := audit.Revise(p.revision, "mapping of columns", u.session.Editor())
	if err == nil && inForce.Waiting != nil {
		err = errors.New("the mapping is saved, and waits for approval; until then the sources share no column")
	}
	if err != nil {
		p.Discard()
		return nil, err
	}
	return p.After, nil
}
