package statement

import (
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/match"
)

// itemReader reads the item columns of a result. One that it lacks is -1.
type itemReader struct {
	in                           *compare.Inspector
	account, date, amount, words int
}

func newItemReader(r *compare.Result) *itemReader {
	return &itemReader{
		in:      r.Inspect(),
		account: r.ItemColumn(compare.ItemAccount),
		date:    r.ItemColumn(compare.ItemDate),
		amount:  r.ItemColumn(compare.ItemAmount),
		words:   r.ItemColumn(compare.ItemText),
	}
}

func (r *itemReader) text(record *compare.Record, column int) string {
	if column < 0 {
		return ""
	}
	return string(r.in.Cell(record, record.In.First(), column).Bytes)
}

// amountOf is zero if the source lacks the row, or the row an amount.
func (r *itemReader) amountOf(record *compare.Record, source int) (amount match.Amount) {
	if text := r.in.Cell(record, source, r.amount).Bytes; len(text) > 0 {
		_ = amount.UnmarshalText(text) // an amount wrote it
	}
	return amount
}

func (r *itemReader) read(d *compare.Difference) Item {
	item := Item{Text: r.text(d.Record, r.words), Amount: r.amountOf(d.Record, 1).Minus(r.amountOf(d.Record, 0))}
	item.Date, _ = time.Parse(time.DateOnly, r.text(d.Record, r.date))
	switch out := r.amountOf(d.Record, d.In.First()).Negative(); {
	case d.Kind != compare.KindRow:
		item.Class = Gap
	case d.In.Has(0) && out:
		item.Class = OutFirst
	case d.In.Has(0):
		item.Class = InFirst
	case out:
		item.Class = OutSecond
	default:
		item.Class = InSecond
	}
	return item
}
