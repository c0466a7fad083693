package pushdown

import (
	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// admitConversion refuses a column whose type or order setting SQL would have to know about.
// Otherwise a setting only makes more cells equal, and those are fetched and judged here.
func (p *Plan) admitConversion(c *column) error {
	if !c.Conversion.Converts() {
		return nil
	}
	name := words.Quote(c.Name)
	if c.Role == compare.KeyPart {
		return unproven("key column %s has a type or ignore_order, by which SQL cannot align rows", name)
	}
	for s := range c.In.All() {
		stored := c.fields[s].Type
		if c.mixed && stored == table.TypeList {
			return unproven("column %s is converted, and an array in only some sources", name)
		}
		as := c.Conversion.As
		changesSums := as == table.AsFloat32 || (stored == table.TypeNumber) != (as == table.AsNumber)
		if p.options.Totals && changesSums {
			return unproven("column %s is converted, so SQL cannot add it up", name)
		}
	}
	return nil
}
