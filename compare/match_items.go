package compare

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
)

// Rows that no key aligns still need a name, for their ids, their tags and the eye. So each
// record gets item columns, which say in one shape what its row is, and those are the key.

// The names of the item columns. A result has those that its roles give.
const (
	ItemAccount = "item account"
	ItemDate    = "item date"
	ItemAmount  = "item amount"
	ItemText    = "item text"
)

// itemColumns are the item columns of a plan. They come after its own.
type itemColumns struct {
	names    []string
	decimals int
	// views go by source and part. They read a row that was packed with its item cells.
	views [][]*view
}

func (s *stage) planItems() {
	items := itemColumns{}
	add := func(name string, wanted bool) {
		if wanted {
			items.names = append(items.names, name)
		}
	}
	if s.matching.itemised {
		byAmount := s.matching.rules.ByAmount()
		add(ItemAccount, slices.ContainsFunc(s.layouts, (*match.Layout).HasAccounts))
		add(ItemDate, byAmount && slices.ContainsFunc(s.layouts, (*match.Layout).HasDates))
		add(ItemAmount, byAmount)
		add(ItemText, true)
	}
	items.decimals = s.found.Decimals
	packed := &table.Part{Fields: make([]int, len(s.columns)+len(items.names))}
	for c := range packed.Fields {
		packed.Fields[c] = c
	}
	key := packed.Project(slices.Concat(s.key, packed.Fields[len(s.columns):]))
	all := packed.ProjectAll()
	for _, views := range s.views {
		var own []*view
		for _, v := range views {
			own = append(own, &view{source: v.source, part: v.part, origin: v.origin, carried: v.carried, key: key, all: all})
		}
		items.views = append(items.views, own)
	}
	s.matching.items = items
}

// itemReading is how the cells of an item column become values.
func itemReading(name string) table.Reading {
	return table.Reading{Text: name == ItemAccount || name == ItemText}
}

// addItemColumns makes the item columns the plan's key, once no pass will read the sources again.
func (p *plan) addItemColumns(t *tally) {
	for _, name := range p.matching.items.names {
		column := Column{Name: name, Role: KeyPart, In: p.all, Item: true, folded: "\x00" + name}
		var counts columnTally
		for table.FindName(columnNames(p.columns), column.Name) >= 0 {
			column.Name += " (matched)"
		}
		if name == ItemAmount {
			column.Tolerance, counts.CellCounts = p.matching.tolerance, t.amounts
			column.Totals = t.matching.totals()
		}
		p.key = append(p.key, len(p.columns))
		p.columns = append(p.columns, column)
		t.columns = append(t.columns, counts)
		p.sightings = append(p.sightings, sighting{})
		for s := range p.sources {
			p.at[s] = append(p.at[s], -1)
			p.readings[s] = append(p.readings[s], itemReading(name))
		}
	}
}

func (m *Matching) totals() []table.Value {
	var sums [2]match.Amount
	for _, account := range m.Accounts {
		sums[0], sums[1] = sums[0].Plus(account.Totals[0]), sums[1].Plus(account.Totals[1])
	}
	return []table.Value{sums[0].Value(), sums[1].Value()}
}

// ItemColumn returns the position of the item column that has one of the names above, or -1.
func (r *Result) ItemColumn(name string) int {
	return slices.IndexFunc(r.Columns, func(c Column) bool { return c.folded == "\x00"+name })
}

// labeller packs rows with their item cells. Each goroutine needs its own.
type labeller struct {
	*stage
	readers  []*match.Reader
	splitter table.Splitter
	parser   table.Parser
	cells    []table.Cell
	texts    [4][]byte
}

func (s *stage) newLabeller() *labeller { return &labeller{stage: s, readers: s.newReaders()} }

// appendRow packs one row of a source, or with only their item cells the sum of several.
func (l *labeller) appendRow(dst []byte, rows []match.Row) []byte {
	first := l.row(rows[0])
	l.cells = append(l.cells[:0], l.splitter.Split(first.view.all, first.bytes)...)
	r := l.readers[rows[0].Source]
	var sum match.Amount
	filled := false
	for _, row := range slices.Backward(rows) {
		r.Seek(int(row.Index))
		amount, has := r.Amount()
		sum, filled = sum.Plus(amount), filled || has
	}
	for i, name := range l.matching.items.names {
		text := l.texts[i][:0]
		switch name {
		case ItemAccount:
			text = append(text, r.Account()...)
		case ItemDate:
			if date, has := r.Date(); has {
				text = date.AppendFormat(text, time.DateOnly)
			}
		case ItemAmount:
			if filled {
				text = sum.Append(text, l.matching.items.decimals)
			}
		case ItemText:
			text = l.appendText(text, r, int(rows[0].Source))
			if len(rows) > 1 {
				text = fmt.Appendf(text, " and %d more", len(rows)-1)
			}
		}
		l.texts[i] = text
		l.cells = append(l.cells, table.Cell{Bytes: text})
	}
	if len(rows) > 1 {
		clear(l.cells[:len(l.columns)])
	}
	return table.AppendPacked(dst, l.cells)
}

// appendText appends the text of an item, or the first values of a record.
func (l *labeller) appendText(dst []byte, r *match.Reader, source int) []byte {
	const fewValues, enough = 3, 40
	if l.matching.rules.ByAmount() {
		return r.AppendText(dst)
	}
	values := 0
	l.parser.Reset()
	for c, cell := range l.cells[:len(l.columns)] {
		text := bytes.TrimSpace(l.parser.Plain(&l.readings[source][c], cell).Bytes)
		if len(text) == 0 || l.columns[c].Role == Ignored || values == fewValues || len(dst) > enough {
			continue
		}
		if values++; values > 1 {
			dst = append(dst, ' ')
		}
		dst = append(dst, text...)
	}
	return dst
}

// appendZero packs the item cells of a source that has no row in a match.
func (l *labeller) appendZero(dst []byte) []byte {
	l.cells = slices.Grow(l.cells[:0], len(l.columns)+len(l.texts))[:len(l.columns)]
	clear(l.cells)
	for i, name := range l.matching.items.names {
		if name == ItemAmount {
			l.texts[i] = match.Amount{}.Append(l.texts[i][:0], l.matching.items.decimals)
		}
		l.cells = append(l.cells, table.Cell{Bytes: l.texts[i]})
	}
	return table.AppendPacked(dst, l.cells)
}

// appendKey appends the key of a packed row, in the form that records are ordered by.
func (l *labeller) appendKey(dst []byte, r *row) []byte {
	l.parser.Reset()
	for i, cell := range l.splitter.Split(r.view.key, r.bytes) {
		reading := itemReading(l.matching.items.names[i])
		dst = l.parser.Value(&reading, cell).AppendOrdered(dst)
	}
	return dst
}
