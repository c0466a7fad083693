package job

import (
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

// DataFiles returns the files of the job's sources and tables on a date, those of
// SQLite databases included, whether or not anything has read them.
func (j *Job) DataFiles(asOf time.Time) []string {
	var files []string
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		paths, _, _ := j.Resolve(&source, asOf) // a feed that is not there cannot be replaced
		for _, path := range paths {
			if file, ok := sqldb.SQLitePath(path); ok {
				path = file
			}
			files = append(files, path)
		}
	}
	return files
}
