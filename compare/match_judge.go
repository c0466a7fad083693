package compare

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// matchJudge is one goroutine's share of judging what the stage found.
type matchJudge struct {
	*worker
	*labeller
	open   []OpenRow
	gaps   []MatchGap
	packed [][]byte // by source
	spans  []table.Span
}

// judgeAll compares the rows that were paired, and makes a record of each gap and each open row.
func (s *stage) judgeAll(ctx context.Context, into *tally) error {
	s.planItems()
	judges := make([]*matchJudge, parallel.Workers())
	for i := range judges {
		judges[i] = &matchJudge{
			worker:   newWorker(s.plan, nil, 0),
			labeller: s.newLabeller(),
			packed:   make([][]byte, len(s.sides)),
		}
		judges[i].store.disk = s.disk
	}
	found := s.found
	each := func(n int, do func(j *matchJudge, i int)) error {
		return parallel.Share(ctx, (n+keptRows-1)/keptRows, func(_ context.Context, worker, chunk int) error {
			for i := chunk * keptRows; i < min((chunk+1)*keptRows, n); i++ {
				do(judges[worker], i)
			}
			return nil
		})
	}
	if err := each(len(found.Matches), func(j *matchJudge, i int) { j.judgeAndKeep(i) }); err != nil {
		return err
	}
	if err := each(len(found.Open), func(j *matchJudge, i int) { j.judgeRows(found.Open[i:i+1], nil) }); err != nil {
		return err
	}
	if err := each(len(s.unpaired), func(j *matchJudge, i int) { j.judgeRows(s.unpaired[i], nil) }); err != nil {
		return err
	}
	m := s.newMatching()
	s.addBooks(m, judges)
	first := len(into.records)
	for _, j := range judges {
		into.add(j.tally)
		into.overflow.holdViewsOf(&j.store)
		m.Open = scratch.Concat(s.disk, m.Open, j.open)
	}
	slices.SortFunc(m.Open, func(a, b OpenRow) int { return byRow(a.Row, b.Row) })
	numberCopies(into.records[first:], s.disk)
	into.matching, into.matchNotes, into.misread = m, s.notes(), found.Misread
	if !s.options.Match.KeepRows {
		return nil
	}
	return s.keepRows(ctx, m, judges)
}

func (s *stage) newMatching() *Matching {
	m := &Matching{
		Rules:     s.matching.rules,
		Inferred:  s.options.Match.On() && s.options.Match.Rules == nil,
		Itemised:  s.matching.itemised,
		Decimals:  s.found.Decimals,
		Matches:   s.found.Matches,
		Lapsed:    slices.Sorted(maps.Keys(s.lapsed)),
		Remains:   s.lapsed,
		decisions: s.options.Match.Decisions,
		rows:      s.found.Rows,
		details:   s.found.Details,
		spans:     make([][]partSpan, len(s.sides)),
	}
	if m.Rules.ByAmount() {
		m.Accounts = s.found.Accounts
	}
	for source, side := range s.sides {
		for first, part := range side.PartStarts() {
			m.spans[source] = append(m.spans[source], partSpan{int32(first), s.matching.items.views[source][part]})
		}
	}
	return m
}

