package compare

import (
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

// twinSifter aligns the rows that rules are given, as a pass does those that they make.
type twinSifter struct {
	// aligner is that of the partition at hand, and inputs are the whole tables.
	*aligner
	inputs []*table.Table
	twins  *rules.Twins
	trials []*rules.Trial
	left   leftovers
}

var errFewTwins = errors.New("too few rows are twins")

// newTwinSifter returns nil unless the rules pass the key on, and their inputs are worth sifting.
// If those need partitions, what is left of them goes to the disk.
func (p *plan) newTwinSifter(twins *rules.Twins, disk *scratch.Disk, progress *table.Progress) *twinSifter {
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
	for source := range p.sources {
		input := twins.Input(source)
		for number, part := range input.Parts {
			if !part.ProjectAll().Same(layout) {
				return nil
			}
			views[source] = append(views[source], &view{source: source, part: number, key: part.Project(key)})
		}
		inputs = append(inputs, input)
	}
	partitions := partitionsFor(inputs)
	if sizeOfAll(inputs) < smallest || partitions > mostPartitions {
		return nil
	}
	s := &twinSifter{aligner: newAligner(p, inputs, views, progress), inputs: inputs, twins: twins}
	if partitions > 1 {
		s.left.disk = disk
	}
	return s
}

func (s *twinSifter) sift(ctx context.Context) (rest []*table.Table, count int, err error) {
	if err := s.checkSample(ctx); err != nil {
		return nil, 0, err
	}
	err = s.plan.eachPartition(ctx, s.inputs, s.views, s.progress, func(some []*table.Table) error {
		s.aligner = newAligner(s.plan, some, s.views, s.progress)
		return s.siftPartition(ctx)
	})
	if err != nil {
		return nil, 0, err
	}
	spools, err := s.left.spools(ctx, s.inputs)
	if err != nil {
		return nil, 0, err
	}
	rest, count = s.twins.Rest(spools, s.trials)
	return rest, count, nil
}

func (s *twinSifter) siftPartition(ctx context.Context) error {
	streamed, err := s.holdAllButOne(ctx)
	if err != nil {
		return err
	}
	seekers, err := s.seekTwins(ctx, streamed)
	if err != nil {
		return err
	}
	for _, c := range s.plan.key {
		if sighting := &s.plan.sightings[c]; sighting.rounded.Load() != 0 || sighting.instants.Load() {
			return errFewTwins // only a pass can tell whether those keys get through the rules
		}
	}
	settled := s.index.noSlots()
	for _, seeker := range seekers {
		s.trials = append(s.trials, seeker.trial)
		s.left.add(seeker.left)
		for i, word := range seeker.settled {
			settled[i] |= word
		}
	}
	s.left.add(s.heldRowsBut(settled))
	s.index.discard()
	return nil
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
