// Package job reads, finds and writes jobs: saved reconciliations.
package job

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/rules"
	"github.com/tieout-dev/tieout/suppress"
)

// The endings of the names of a job's file and of its suppression list.
const (
	Suffix     = ".tieout.yaml"
	listSuffix = ".suppressions.yaml"
)

// Job says what to compare, and how. It never changes once it is read: With
// returns another.
type Job struct {
	// Path is the job's file. It is empty for files given on the command line,
	// until they are saved as a job.
	Path    string
	Sources []Source
	// Tables are reference data for rules and verdicts. They are not compared.
	Tables   []Source
	Compare  compare.Options
	Pushdown Pushdown
	// Verdicts name the causes of differences. The first that matches wins.
	Verdicts []*suppress.Rule
	// Allowed is nil unless the job lists the verdicts that may be given.
	Allowed   *suppress.Allowed
	Calendar  calendar.Calendar
	Scenarios []Scenario
	Approval  Approval
	// Waiting is set if its file has a change that is not approved. This is then
	// the job as it was before, and onDisk the one that the file says.
	Waiting *Change
	onDisk  *Job
	// ledger is nil unless it requires approval, or once did.
	ledger *ledger
	// Included are the files that it takes rulesets from.
	Included []string
	// includesGiven is set if those came with its text, and are not to be read.
	includesGiven bool
	// confined is set if its author is not trusted.
	confined bool
	library  rules.Library
	// flagged are the reading settings that overrides gave it.
	flagged []Setting
	// texts are its file and the included ones, as they were read.
	texts [][]byte
	// kept, if set, take the place of those files: it is an earlier version.
	kept [][]byte
	Daily

	// Pair is set if this is the job for one of many tables, and whole is then the job for them all.
	Pair  *Pair
	whole *Job
	// Optional then gets what becomes of the settings that are for more tables than this.
	Optional *optional.Log
	// perTable is nil unless the job's file has that field.
	perTable *byTable[*entry]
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
	// Join is the key by which its files are put side by side, instead of one under another.
	Join  []string
	Merge *Merge
	// Expect are the checks of each delivery.
	Expect []expect.Check
	// Rules are nil if it has none.
	Rules     *rules.Rules
	ruleNodes *yamlfile.Node
	// ruleLists are those of the job that its rules are made of.
	ruleLists []*rules.Rules
	narrowing narrowing
	// location, if set, is which of its many tables to read.
	location *sources.Location
	// required names the reading settings that were given for that very table.
	required []string
}

// ReadsAlike reports whether two sources would get the same rows from the same file or database.
func (s *Source) ReadsAlike(other *Source) bool {
	return s.Options.Records == other.Options.Records && s.Options.Query == other.Options.Query &&
		s.Options.Layout.Range == other.Options.Layout.Range && s.Merge == other.Merge &&
		slices.Equal(s.ruleLists, other.ruleLists) && slices.Equal(s.narrowing.where, other.narrowing.where)
}

// Files returns the job's own files.
func (j *Job) Files() []string {
	if j.Path == "" {
		return nil
	}
	files := append([]string{j.Path, j.ListPath()}, j.Included...)
	if j.ledger != nil {
		files = append(files, j.ApprovedPath())
	}
	return files
}

// Name is what the job is called.
func (j *Job) Name() string {
	if j.Path == "" {
		return j.Whole().nameFromFiles()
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

// HistoryPath is the file of the job's recorded runs.
func (j *Job) HistoryPath() string { return atomicfile.StatePath(j.Path, j.Name()+".history.db") }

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

// Source returns the source or table with the given name.
func (j *Job) Source(name string) (*Source, error) {
	var names []string
	for _, list := range [][]Source{j.Sources, j.Tables} {
		for i := range list {
			names = append(names, list[i].Name)
			if list[i].Name == name {
				return &list[i], nil
			}
		}
	}
	return nil, fmt.Errorf("there is no source or table %s; %s", words.Quote(name), words.Suggest(name, names))
}

// IsSourceName reports whether text can name a source.
func IsSourceName(text string) bool {
	return text != "" && text[0] != '-' &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && r != '_' && r != '-' })
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