func (s *stage) keepRows(ctx context.Context, m *Matching, judges []*matchJudge) error {
	m.kept = make([][]table.Block, len(s.sides))
	for source := range s.sides {
		blocks := make([]table.Block, (s.loose(source)+keptRows-1)/keptRows)
		m.kept[source] = blocks
		err := parallel.Share(ctx, len(blocks), func(_ context.Context, worker, n int) error {
			j := judges[worker]
			data, spans := j.packed[source][:0], j.spans[:0]
			for index := n * keptRows; index < min((n+1)*keptRows, s.loose(source)); index++ {
				start := uint32(len(data))
				data = j.appendRow(data, []match.Row{{Index: int32(index), Source: uint8(source)}})
				spans = append(spans, table.Span{Start: start, End: uint32(len(data))})
			}
			blocks[n] = (&table.Block{Data: data, Rows: spans}).CopyTo(s.disk)
			j.packed[source], j.spans = data, spans
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *matchJudge) judgeMatch(m *match.Match) {
	if !m.Confirmed {
		return
	}
	p, t := j.plan, j.tally
	rows := j.stage.found.Rows[m.From:m.To]
	var gap match.Amount
	if m.Detail > 0 {
		gap = j.stage.found.Details[m.Detail-1].Gap
	}
	firsts := 0
	for _, row := range rows {
		firsts += 1 - min(1, int(row.Source))
	}
	isPair := len(rows) == 2 && firsts == 1
	switch {
	case isPair && gap.IsZero() && len(p.checks) == 0 && p.matching.itemised && !p.options.EveryRow:
		t.everywhere++
		t.amounts.Compared++
	case isPair || len(p.sources) > 2:
		j.judgeRows(rows, m)
	case 2*firsts == len(rows) && j.pairOff(rows, firsts, m):
	default:
		j.judgeGroup(rows, firsts, gap)
	}
}

// pairOff judges as pairs the rows of a match that are as many on each side and have one amount,
// and reports whether they are such. Rows that are equal in the compared columns go together.
func (j *matchJudge) pairOff(rows []match.Row, firsts int, m *match.Match) bool {
	p := j.plan
	type compared struct {
		match.Row
		value, raw uint64
	}
	amounts := map[match.Amount]bool{}
	all := make([]compared, len(rows))
	for i, own := range rows {
		j.readers[own.Source].Seek(int(own.Index))
		amount, _ := j.readers[own.Source].Amount()
		amounts[amount] = true
		r := j.row(own)
		all[i] = compared{Row: own, raw: xxh3.Hash(r.bytes)}
		j.worker.parser.Reset()
		for c, cell := range j.keySplitter.Split(r.view.checked, r.bytes) {
			all[i].value = xxh3.HashSeed(j.pairingValue(r.view.source, &p.checks[c], cell).Text, all[i].value)
		}
	}
	if len(amounts) > 1 {
		return false
	}
	byValue := func(a, b compared) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.raw, b.raw)) }
	first, second := all[:firsts], all[firsts:]
	slices.SortFunc(first, byValue)
	slices.SortFunc(second, byValue)
	var rest [2][]match.Row
	for len(first)+len(second) > 0 {
		switch {
		case len(second) == 0 || len(first) > 0 && first[0].value < second[0].value:
			rest[0], first = append(rest[0], first[0].Row), first[1:]
		case len(first) == 0 || second[0].value < first[0].value:
			rest[1], second = append(rest[1], second[0].Row), second[1:]
		default:
			j.judgeRows([]match.Row{first[0].Row, second[0].Row}, m)
			first, second = first[1:], second[1:]
		}
	}
	for i := range rest[0] {
		j.judgeRows([]match.Row{rest[0][i], rest[1][i]}, m)
	}
	return true
}

// judgeRows judges at most one row of each source. m is their match, or nil if they are open.
func (j *matchJudge) judgeRows(rows []match.Row, m *match.Match) {
	w, p := j.worker, j.plan
	var present SourceSet
	occurrence := 0
	for _, own := range rows {
		w.rows[own.Source] = j.row(own)
		present |= 1 << own.Source
	}
	if j.held != nil {
		occurrence = j.held[rows[0].Source][rows[0].Index].Occurrence
	}
	w.group.sources = present
	w.findDifferences(present, occurrence)
	before := len(w.found)
	switch {
	case m == nil:
		w.tally.amounts.Uncompared++
	case p.matching.rules.ByAmount():
		j.judgeGap(rows[:1], rows[1:])
	case m.Pass != match.Hand && !p.matching.itemised:
		j.judgeKeys(present)
	}
	if len(w.found) > before &&
		!slices.ContainsFunc(w.found[:before], func(d Difference) bool { return d.Kind.OfCell() }) {
		w.tally.differentRows++
	}
	if len(w.found) == 0 && !p.options.EveryRow {
		return
	}
	w.seeRecord(present)
	var record *Record
	if p.matching.itemised {
		for i, own := range rows {
			j.pack(int(own.Source), rows[i:i+1])
		}
		record = j.recordItems(present)
	} else {
		record = w.record(w.rows, present, occurrence)
	}
	if present != p.all {
		for _, own := range rows {
			j.open = scratch.Append(j.disk, j.open, OpenRow{own, record})
		}
	}
}

