package compare

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// A guessed key that leaves many rows alone may still be the best. To pair more rows, a rival must be
// unique, and must pair some of those that the pass left alone. Samples rule out the first, and the
// pass's records the second, so most keys are confirmed without reading the sources again.

// rivals looks for a set of columns that may pair more rows than a guessed key.
type rivals struct {
	*keySearch
	// reader is the plan, but reads every candidate as it would read a key.
	reader  plan
	columns []int
	alone   *profile
	// shares are the parts of the sources that further samples may take.
	shares []int64
}

// hasRival reports whether some other set of columns may pair more rows than a key that never repeats.
func (g *keyGuess) hasRival(ctx context.Context, found *tally) (rival bool, err error) {
	p := g.search.plan
	if p.matching != nil || len(g.columns) > mostCandidates {
		return true, nil
	}
	r := &rivals{keySearch: g.search, reader: *p, columns: g.columns, shares: []int64{12, 4}}
	r.reader.readings = nil
	for _, own := range p.readings {
		r.reader.readings = append(r.reader.readings, slices.Clone(own))
	}
	for _, c := range g.columns {
		r.reader.readSerials(c)
	}
	r.alone = r.reader.aloneProfile(found.records, g.columns)
	tried := 0
	eachSet(g.columns, func(set []int) (next onward) {
		tried++
		next, err = r.consider(ctx, set)
		if rival = next == stopSets || tried > mostGuessed; rival {
			return stopSets
		}
		return next
	})
	// A part of the key may repeat a little more than other sets.
	r.duplicates = &leeway{everywhere: true}
	for source := range p.sources {
		r.duplicates.surplus[source] = mostSlips
	}
	for i := 0; i < len(p.key) && len(p.key) > 1 && !rival; i++ {
		var next onward
		next, err = r.consider(ctx, slices.Delete(slices.Clone(p.key), i, i+1))
		rival = next == stopSets
	}
	return rival, err
}

// consider stops the sets at one that may win. One that pairs a few rows by chance
// also repeats by chance, which a larger sample shows.
func (r *rivals) consider(ctx context.Context, set []int) (onward, error) {
	allowed := r.leewayOf(set, nil)
	if !r.samples[0].try(set, allowed).fits {
		return extendSet, nil
	}
	switch among := r.alone.try(set, allowed); {
	case !among.fits:
		return extendSet, nil
	case among.paired == 0:
		return dropSet, nil
	}
	for r.possible(set) {
		if len(r.shares) == 0 || scratch.Shares(r.samples[0].memoryFor(r.plan, len(r.columns))/r.shares[0]) > 1 {
			return stopSets, nil
		}
		blocks := func(t *table.Table) int { return int(2 + t.Size()/table.BlockSize/r.shares[0]) }
		larger, err := r.reader.sampleProfile(ctx, r.columns, blocks)
		if err != nil {
			return stopSets, err
		}
		r.samples = append(r.samples, larger)
		r.shares = r.shares[1:]
	}
	return extendSet, nil
}

// aloneProfile is the profile of the rows that only one source has.
func (p *plan) aloneProfile(records []*Record, columns []int) *profile {
	var splitter table.Splitter
	var parser table.Parser
	chunks := make([][][]uint64, len(p.sources))
	for s := range chunks {
		chunks[s] = make([][]uint64, len(p.columns))
	}
	for _, record := range records {
		if record.In.Len() > 1 {
			continue
		}
		s := record.In.First()
		parser.Reset()
		cells := splitter.Split(record.row(s).view.all, record.row(s).bytes)
		for _, c := range columns {
			chunks[s][c] = append(chunks[s][c], p.hashCell(&parser, s, c, cells[c]))
		}
	}
	pr := p.newProfile()
	for s, chunk := range chunks {
		pr.add(s, chunk, len(chunk[columns[0]]))
	}
	return pr
}
