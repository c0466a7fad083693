package query

import (
	"bytes"
	"database/sql/driver"
	"sync"

	"modernc.org/sqlite"
	"modernc.org/sqlite/vtab"

	"github.com/tieout-dev/tieout/internal/table"
)

// floatDigits is how many digits of any decimal a float gives back.
const floatDigits = 15

// byValue is the collation of text columns that hold numbers too, so that 9 comes
// before 10, and 1.0 equals 1.
const byValue = "by_value"

var registration sync.Once

func registerFunctions() {
	registration.Do(func() {
		_ = vtab.RegisterModule(nil, moduleName, module{}) // the name is not taken
		sqlite.MustRegisterCollationUtf8(byValue, func(a, b string) int { return bytes.Compare(ordered(a), ordered(b)) })
		sqlite.MustRegisterFunction("exact_sum", &sqlite.FunctionImpl{
			NArgs:         1,
			Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &exactSum{}, nil },
		})
	})
}

func valueOf(text []byte) table.Value {
	return new(table.Parser).Value(&table.Reading{}, table.Cell{Bytes: text})
}

func ordered(text string) []byte { return valueOf([]byte(text)).AppendOrdered(nil) }

// exactSum adds decimals without a float, and gives the sum as text.
type exactSum struct{ sum table.Sum }

func (s *exactSum) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	s.sum.Add(valueOf(cellOf(args[0]).Text))
	return nil
}

func (s *exactSum) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	s.sum.Subtract(valueOf(cellOf(args[0]).Text))
	return nil
}

func (s *exactSum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	return string(s.sum.Value().Text), nil
}

func (*exactSum) Final(*sqlite.FunctionContext) {}
