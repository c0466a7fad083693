package history

import (
	"context"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare"
)

// past is the runs that kept the rows of one source, from its first.
type past struct {
	history *History
	name    string
	runs    []*Run
	read    map[*Run]*rejections
}

// rejected reads a run's rejections when they are first needed, since that takes its whole result.
func (p *past) rejected(ctx context.Context, run *Run) (_ *rejections, err error) {
	if p.read[run] == nil {
		p.read[run], err = p.history.rejectedIn(ctx, run, p.name)
	}
	return p.read[run], err
}

// alwaysRejected returns those of some records whose key was rejected in every run up
// to one. They were in the source's baseline, so they are not new when they get through.
func (p *past) alwaysRejected(
	ctx context.Context,
	upTo *Run,
	result *compare.Result,
	records []*compare.Record,
) ([]*compare.Record, error) {
	for i := slices.Index(p.runs, upTo); i >= 0 && len(records) > 0; i-- {
		rejected, err := p.rejected(ctx, p.runs[i])
		if err != nil {
			return nil, err
		}
		records = rejected.among(result, records)
	}
	return records, nil
}

// leadUp returns the runs before a baseline that last had a row which it rejected.
// Unless all are wanted, rows that stay rejected from then on are not followed back.
func (p *past) leadUp(ctx context.Context, baseline int, all bool) ([]*Run, error) {
	if baseline == 0 {
		return nil, nil
	}
	first, err := p.rejected(ctx, p.runs[baseline])
	if err != nil {
		return nil, err
	}
	staying := slices.Collect(maps.Keys(first.texts))
	var pending []string
	for _, run := range p.runs[baseline+1:] {
		var back []string
		if staying, back, err = p.divide(ctx, run, staying); err != nil {
			return nil, err
		}
		pending = append(pending, back...)
	}
	if all {
		pending = append(pending, staying...)
	}
	var runs []*Run
	for _, run := range slices.Backward(p.runs[:baseline]) {
		var accepted []string
		if pending, accepted, err = p.divide(ctx, run, pending); err != nil {
			return nil, err
		}
		if len(accepted) > 0 {
			runs = slices.Insert(runs, 0, run)
		}
	}
	return runs, nil
}

// divide parts some keys into those that a run rejected, and the others.
func (p *past) divide(ctx context.Context, run *Run, keys []string) (rejected, others []string, err error) {
	if len(keys) == 0 {
		return nil, nil, nil
	}
	found, err := p.rejected(ctx, run)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		if found.texts[key] {
			rejected = append(rejected, key)
		} else {
			others = append(others, key)
		}
	}
	return rejected, others, nil
}
