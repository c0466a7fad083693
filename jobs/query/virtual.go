package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
	"sync/atomic"

	"modernc.org/sqlite/vtab"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/warm"
)

const moduleName = "tieout_relation"

var (
	// offers has the virtual tables of all queries, by the numbers that their statements give the module.
	offers    sync.Map
	lastOffer atomic.Int64
)

// module hands SQLite the tables that are offered.
type module struct{}

func (module) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	offered, found := offers.Load(args[len(args)-1])
	if !found {
		return nil, errors.New("there is no such relation")
	}
	t := offered.(*virtualTable)
	return t, ctx.Declare("CREATE TABLE x " + t.definitions)
}

func (m module) Connect(ctx vtab.Context, args []string) (vtab.Table, error) {
	return m.Create(ctx, args)
}

// VolatileArgs implements vtab.VolatileArgsOpter. No cursor keeps the values that it is given.
func (module) VolatileArgs() bool { return true }

// virtualTable lets SQLite read a relation in place, which takes a fraction of the time of inserting it.
type virtualTable struct {
	*relation
	// ctx is that of the query, since SQLite passes none.
	ctx  context.Context
	name string
	// wanted has the relation's column for each of the table's.
	wanted      []int
	definitions string
	// nested is set if rows may be looked up by value. Otherwise they stay in the order of the source.
	nested bool
	// nearest has, for each stretch of rows, the segment in which it starts.
	nearest []int32
	// plans are the ways to read it that SQLite was told of, and ranked the columns that can be sorted by.
	plans  []*plan
	ranked map[int]*ranking
}

// stretchRows is how many rows share a place in nearest.
const stretchRows = 256

func newVirtualTable(ctx context.Context, r *relation, wanted []int, definitions string) *virtualTable {
	t := &virtualTable{relation: r, ctx: ctx, wanted: wanted, definitions: definitions, ranked: map[int]*ranking{}}
	for i, s := range r.segments {
		for len(t.nearest)*stretchRows < s.first+s.rows {
			t.nearest = append(t.nearest, int32(i))
		}
	}
	return t
}

// offer returns the module and the argument with which a statement creates the table.
func (t *virtualTable) offer() string {
	t.name = strconv.FormatInt(lastOffer.Add(1), 10)
	offers.Store(t.name, t)
	return fmt.Sprintf("%s(%s)", moduleName, t.name)
}

func (t *virtualTable) withdraw() { offers.Delete(t.name) }

// canIndex reports whether a few indexes and orders of the rows would be a small share of the budget.
func (t *virtualTable) canIndex() bool {
	const bytesPerRow = 128
	return t.rows < math.MaxInt32 && scratch.Shares(int64(t.rows)*bytesPerRow) == 1
}

func (t *virtualTable) segmentOf(row int) *segment {
	for i := t.nearest[row/stretchRows]; ; i++ {
		if s := t.segments[i]; row < s.first+s.rows {
			return s
		}
	}
}

// plan is a way to read the table: by equal values, in an order, or else from top to bottom.
type plan struct {
	lookup *lookup
	order  *order
}

// BestIndex implements vtab.Table.
func (t *virtualTable) BestIndex(info *vtab.IndexInfo) error {
	p := &plan{}
	info.EstimatedRows = int64(t.rows + 1)
	info.EstimatedCost = float64(t.rows + 1)
	if t.nested {
		p.lookup = t.planLookup(info)
	}
	// Sorting every row is a waste if a condition keeps few, but far less than SQLite's sort is if it keeps many.
	if p.lookup == nil && len(info.OrderBy) > 0 {
		p.order = t.planOrder(info.OrderBy)
		info.OrderByConsumed = p.order != nil
	}
	info.IdxNum = int64(len(t.plans))
	t.plans = append(t.plans, p)
	return t.ctx.Err()
}

func (t *virtualTable) Open() (vtab.Cursor, error) { return &cursor{table: t}, nil }
func (*virtualTable) Disconnect() error            { return nil }
func (*virtualTable) Destroy() error               { return nil }

// cursor goes through the rows that a plan gives.
type cursor struct {
	table *virtualTable
	// It is at a place among the rows in sorted, or among all rows, unless it follows a chain of an index.
	place  int
	sorted []uint32
	chain  chain

	// segment is nil past the last row.
	segment *segment
	row     int
}

// Filter implements vtab.Cursor.
func (c *cursor) Filter(number int, _ string, values []vtab.Value) (err error) {
	c.place, c.sorted, c.chain = -1, nil, chain{}
	switch p := c.table.plans[number]; {
	case p.lookup != nil:
		c.chain, err = p.lookup.find(c.table, values)
	case p.order != nil:
		c.sorted, err = p.order.rows(c.table)
	}
	if err != nil {
		return err
	}
	return c.Next()
}

func (c *cursor) Next() error {
	c.place++
	row, more := c.place, c.place < c.table.rows
	if c.chain.index != nil {
		row, more = c.chain.next()
	} else if more && c.sorted != nil {
		if c.place%warmRows == 0 {
			c.warm(c.sorted[row:min(row+warmRows, len(c.sorted))])
		}
		row = int(c.sorted[row])
	}
	c.row = row
	switch s := c.segment; {
	case !more:
		c.segment = nil
	case s == nil || row < s.first || row >= s.first+s.rows:
		c.segment = c.table.segmentOf(row)
	}
	return nil
}

// warmRows is how many scattered rows are fetched at once.
const warmRows = 64

// warm brings some rows into the cache. Their misses overlap here, and would not between SQLite's calls.
func (c *cursor) warm(rows []uint32) {
	var segments [warmRows]*segment
	var entries [warmRows]entry
	var lines warm.Lines
	for i, row := range rows {
		segments[i] = c.table.segmentOf(int(row))
	}
	for _, column := range c.table.wanted {
		for i, row := range rows {
			entries[i] = segments[i].at(column, int(row)-segments[i].first)
		}
		for _, e := range entries[:len(rows)] {
			lines.AddShort(e[:min(len(e), 16)])
		}
		lines.Load()
	}
}

func (c *cursor) Eof() bool { return c.segment == nil } //nolint:revive // vtab.Cursor names it

func (c *cursor) Column(i int) (vtab.Value, error) {
	column := c.table.wanted[i]
	return c.segment.at(column, c.row-c.segment.first).value(c.table.kinds[column]), nil
}

func (c *cursor) Rowid() (int64, error) { return int64(c.row + 1), nil }
func (*cursor) Close() error            { return nil }
