package table

import "slices"

// KeyPart is a column's share in the key that its source declares. It is zero for any other column.
type KeyPart struct {
	// Number counts from 1, up to Of.
	Number, Of int
}

// DeclaredKey returns the columns of the key that the source declares, or nil if
// it declares none or the table lacks a part of it.
func (t *Table) DeclaredKey() (key []int) {
	first := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Key.Number == 1 })
	if first < 0 {
		return nil
	}
	parts := t.Columns[first].Key.Of
	for number := 1; number <= parts; number++ {
		at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Key == KeyPart{number, parts} })
		if at < 0 {
			return nil
		}
		key = append(key, at)
	}
	return key
}
