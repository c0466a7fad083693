package job

import (
	"strings"
	"time"
)

// Roots returns the folders in which a source's globs start on a date, and those that it names.
func (j *Job) Roots(source *Source, asOf time.Time) []string {
	if source.location != nil {
		return source.location.Roots
	}
	var roots []string
	for _, path := range source.Given {
		if isGlob(path) {
			roots = append(roots, globRoot(path))
		} else if isFolder(path) {
			roots = append(roots, path)
		}
	}
	if len(source.Given) > 0 {
		return roots
	}
	for _, pattern := range source.Patterns {
		path, _ := j.Expand(pattern, asOf) // resolving the source says what is wrong
		if strings.ContainsAny(path, "*?") {
			roots = append(roots, j.Beside(globRoot(path)))
		} else if isFolder(j.Beside(path)) {
			roots = append(roots, j.Beside(path))
		}
	}
	return roots
}
