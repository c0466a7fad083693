package table

import "fmt"

// Limits on input. Each is far above real use, and is there so that a damaged or
// hostile file is refused quickly instead of exhausting the machine.
const (
	MaxCellBytes = 16 << 20
	MaxRowBytes  = 64 << 20
	MaxColumns   = 20_000
	MaxNesting   = 100

	// Compressed input may unpack to freeUnpacked bytes, and beyond that to
	// maxUnpackRatio times its own size.
	freeUnpacked   = 256 << 20
	maxUnpackRatio = 250
)

// The errors for input past a limit. The reader adds the file and the place.
var (
	ErrCellTooLarge = fmt.Errorf(
		"a cell is larger than the limit of %d MiB; check that the file is a table and is not damaged",
		MaxCellBytes>>20,
	)
	ErrRowTooLarge = fmt.Errorf(
		"a row is larger than the limit of %d MiB; check that the file is a table and is not damaged",
		MaxRowBytes>>20,
	)
	ErrTooManyColumns = fmt.Errorf(
		"there are more columns than the limit of %d; check that the file is a table with one record to a row",
		MaxColumns,
	)
	ErrTooDeep = fmt.Errorf(
		"the nesting is deeper than the limit of %d levels; check that the file is not damaged",
		MaxNesting,
	)
	ErrUnpacksTooFar = fmt.Errorf(
		"it unpacks to more than the limit of %d times its size; if the file is sound, unpack it first or save it as CSV",
		maxUnpackRatio,
	)
)

// MaxUnpacked returns how many bytes compressed input of the given size may hold.
func MaxUnpacked(packed int64) int64 { return max(freeUnpacked, packed*maxUnpackRatio) }
