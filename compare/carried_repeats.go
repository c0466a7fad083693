package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Files may be cumulative, or overlap the last. An open row that they have again is not carried as
// well. A match whose rows they all have again is made anew, and any other cleared row is set aside.

// handover is what a stage knows of the rows from one run to the next.
type handover struct {
	// marks go with the rows of each side, and hashed names the columns of their hashes.
	marks  [2][]rowMark
	hashed [2][]string
	dates  []accountDate
	// goneRows are the carried rows that files which cover their days no longer have, and gone adds them up by account.
	goneRows [2]map[int32]bool
	gone     [2]map[string]match.Amount
	// overlaps has the accounts in which a source repeats rows.
	overlaps   [2]map[string]bool
	statements [2][]deliveredStatement
	overlapped [2]bool
	currencies bool

	mu      sync.Mutex
	numbers map[accountDate]int32
}

func (h *handover) number(date accountDate) int32 {
	h.mu.Lock()
	defer h.mu.Unlock()
	number, known := h.numbers[date]
	if !known {
		number = int32(len(h.dates))
		h.numbers[date] = number
		h.dates = append(h.dates, date)
	}
	return number
}

// markRows tells apart the rows of a source by their values, as a pin does.
func (s *stage) markRows(ctx context.Context, source int, layout *match.Layout) error {
	h, side := s.books.handover, s.sides[source]
	var columns []int
	for c, column := range s.columns {
		if column.In.Has(source) && column.Role != Ignored {
			columns = append(columns, c)
		}
	}
	slices.SortFunc(columns, func(a, b int) int { return cmp.Compare(s.columns[a].folded, s.columns[b].folded) })
	for _, c := range columns {
		h.hashed[source] = append(h.hashed[source], s.columns[c].folded)
	}
	marks := scratch.Array[rowMark](s.disk, side.Len())
	h.marks[source] = marks
	return parallel.Share(ctx, (len(marks)+keptRows-1)/keptRows, func(_ context.Context, _, n int) error {
		r := layout.NewReader()
		var splitter table.Splitter
		var parser table.Parser
		var values []byte
		var last accountDate
		number := int32(-1)
		for index := n * keptRows; index < min((n+1)*keptRows, len(marks)); index++ {
			part, _, row := side.Row(index)
			cells := splitter.Split(s.views[source][part].all, row)
			parser.Reset()
			values = values[:0]
			for _, c := range columns {
				// Whether a column holds codes can turn on the other rows of a day.
				reading := s.readings[source][c]
				reading.Text = false
				values = table.AppendSized(values, parser.Value(&reading, cells[c]).Text)
			}
			r.Seek(index)
			date, _ := r.Date()
			if day := calendar.DayNumber(date); number < 0 || day != last.Day || string(r.Account()) != last.Account {
				last = accountDate{string(r.Account()), day}
				number = h.number(last)
			}
			marks[index] = rowMark{hash: xxh3.Hash(values), date: number}
			marks[index].amount, _ = r.Amount()
		}
		return nil
	})
}

// earlierRow is a row that the last run had.
type earlierRow struct {
	rowMark
	// carried is nil for one that was cleared. index is otherwise its place in the side.
	carried *carriedRow
	index   int32
	// again is the row of today's files that is the same, or -1.
	again int32
	// vanished is set for a cleared row that cumulative files no longer have.
	vanished bool
}

func (e *earlierRow) filed() bool { return e.carried == nil || e.carried.Filed }

// findRepeats marks every row, and settles what becomes of those that the last run had.
func (s *stage) findRepeats(ctx context.Context, layouts []*match.Layout) error {
	b := s.books
	h := &handover{numbers: map[accountDate]int32{}, currencies: s.currencyColumns != nil}
	b.handover = h
	if b.carried != nil {
		for _, date := range b.carried.Dates {
			h.number(date)
		}
	}
	var earlier [2][]earlierRow
	for source, layout := range layouts {
		h.goneRows[source] = map[int32]bool{}
		h.gone[source] = map[string]match.Amount{}
		h.overlaps[source] = map[string]bool{}
		if err := s.markRows(ctx, source, layout); err != nil {
			return err
		}
		if b.carried != nil {
			earlier[source] = s.earlierRows(source)
			s.findAgain(source, earlier[source])
		}
		s.checkTwice(source)
	}
	if b.carried == nil {
		return nil
	}
	s.settleCleared(earlier)
	for source := range layouts {
		s.settleCarried(source, earlier[source])
	}
	return nil
}

// earlierRows lists the open rows first, since a file that has only one of two copies is likely to have the open one.
func (s *stage) earlierRows(source int) (rows []earlierRow) {
	b := s.books
	index := int32(b.own[source])
	for _, part := range b.carried.partsOf(source) {
		for i := range part.Rows {
			rows = append(
				rows,
				earlierRow{rowMark: b.handover.marks[source][index], carried: &part.Rows[i], index: index, again: -1},
			)
			index++
		}
	}
	for _, mark := range b.carried.Sides[source].Cleared {
		rows = append(rows, earlierRow{rowMark: mark, again: -1})
	}
	return rows
}

