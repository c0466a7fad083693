package sources

import (
	"github.com/tieout-dev/tieout/sources/database"
)

// Shelf keeps workbooks, zips and databases open while many of their tables are read.
// Any goroutine may use it, and the zero value is ready.
type Shelf struct {
	databases database.Shared
}

// Close releases them. The tables that were read stay valid.
func (s *Shelf) Close() { s.databases.Close() }
