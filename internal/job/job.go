// Package job reads, finds and writes jobs: saved reconciliations.
package job

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// The endings of the names of a job's file and of its suppression list.
const (
	Suffix     = ".tieout.yaml"
	listSuffix = ".suppressions.yaml"
)

// Job says what to compare, and how.
type Job struct {
	// Path is the job's file. It is empty for files given on the command line,
	// until they are saved as a job.
	Path    string
	Sources []Source
	Compare compare.Options
}

// Source is one table of a job.
type Source struct {
	Name string
	// Patterns are paths relative to the job, with {date}, globs and ${VAR}.
	Patterns []string
	// URL is a database's, with ${VAR}.
	URL string
	// Given are files or a URL from the command line, which take the place of those.
	Given   []string
	Options sources.Options
}

// Name is what the job is called.
func (j *Job) Name() string {
	if j.Path == "" {
		return j.nameFromFiles()
	}
	return filepath.Base(stem(j.Path))
}

// ListPath is the job's suppression list, or "" if the job has no file yet.
func (j *Job) ListPath() string {
	if j.Path == "" {
		return ""
	}
	return stem(j.Path) + listSuffix
}

func stem(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".tieout")
}

// SourceNames returns the names of the sources in order.
func (j *Job) SourceNames() []string {
	names := make([]string, len(j.Sources))
	for i, source := range j.Sources {
		names[i] = source.Name
	}
	return names
}

// Source returns the source with the given name.
func (j *Job) Source(name string) (*Source, error) {
	for i := range j.Sources {
		if j.Sources[i].Name == name {
			return &j.Sources[i], nil
		}
	}
	return nil, fmt.Errorf("there is no source %s; %s", words.Quote(name), words.Suggest(name, j.SourceNames()))
}

// IsSourceName reports whether text can name a source.
func IsSourceName(text string) bool {
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && r != '_' && r != '-' })
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