// judgeKeys finds the key cells that differ in rows which were matched by something else.
func (j *matchJudge) judgeKeys(present SourceSet) {
	w, p := j.worker, j.plan
	for s := range present.All() {
		w.cells[s] = w.splitters[s].Split(w.rows[s].view.key, w.rows[s].bytes)
	}
	own := p.matching.rules.Of(p.sources[present.First()].Name).Own
	for i, c := range p.key {
		w.parser.Reset()
		w.values = w.values[:0]
		for s := range present.All() {
			w.values = append(w.values, w.parser.Value(&p.readings[s][c], w.cells[s][i]))
		}
		if w.parser.AllEqual(w.values) || table.FindName(own, p.columns[c].Name) >= 0 {
			continue
		}
		w.tally.columns[c].Add(CellCounts{Compared: 1, Different: 1})
		w.found = append(w.found, Difference{Column: c, In: present, Outliers: valueOutliers(w.values, present, nil)})
	}
	slices.SortStableFunc(w.found, func(a, b Difference) int { return a.Column - b.Column })
}

// judgeGap adds the difference between the amounts of each source's rows, if they have one.
func (j *matchJudge) judgeGap(first, second []match.Row) {
	p, counts := j.plan, &j.tally.amounts
	from, to := gapOf(j.readers, first).Negated(), gapOf(j.readers, second)
	counts.Compared++
	switch {
	case from == to:
	case p.matching.tolerance.Allows([]table.Value{from.Value(), to.Value()}):
		counts.Tolerated++
	default:
		counts.Different++
		column := len(p.columns) + slices.Index(p.matching.items.names, ItemAmount)
		j.found = append(j.found, Difference{Column: column, In: p.all})
	}
}

// judgeGroup judges the sum of a match of several rows. Their other cells have no counterparts.
func (j *matchJudge) judgeGroup(rows []match.Row, firsts int, gap match.Amount) {
	w, p := j.worker, j.plan
	w.tally.grouped[0] += firsts
	w.tally.grouped[1] += len(rows) - firsts
	if 0 < firsts && firsts < len(rows) {
		w.tally.groups++
	}
	if gap.IsZero() {
		w.tally.amounts.Compared++
		return
	}
	w.found = w.found[:0]
	if j.judgeGap(rows[:firsts], rows[firsts:]); len(w.found) == 0 {
		return
	}
	w.tally.differentRows++
	for source, own := range [][]match.Row{rows[:firsts], rows[firsts:]} {
		if len(own) > 0 {
			// The sum is named after one of its rows, which must not depend on their order.
			own = slices.SortedFunc(
				slices.Values(own),
				func(a, b match.Row) int { return bytes.Compare(j.row(a).bytes, j.row(b).bytes) },
			)
			j.pack(source, own)
		}
	}
	if firsts == 0 || firsts == len(rows) {
		lacking := 1 - int(rows[0].Source)
		j.packed[lacking] = j.appendZero(j.packed[lacking][:0])
		w.rows[lacking] = row{view: p.matching.items.views[lacking][0], bytes: j.packed[lacking]}
	}
	j.recordItems(p.all)
}

// pack makes a source's row the one that stands for some rows, with their item cells.
func (j *matchJudge) pack(source int, rows []match.Row) {
	r := j.row(rows[0])
	j.packed[source] = j.appendRow(j.packed[source][:0], rows)
	j.rows[source] = row{view: j.matching.items.views[source][r.view.part], bytes: j.packed[source], line: r.line}
}

func (j *matchJudge) recordItems(present SourceSet) *Record {
	w := j.worker
	w.otherKey = j.labeller.appendKey(w.otherKey[:0], &w.rows[present.First()])
	record := w.store.save(&draft{rows: w.rows, in: present, key: w.otherKey, differences: w.found})
	w.tally.records = scratch.Append(nil, w.tally.records, record)
	return record
}

// numberCopies gives occurrences to the records that have one key and none yet, in the order of their contents.
func numberCopies(records []*Record, onDisk *scratch.Disk) {
	putInOrder(records, records, onDisk)
	for same := range byKeys(records) {
		// Those without an occurrence come first.
		copies := same[:sort.Search(len(same), func(i int) bool { return same[i].Occurrence > 0 })]
		if len(copies) < 2 {
			continue
		}
		slices.SortFunc(copies, func(a, b *Record) int {
			x, y := a.row(a.In.First()), b.row(b.In.First())
			return cmp.Or(bytes.Compare(x.bytes, y.bytes), byPlace(&member{row: x}, &member{row: y}))
		})
		for i, record := range copies {
			record.Occurrence = i + 1
		}
	}
}
