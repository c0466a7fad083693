package job

import (
	"path/filepath"
	"strings"
	"time"
)

// Roots returns the folders in which a source's globs start on a date.
func (j *Job) Roots(source *Source, asOf time.Time) []string {
	if len(source.Given) > 0 {
		return nil
	}
	var roots []string
	for _, pattern := range source.Patterns {
		path, _ := j.Expand(pattern, asOf) // resolving the source says what is wrong
		if wildcard := strings.IndexAny(path, "*?"); wildcard >= 0 {
			roots = append(roots, j.Beside(filepath.Dir(path[:wildcard+1])))
		}
	}
	return roots
}
