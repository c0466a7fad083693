package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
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

// Repeatable fails if a source cannot be read again, as a reload or a saved job would need to.
func (j *Job) Repeatable() error {
	for _, source := range j.Sources {
		for _, path := range source.Given {
			if info, err := os.Stat(path); path == input.Stdin || err == nil && !info.Mode().IsRegular() {
				return fmt.Errorf("source %s came through a pipe, which cannot be read again; save it to a file first",
					words.Quote(source.Name))
			}
		}
	}
	return nil
}

// Relative returns a path as a run records it: relative to the job, so that it
// holds wherever the folder is moved or mounted.
func (j *Job) Relative(path string) string {
	folder, _ := filepath.Abs(filepath.Dir(j.Path))
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
