package rules

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// Change is one thing that a step did to a traced row. A step that did nothing has one with no column.
type Change struct {
	// Place is where the row was read, and Step is zero for that.
	Place table.Place
	Step  Step
	// Row counts from 1 among the rows that the traced one has become.
	Row              int
	Column, From, To string
	// What says what happened, if the values do not.
	What string
	// Why says where a value came from, if the step does not.
	Why string
}

// Some of what can happen to a traced row.
const (
	NewRow   = "new row"
	NoChange = "no change"
	Dropped  = "dropped"
	Grouped  = "grouped with an earlier row"
)

// Changes tells the story of a traced row: its fields as read, what each step changed, and how it ended.
func (trace Trace) Changes() []Change {
	var all []Change
	var before Moment
	for _, moment := range trace.Moments {
		first := len(all)
		add := func(c Change) {
			c.Place, c.Step = trace.Place, moment.Step
			all = append(all, c)
		}
		for r, cells := range moment.Rows {
			// A new row is shown against the last one before it, which it came from.
			var old []table.Cell
			if n := len(before.Rows); n > 0 {
				old = before.Rows[min(r, n-1)]
			}
			if len(before.Rows) > 0 && r >= len(before.Rows) {
				add(Change{Row: r + 1, What: NewRow})
			}
			if len(moment.Rows) < len(before.Rows) || len(moment.Rows) > len(before.Rows) && len(before.Rows) > 1 {
				old = nil // which row became which is not known, so each is shown whole
			}
			for i, c := range rowChanges(before.Columns, old, moment.Columns, cells) {
				if moment.Reasons != nil {
					c.Why = moment.Reasons[i] // only a first moment has them, and that lists every column
				}
				c.Row = r + 1
				add(c)
			}
		}
		for _, remark := range moment.Remarks {
			add(Change{What: remark})
		}
		if moment.Filtered > 0 && moment.Step.Groups() {
			add(Change{What: Grouped})
		} else if moment.Filtered > 0 {
			add(Change{What: "filtered out"})
		}
		for _, fault := range moment.Faults {
			add(Change{What: "rejected: " + fault})
		}
		if len(all) == first {
			add(Change{What: NoChange})
		}
		before = moment
	}
	return all
}

func rowChanges(oldColumns []Column, old []table.Cell, columns []Column, cells []table.Cell) []Change {
	var changes []Change
	for i, column := range columns {
		change := Change{Column: column.Name, To: string(cells[i].Bytes)}
		at := slices.IndexFunc(oldColumns, func(c Column) bool { return c.Final == column.Final })
		switch {
		case old == nil || at < 0:
		case oldColumns[at].Name != column.Name:
			change.What = fmt.Sprint("was ", oldColumns[at].Name)
		case bytes.Equal(old[at].Bytes, cells[i].Bytes):
			continue
		default:
			change.From = string(old[at].Bytes)
		}
		changes = append(changes, change)
	}
	for i, column := range oldColumns {
		if old != nil && !slices.ContainsFunc(columns, func(c Column) bool { return c.Final == column.Final }) {
			changes = append(changes, Change{Column: column.Name, From: string(old[i].Bytes), What: Dropped})
		}
	}
	return changes
}
