// Package reconcile executes a job: it opens the sources and compares them.
package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/job"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/input"
)

// Compare reads a job's sources as of a date, and compares them.
func Compare(ctx context.Context, j *job.Job, asOf time.Time, progress *table.Progress) (*compare.Result, error) {
	opened, err := openAll(ctx, j, asOf, progress)
	defer closeAll(opened)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkDistinct(j, opened), checkSheets(j, opened)); err != nil {
		return nil, err
	}
	named := make([]compare.Source, len(opened))
	for i, source := range opened {
		named[i] = compare.Source{Name: j.Sources[i].Name, Table: source.Table}
	}
	return compare.Run(ctx, named, j.Compare, progress)
}

// openAll opens the sources side by side. Of several errors it returns the first
// source's, so that the same input always gives the same message.
func openAll(ctx context.Context, j *job.Job, asOf time.Time, progress *table.Progress) ([]*sources.Opened, error) {
	files := make([][]string, len(j.Sources))
	options := make([]sources.Options, len(j.Sources))
	piped := 0
	for i := range j.Sources {
		var err error
		if files[i], options[i], err = j.Resolve(&j.Sources[i], asOf); err != nil {
			return nil, err
		}
		if slices.Contains(files[i], input.Stdin) {
			piped++
		}
	}
	if piped > 1 {
		return nil, errors.New("only one source can be standard input; give the others as files")
	}
	opened, errs := make([]*sources.Opened, len(files)), make([]error, len(files))
	var group sync.WaitGroup
	for i := range j.Sources {
		options[i].Layout.Expect = j.Compare.Key
		group.Go(func() { opened[i], errs[i] = sources.Open(ctx, files[i], options[i], progress) })
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return opened, err
		}
	}
	return opened, nil
}

func closeAll(opened []*sources.Opened) {
	for _, source := range opened {
		if source != nil {
			_ = source.Close() // nothing was written
		}
	}
}

// checkDistinct refuses two sources that are the same table, which would always match.
func checkDistinct(j *job.Job, opened []*sources.Opened) error {
	same := func(a, b *table.Part) bool {
		x, y := a.Origin, b.Origin
		return x.Sheet == y.Sheet && (x.File == y.File || output.Same(x.File, y.File))
	}
	for i, source := range opened {
		for k, other := range opened[:i] {
			if a, b := j.Sources[i].Options, j.Sources[k].Options; a.Records != b.Records || a.Query != b.Query {
				continue
			}
			for _, part := range source.Parts {
				if slices.ContainsFunc(other.Parts, func(p *table.Part) bool { return same(p, part) }) {
					return fmt.Errorf("%s: sources %s and %s are the same file, so they would always match; give two files, or two sheets with --sheet SOURCE=NAME",
						part.Origin, words.Quote(j.Sources[k].Name), words.Quote(j.Sources[i].Name))
				}
			}
		}
	}
	return nil
}

// SheetChoice is the error of workbooks that each have several filled sheets.
// Comparing only the first would look like a verdict on the whole workbooks.
type SheetChoice struct {
	// Source is the first of them, with its file and its filled sheets.
	Source, File string
	Sheets       []string
}

func (e *SheetChoice) Error() string {
	return fmt.Sprintf("%s: this workbook has the sheets %s, and another source has several too; choose with --sheet NAME, or --sheet SOURCE=NAME",
		e.File, words.QuoteAll(e.Sheets))
}

func checkSheets(j *job.Job, opened []*sources.Opened) error {
	var first *SheetChoice
	for i, source := range opened {
		switch {
		case source.Sheets == nil:
		case first != nil:
			return first
		default:
			first = &SheetChoice{Source: j.Sources[i].Name, File: source.Parts[0].Origin.File, Sheets: source.Sheets}
		}
	}
	return nil
}
