package job

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/input"
)

// Argument is a source from the command line. Its name may be empty.
type Argument struct {
	Name, Path string
}

// ParseArgument reads PATH or NAME=PATH.
func ParseArgument(text string) Argument {
	name, path, named := strings.Cut(text, "=")
	if !named || !IsSourceName(name) || namesFiles(text) {
		return Argument{Path: text}
	}
	// In password=..., what follows the name is no path.
	if !sources.IsURL(path) && checkPath(name+"=?", path) != nil {
		return Argument{Path: text}
	}
	return Argument{name, path}
}

// FromFiles returns a job, not yet saved, that compares the files.
func FromFiles(arguments []Argument) (*Job, error) {
	j := &Job{}
	for i, argument := range arguments {
		if err := argument.Check(); err != nil {
			return nil, fmt.Errorf("source %d: %w", i+1, err)
		}
		name := cmp.Or(argument.Name, usualName(i, len(arguments)))
		if slices.Contains(j.SourceNames(), name) {
			return nil, fmt.Errorf("two sources are named %s; give each its own name, as in NAME=PATH", words.Quote(name))
		}
		j.Sources = append(j.Sources, Source{Name: name, Given: []string{argument.Path}})
	}
	return j, nil
}

// Match is a job whose sources fit some files.
type Match struct {
	Job *Job
	// Files have it read those files, in their order.
	Files Overrides
}

// Matching returns the job in a folder whose sources match the files, or nil if
// there is none. settings gives what the flags mean for a job, which must not pick
// another table of the files. Notes tell of jobs that were passed over.
func Matching(
	folder string,
	arguments []Argument,
	settings func(*Job) []Setting,
) (match *Match, notes []note.Note, err error) {
	var matches []*Match
	for _, path := range In(folder) {
		j, err := Load(path)
		if err != nil {
			const format = "a job in this folder was not considered, and neither were its suppressions: %v"
			notes = append(notes, note.Warn("unreadable-job", format, err))
			continue
		}
		files, fit := j.assign(arguments)
		if !fit {
			continue
		}
		found := &Match{Job: j, Files: files}
		if setting := found.otherSelection(j.selecting(settings(j))); setting != "" {
			const format = "the job %s was not used: it is for these files, but --%s is not its own"
			notes = append(notes, note.Inform("job-of-another-table", format, path, setting))
			continue
		}
		matches = append(matches, found)
	}
	var paths []string
	for _, match = range closest(matches, settings) {
		paths = append(paths, match.Job.Path)
	}
	if len(paths) > 1 {
		return nil, nil, fmt.Errorf("these files match the jobs %s; name the one to use, or add --no-job", words.List(paths))
	}
	return match, notes, nil
}

// selecting returns the settings without those that only narrow a job of many tables to some of them.
func (j *Job) selecting(settings []Setting) []Setting {
	return slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool {
		return j.ComparesMany() && s.Source == "" && PicksTables(s.Name)
	})
}

// closest tells a job of many tables from those of one of them. The first is meant unless the flags pick tables.
func closest(matches []*Match, settings func(*Job) []Setting) []*Match {
	meant := slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool {
		picks := slices.ContainsFunc(settings(m.Job), func(s Setting) bool { return PicksTables(s.Name) })
		return m.Job.ComparesMany() == picks
	})
	if len(meant) == 0 {
		return matches
	}
	return meant
}

// assign gives each file to the source that it fits, and reports whether every source got one.
func (j *Job) assign(arguments []Argument) (Overrides, bool) {
	var files Overrides
	free := slices.Clone(j.Sources)
	for _, argument := range arguments {
		at := slices.IndexFunc(free, func(source Source) bool {
			return (argument.Name == "" || argument.Name == source.Name) && j.fits(&source, argument.Path)
		})
		if at < 0 {
			return files, false
		}
		files.Files = append(files.Files, Argument{Name: free[at].Name, Path: argument.Path})
		files.Order = append(files.Order, free[at].Name)
		free = slices.Delete(free, at, at+1)
	}
	return files, len(free) == 0
}

// datesInNames are the ways that a date is found in a file's name.
var datesInNames = []struct {
	form        func() *regexp.Regexp
	placeholder string
}{
	{words.Pattern(`\d+-\d\d-\d+`), "{date}"},
	{words.Pattern(`\d{4}_\d\d_\d+`), "{date:YYYY_MM_DD}"},
	{words.Pattern(`\d{4}\.\d\d\.\d+`), "{date:YYYY.MM.DD}"},
	{words.Pattern(`\d+`), "{date:YYYYMMDD}"},
}

