package output

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/tieout-dev/tieout/internal/table"
)

// writeParquet goes through the table twice: for the type that holds the whole
// of each column exactly, and then to write it.
func writeParquet(ctx context.Context, w io.Writer, t Table) error {
	if len(t.Columns) == 0 {
		return errors.New("a Parquet file needs a column, and this table has none; choose another format")
	}
	surveys := make([]survey, len(t.Columns))
	err := t.Each(ctx, func(row []Cell) error {
		for i := range row {
			surveys[i].add(&row[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	schema := orderedGroup{Group: parquet.Group{}}
	converters := make([]converter, len(surveys))
	for i, name := range distinct(t.Columns) {
		var node parquet.Node
		node, converters[i] = surveys[i].choose()
		schema.Group[name] = parquet.Optional(node)
		schema.fields = append(schema.fields, parquet.Group{name: schema.Group[name]}.Fields()[0])
	}
	// A row group is held in memory until it is complete.
	const groupCells = 2 << 20
	writer := parquet.NewWriter(w, parquet.NewSchema("table", schema),
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(int64(max(100, groupCells/len(surveys)))))
	rows := []parquet.Row{make(parquet.Row, len(surveys))}
	err = t.Each(ctx, func(row []Cell) error {
		for i := range row {
			if row[i].Null() || row[i].Value.Kind == table.Empty && surveys[i].typed() {
				rows[0][i] = parquet.NullValue().Level(0, 0, i)
			} else {
				rows[0][i] = converters[i](&row[i]).Level(0, 1, i)
			}
		}
		_, err := writer.WriteRows(rows)
		return err
	})
	if err != nil {
		return err
	}
	return writer.Close()
}

// orderedGroup keeps the order of its columns, which a Group sorts by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// converter stores a cell that is not null.
type converter func(*Cell) parquet.Value

// survey is what the cells of a column have in common.
type survey struct {
	// kind is Text once two kinds are seen.
	kind table.Kind
	// whole and places are the most digits before and after a number's point.
	whole, places int
	// What the dates are like. nanos is set if microseconds are too coarse, and
	// distant if one is outside the years that nanoseconds reach.
	timed, local, instant, nanos, distant bool
}

func (s *survey) add(cell *Cell) {
	kind := cell.Kind()
	switch {
	case s.kind == table.Text || cell.Value.Kind == table.Empty && len(bytes.TrimSpace(cell.Text)) == 0:
		return
	case s.kind != table.Empty && s.kind != kind:
		kind = table.Text
	case kind == table.Number:
		whole, _ := splitDecimal(cell.Value.Text)
		s.whole = max(s.whole, len(whole))
		s.places = max(s.places, cell.places())
	case kind == table.Date:
		text, instant := bytes.CutSuffix(cell.Value.Text, []byte("Z"))
		s.instant = s.instant || instant
		s.local = s.local || !instant
		s.timed = s.timed || len(text) > len(time.DateOnly)
		s.nanos = s.nanos || len(text) > len("2006-01-02T15:04:05.000000")
		s.distant = s.distant || string(text[:4]) < "1678" || string(text[:4]) > "2261"
		if text[4] != '-' || text[0] == '-' {
			kind = table.Text // an offset took it out of the four-digit years
		}
	}
	s.kind = kind
}

// The most digits that a decimal has in 64 and in 128 bits.
const shortDecimal, longDecimal = 18, 38

// typed reports whether some type other than a string holds the whole column.
func (s *survey) typed() bool {
	switch s.kind {
	case table.Number:
		return s.whole+s.places <= longDecimal
	case table.Date:
		return s.local != s.instant && (!s.nanos || !s.distant)
	}
	return s.kind == table.Bool
}

func (s *survey) choose() (parquet.Node, converter) {
	switch {
	case !s.typed():
		return parquet.String(), func(cell *Cell) parquet.Value { return parquet.ByteArrayValue(cell.Text) }
	case s.kind == table.Bool:
		return parquet.Leaf(parquet.BooleanType), func(cell *Cell) parquet.Value {
			return parquet.BooleanValue(bytes.EqualFold(cell.Value.Text, []byte("true")))
		}
	case s.kind == table.Number && s.whole+s.places <= shortDecimal:
		return parquet.Decimal(s.places, shortDecimal, parquet.Int64Type), s.shortDecimal
	case s.kind == table.Number:
		return parquet.Decimal(s.places, longDecimal, parquet.FixedLenByteArrayType(16)), s.longDecimal
	case !s.timed:
		return parquet.Date(), unixDays
	case s.nanos:
		return parquet.TimestampAdjusted(parquet.Nanosecond, s.instant), unixNanos
	}
	return parquet.TimestampAdjusted(parquet.Microsecond, s.instant), unixMicros
}

func unixDays(cell *Cell) parquet.Value {
	return parquet.Int32Value(int32(moment(cell).Unix() / 86400))
}
func unixMicros(cell *Cell) parquet.Value { return parquet.Int64Value(moment(cell).UnixMicro()) }
func unixNanos(cell *Cell) parquet.Value  { return parquet.Int64Value(moment(cell).UnixNano()) }

func (s *survey) shortDecimal(cell *Cell) parquet.Value {
	whole, fraction := splitDecimal(cell.Value.Text)
	var n int64
	for _, digit := range whole {
		n = n*10 + int64(digit-'0')
	}
	for place := range s.places {
		n *= 10
		if place < len(fraction) {
			n += int64(fraction[place] - '0')
		}
	}
	if cell.Value.Text[0] == '-' {
		n = -n
	}
	return parquet.Int64Value(n)
}

// longDecimal is big-endian, in two's complement.
func (s *survey) longDecimal(cell *Cell) parquet.Value {
	whole, fraction := splitDecimal(cell.Value.Text)
	var n big.Int
	n.SetString("0"+string(slices.Concat(whole, fraction))+strings.Repeat("0", s.places-len(fraction)), 10)
	if cell.Value.Text[0] == '-' {
		n.Sub(new(big.Int).Lsh(big.NewInt(1), 128), &n)
	}
	return parquet.FixedLenByteArrayValue(n.FillBytes(make([]byte, 16)))
}

// moment reads a date or timestamp, whose one spelling always parses.
func moment(cell *Cell) time.Time {
	text := strings.TrimSuffix(string(cell.Value.Text), "Z")
	layout := "2006-01-02T15:04:05"
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	parsed, _ := time.Parse(layout, text)
	return parsed
}
