package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// stage is one pass's matching of the rows that no key pairs.
type stage struct {
	*plan
	progress *table.Progress
	sides    []*match.Side
	// held has, by source and row, what alignment held back. It is nil if no key aligns the rows.
	held    [][]*Record
	layouts []*match.Layout

	// books is set if the rows have amounts.
	books *books

	// disk, if set, is that of the result.
	disk  *scratch.Disk
	found *match.Found
	// unpaired has the open rows that alignment paired among some of the sources.
	unpaired [][]match.Row
	// lapsed has what is left of the rows of each decision that does not apply.
	lapsed map[string][]match.Row
}

// holdBack keeps a row for matching, if it lacks a partner or has an empty key, and reports whether it did.
func (w *worker) holdBack(present SourceSet, occurrence int) bool {
	p := w.plan
	if present == p.all && w.allIdentical(present) {
		return false
	}
	first := &w.rows[present.First()]
	hold := func(in SourceSet, occurrence int) {
		w.tally.held = append(w.tally.held, w.store.save(&draft{rows: w.rows, in: in, occurrence: occurrence}))
	}
	// Two rows that both lack their key are no pair for that.
	if p.options.Match.On() && w.lacksKey(first) {
		for s := range present.All() {
			hold(1<<s, 0)
		}
		return true
	}
	isDuplicate := occurrence > 0 && w.group.sources != present
	if present != p.all && !isDuplicate {
		hold(present, occurrence)
	}
	return present != p.all && !isDuplicate
}

func (w *worker) lacksKey(r *row) bool {
	w.parser.Reset()
	for i, cell := range w.keySplitter.Split(r.view.key, r.bytes) {
		if len(w.parser.Value(&w.plan.readings[r.view.source][w.plan.key[i]], cell).Text) > 0 {
			return false
		}
	}
	return true
}

// matchRest matches the rows that a pass held back, or all of them, and adds what comes of that to its tally.
func (p *plan) matchRest(ctx context.Context, found *tally, progress *table.Progress) error {
	s := &stage{plan: p, progress: progress}
	if p.matching.itemised {
		for _, whole := range p.matching.whole {
			side := *whole
			s.sides = append(s.sides, &side)
		}
	} else if err := s.takeHeld(ctx, found.held); err != nil {
		return err
	}
	found.held = nil
	if s.isLarge() {
		found.startOverflow()
	}
	s.disk = found.overflow.onDisk()
	if p.matchesAmounts() {
		if err := s.openBooks(ctx); err != nil {
			return err
		}
	}
	for _, side := range s.sides {
		layout, err := match.NewLayout(side, p.matching.passes)
		if err != nil {
			return err
		}
		s.layouts = append(s.layouts, layout)
	}
	decided, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	if len(s.sides) == 2 {
		err = s.matchTwo(ctx, decided)
	} else {
		err = s.matchMany(ctx, decided)
	}
	if err != nil {
		return err
	}
	s.closeBooks()
	if err := s.judgeAll(ctx, found); err != nil {
		return err
	}
	return p.matching.disk.Err()
}

// isLarge reports whether the result would not fit in memory, if every row stayed open.
func (s *stage) isLarge() bool {
	const bytesPerRow = 1000
	rows := 0
	for source := range s.sides {
		rows += s.loose(source)
	}
	return scratch.Shares(bytesPerRow*int64(rows)) > 1
}

// takeHeld makes the sides of the rows that alignment held back, in the order of their files.
func (s *stage) takeHeld(ctx context.Context, held []*Record) error {
	s.held = make([][]*Record, len(s.sources))
	for _, record := range held {
		for source := range record.In.All() {
			s.held[source] = append(s.held[source], record)
		}
	}
	byLikeness := slices.ContainsFunc(
		s.matching.passes.Passes,
		func(p match.Pass) bool { return p.Kind == match.Likeness },
	)
	for source, records := range s.held {
		slices.SortFunc(records, func(a, b *Record) int {
			x, y := a.row(source), b.row(source)
			return cmp.Or(x.view.part-y.view.part, x.line-y.line, slices.Compare(x.bytes, y.bytes))
		})
		side := s.newSide(source)
		addRecords(side, source, records, func(v *view) int { return v.part })
		// What is rare, and what is merely of one family, only the paired rows can show.
		if byLikeness && len(records) > 0 && len(records) < len(held) {
			if err := side.AddPaired(ctx, s.sources[source].Table); err != nil {
				return err
			}
		}
		s.sides = append(s.sides, side)
	}
	return nil
}

// addRecords adds a source's rows of some records to a side.
func addRecords(side *match.Side, source int, records []*Record, partOf func(*view) int) {
	var block table.Block
	for i, record := range records {
		r := record.row(source)
		start := uint32(len(block.Data))
		block.Data = append(block.Data, r.bytes...)
		block.Rows = append(block.Rows, table.Span{Start: start, End: uint32(len(block.Data)), Line: uint32(r.line)})
		if i+1 == len(records) || records[i+1].row(source).view != r.view || len(block.Data) > table.BlockSize {
			side.Add(partOf(r.view), block)
			block = table.Block{}
		}
	}
}

func (s *stage) input(first, second *match.Side) *match.Input {
	return &match.Input{
		Sides:      [2]*match.Side{first, second},
		Rules:      s.matching.passes,
		Calendar:   s.options.Match.Calendar,
		Tolerance:  s.matching.tolerance,
		Progress:   s.progress,
		ResultDisk: s.disk,
	}
}

func (s *stage) matchTwo(ctx context.Context, decided []decided) (err error) {
	in := s.input(s.sides[0], s.sides[1])
	for _, d := range decided {
		if d.Apart {
			in.Apart = append(in.Apart, d.rows)
			continue
		}
		for _, row := range d.rows {
			s.sides[row.Source].Taken.Put(int(row.Index), true)
		}
	}
	s.setAside()
	if s.found, err = match.Run(ctx, in); err != nil {
		return err
	}
	readers := s.newReaders()
	for _, d := range decided {
		if !d.Apart {
			s.found.Add(match.Match{Pass: match.Hand, Confirmed: true}, d.rows,
				match.Detail{Gap: gapOf(readers, d.rows), Decision: d.ID})
		}
	}
	return nil
}

func (s *stage) newReaders() []*match.Reader {
	readers := make([]*match.Reader, len(s.layouts))
	for source, layout := range s.layouts {
		readers[source] = layout.NewReader()
	}
	return readers
}

// gapOf returns the second source's amount in some rows, less the first's.
func gapOf(readers []*match.Reader, rows []match.Row) (gap match.Amount) {
	for _, row := range rows {
		readers[row.Source].Seek(int(row.Index))
		amount, _ := readers[row.Source].Amount()
		if row.Source == 0 {
			amount = amount.Negated()
		}
		gap = gap.Plus(amount)
	}
	return gap
}

// loose is how many of a source's rows are to be matched. Any after them are paired ones.
func (s *stage) loose(source int) int {
	if s.held != nil {
		return len(s.held[source])
	}
	return s.sides[source].Len()
}

func (s *stage) rowAt(source, index int) match.Row {
	_, line, _ := s.sides[source].Row(index)
	return match.Row{Index: int32(index), Line: int32(line), Source: uint8(source)}
}

// row returns a row as the engine has it.
func (s *stage) row(of match.Row) row {
	part, line, bytes := s.sides[of.Source].Row(int(of.Index))
	return row{view: s.views[of.Source][part], bytes: bytes, line: line}
}
