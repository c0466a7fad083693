package compare

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// A source's zone says which instant its timestamps without an offset are. Cells
// are placed in time side by side, which alone can settle the repeated hour. A key
// is hashed before its partner is known, and a list is read whole, so those go by
// what one zone's clocks showed.

// Zones returns the different zones that some sources have.
func Zones(sources []Source) (zones []table.Zone) {
	for _, source := range sources {
		if source.Zone != "" && !slices.Contains(zones, source.Zone) {
			zones = append(zones, source.Zone)
		}
	}
	return zones
}

// setClocks gives a clock to each column that may turn out to need one.
func (p *plan) setClocks(ctx context.Context) error {
	if p.zones == nil {
		return nil
	}
	open := p.columnsWhere(func(c int) bool {
		return !p.isText(c) && (len(p.options.Key) == 0 || p.needsClock(c))
	})
	// A clock cannot tell the two halves of its repeated hour apart, which offsets do.
	withoutOffset := func(_ table.Cell, v table.Value) bool { return !v.IsInstant() && countDigits(v.Text) > 0 }
	onlyInstants := open
	for s, source := range p.sources {
		if source.Zone == "" {
			continue
		}
		var err error
		if onlyInstants, err = p.columnsOfSourceWithout(ctx, s, onlyInstants, withoutOffset); err != nil {
			return err
		}
	}
	for _, c := range open {
		if slices.Contains(onlyInstants, c) {
			continue
		}
		for s := range p.sources {
			p.setClock(&p.readings[s][c], s)
		}
	}
	return nil
}

// setClock gives one of a source's readings the clock that all sources share.
func (p *plan) setClock(reading *table.Reading, source int) {
	// A place changes its clocks, and so has times that no other zone's can stand for.
	isPlace := func(zone table.Zone) bool { return strings.Contains(string(zone), "/") }
	reading.Clock = p.zones[max(0, slices.IndexFunc(p.zones, isPlace))]
	if zone := p.sources[source].Zone; zone != reading.Clock {
		reading.Zone = zone
	}
}

// pairingValue reads a checked cell for pairing the rows of a repeated key, where it has no partner yet.
func (w *worker) pairingValue(source int, check *check, cell table.Cell) table.Value {
	reading := &w.plan.readings[source][check.column]
	if !check.zoned || reading.Text {
		return w.parser.Value(reading, cell)
	}
	clocked := *reading
	w.plan.setClock(&clocked, source)
	return w.parser.Value(&clocked, cell)
}

func (p *plan) needsClock(c int) bool {
	reading := &p.readings[0][c]
	return slices.Contains(p.key, c) || p.types(c).Has(table.TypeList) || reading.AnyOrder || reading.As == table.AsList
}

// dropSpareClocks takes the clock from the columns that were not found to be in the key.
func (p *plan) dropSpareClocks() {
	for _, c := range p.columnsWhere(func(c int) bool { return !p.needsClock(c) }) {
		for s := range p.sources {
			p.readings[s][c].Clock = ""
			p.readings[s][c].Zone = ""
		}
	}
}

// placeTimes places w.values, those of a checked cell, and reports whether they are then all equal.
func (w *worker) placeTimes(i int, in SourceSet) bool {
	cells := make([]table.Zoned, 0, 4)
	for s := range in.All() {
		cells = append(cells, table.Zoned{Cell: w.cells[s][i], Zone: w.plan.sources[s].Zone})
	}
	w.parser.Place(w.values, cells)
	return w.parser.AllEqual(w.values)
}

// hasOneMeaning reports whether a cell in a local spelling is the same value in every source.
func (w *worker) hasOneMeaning(cell table.Cell) bool {
	inTwoZones := len(w.plan.zones) > 1 && bytes.IndexByte(cell.Bytes, ':') >= 0
	return !inTwoZones && w.parser.Clear(cell)
}

// Compared returns a cell's value as it was set against the other sources'. That is
// its Value, unless its source's zone made it an instant.
func (in *Inspector) Compared(record *Record, source, column int) table.Value {
	r := in.result
	value := in.Value(record, source, column)
	if value.Kind != table.Date || r.Sources[source].Zone == "" || r.readings[source][column].Clock != "" {
		return value
	}
	var values []table.Value
	var cells []table.Zoned
	own := 0
	for s := range record.In.All() {
		if s == source {
			own = len(values)
		}
		values = append(values, in.Value(record, s, column))
		cells = append(cells, table.Zoned{Cell: in.stored(record, s, column), Zone: r.Sources[s].Zone})
	}
	in.parser.AllEqual(values) // a number beside a date may be an instant
	in.parser.Place(values, cells)
	return values[own]
}

// ComparedCell is Cell, but gives the instant that a source's zone made of it.
func (in *Inspector) ComparedCell(record *Record, source, column int) table.Cell {
	if in.result.Sources[source].Zone != "" {
		if value := in.Compared(record, source, column); value.IsInstant() && !in.Value(record, source, column).IsInstant() {
			return table.Cell{Bytes: value.Text, Type: table.TypeDate}
		}
	}
	return in.stored(record, source, column)
}
