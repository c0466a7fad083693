package query

import (
	"context"
	"math"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"
	"modernc.org/sqlite/vtab"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// lookup finds the rows that may have some values, without which a join would take quadratic time.
// SQLite tests each row that it gives, so it may give too many, but never too few.
type lookup struct {
	terms []term
	// indexes go by the terms that are compared as numbers, which depends on the values too.
	indexes map[uint64]*index
	parser  table.Parser
}

// term is a column of the relation that must equal a value. With IS, null equals null.
type term struct {
	column int
	is     bool
}

// planLookup takes the conditions of equality, and is nil if there are none.
func (t *virtualTable) planLookup(info *vtab.IndexInfo) *lookup {
	const mostTerms, likelyRows = 64, 10
	l := &lookup{indexes: map[uint64]*index{}}
	for i := range info.Constraints {
		c := &info.Constraints[i]
		if c.Usable && c.Column >= 0 && (c.Op == vtab.OpEQ || c.Op == vtab.OpIS) && len(l.terms) < mostTerms {
			c.ArgIndex = len(l.terms)
			l.terms = append(l.terms, term{column: t.wanted[c.Column], is: c.Op == vtab.OpIS})
		}
	}
	if l.terms == nil {
		return nil
	}
	// SQLite asks with and without the conditions of a join, and must prefer the plan with more of them,
	// and any that serves a join to a constant, which may leave most rows.
	info.EstimatedRows = 1 + likelyRows/int64(len(l.terms))
	for _, c := range info.Constraints {
		if !c.Usable && (c.Op == vtab.OpEQ || c.Op == vtab.OpIS) {
			info.EstimatedRows = int64(t.rows/2 + likelyRows)
		}
	}
	info.EstimatedCost = float64(info.EstimatedRows)
	return l
}

func (l *lookup) find(t *virtualTable, values []vtab.Value) (_ chain, err error) {
	var asNumbers, hash uint64
	possible := true
	for i, term := range l.terms {
		asNumber := t.kinds[term.column].numeric()
		var own uint64
		switch value := values[i].(type) {
		case nil:
			possible = possible && term.is
		case int64:
			asNumber, own = true, machineNumber{whole: value}.hash()
		case float64:
			asNumber, own = true, fromFloat(value).hash()
		case string:
			own = hashText(&l.parser, unsafe.Slice(unsafe.StringData(value), len(value)), asNumber)
		}
		if asNumber {
			asNumbers |= 1 << i
		}
		hash = mix(hash, own)
	}
	if !possible {
		return chain{index: &index{}}, nil
	}
	x := l.indexes[asNumbers]
	if x == nil {
		if x, err = l.build(t, asNumbers); err != nil {
			return chain{}, err
		}
		l.indexes[asNumbers] = x
	}
	return chain{index: x, hash: uint32(hash), link: x.heads[uint32(hash)&uint32(len(x.heads)-1)]}, nil
}

func mix(hash, more uint64) uint64 {
	high, low := bits.Mul64(hash^more^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	return high ^ low
}

func (n machineNumber) hash() uint64 { return mix(uint64(n.whole), math.Float64bits(n.float)) }

// hashText is the same for texts that are equal as numbers, or else under either collation.
func hashText(parser *table.Parser, text []byte, asNumber bool) uint64 {
	if asNumber {
		if n, ok := parseNumber(text); ok {
			return n.hash()
		}
	}
	parser.Reset()
	return xxh3.Hash(parser.Value(&table.Reading{}, table.Cell{Bytes: text}).Text)
}

// index chains the rows whose hashes end alike, in order. A link is one more than a row, or 0.
type index struct {
	heads []uint32
	rows  []indexedRow
}

type indexedRow struct{ hash, link uint32 }

func (l *lookup) build(t *virtualTable, asNumbers uint64) (*index, error) {
	x := &index{
		heads: scratch.Array[uint32](nil, 2<<bits.Len(uint(t.rows))),
		rows:  scratch.Array[indexedRow](nil, t.rows),
	}
	err := parallel.Share(t.ctx, len(t.segments), func(_ context.Context, _, i int) error {
		var parser table.Parser
		s := t.segments[i]
		for row := range s.rows {
			var hash uint64
			for i, term := range l.terms {
				hash = mix(hash, s.at(term.column, row).hash(&parser, asNumbers>>i&1 != 0))
			}
			x.rows[s.first+row].hash = uint32(hash)
		}
		return nil
	})
	for row := len(x.rows) - 1; row >= 0 && err == nil; row-- {
		head := &x.heads[x.rows[row].hash&uint32(len(x.heads)-1)]
		x.rows[row].link, *head = *head, uint32(row+1)
	}
	return x, err
}

func (e entry) hash(parser *table.Parser, asNumber bool) uint64 {
	if e == nil {
		return 0
	}
	if asNumber {
		if n, ok := e.number(); ok {
			return n.hash()
		}
	}
	return hashText(parser, e.text(), false)
}

// chain is what is left of the rows with a hash.
type chain struct {
	index      *index
	hash, link uint32
}

func (c *chain) next() (row int, more bool) {
	for c.link != 0 {
		row = int(c.link - 1)
		c.link = c.index.rows[row].link
		if c.index.rows[row].hash == c.hash {
			return row, true
		}
	}
	return 0, false
}
