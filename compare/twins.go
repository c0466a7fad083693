package compare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Twins are rows that the rules of all sources would make identical, under a key that no other
// row has. A pass would only count them, so they are found before they are made, where that is
// possible: among the rows that the same rules are given, or in the tables of the groups.

// withoutTwins returns the tables without their twins, and how many those are.
func (p *plan) withoutTwins(
	ctx context.Context,
	tables []*table.Table,
	progress *table.Progress,
) ([]*table.Table, int, error) {
	if !p.onlyCountsIdentical() || !p.hasOneShape() {
		return tables, 0, nil
	}
	if groups := rules.GroupsOf(tables); groups != nil && p.keyIsThatOf(groups) {
		return groups.Sift(ctx, p.newKeySeer())
	}
	twins := rules.TwinsOf(tables)
	if twins == nil {
		return tables, 0, nil
	}
	if s := p.newTwinSifter(twins, progress); s != nil {
		// A fault shows again in the pass, and in its proper order.
		if rest, count, err := s.sift(ctx); err == nil {
			return rest, count, nil
		}
		// The keys that it read may be those of rows that the rules leave out.
		clear(p.sightings)
		clear(p.keyKinds)
	}
	return tables, 0, ctx.Err()
}

// hasOneShape reports whether rows with the same bytes are identical, whatever parts they are in.
func (p *plan) hasOneShape() bool {
	return !slices.ContainsFunc(slices.Concat(p.views...), func(v *view) bool { return v.shape != 0 })
}

// keyIsThatOf reports whether the key tells apart just the rows that some groups do.
func (p *plan) keyIsThatOf(groups *rules.Groups) bool {
	readings := groups.KeyReadings()
	isOther := func(c int) bool { return p.at[0][c] >= len(readings) || p.readings[0][c] != readings[p.at[0][c]] }
	return len(p.key) == len(readings) && !slices.ContainsFunc(p.key, isOther)
}

// newKeySeer notes of the keys of some groups what a pass does.
func (p *plan) newKeySeer() rules.SeeKey {
	parts := make([]int, len(p.key))
	for part, c := range p.key {
		parts[p.at[0][c]] = part
	}
	workers := p.newWorkers(nil)
	return func(worker, column int, kind table.Kind, cell *table.Cell) {
		w := workers[worker]
		w.seeKey(parts[column], kind)
		if !mayBeRounded(cell.Bytes) {
			return
		}
		c := p.key[parts[column]]
		w.parser.Reset()
		for s := range p.sources {
			w.sightKey(s, c, *cell, w.parser.Value(&p.readings[s][c], *cell))
		}
	}
}

// twinSifter aligns the rows that rules are given, as a pass does those that they make.
type twinSifter struct {
	*aligner
	twins *rules.Twins
}

var errFewTwins = errors.New("too few rows are twins")

// newTwinSifter returns nil unless the rules pass the key on, and their inputs are worth sifting in memory.
func (p *plan) newTwinSifter(twins *rules.Twins, progress *table.Progress) *twinSifter {
	const smallest = 64 << 10
	var key []int
	for _, c := range p.key {
		key = append(key, twins.InputColumn(p.at[0][c]))
	}
	if slices.Contains(key, -1) {
		return nil
	}
	var inputs []*table.Table
	views := make([][]*view, len(p.sources))
	layout := twins.Input(0).Parts[0].ProjectAll()
	var size int64
	for source := range p.sources {
		input := twins.Input(source)
		for number, part := range input.Parts {
			if !part.ProjectAll().Same(layout) {
				return nil
			}
			views[source] = append(views[source], &view{source: source, part: number, key: part.Project(key)})
		}
		inputs = append(inputs, input)
		size += input.Size()
	}
	if size < smallest || scratch.Shares(workingFactor*size) > 1 {
		return nil
	}
	return &twinSifter{newAligner(p, inputs, views, progress), twins}
}

func (s *twinSifter) sift(ctx context.Context) (rest []*table.Table, count int, err error) {
	if err := s.checkSample(ctx); err != nil {
		return nil, 0, err
	}
	for _, t := range s.tables {
		s.progress.Expect(t.Size())
	}
	streamed, err := s.holdAllButOne(ctx)
	if err != nil {
		return nil, 0, err
	}
	seekers, err := s.seekTwins(ctx, streamed)
	if err != nil {
		return nil, 0, err
	}
	for _, c := range s.plan.key {
		if sighting := &s.plan.sightings[c]; sighting.rounded.Load() != 0 || sighting.instants.Load() {
			return nil, 0, errFewTwins // only a pass can tell whether those keys get through the rules
		}
	}
	var trials []*rules.Trial
	var left []leftRows
	settled := s.index.noSlots()
	for _, seeker := range seekers {
		trials = append(trials, seeker.trial)
		left = append(left, seeker.left...)
		for i, word := range seeker.settled {
			settled[i] |= word
		}
	}
	rest, count = s.twins.Rest(s.spools(append(left, s.heldRowsBut(settled)...)), trials)
	return rest, count, nil
}

