package sources

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// Location is where one of a source's many tables is.
type Location struct {
	// Paths are its files on disk, or the URL of its database.
	Paths []string
	// Roots are the folders in which the globs that found the files start.
	Roots []string
	// Those of these that are set pick it out of a workbook, a zip or a database.
	Sheet, Member, Table string
	// Size is about how many bytes it has, or 0 if that is not known.
	Size int64
	// NoTable is what to call a file that is none. It reads as one row, with the digest of its bytes.
	NoTable string
	// Fault is what kept it from being listed, if anything did.
	Fault error

	// files are set if it was found in a folder, a zip or a workbook.
	files []*stored
	// depth is how many of their folders lead to it. Those that follow may be columns.
	depth int
}

// At returns the options for reading the table at a location.
func (o Options) At(l *Location) Options {
	o.Sheet, o.Member, o.Table = l.Sheet, l.Member, l.Table
	o.MoreSheets, o.MoreTables = nil, nil
	o.at = l
	return o
}

// Same reports whether two locations are one.
func (l *Location) Same(other *Location) bool {
	samePath := func(a, b string) bool { return a == b || !IsURL(a) && atomicfile.Resolve(a) == atomicfile.Resolve(b) }
	sameMember := func(a, b *stored) bool { return a.member == b.member }
	return len(l.Paths) > 0 && l.Sheet == other.Sheet && l.Member == other.Member && l.Table == other.Table &&
		slices.EqualFunc(l.Paths, other.Paths, samePath) && slices.EqualFunc(l.files, other.files, sameMember)
}
