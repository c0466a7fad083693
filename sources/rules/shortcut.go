package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// shortcut lets a scan start from the rows that a group has made, without reading the input again.
type shortcut struct {
	step   int
	groups *outcomes
	// folder is set if it still has them all.
	folder *folder
	// slots splits one of those rows into a worker's cells.
	slots *table.Projection
	// tallies account, for each part, for the steps up to and with the group.
	tallies []tally
	sizes   []int64
}

// newShortcut returns that to the groups of a step, given the tallies of the pass that found them.
// There is none if rows are rejected before it and may be after it, since only one scan can order those.
func (p *program) newShortcut(step int, groups *outcomes, whole *folder, tallies []tally) *shortcut {
	rejected := slices.ContainsFunc(tallies, func(t tally) bool { return len(t.kept) > 0 })
	if rejected && slices.ContainsFunc(p.stages[step+1:], (*stage).works) {
		return nil
	}
	sizes := make([]int64, len(tallies))
	for part := range tallies {
		count := &tallies[part].counts[step]
		count.filtered = count.in
		for _, block := range groups.ofPart(part) {
			count.filtered -= block.count
			sizes[part] += int64(block.size)
		}
	}
	part := table.Part{Fields: slices.Repeat([]int{-1}, len(p.slots))}
	for field, c := range p.stages[step].after {
		part.Fields[c.slot] = field
	}
	return &shortcut{step, groups, whole, part.ProjectAll(), tallies, sizes}
}

// final reports whether the groups are the program's output as they stand.
func (s *shortcut) final(p *program) bool {
	sameSlot := func(a, b column) bool { return a.slot == b.slot }
	return !slices.ContainsFunc(p.stages[s.step+1:], (*stage).works) &&
		slices.EqualFunc(p.stages[s.step].after, p.last, sameSlot) &&
		s.groups.largest <= table.MaxRowBytes
}

// resume takes each of a block of groups through a chain, in the place of its first row.
func (w *worker) resume(groups *outcomeBlock, slots *table.Projection, chain op) error {
	part := groups.id.part()
	w.origin = w.program.input.Parts[part].Origin
	w.at = position{part: part, block: groups.id.order(), row: -1}
	w.row = nil
	w.splitter.Start(slots, &groups.Block)
	for i, span := range groups.Rows {
		if row := groups.spots[i].row(); row != w.at.row {
			w.at.row = row
			clear(w.visits)
		}
		w.span = span
		w.line = int(span.Line)
		w.cells = w.splitter.Split(span)
		w.forget()
		if err := chain(w); err != nil {
			return err
		}
	}
	return nil
}