// checkSample fails if most of the first rows that two sources have under one key are not identical.
// In any order of rows, a few times the root of their number have some dozens of keys in common.
func (s *twinSifter) checkSample(ctx context.Context) error {
	w := s.workers[0]
	rows := map[uint64]uint64{}
	pairs, twins := 0, 0
	for source, t := range s.tables[:2] {
		wanted := int(math.Sqrt(float64(t.Size()))) / 2
		err := t.Scan(ctx, 1, func(_, part int, block *table.Block) error {
			for _, span := range block.Rows[:min(wanted, len(block.Rows))] {
				w.keys = w.appendKey(w.keys[:0], s.views[source][part], block.Row(span))
				key, row := xxh3.Hash(w.keys), xxh3.Hash(block.Row(span))
				if source == 0 {
					rows[key] = row
				} else if other, paired := rows[key]; paired {
					pairs++
					if other == row {
						twins++
					}
				}
			}
			wanted -= len(block.Rows)
			if wanted <= 0 {
				return table.ErrStop
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if 2*twins < pairs {
		return errFewTwins
	}
	return nil
}

// seekTwins streams a source past the index, as stream does.
func (s *twinSifter) seekTwins(ctx context.Context, source int) ([]*twinSeeker, error) {
	t := s.tables[source]
	for {
		var seekers []*twinSeeker
		for _, w := range s.workers {
			w.claims, w.contested = s.index.noSlots(), false
			seekers = append(seekers, &twinSeeker{worker: w, trial: s.twins.NewTrial(source), settled: s.index.noSlots()})
		}
		err := t.Scan(ctx, len(seekers), func(worker, part int, block *table.Block) error {
			defer t.Parts[part].Rows.Release(block)
			s.progress.Advance(int64(len(block.Data)))
			return seekers[worker].seek(s.views[source][part], block)
		})
		if err != nil {
			return nil, err
		}
		if !s.gatherClaims() {
			return seekers, nil
		}
		s.progress.Expect(t.Size())
	}
}

// leftRows are copies of some rows that are no twins, in their order.
type leftRows struct {
	view *view
	table.Block
}

func (l *leftRows) add(r *row) {
	start := len(l.Data)
	l.Data = append(l.Data, r.bytes...)
	l.Rows = append(l.Rows, table.Span{Start: uint32(start), End: uint32(len(l.Data)), Line: uint32(r.line)})
}

// twinSeeker is one goroutine's share of streaming.
type twinSeeker struct {
	*worker
	trial *rules.Trial
	// settled has the slots of the twins.
	settled bitset.Set
	left    []leftRows
	// lead is how many more rows have been twins than not.
	lead int
}

func (t *twinSeeker) seek(v *view, block *table.Block) error {
	const patience = 50_000
	t.trial.Start(v.part, block)
	left := leftRows{view: v}
	var l lookups
	streamed := row{view: v}
	for spans := range slices.Chunk(block.Rows, batch) {
		t.fetch(v, block, spans, &l)
		keyStart := 0
		for i, span := range spans {
			streamed.bytes = block.Row(span)
			twin := t.seekKey(&l, i, &streamed, t.keys[keyStart:t.keyEnds[i]]) && l.unique(i) &&
				t.inEverySource(ref(l.Slots[i]), &streamed)
			keyStart = t.keyEnds[i]
			if twin {
				var err error
				if twin, err = t.trial.Settles(span); err != nil {
					return err
				}
			}
			if twin {
				t.settled[l.Places[i]/64] |= 1 << (l.Places[i] % 64)
			} else {
				streamed.line = block.Line + int(span.Line)
				left.add(&streamed)
			}
		}
		t.claim(&l, len(spans))
	}
	if len(left.Rows) > 0 {
		t.left = append(t.left, left)
	}
	t.lead += len(block.Rows) - 2*len(left.Rows)
	if t.lead < -patience {
		return errFewTwins
	}
	return nil
}

// inEverySource reports whether the rest of a chain that has no repeats has a streamed row too.
func (t *twinSeeker) inEverySource(r ref, streamed *row) bool {
	for range len(t.plan.sources) - 2 {
		if r = t.index.next(r); r == 0 {
			return false
		}
		if held := t.index.row(r); !identical(&held, streamed) {
			return false
		}
	}
	return true
}

// heldRowsBut returns the rows in the index, but for those of some slots.
func (s *twinSifter) heldRowsBut(settled bitset.Set) (left []leftRows) {
	x := s.index
	x.judged = settled
	var refs []ref
	for first := 0; first < len(x.slots); first += 64 {
		for others := x.unjudged(first); others != 0; others &= others - 1 {
			for r := ref(x.slots[first+bits.TrailingZeros64(others)]); r != 0; r = x.next(r) {
				refs = append(refs, r)
			}
		}
	}
	slices.Sort(refs)
	for i, r := range refs {
		held := x.row(r)
		if i == 0 || r>>pageBits != refs[i-1]>>pageBits {
			left = append(left, leftRows{view: held.view})
		}
		left[len(left)-1].add(&held)
	}
	return left
}

// spools returns some rows by source and part, in the order of their lines.
func (s *twinSifter) spools(left []leftRows) [][]table.Spool {
	slices.SortFunc(left, func(a, b leftRows) int { return cmp.Compare(a.Rows[0].Line, b.Rows[0].Line) })
	spools := make([][]table.Spool, len(s.tables))
	for source, t := range s.tables {
		spools[source] = make([]table.Spool, len(t.Parts))
	}
	for _, some := range left {
		spools[some.view.source][some.view.part].AddBlock(some.Block)
	}
	return spools
}
