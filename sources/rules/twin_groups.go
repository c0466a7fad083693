package rules

import (
	"bytes"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
)

// Groups are the outputs of some rules that each end in a group. They still have their tables
// of keys, in which the groups that are identical in all can be found without making their rows.
type Groups struct {
	outputs []*table.Table
	routes  []route
	folders []*folder
}

// GroupsOf returns nil unless the tables are such outputs, with keys that are read alike.
func GroupsOf(outputs []*table.Table) *Groups {
	g := &Groups{outputs: outputs, routes: routesOf(outputs)}
	for _, r := range g.routes {
		if r.from == nil || r.chain != nil || r.from.folder == nil {
			return nil
		}
		g.folders = append(g.folders, r.from.folder)
		own, first := r.from.folder, g.folders[0]
		sameKind := func(a, b aggregate) bool { return a.kind == b.kind }
		if !slices.Equal(own.keyReadings(), first.keyReadings()) ||
			!slices.EqualFunc(own.aggregates, first.aggregates, sameKind) {
			return nil
		}
	}
	if g.folders == nil {
		return nil
	}
	return g
}

func (r *grouper) keyReadings() (readings []table.Reading) {
	for _, c := range r.by {
		readings = append(readings, *r.program.readings[c.slot].OrPlain())
	}
	return readings
}

// KeyReadings says how the columns grouped by were read. They are the first of each output.
func (g *Groups) KeyReadings() []table.Reading { return g.folders[0].keyReadings() }

// SeeKey is shown, on one of the workers, the cells of the keys that are discarded:
// at least one of each kind in each column, and all that may be rounded numbers.
type SeeKey func(worker, column int, kind table.Kind, cell *table.Cell)

// Sift returns the outputs without the groups that are identical in all, and how many those are.
func (g *Groups) Sift(ctx context.Context, see SeeKey) (rest []*table.Table, twins int, err error) {
	finders := table.Apart[twinFinder](parallel.Workers())
	runs := g.folders[0].keys.runs
	err = parallel.Share(ctx, len(runs), func(_ context.Context, worker, i int) error {
		finders[worker].mark(g.folders, runs[i].entries, worker, see)
		return nil
	})
	for i := range finders {
		twins += finders[i].twins
	}
	for s := 0; s < len(g.outputs) && err == nil; s++ {
		var own *table.Table
		own, err = g.rest(ctx, s, finders)
		rest = append(rest, own)
	}
	return rest, twins, err
}

// twinFinder is one goroutine's share of sifting groups.
type twinFinder struct {
	speller
	twins      int
	others     []state
	own, other []byte
	// shown has, by column, a bit for each kind of key cell that has been seen.
	shown []uint8
	// batches go with the folders after the first.
	batches []keyBatch
	_       table.Pad
}

// mark flags the twins among some groups of the first folder, in all the folders.
func (t *twinFinder) mark(folders []*folder, entries run, worker int, see SeeKey) {
	if t.batches == nil {
		t.batches = make([]keyBatch, len(folders)-1)
		t.shown = table.Apart[uint8](len(folders[0].by))
	}
	for len(entries) > 0 {
		var rest run
		for i, f := range folders[1:] {
			rest = t.batches[i].take(entries)
			t.batches[i].seek(&f.keys, f.stateSize())
		}
		entries = rest
		for i, entry := range t.batches[0].records {
			if t.markOne(folders, i) {
				t.twins++
				t.show(folders[0], entry, worker, see)
			}
		}
	}
}

func (t *twinFinder) show(f *folder, entry keyed, worker int, see SeeKey) {
	key := entry.key()
	if state(entry[entry.keyEnd():])[0]&hasCells == 0 && t.shownAlike(key) {
		return
	}
	cells := t.keyCells(f, key, entry.rest())
	for column := range cells {
		see(worker, column, table.Kind(key[0]), &cells[column])
		t.shown[column] |= 1 << key[0]
		_, key = cutSized(key[1:])
	}
}

// shownAlike reports whether each part of a key is of a kind that has been shown, and cannot be a rounded number.
func (t *twinFinder) shownAlike(key []byte) bool {
	for _, shown := range t.shown {
		text, rest := cutSized(key[1:])
		if shown>>(key[0]&7)&1 == 0 || table.MayBeRounded(text) {
			return false
		}
		key = rest
	}
	return true
}

// markOne marks a group of the batch.
func (t *twinFinder) markOne(folders []*folder, i int) bool {
	entry := t.batches[0].records[i]
	own := state(entry[t.batches[0].keyEnds[i]:])
	t.others = t.others[:0]
	for n, f := range folders[1:] {
		other := state(t.batches[n].states[i])
		if other == nil {
			other, _ = f.keys.find(entry)
		}
		if other == nil || !t.identical(entry, folders[0], own, f, other) {
			return false
		}
		t.others = append(t.others, other)
	}
	own[0] |= isTwin
	for _, other := range t.others {
		other[0] |= isTwin
	}
	return true
}

// identical reports whether the groups of one key in two folders become the same row.
func (t *twinFinder) identical(entry keyed, ours *folder, own state, theirs *folder, other state) bool {
	size := ours.stateSize()
	same := own[0]&hasCells == 0 && table.SameBytes(own[:size], other[:size])
	for i := 0; same && len(ours.accumulators) > 0 && i < len(ours.terms); i++ {
		same = own.figure(i).tag() != inFull
	}
	if same {
		return true
	}
	t.own = t.appendRow(t.own[:0], ours, entry.key(), own)
	t.other = t.appendRow(t.other[:0], theirs, entry.key(), other)
	return bytes.Equal(t.own, t.other)
}

// rest returns an output without its twins, and accounts for all its rows as a scan would.
func (g *Groups) rest(ctx context.Context, source int, finders []twinFinder) (*table.Table, error) {
	f, from := g.folders[source], g.routes[source].from
	runs := f.byBlock()
	blocks := make([]outcomeBlock, len(runs))
	err := parallel.Share(ctx, len(runs), func(_ context.Context, worker, i int) error {
		finders[worker].fill(&blocks[i], f, runs[i], isTwin)
		return nil
	})
	if err != nil {
		return nil, err
	}
	spools := make([]table.Spool, len(from.tallies))
	for i := range blocks {
		if len(blocks[i].Rows) > 0 {
			spools[runs[i][0].block.part()].AddBlock(blocks[i].Block)
		}
	}
	for part := range spools {
		all := f.program.newTally()
		all.add(&from.tallies[part])
		own := all.counts[from.step]
		for i := from.step + 1; i < len(all.counts); i++ {
			all.counts[i].in = own.in - own.filtered
		}
		f.program.account(part, all)
	}
	return withRows(g.outputs[source], func(part int) table.Rows { return &spools[part] }), nil
}
