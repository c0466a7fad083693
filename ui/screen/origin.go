package screen

import (
	"path/filepath"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// ColumnName is what a screen calls a column where room is short.
func ColumnName(column *compare.Column) string {
	if column.Item {
		return strings.TrimPrefix(column.Name, "item ")
	}
	return column.Name
}

// MatchedSign stands for a column that is not compared, since it served to match rows or only one source has it.
const MatchedSign = "~"

// ShortName names a file without its folder, or a database without its server and options.
func ShortName(origin table.Origin) string {
	if strings.Contains(origin.File, "://") {
		if name := sqldb.ShortName(origin.File); name != "" {
			return name
		}
	}
	return filepath.Base(origin.File)
}