// followsOn reports whether an account's balances prove all its rows to be new, however like the last they look.
func (s *stage) followsOn(source int, account string) bool {
	stated := s.books.stated[source][account]
	earlier := s.books.earlier(source, account)
	return stated != nil && earlier.Closing != nil && stated.opening == *earlier.Closing &&
		*earlier.Opening != *earlier.Closing
}

func byContents(m *rowMark) rowMark { return rowMark{hash: m.hash} }

// byAmount knows a row whose text has been edited.
func byAmount(m *rowMark) rowMark { return rowMark{amount: m.amount, date: m.date} }

// claim gives each wanted row one copy among today's that is the same by a key, and that no other has.
func (s *stage) claim(source int, earlier []earlierRow, key func(*rowMark) rowMark, wanted func(*earlierRow) bool) {
	b := s.books
	waiting := map[rowMark]int32{}
	next := make([]int32, len(earlier))
	claimed := make([]bool, b.own[source])
	for i := len(earlier) - 1; i >= 0; i-- {
		if e := &earlier[i]; e.again >= 0 {
			claimed[e.again] = true
		} else if wanted(e) {
			next[i], waiting[key(&e.rowMark)] = waiting[key(&e.rowMark)], int32(i+1)
		}
	}
	for index := 0; index < len(claimed) && len(waiting) > 0; index++ {
		own := key(&b.handover.marks[source][index])
		if first := waiting[own]; first > 0 && !claimed[index] && b.aside[source][int32(index)] != match.Balance {
			earlier[first-1].again, waiting[own] = int32(index), next[first-1]
		}
	}
}

// repeatCount counts some rows of the last files, and those of them that today's have again.
type repeatCount struct {
	rows, again int
}

func (c *repeatCount) add(e *earlierRow) {
	c.rows++
	if e.again >= 0 {
		c.again++
	}
}

func (c repeatCount) most() bool { return 2*c.again > c.rows }

// overlap is how much of an account's last files is in today's.
type overlap struct {
	cleared repeatCount
	// first and last are the days of which half is there again, if any is.
	first, last int
	found       bool
	// start is the first day of the last files, and fromStart is set if all of it is there again.
	start     int
	fromStart bool
}

func (o *overlap) cumulative() bool { return o.fromStart && o.cleared.most() }

func (o *overlap) covers(day int) bool { return o.found && o.first <= day && day <= o.last }

// measureOverlap returns that of each account, and the counts of each of the handover's dates.
func (h *handover) measureOverlap(earlier []earlierRow) (map[string]*overlap, []repeatCount) {
	counts := make([]repeatCount, len(h.dates))
	cleared := make([]repeatCount, len(h.dates))
	for i := range earlier {
		if e := &earlier[i]; e.filed() {
			counts[e.date].add(e)
		}
		if e := &earlier[i]; e.carried == nil {
			cleared[e.date].add(e)
		}
	}
	overlaps := map[string]*overlap{}
	for n, date := range h.dates {
		o := cmp.Or(overlaps[date.Account], &overlap{first: math.MaxInt, last: math.MinInt, start: math.MaxInt})
		overlaps[date.Account] = o
		count := counts[n]
		o.cleared = repeatCount{o.cleared.rows + cleared[n].rows, o.cleared.again + cleared[n].again}
		if count.rows > 0 && date.Day < o.start {
			o.start, o.fromStart = date.Day, count.again == count.rows
		}
		if count.rows > 0 && 2*count.again >= count.rows {
			o.first, o.last, o.found = min(o.first, date.Day), max(o.last, date.Day), true
		}
	}
	return overlaps, cleared
}

// findAgain finds which of a source's earlier rows are in today's files, and which should be and are not.
func (s *stage) findAgain(source int, earlier []earlierRow) {
	b, h := s.books, s.books.handover
	isNew := make([]bool, len(h.dates))
	for n, date := range h.dates {
		isNew[n] = s.followsOn(source, date.Account)
	}
	s.claim(source, earlier, byContents, func(e *earlierRow) bool { return !isNew[e.date] })
	if !slices.Equal(h.hashed[source], b.carried.Sides[source].Hashed) {
		s.claim(source, earlier, byAmount, func(e *earlierRow) bool { return !isNew[e.date] && e.filed() })
	}
	overlaps, _ := h.measureOverlap(earlier)
	s.claim(source, earlier, byAmount, func(e *earlierRow) bool {
		date := h.dates[e.date]
		return e.filed() && overlaps[date.Account].cumulative() && overlaps[date.Account].covers(date.Day)
	})
	overlaps, cleared := h.measureOverlap(earlier)
	for i := range earlier {
		e, date := &earlier[i], h.dates[earlier[i].date]
		o := overlaps[date.Account]
		switch missed := e.again < 0 && o.cumulative() && o.covers(date.Day); {
		case e.carried == nil && !o.found && b.stated[source][date.Account] == nil:
			e.again = -1 // a lone row that is like one of a busy day is a new one
		case e.carried == nil:
			e.vanished = missed && cleared[e.date].most()
		case missed && e.carried.Filed, e.again < 0 && e.carried.Gone:
			h.goneRows[source][e.index] = true
		}
		if e.again >= 0 {
			h.overlaps[source][date.Account] = true
		}
	}
}

