package compare

import (
	"context"
	"slices"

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
	disk *scratch.Disk,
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
	if s := p.newTwinSifter(twins, disk, progress); s != nil {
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
		if !table.MayBeRounded(cell.Bytes) {
			return
		}
		c := p.key[parts[column]]
		w.parser.Reset()
		for s := range p.sources {
			w.sightKey(s, c, *cell, w.parser.Value(&p.readings[s][c], *cell))
		}
	}
}
