package screen

import (
	"path/filepath"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// ShortName names a file without its folder, or a database without its server and options.
func ShortName(origin table.Origin) string {
	if strings.Contains(origin.File, "://") {
		if name := sqldb.ShortName(origin.File); name != "" {
			return name
		}
	}
	return filepath.Base(origin.File)
}
