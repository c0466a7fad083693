package sources

import (
	"os"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// IsAbsent reports whether a path is the null device, by which git says that one side has no such file.
func IsAbsent(path string) bool {
	return path == "/dev/null" || os.DevNull == "NUL" && strings.EqualFold(path, os.DevNull)
}

// addAbsent adds a table with neither rows nor columns, which a comparison gives those of the other sources.
func (r *reader) addAbsent(path string) {
	r.all.Unite(new(table.Spool).Table(table.Origin{File: path}, nil))
}
