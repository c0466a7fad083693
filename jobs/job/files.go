package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/rules"
)

// DataFiles returns the files of the job's sources and tables on a date, those of
// SQLite databases included, and the URLs of servers, whether or not anything has read them.
func (j *Job) DataFiles(asOf time.Time) []string {
	var files []string
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		paths, _, _ := j.Resolve(&source, asOf) // a feed that is not there is not read
		for _, path := range paths {
			if file, ok := sqldb.SQLitePath(path); ok {
				path = file
			}
			files = append(files, path)
		}
	}
	return files
}

// IsOwnFileName reports whether a path is named as some job is, or one of its lists.
func IsOwnFileName(path string) bool {
	endsWith := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(path), suffix) }
	return slices.ContainsFunc([]string{Suffix, listSuffix, choicesSuffix, matchesSuffix, approvedSuffix}, endsWith)
}

// Parts returns the files that say what the job does: its own, its choices and matches, its
// stylesheets and the program that it calls.
func (j *Job) Parts() []string {
	if j.confined {
		return nil // finding what its stylesheets name would read them
	}
	var own []*rules.Rules
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		own = append(own, source.Rules)
	}
	for _, list := range j.ruleLists() {
		own = append(own, list.parsed)
	}
	files := append(j.Files(), j.library.Stylesheets(own)...)
	if j.Path != "" {
		files = append(files, j.ChoicesPath(), j.MatchesPath())
	}
	if len(j.Watch.Then) > 0 {
		files = append(files, j.Beside(j.Watch.Then[0]))
	}
	return files
}

// IsFeed reports whether any source or table reads a file.
func (j *Job) IsFeed(file string) bool {
	return slices.ContainsFunc(slices.Concat(j.Sources, j.Tables), func(s Source) bool { return j.Reads(&s, file) })
}

// Reads reports whether a source would read a file on some date, under any name. The file need not exist.
func (j *Job) Reads(source *Source, file string) bool {
	file = atomicfile.Resolve(file)
	if slices.ContainsFunc(source.Given, func(given string) bool { return leadsTo(given, file) }) {
		return true
	}
	for _, pattern := range append([]string{source.URL}, source.Patterns...) {
		if glob, ok := j.globOf(pattern); ok && globReaches(glob, file) {
			return true
		}
	}
	return j.InFolderOf(source, file)
}

// globOf returns the glob for the files that one of the job's paths or URLs stands for on any date, if it does.
func (j *Job) globOf(pattern string) (glob string, ok bool) {
	glob, err := expand(escapeBrackets(pattern), anyDate(anyDigit.Replace))
	if path, ok := sqldb.SQLitePath(glob); ok {
		glob = path
	}
	if err != nil || glob == "" || sqldb.IsURL(glob) {
		return "", false
	}
	if !filepath.IsAbs(glob) {
		glob = filepath.Join(escapeGlob(filepath.Dir(j.Path)), glob)
	}
	return glob, true
}

// leadsTo reports whether a source on the command line is a file.
func leadsTo(given, file string) bool {
	if path, ok := sqldb.SQLitePath(given); ok {
		given = path
	}
	if isGlob(given) {
		folder, _ := filepath.Abs(".")
		glob := escapeBrackets(given)
		if !filepath.IsAbs(glob) {
			glob = filepath.Join(escapeGlob(folder), glob)
		}
		return globReaches(glob, file)
	}
	if given != input.Stdin {
		return atomicfile.SamePlace(given, file)
	}
	redirected, errStdin := os.Stdin.Stat()
	info, errFile := os.Stat(file)
	return errStdin == nil && errFile == nil && info.Mode().IsRegular() && os.SameFile(redirected, info)
}

// globReaches reports whether a glob finds a file, or will once the file is written.
func globReaches(glob, file string) bool {
	found, _ := filepath.Glob(glob) // a path that is not valid has no files
	if slices.ContainsFunc(found, func(match string) bool { return atomicfile.Same(match, file) }) {
		return true
	}
	matched, _ := filepath.Match(filepath.Base(glob), filepath.Base(file))
	if !matched || filepath.Dir(glob) == glob || filepath.Dir(file) == file {
		return false
	}
	return globReaches(filepath.Dir(glob), filepath.Dir(file))
}

// Carrying returns the job without the feeds that are one of its own outputs of the
// delivery before. It reads those in order to write the next.
func (j *Job) Carrying(o *Output) *Job {
	carried := func(pattern string) bool {
		today := strings.ReplaceAll(pattern, previousMark, "{date")
		return !strings.Contains(pattern, "{date") && today != pattern && j.Beside(today) == j.Beside(o.Path)
	}
	next := *j
	for _, list := range []*[]Source{&next.Sources, &next.Tables} {
		*list = slices.Clone(*list)
		for i := range *list {
			source := &(*list)[i]
			source.Patterns = slices.DeleteFunc(slices.Clone(source.Patterns), carried)
		}
	}
	return &next
}

// Repeatable fails if a source cannot be read again, as a reload or a saved job would need to.
func (j *Job) Repeatable() error {
	for _, source := range j.Sources {
		for _, path := range source.Given {
			info, err := os.Stat(path)
			isPipe := err == nil && !info.Mode().IsRegular() && !info.IsDir() && !sources.IsAbsent(path)
			if path == input.Stdin || isPipe {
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
