package sources

import (
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/fixed"
	"github.com/tieout-dev/tieout/sources/grid"
)

// Options say how to read a source. Whatever is left out is found from the file.
type Options struct {
	Format string
	// Member picks files from a zip.
	Member string
	// Records is the path of the repeating record in XML or JSON.
	Records string
	// Fields are the layout of fixed-width text.
	Fields []fixed.Field
	delimited.Dialect
	Sheet string
	// MoreSheets and MoreTables follow Sheet and Table, if several are named.
	MoreSheets, MoreTables []string
	Encoding               string
	Layout                 grid.Options
	// Spelling settles what a column's own values leave open.
	Spelling table.Spelling
	// Nulls are texts that stand for an empty cell.
	Nulls []string
	// Zone is that of its timestamps without an offset.
	Zone table.Zone

	// Roots are the folders in which the globs that found the files start.
	Roots []string
	// Folder is set if the files are all those of one folder.
	Folder string
	// Shelf, if set, has the workbooks, zips and databases that are open already.
	Shelf *Shelf
	// LeaveXML has XML files opened as Documents, and not read as rows.
	LeaveXML bool
	// CountOnly lets a format that knows how many rows it has give a census in their place.
	CountOnly bool
	// Defer lets the rows of Parquet files be table.Deferred.
	Defer bool

	// Table or Query is what to read from a database.
	Table, Query string
	Timeout      time.Duration

	// at is set for one of many tables.
	at *Location
}

// Sheets returns the names and globs that were given for sheets.
func (o *Options) Sheets() []string { return append(given(o.Sheet), o.MoreSheets...) }

// Tables returns the names and globs that were given for tables.
func (o *Options) Tables() []string { return append(given(o.Table), o.MoreTables...) }

// Declare gives a table's columns what the options say about their cells.
func (o *Options) Declare(t *table.Table) {
	for c := range t.Columns {
		t.Columns[c].Reading = table.Reading{Spelling: o.Spelling, Nulls: table.NullsOf(o.Nulls)}
	}
}

// ReadsPlainly reports whether the options leave the meaning of cells alone.
func (o *Options) ReadsPlainly() bool { return o.Spelling == table.Spelling{} && len(o.Nulls) == 0 }
