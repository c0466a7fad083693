package main

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
)

// shape describes a set of sources. Every cell follows from its row's number, so
// any size is generated in flat memory.
type shape struct {
	rows int
	// tables is how many there are, each with those rows, if there is more than one.
	tables int
	// changed is how many rows in a thousand differ, in one cell.
	changed int
	// extra is how many columns of amounts follow the usual twelve.
	extra int
	// id gives the first column, which is unique unless the workload is about repeats.
	id func(row int) string
}

var (
	columns = []string{
		"trade_id", "trade_date", "isin", "counterparty", "book", "currency",
		"quantity", "price", "net_amount", "fee", "status", "note",
	}
	firms = []string{
		"Araújo Capital S.A.",
		"Müller Bank AG",
		"O'Neil Partners, Inc.",
		"Dvořák Securities",
		"Patel & Co",
		"Lefèvre Crédit",
		"Kim Holdings Ltd",
	}
	money    = []string{"USD", "EUR", "GBP", "JPY", "CHF", "BRL"}
	statuses = []string{"NEW", "MATCHED", "SETTLED", "SETTLED", "REJECTED", "CANCELLED"}
	notes    = []string{"", "", "", "", "", "", "", "manual review", "late, awaiting confirmation", `booked as "give-up"`}
)

func tradeID(row int) string { return "T" + strconv.Itoa(100_000_000+row) }

// noise is a number below n that depends only on a row and a column.
func noise(row, column, n int) int {
	high, low := bits.Mul64(uint64(row)*0x9e3779b97f4a7c15+uint64(column)<<32|1, 0xd1342543de82ef95)
	high, low = bits.Mul64(high^low, 0xda942042e4dd58b5)
	return int((high ^ low) % uint64(n))
}

func decimal(units, places int) string {
	return strconv.FormatFloat(float64(units)/math.Pow10(places), 'f', places, 64)
}

func (s shape) header() []string {
	header := append([]string(nil), columns...)
	for c := range s.extra {
		header = append(header, fmt.Sprintf("amount_%d", c))
	}
	return header
}

// each yields a source's rows. All but the first source are shuffled, and have their changes.
func (s shape) each(source int, yield func(row []string) error) error {
	const stride = 7_368_787 // a prime, so that it visits every row
	row := make([]string, len(columns)+s.extra)
	for i := range s.rows {
		if source > 0 {
			i = (i*stride + source) % s.rows
		}
		pick := func(column int, from []string) string { return from[noise(i, column, len(from))] }
		quantity := 1 + noise(i, 6, 100_000)
		if source > 0 && s.differs(i) {
			quantity += 100_000
		}
		copy(row, []string{
			s.id(i),
			time.Date(2024, 1, 1+noise(i, 1, 1000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			"XS" + strconv.Itoa(2_000_000_000+noise(i, 2, 20_000)),
			pick(3, firms),
			"B" + strconv.Itoa(i%40),
			pick(5, money),
			strconv.Itoa(quantity),
			decimal(10_000+noise(i, 7, 20_000_000), 4),
			decimal(noise(i, 8, 1e9)-5e8, 2),
			decimal(noise(i, 9, 50_000), 2),
			pick(10, statuses),
			pick(11, notes),
		})
		for c := len(columns); c < len(row); c++ {
			row[c] = decimal(noise(i, c, 1e7), 2)
		}
		if err := yield(row); err != nil {
			return err
		}
	}
	return nil
}

func (s shape) differs(row int) bool { return noise(row, -1, 1000) < s.changed }

// different is how many cells differ.
func (s shape) different() int {
	n := 0
	for row := range s.rows {
		if s.differs(row) {
			n++
		}
	}
	return n * max(1, s.tables)
}

// table returns a source for tieout's own writers.
func (s shape) table(source int) output.Table {
	return output.Table{Name: "trades", Columns: s.header(), Rows: func(yield func([]output.Cell) error) error {
		var parser table.Parser
		cells := make([]output.Cell, len(s.header()))
		return s.each(source, func(row []string) error {
			parser.Reset()
			for c, text := range row {
				cells[c] = output.Cell{Text: []byte(text), Value: parser.Value(&table.Reading{}, table.Cell{Bytes: []byte(text)})}
			}
			return yield(cells)
		})
	}}
}
