package match

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/table"
)

// sample is some rows of a side, read in full. They are picked by their contents, so their order plays no part.
type sample struct {
	side    *Side
	indexes []int32
	columns []*profile
}

// profile is what one column of a sample holds.
type profile struct {
	name string
	// values go with the sample's rows.
	values []table.Value
	// counts has how often each value occurs.
	counts map[string]int32

	filled, numbers, dates int
	// compactDates counts the numbers that could be dates, as 20260304 could.
	compactDates int
	// Of the numbers, decimals counts those written with some, and nonzero and negative the others so named.
	decimals, nonzero, negative int
	// widths has a bit for each length of a whole number.
	widths uint64
	// spaced counts the texts of several words.
	spaced int
}

// sampleSize is enough for a few hundred rows to have their partners in the other side's sample.
func sampleSize(rows int) int { return max(6000, int(math.Sqrt(200*float64(rows)))) }

func sampleOf(ctx context.Context, side *Side, size int) (*sample, error) {
	limit := uint64(math.MaxUint64)
	if side.Len() > size {
		limit = limit / uint64(side.Len()) * uint64(size)
	}
	indexes, err := side.Where(ctx, func() func(int, []byte) bool {
		return func(_ int, row []byte) bool { return xxh3.Hash(row) <= limit }
	})
	// Copies of one row all have one hash.
	return readSample(side, indexes[:min(len(indexes), 8*size)]), err
}

func readSample(side *Side, indexes []int32) *sample {
	s := &sample{side: side, indexes: indexes}
	var columns []int
	for c, name := range side.Columns {
		if name != "" && !slices.Contains(side.Ignored, name) {
			columns = append(columns, c)
			s.columns = append(s.columns, &profile{name: name, values: make([]table.Value, len(indexes))})
		}
	}
	projections := side.project(columns)
	at := cursor{side: side}
	var splitter table.Splitter
	var parser table.Parser
	var texts []byte
	for n, index := range indexes {
		part, _, row := at.row(int(index))
		parser.Reset()
		for i, cell := range splitter.Split(projections[part], row) {
			reading := &side.Readings[columns[i]]
			_, value := cutCurrency(reading, parser.Value(reading, cell))
			if len(texts)+len(value.Text) > cap(texts) {
				texts = make([]byte, 0, max(1<<16, len(value.Text)))
			}
			texts = append(texts, value.Text...)
			value.Text = texts[len(texts)-len(value.Text):]
			s.columns[i].values[n] = value
			s.columns[i].see(&parser, cell, value)
		}
	}
	return s
}

func (p *profile) see(parser *table.Parser, cell table.Cell, value table.Value) {
	if len(value.Text) == 0 || string(value.Text) == "-" {
		return
	}
	p.filled++
	switch value.Kind {
	case table.Date:
		p.dates++
	case table.Number:
		p.numbers++
		p.nonzero += count(string(value.Text) != "0")
		p.negative += count(value.Text[0] == '-')
		if bytes.ContainsAny(cell.Bytes, ".,") {
			p.decimals++
			return
		}
		p.widths |= 1 << min(len(value.Text), 63)
		isRecent := bytes.HasPrefix(value.Text, []byte("20")) || bytes.HasPrefix(value.Text, []byte("19"))
		p.compactDates += count(len(value.Text) == len("YYYYMMDD") && isRecent && parser.AsDate(value).Kind == table.Date &&
			bytes.HasPrefix(parser.AsDate(value).Text, value.Text[:4]))
	default:
		p.spaced += count(bytes.IndexByte(value.Text, ' ') >= 0)
	}
}

func (p *profile) rows() int { return len(p.values) }

func (p *profile) count(value table.Value) int32 {
	if p.counts == nil {
		p.counts = map[string]int32{}
		for _, value := range p.values {
			if len(value.Text) > 0 {
				p.counts[string(value.Text)]++
			}
		}
	}
	return p.counts[string(value.Text)]
}

func (p *profile) distinct() int {
	p.count(table.Value{})
	return len(p.counts)
}

// most reports whether a part is at least some share of a whole, which is not nothing.
func most(part, whole int, share float64) bool {
	return whole > 0 && float64(part) >= share*float64(whole)
}

func (p *profile) isDate() bool {
	return most(p.dates+p.compactDates, p.filled, 0.95) && most(p.filled, p.rows(), 0.5)
}

// spansYears reports whether the middle half of a column's dates is spread over more than two years.
func (p *profile) spansYears() bool {
	var parser table.Parser
	var days []int
	for _, value := range p.values {
		parser.Reset()
		if day := dayOf(parser.AsDate(value)); day != noDay {
			days = append(days, int(day))
		}
	}
	return quantile(days, 0.75)-quantile(days, 0.25) > 2*365
}

func (p *profile) isNumeric() bool { return most(p.numbers, p.filled, 0.9) && !p.isDate() }

// isMeasure reports whether a column has numbers that were measured, and not issued.
func (p *profile) isMeasure() bool { return p.isNumeric() && p.decimals+p.negative > 0 }

func (p *profile) isUnique() bool { return most(p.distinct(), p.filled, 0.98) }

// isVaried reports whether a column's values go some way to tell rows apart.
func (p *profile) isVaried() bool { return most(p.distinct(), p.filled, 0.2) && p.distinct() > 2 }

func (s *sample) column(name string) *profile {
	at := slices.IndexFunc(s.columns, func(p *profile) bool { return p.name == name })
	if at < 0 {
		return nil
	}
	return s.columns[at]
}

func (s *sample) where(keep func(*profile) bool) (columns []*profile) {
	for _, p := range s.columns {
		if keep(p) {
			columns = append(columns, p)
		}
	}
	return columns
}

func namesOf(columns []*profile) (names []string) {
	for _, p := range columns {
		names = append(names, p.name)
	}
	return names
}
