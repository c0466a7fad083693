package compare

import (
	"bytes"
	"cmp"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// judge compares w.rows of the sources that are present, counts them, and
// records their differences. It reports whether it made a record. Only a row of
// a repeated key has an occurrence, and then w.group has its other rows.
func (w *worker) judge(present SourceSet, occurrence int) bool {
	if w.plan.matching != nil && w.holdBack(present, occurrence) {
		return true
	}
	w.findDifferences(present, occurrence)
	switch {
	case len(w.found) == 0 && !w.plan.options.EveryRow:
		return false
	case len(w.found) == 0:
	case present == w.plan.all && w.plan.judgesAll:
		w.seeJudged()
		if patch := w.findPatch(); patch.isSet() {
			w.record(w.patched, present, occurrence).patch = patch
			return true
		}
	default:
		w.seeRecord(present)
	}
	w.record(w.rows, present, occurrence)
	return true
}

// findDifferences counts w.rows of the sources that are present, and sets w.found.
func (w *worker) findDifferences(present SourceSet, occurrence int) {
	w.found = w.found[:0]
	if present == w.plan.all {
		w.tally.everywhere++
	} else {
		w.tally.partial[present]++
		duplicate := occurrence > 0 && w.group.sources != present
		w.found = append(w.found, Difference{Kind: KindRow, Column: -1, In: present, Duplicate: duplicate})
		if w.plan.doubtfulKey != nil {
			w.doubtKey(present)
		}
	}
	if w.knownUnlike || !w.allIdentical(present) {
		before := len(w.found)
		w.judgeCells(present)
		if w.plan.options.Strict {
			w.judgeKey(present)
		}
		if len(w.found) > before {
			w.tally.differentRows++
		}
		if w.plan.typed != 0 && !w.plan.wholeRows && !w.plan.options.Strict {
			w.noteKeyStorage(present & w.plan.typed)
		}
	}
}

func (w *worker) record(rows []row, present SourceSet, occurrence int) *Record {
	key := w.streamedKey
	if key == nil {
		first := &rows[present.First()]
		w.otherKey = w.appendKey(w.otherKey[:0], first.view, first.bytes)
		key = w.otherKey
	}
	record := w.store.save(&draft{rows: rows, in: present, key: key, occurrence: occurrence, differences: w.found})
	w.tally.records = scratch.Append(nil, w.tally.records, record)
	return record
}

func (w *worker) allIdentical(present SourceSet) bool {
	first := &w.rows[present.First()]
	for s := range (present & (present - 1)).All() {
		if !identical(first, &w.rows[s]) {
			return false
		}
	}
	return true
}

func (w *worker) judgeCells(present SourceSet) {
	if !w.split.ahead {
		w.splitRows(present)
	}
	w.parser.Reset()
	w.unlike = w.unlike[:0]
	checks := w.plan.checks
	lead := w.cells[present.First()]
	next := present & (present - 1)
	third := present.Len() > 2
	if next == 0 {
		return
	}
	if present == w.plan.all {
		w.tally.split++
	}
	if w.split.to > len(checks) {
		w.seeUnchecked(present)
	}
	w.alignItems(present)
	second := w.cells[next.First()]
	settled := w.split.identical & w.plan.alike
	for i := w.split.from; i < min(w.split.to, len(checks)); i++ {
		if settled>>uint(i)&1 != 0 {
			continue
		}
		check := &checks[i]
		if !third && check.alike && lead[i].Identical(second[i]) {
			continue
		}
		counts := &w.tally.columns[check.column]
		if counts.routine != 0 && !third && counts.routine.has(counts.respelling.Equal(&lead[i], &second[i])) {
			counts.Respelled++
			continue
		}
		w.judgeCheck(i, present&check.in)
	}
	if len(w.found) == 0 {
		w.glanceAtWatched()
	}
}

// judgeCheck judges a cell in the sources that have it.
func (w *worker) judgeCheck(i int, in SourceSet) {
	check := &w.plan.checks[i]
	others := in & (in - 1)
	if others == 0 {
		return
	}
	first := &w.cells[in.First()][i]
	sameBytes, sameStorage := true, true
	for ; others != 0; others &= others - 1 {
		cell := &w.cells[others.First()][i]
		sameBytes = sameBytes && bytes.Equal(first.Bytes, cell.Bytes)
		sameStorage = sameStorage && first.Type == cell.Type && first.Format == cell.Format
	}
	if !sameBytes || !sameStorage {
		w.unlike = append(w.unlike, i)
	}
	switch {
	case !sameBytes || !check.alike || !sameStorage && check.stored:
		w.judgeWithFormula(i, in, sameBytes)
	case check.sampled && !sameStorage:
		w.see(i, check.column, in)
	}
}

// learnRoutine follows the full judging of cells that are equal and are written differently. Others of
// their kind that are plainly so need then just be counted, if a full look would show the pass nothing new.
func (p *plan) learnRoutine(check *check, kind table.Kind, counts *columnTally) {
	if counts.routine.has(kind) || kind != table.Number && kind != table.Date {
		return
	}
	first, last := &p.readings[check.in.First()][check.column], &p.readings[1][check.column]
	if check.alike {
		last = first
	} else if len(p.sources) > 2 {
		return
	}
	respelling, ok := table.NewRespelling(first, last)
	if !ok || p.options.Strict || p.typed != 0 || check.lists || check.zoned {
		return
	}
	onlyPadded := respelling == table.Respelling{}
	if !check.sampled || onlyPadded && p.everySurvey(check.column, (*spelling.Survey).SawPoint) {
		counts.routine |= 1 << kind
		counts.respelling = respelling
	}
}

// noteMerged records what kind of cells agreed although they are written differently.
func (w *worker) noteMerged(i int, in SourceSet, counts *columnTally) {
	kind := w.values[0].Kind
	counts.merged |= 1<<kind | w.itemKinds(i, in.First())
	counts.mergedText = counts.mergedText || kind == table.Number && w.allText(i, in)
}

// itemKinds returns the kinds of value in a source's cell, if it is a list.
func (w *worker) itemKinds(i, source int) (kinds kindSet) {
	if cell := w.cells[source][i]; cell.Type == table.TypeList {
		reading := &w.plan.readings[source][w.plan.checks[i].column]
		for _, item := range table.Elements(cell) {
			kinds |= 1 << w.parser.Value(reading, item).Kind
		}
	}
	return kinds
}

// judgeCell decides a cell that its bytes alone do not show to be equal.
func (w *worker) judgeCell(i int, in SourceSet, sameBytes bool) {
	check := &w.plan.checks[i]
	counts := &w.tally.columns[check.column]
	equal := w.readValues(i, in, w.plan.readings)
	if !equal && sameBytes {
		// A stray value can cost one source its spelling, but this text has no second meaning.
		equal = w.hasOneMeaning(w.cells[in.First()][i])
	}
	near := equal || check.tolerance.Allows(w.values)
	if !equal && check.undecided {
		near = w.agreeEitherWay(i, in)
	}
	if near && check.alignment != nil {
		near = !w.mispaired(i, in)
	}
	if check.sampled {
		w.seeValues(i, check.column, in)
	}
	if near {
		w.noteDroppedCurrency(i, check.column, in)
		if !sameBytes {
			w.noteMerged(i, in, counts)
		}
	}
	difference := Difference{Column: check.column, In: in}
	switch typed := in & w.plan.typed; {
	case !near:
		difference.Kind = KindValue
		w.sightDifference(i, in)
		difference.Outliers = valueOutliers(w.values, in, check.tolerance)
	case typed != 0 && w.values[0].Kind != table.Empty && w.storedApart(i, typed, &difference):
	case check.lists && w.regrouped(i, in):
		difference.Kind = KindFormat
	case !equal:
		counts.Tolerated++
		return
	case sameBytes:
		return
	case w.plan.options.Strict && w.disagree(i, in, sameSpelling, &difference):
		difference.Kind = KindSpelling
	default:
		counts.Respelled++
		w.plan.learnRoutine(check, w.values[0].Kind, counts)
		return
	}
	counts.Different++
	w.found = append(w.found, difference)
	if !near && in&w.plan.typed != 0 {
		w.judgeStorage(i, in)
	}
}

// judgeStorage gives a cell whose values differ a second difference, if it is also
// stored in another way. Otherwise explaining the value would hide that.
func (w *worker) judgeStorage(i int, in SourceSet) {
	var texts, others SourceSet
	at := 0
	for s := range in.All() {
		switch kind := w.values[at].Kind; {
		case !w.plan.typed.Has(s), kind == table.Empty, w.cells[s][i].Type == table.TypeError:
		case kind == table.Text:
			texts |= 1 << s
		default:
			others |= 1 << s
		}
		at++
	}
	// That N/A is text and 5 is not says no more than their values do.
	among := cmp.Or(others, texts)
	difference := Difference{Column: w.plan.checks[i].column, In: in}
	if among != 0 && w.storedApart(i, among, &difference) {
		w.found = append(w.found, difference)
	}
}

// storedApart reports whether some workbooks' cells differ in type or else in format, and if so sets the kind.
func (w *worker) storedApart(i int, among SourceSet, d *Difference) bool {
	switch {
	case w.disagree(i, among, sameType, d):
		d.Kind = KindType
	case w.disagree(i, among, sameFormat, d):
		d.Kind = KindFormat
	default:
		return false
	}
	return true
}

// readValues sets w.values to the values of a checked cell, and reports whether all are equal.
func (w *worker) readValues(i int, in SourceSet, readings [][]table.Reading) bool {
	column := w.plan.checks[i].column
	w.values = w.values[:0]
	for s := range in.All() {
		w.values = append(w.values, w.parser.Value(&readings[s][column], w.cells[s][i]))
	}
	if readings[in.First()][column].Spelling.Extras&table.KeptCurrencies != 0 {
		table.DropSharedCurrency(w.values)
	}
	if w.plan.checks[i].zoned {
		w.parser.EpochsAsInstants(w.values)
	}
	equal := w.parser.AllEqual(w.values)
	if w.plan.checks[i].zoned {
		return w.placeTimes(i, in)
	}
	return equal
}

// regrouped reports whether two sources nest the equal elements of a list differently.
func (w *worker) regrouped(i int, in SourceSet) bool {
	for a := range in.All() {
		for b := range in.All() {
			if a < b && table.Regrouped(&w.cells[a][i], &w.cells[b][i]) {
				return true
			}
		}
	}
	return false
}

func sameType(a, b *table.Cell) bool     { return a.Type == b.Type }
func sameFormat(a, b *table.Cell) bool   { return a.Format.Alike(b.Format) }
func sameSpelling(a, b *table.Cell) bool { return bytes.Equal(a.Bytes, b.Bytes) }

// disagree reports whether the sources' cells differ in some respect, and if so names the outliers.
func (w *worker) disagree(i int, among SourceSet, same func(a, b *table.Cell) bool, d *Difference) bool {
	outliers, found := dissent(among, func(a, b int) bool { return same(&w.cells[a][i], &w.cells[b][i]) })
	if outliers != 0 {
		d.Outliers = outliers
	}
	return found
}

// dissent reports whether no source agrees with all the others, and returns those outside a strict majority.
func dissent(among SourceSet, same func(a, b int) bool) (outliers SourceSet, found bool) {
	for a := range among.All() {
		camp := SourceSet(1) << a
		for b := range (among &^ camp).All() {
			if same(a, b) {
				camp |= 1 << b
			}
		}
		if camp == among {
			return 0, false
		}
		if 2*camp.Len() > among.Len() {
			outliers = among &^ camp
		}
	}
	return outliers, true
}

// valueOutliers returns the sources outside the strict majority that agrees on
// their values. A tolerance can allow two such majorities, and then there are none.
func valueOutliers(values []table.Value, in SourceSet, tolerance *table.Tolerance) SourceSet {
	if len(values) < 3 {
		return 0
	}
	var majority SourceSet
	var members [MaxSources]table.Value
	for _, centre := range values {
		var camp SourceSet
		j := 0
		for s := range in.All() {
			if value := values[j]; value.Equal(centre) || tolerance.Allows([]table.Value{centre, value}) {
				members[camp.Len()] = value
				camp |= 1 << s
			}
			j++
		}
		spread := tolerance.AppliesTo(centre.Kind) && !tolerance.Allows(members[:camp.Len()])
		if 2*camp.Len() <= in.Len() || spread {
			continue
		}
		if majority != 0 && majority != camp {
			return 0
		}
		majority = camp
	}
	if majority == 0 {
		return 0
	}
	return in &^ majority
}

// noteKeyStorage counts key cells that workbooks store differently. Keys pair by
// value and are not compared, but a lookup in the workbook itself would fail.
func (w *worker) noteKeyStorage(workbooks SourceSet) {
	for s := range workbooks.All() {
		w.cells[s] = w.splitters[s].Split(w.rows[s].view.key, w.rows[s].bytes)
	}
	var unused Difference
	for i, column := range w.plan.key {
		if workbooks.Len() > 1 && w.storedApart(i, workbooks, &unused) {
			w.tally.columns[column].storedApart++
		}
	}
}
