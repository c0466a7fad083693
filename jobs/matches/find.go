package matches

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/search"
)

// Finder tests rows for some typed words, which must all be there. Each goroutine needs its own.
type Finder struct {
	book  Book
	query search.Query
	in    *compare.Inspector
	text  []byte
}

// Finder returns one for some words.
func (b Book) Finder(typed string) *Finder {
	return &Finder{book: b, query: search.Parse(typed), in: b.Result.Inspect()}
}

// InRecord reports whether a record's cells have the words.
func (f *Finder) InRecord(record *compare.Record) bool {
	f.text = f.text[:0]
	for source := range record.In.All() {
		f.addRow(Row{record, source})
	}
	return f.found()
}

// InItem reports whether the cells of an item's rows, its id and its reason have the words.
func (f *Finder) InItem(item Item) bool {
	f.text = f.text[:0]
	f.add([]byte(f.book.ID(item)))
	if e := item.Entry; e != nil {
		f.add([]byte(e.Describe() + " " + e.Reason + " " + e.By()))
	}
	if item.Match != nil {
		for _, row := range f.book.Rows(item.Match) {
			f.addRow(row)
		}
	}
	return f.found()
}

func (f *Finder) addRow(row Row) {
	for column := 0; row.Record != nil && column < len(f.book.Result.Columns); column++ {
		f.add(f.in.Cell(row.Record, row.Source, column).Bytes)
	}
}

func (f *Finder) add(text []byte) {
	f.text = append(search.AppendFolded(f.text, text), search.FieldEnd)
}

func (f *Finder) found() bool {
	_, exact := f.query.Match(f.text)
	return exact
}