// notNew takes an amount out of an account's movements of the day.
func (b *books) notNew(source int, mark *rowMark) {
	position := &b.standing(b.handover.dates[mark.date].Account).Sides[source]
	position.Today = position.Today.Minus(mark.amount)
}

// settleCleared has the matches made anew that today's files cover, and sets the other cleared rows aside.
func (s *stage) settleCleared(earlier [2][]earlierRow) {
	b := s.books
	covered := make([]int, len(b.carried.Closed)+1)
	for _, rows := range earlier {
		for i := range rows {
			if e := &rows[i]; e.carried == nil && (e.again >= 0 || e.vanished) {
				covered[e.closed]++
			}
		}
	}
	reopened := make([]bool, len(covered))
	for source, rows := range earlier {
		var lost []*earlierRow
		for i := range rows {
			e := &rows[i]
			if e.carried != nil || e.again < 0 && !e.vanished {
				continue
			}
			anew := e.closed > 0 && covered[e.closed] == b.carried.Closed[e.closed-1].Rows
			if anew || e.vanished {
				b.notNew(source, &e.rowMark)
			}
			switch {
			case anew && !reopened[e.closed]:
				reopened[e.closed] = true
				if gap := b.carried.Closed[e.closed-1].Gap; gap != nil {
					standing := b.standing(b.handover.dates[e.date].Account)
					standing.WrittenOff = standing.WrittenOff.Minus(*gap)
				}
			case anew:
			case e.vanished:
				lost = append(lost, e)
			default:
				b.aside[source][e.again] = match.Earlier
			}
		}
		s.failLost(source, lost)
	}
}

func (s *stage) failLost(source int, lost []*earlierRow) {
	if lost == nil {
		return
	}
	var sum match.Amount
	for _, e := range lost {
		sum = sum.Plus(e.amount)
	}
	const format = "%s that had been matched, for %s in all, %s no longer there"
	text := fmt.Sprintf(format, words.Count(len(lost), "row"), money(sum), words.Pick(len(lost), "is", "are"))
	s.fail(source, s.checkName(clearedCheck, source, ""), text, table.Place{})
}

// settleCarried takes out of a side the carried rows that its files have again.
func (s *stage) settleCarried(source int, earlier []earlierRow) {
	b, h := s.books, s.books.handover
	var staying []int32
	gone := map[int32]bool{}
	misread, carried := 0, 0
	for i := 0; i < len(earlier) && earlier[i].carried != nil; i++ {
		e := &earlier[i]
		carried++
		position := &b.standing(e.carried.Account).Sides[source]
		position.Today = position.Today.Minus(e.carried.Amount)
		if e.amount != e.carried.Amount || h.dates[e.date].Account != e.carried.Account {
			misread++
		}
		if e.again >= 0 {
			continue
		}
		if h.goneRows[source][e.index] {
			gone[int32(b.own[source]+len(staying))] = true
			h.gone[source][e.carried.Account] = h.gone[source][e.carried.Account].Plus(e.carried.Amount)
		}
		h.marks[source][b.own[source]+len(staying)] = e.rowMark
		staying = append(staying, e.index)
	}
	h.goneRows[source], h.marks[source] = gone, h.marks[source][:b.own[source]+len(staying)]
	if len(staying) < carried {
		own := make([]int32, b.own[source], b.own[source]+len(staying))
		for index := range own {
			own[index] = int32(index)
		}
		s.sides[source] = s.sides[source].Subset(append(own, staying...))
	}
	if misread > 0 {
		const format = "the job now reads another amount or account in %s; run the days again from %s"
		text := fmt.Sprintf(format, words.Count(misread, "row"), b.carried.Since)
		s.fail(source, s.checkName(carriedCheck, source, ""), text, table.Place{})
	}
	if len(gone) > 0 {
		const format = "%s no longer has %s that was open, although it repeats the rows of that day; " +
			"such a row is carried until it is matched or explained"
		told := note.Warn("carried-gone", format, s.sides[source].Name, words.Count(len(gone), "row"))
		first := s.placeOf(source, slices.Min(slices.Collect(maps.Keys(gone))))
		b.notes = append(b.notes, told.At(first.String()).About(s.sides[source].Name))
	}
}
