package compare

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// This file tells identifiers from quantities. A quantity is often unique by
// chance, and is just what ought to be compared.

// purpose is what a column is for. A key is sought in this order.
type purpose uint8

const (
	identifier purpose = iota
	// sparse are whole numbers of which neither the values nor the name say more.
	sparse
	quantity
)

const (
	keyWords  = `id|key|code|ref|reference|number|no|nr|num|isin|cusip|sedol|symbol|ticker|sku|uuid|guid`
	partWords = "line seq sequence leg item version rev revision"
)

var keyLikeName = words.Pattern(`(?i:(^|[^a-z])(` + keyWords + `)$)|[a-z](Id|ID)$`)

func (p *plan) keyLike(c int) bool { return keyLikeName().MatchString(p.columns[c].Name) }

// numbersParts reports whether a column is named for the parts of something, as line_no is.
func (p *plan) numbersParts(c int) bool {
	return slices.ContainsFunc(wordsOfName(p.columns[c].Name), func(word string) bool { return isAmong(partWords, word) })
}

// numerals is what the numbers of a column are like, over all sources.
type numerals struct {
	numbers, others int
	decimals        bool
	// marked is set if a whole number has more than digits, such as a sign or a currency.
	marked bool
	// least and most bound the other whole numbers, and widths has a bit for each of their lengths.
	least, most, widths uint64
}

func (n *numerals) see(parser *table.Parser, reading *table.Reading, cell table.Cell) {
	if cell.Type == table.TypeList {
		for _, element := range table.Elements(cell) {
			n.see(parser, reading, element)
		}
		return
	}
	value := parser.Value(reading, cell)
	if value.Kind != table.Number {
		n.others += min(1, len(value.Text))
		return
	}
	n.numbers++
	switch {
	case n.decimals:
	case hasDecimals(cell, value):
		n.decimals = true
	case value.Text[0] == '-' || !bytes.HasPrefix(bytes.TrimSpace(cell.Bytes), value.Text):
		n.marked = true
	default:
		whole, err := strconv.ParseUint(string(value.Text), 10, 64)
		if err != nil {
			whole = math.MaxUint64
		}
		n.add(numerals{least: whole, most: whole, widths: 1 << min(len(value.Text), 63)})
	}
}

func (n *numerals) add(other numerals) {
	n.numbers += other.numbers
	n.others += other.others
	n.decimals = n.decimals || other.decimals
	n.marked = n.marked || other.marked
	if other.widths != 0 && (n.widths == 0 || other.least < n.least) {
		n.least = other.least
	}
	n.most = max(n.most, other.most)
	n.widths |= other.widths
}

// areSerials reports whether whole numbers look issued rather than measured:
// they lie close together, or are all of one great length.
func (n *numerals) areSerials(sources int) bool {
	const widestStep, shortestCode = 4, 7
	dense := (n.most-n.least)/widestStep < uint64(n.numbers/sources)
	oneLength := bits.OnesCount64(n.widths) == 1 && n.widths >= 1<<shortestCode
	return !n.marked && (dense || oneLength)
}

// purposeOf judges a column by its numbers. If some rows show it to be a quantity, so do all.
func (p *plan) purposeOf(c int, n numerals) purpose {
	switch {
	case p.ownTolerance(c):
		return quantity
	case n.numbers == 0 || p.keyLike(c):
		return identifier
	}
	named := meaningOfName(p.columns[c].Name)
	leftmost := slices.ContainsFunc(p.at, func(places []int) bool { return places[c] == 0 })
	switch {
	case n.decimals || named == anAmount:
		return quantity
	case named != unsaid || leftmost || n.others >= n.numbers || n.areSerials(len(p.sources)):
		return identifier
	}
	return sparse
}

// countNumerals adds a block to the numerals of some columns, which go by the plan's.
func (p *plan) countNumerals(into []numerals, source int, part *table.Part, block *table.Block, columns []int) {
	var splitter table.Splitter
	var parser table.Parser
	projection := p.project(source, part, columns)
	for _, span := range block.Rows {
		parser.Reset()
		for i, cell := range splitter.Split(projection, block.Row(span)) {
			into[columns[i]].see(&parser, &p.readings[source][columns[i]], cell)
		}
	}
}

// allNumerals reads every row of some columns, and returns their numerals by the plan's.
func (p *plan) allNumerals(ctx context.Context, columns []int) ([]numerals, error) {
	all := make([]numerals, len(p.columns))
	if len(columns) == 0 {
		return all, nil
	}
	byWorker := make([][]numerals, parallel.Workers())
	for w := range byWorker {
		byWorker[w] = table.Apart[numerals](len(p.columns))
	}
	for s, source := range p.sources {
		err := source.Table.ScanColumns(ctx, p.placesOf(s, columns), nil, func(worker, part int, block *table.Block) {
			p.countNumerals(byWorker[worker], s, source.Table.Parts[part], block, columns)
		})
		if err != nil {
			return nil, err
		}
	}
	for _, counted := range byWorker {
		for _, c := range columns {
			all[c].add(counted[c])
		}
	}
	return all, nil
}
