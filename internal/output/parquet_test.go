package output

import (
	"bytes"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/tieout-dev/tieout/internal/table"
)

func TestParquetTypesAreExact(t *testing.T) {
	for _, test := range []struct {
		why   string
		cells []Cell
		want  string
	}{
		{"money has one scale", untyped("1.50", "-2", "", " ", "0.05"), "DECIMAL(18,2) 150 -200 <null> <null> 5"},
		{"twenty digits need 128 bits", untyped("-1234567890123456789.1", "0"), "DECIMAL(38,1) -12345678901234567891 0"},
		{"no decimal has 39 digits", untyped("1e+38", "1"), "STRING 1e+38 1"},
		{"one code makes text of the column", untyped("1.0", "007"), "STRING 1.0 007"},
		{"days may be before 1970", untyped("1969-12-31", "1970-01-03"), "DATE -1 2"},
		{
			"a date is its midnight",
			untyped("1970-01-02", "1970-01-01 00:00:01.5"),
			"TIMESTAMP(isAdjustedToUTC=false,unit=MICROS) 86400000000 1500000",
		},
		{
			"an offset makes an instant",
			untyped("1970-01-01T01:00:00.000000001+01:00"),
			"TIMESTAMP(isAdjustedToUTC=true,unit=NANOS) 1",
		},
		{
			"instants and local times do not mix",
			untyped("2027-01-01T01:00Z", "2027-01-01"),
			"STRING 2027-01-01T01:00Z 2027-01-01",
		},
		{
			"nanoseconds do not reach that year",
			untyped("2027-01-01T00:00:00.000000001", "9999-12-31"),
			"STRING 2027-01-01T00:00:00.000000001 9999-12-31",
		},
		{"booleans stay booleans", []Cell{read("true", table.TypeBool), read("false", table.TypeBool)}, "BOOLEAN true false"},
		{"an empty column needs some type", untyped(""), "STRING <null>"},
	} {
		reader := parquet.NewReader(bytes.NewReader(written(t, Parquet, oneColumn(test.cells...), Options{})))
		rows := make([]parquet.Row, reader.NumRows())
		_, _ = reader.ReadRows(rows) // the last comes with EOF
		got := []string{reader.Schema().Fields()[0].Type().String()}
		for _, row := range rows {
			text := row[0].String()
			if row[0].Kind() == parquet.FixedLenByteArray {
				n := new(big.Int).SetBytes(row[0].Bytes())
				text = n.Sub(n, new(big.Int).Lsh(big.NewInt(int64(n.Bit(127))), 128)).String()
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %s", test.why, got, test.want)
		}
	}
}

func TestParquetKeepsTheOrderOfColumns(t *testing.T) {
	data := written(t, Parquet, TableOf("", []string{"z", "a.b", "z"}, [][]Cell{untyped("x", "1", "y")}), Options{})
	reader := parquet.NewReader(bytes.NewReader(data))
	rows := make([]parquet.Row, 1)
	_, _ = reader.ReadRows(rows) // the last comes with EOF
	if got := fmt.Sprint(reader.Schema().Columns(), rows[0]); got != "[[z] [a.b] [z_2]] [x 1 y]" {
		t.Errorf("got %s", got)
	}
}