// undated replaces the dates in a path with placeholders, and returns one of them.
func undated(path string) (pattern string, on time.Time) {
	for _, date := range datesInNames {
		layout, _ := expand(date.placeholder, func(layout string, _ bool) string { return layout })
		path = date.form().ReplaceAllStringFunc(path, func(found string) string {
			day, err := time.Parse(layout, found)
			if err != nil || day.Year() < 1990 || day.Year() > 2099 {
				return found
			}
			on = day
			return date.placeholder
		})
	}
	return path, on
}

// DateOfFiles returns the latest date in the names of the files that were given, or zero.
func (j *Job) DateOfFiles() (latest time.Time) {
	for _, source := range j.Sources {
		if _, day := undated(source.Given[0]); day.After(latest) {
			latest = day
		}
	}
	return latest
}

// setPatterns gives the sources paths relative to the job's file. Dates become
// placeholders, unless that would make two sources the same. The source at
// previous, if there is one, reads the delivery before.
func (j *Job) setPatterns(previous int) error {
	folder, err := filepath.Abs(filepath.Dir(j.Path))
	if err != nil {
		return err
	}
	var literal, dated []string
	for i, source := range j.Sources {
		given := source.Given[0]
		if sources.IsURL(given) {
			literal = append(literal, "")
			dated = append(dated, "")
			continue
		}
		info, err := os.Stat(given)
		if !isGlob(given) && (given == input.Stdin || err != nil || !info.Mode().IsRegular() && !info.IsDir()) {
			return fmt.Errorf("source %s is not a file, so a job cannot read it again; save it to a file first",
				words.Quote(source.Name))
		}
		path, err := filepath.Abs(given)
		if err != nil {
			return err
		}
		if relative, err := filepath.Rel(folder, path); err == nil && (!filepath.IsAbs(given) || filepath.IsLocal(relative)) {
			path = relative
		}
		path = filepath.ToSlash(path)
		pattern, _ := undated(path)
		if i == previous {
			pattern = strings.ReplaceAll(pattern, "{date", previousMark)
		}
		literal = append(literal, path)
		dated = append(dated, pattern)
	}
	for i := range j.Sources {
		path := dated[i]
		for other := range dated {
			if dated[other] == dated[i] && literal[other] != literal[i] {
				path = literal[i]
			}
		}
		source := &j.Sources[i]
		if path == "" {
			source.URL = withoutSecrets(source.Given[0], source.Name)
		} else {
			source.Patterns = []string{path}
		}
	}
	return nil
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) })
}

// shortName is what the file, folder, table or database that a source was given is called.
func (s *Source) shortName() string {
	given := s.Given[0]
	if sources.IsURL(given) || checkPath(given, given) != nil {
		if s.Options.Table == "" && s.Options.Query == "" {
			return sqldb.ShortName(given)
		}
		return s.Options.Table
	}
	if info, err := os.Stat(given); err == nil && info.IsDir() {
		folder, _ := filepath.Abs(given)
		return filepath.Base(folder)
	}
	base := filepath.Base(given)
	base = strings.TrimSuffix(base, filepath.Ext(base))
	if isGlob(given) && len(wordsOf(base)) == 0 {
		return filepath.Base(globRoot(given))
	}
	return base
}

// nameFromFiles names a job for the words that its files' names share, or else for them all.
func (j *Job) nameFromFiles() string {
	var shared, stems []string
	for i, source := range j.Sources {
		base := strings.ToLower(source.shortName())
		pattern, _ := undated(base)
		parts := wordsOf(placeholder().ReplaceAllString(pattern, " "))
		if i == 0 {
			shared = slices.Clone(parts)
		}
		shared = slices.DeleteFunc(shared, func(word string) bool { return !slices.Contains(parts, word) })
		if len(parts) == 0 {
			parts = wordsOf(base)
		}
		if len(parts) == 0 {
			parts = []string{source.Name}
		}
		stems = append(stems, strings.Join(parts, "-"))
	}
	name := strings.Join(shared, "-")
	if len(name) < 3 {
		name = strings.Join(stems, "-vs-")
	}
	const longest = 60
	return strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), longest)], ""), "-")
}
