package job

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// placeholder is {date} or {previous}, perhaps with a form as in {date:YYYYMMDD}, or ${VAR}.
var placeholder = words.Pattern(`\{(?:date|previous)(?::([^{}]+))?\}|\$\{(\w+)\}`)

var (
	dateLayout = strings.NewReplacer("YYYY", "2006", "YY", "06", "MM", "01", "DD", "02")
	anyDigit   = strings.NewReplacer("0", "[0-9]", "1", "[0-9]", "2", "[0-9]", "6", "[0-9]")
)

// dateWriter writes a placeholder's date, or whatever stands for it, in a layout of package time.
type dateWriter func(layout string, previous bool) string

func (j *Job) on(date time.Time) dateWriter {
	return func(layout string, previous bool) string {
		if previous {
			last, _ := j.Previous(date)
			return last.Format(layout)
		}
		return date.Format(layout)
	}
}

// onDates is for when the last delivery is not to be looked for.
func onDates(date, last time.Time) dateWriter {
	return func(layout string, previous bool) string {
		if previous {
			return last.Format(layout)
		}
		return date.Format(layout)
	}
}

// anyDate writes both dates alike.
func anyDate(write func(layout string) string) dateWriter {
	return func(layout string, _ bool) string { return write(layout) }
}

// Expand puts the dates, and variables of the environment, into a path.
func (j *Job) Expand(pattern string, date time.Time) (string, error) {
	return j.expandWith(pattern, j.on(date))
}

func (j *Job) expandWith(pattern string, date dateWriter) (string, error) {
	if j.confined && strings.Contains(pattern, "${") {
		return "", fmt.Errorf("%s names a variable of the environment, which is not read here", words.Quote(pattern))
	}
	return expand(pattern, date)
}

func expand(pattern string, date dateWriter) (string, error) {
	var err error
	expanded := placeholder().ReplaceAllStringFunc(pattern, func(found string) string {
		match := placeholder().FindStringSubmatch(found)
		previous := strings.HasPrefix(found, previousMark)
		switch {
		case match[2] != "":
			value, set := os.LookupEnv(match[2])
			if !set {
				err = fmt.Errorf("the environment has no variable %s; set it before running tieout", match[2])
			}
			return value
		case match[1] != "":
			return date(dateLayout.Replace(match[1]), previous)
		}
		return date(time.DateOnly, previous)
	})
	return expanded, err
}

// Resolve returns the files or the URL of a source on a date, and how to read them.
// A folder stands for the files in it and below it.
func (j *Job) Resolve(source *Source, asOf time.Time) (paths []string, options sources.Options, err error) {
	if err := j.checkConfined(source); err != nil {
		return nil, options, err
	}
	if source.location != nil {
		options = source.Options.At(source.location)
		options.Query, err = j.Expand(options.Query, asOf)
		return source.location.Paths, options, err
	}
	options = source.Options
	paths, err = j.paths(source, asOf)
	if err == nil {
		err = j.expandNames(&options, asOf)
	}
	if len(paths) == 1 && len(source.Join) == 0 && isFolder(paths[0]) {
		options.Folder = paths[0]
	}
	if err == nil {
		paths, err = j.walked(paths)
	}
	if err != nil {
		err = fmt.Errorf("%s: source %s: %w", cmp.Or(j.Path, j.Name()), words.Quote(source.Name), err)
	}
	return paths, options, err
}

// expandNames puts the dates into what picks tables out of a source.
func (j *Job) expandNames(o *sources.Options, asOf time.Time) (err error) {
	texts := []*string{&o.Sheet, &o.Member, &o.Table, &o.Query}
	for _, more := range []*[]string{&o.MoreSheets, &o.MoreTables} {
		*more = slices.Clone(*more)
		for i := range *more {
			texts = append(texts, &(*more)[i])
		}
	}
	for _, text := range texts {
		if *text, err = j.Expand(*text, asOf); err != nil {
			return err
		}
	}
	return nil
}

// paths returns the files, the folders or the URL of a source.
func (j *Job) paths(source *Source, asOf time.Time) ([]string, error) {
	if len(source.Given) > 0 {
		return givenPaths(source.Given)
	}
	if source.URL != "" {
		url, err := j.resolveURL(source.URL, asOf)
		return []string{url}, err
	}
	var files []string
	for _, pattern := range source.Patterns {
		found, err := j.matches(pattern, j.on(asOf))
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, j.nothingMatches(pattern, asOf)
		}
		for _, file := range found {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// matches returns the files that a pattern stands for. A file with the very name
// wins, since brackets are common in the names of real files and folders.
func (j *Job) matches(pattern string, date dateWriter) ([]string, error) {
	path, err := expand(pattern, date)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(j.Beside(path)); err == nil {
		return []string{j.Beside(path)}, nil
	}
	glob := escapeBrackets(path)
	if !filepath.IsAbs(path) {
		glob = filepath.Join(escapeGlob(filepath.Dir(j.Path)), glob)
	}
	find := globFiles
	if !strings.ContainsAny(pattern, "*?") && hasDate(pattern) {
		find = filepath.Glob // for any date, of which each may have a folder
	}
	found, err := find(glob)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid path: %w", words.Quote(sqldb.HideSecrets(pattern)), err)
	}
	return found, nil
}

// Beside resolves a path that is relative to the job.
func (j *Job) Beside(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(j.Path), path)
}

var (
	escapeBrackets = strings.NewReplacer("[", "[[]").Replace
	escapeGlob     = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace
)

func (j *Job) nothingMatches(pattern string, asOf time.Time) error {
	path, _ := j.Expand(pattern, asOf)
	if err := checkPath(path, j.Beside(path)); err != nil {
		return err
	}
	remedy := "check the path, which is relative to the job"
	_, delivered := j.Previous(asOf)
	switch {
	case strings.Contains(path, "{"):
		remedy = "a path may hold {date}, {previous} for the delivery before, and ${VAR}"
	case strings.Contains(pattern, previousMark) && delivered:
		remedy = "the last delivery lacks it; to go by the one before, add its date to the job's holidays"
	case strings.Contains(pattern, previousMark) && j.finds(pattern, onDates(asOf, asOf)):
		remedy = "no earlier delivery was found either, so start with the next one"
	case hasDate(pattern):
		remedy = "wait for it, or give another date with --as-of"
		if day, found := j.LatestDelivery(asOf); found {
			remedy = "for the latest day that has all its files, add --as-of " + day.Format(time.DateOnly)
		}
	}
	return fmt.Errorf("there is no file %s; %s", j.Beside(path), remedy)
}

func (j *Job) finds(pattern string, date dateWriter) bool {
	found, _ := j.matches(pattern, date) // a path that is not valid has no files
	return len(found) > 0
}

// fits reports whether a file is one that the source would read on some date.
func (j *Job) fits(source *Source, file string) bool {
	if sources.IsURL(file) {
		return j.sameDatabase(source, file)
	}
	file, _ = filepath.Abs(file)
	return slices.ContainsFunc(source.Patterns, func(pattern string) bool {
		glob, err := expand(escapeBrackets(pattern), anyDate(anyDigit.Replace))
		if !filepath.IsAbs(glob) {
			folder, _ := filepath.Abs(filepath.Dir(j.Path))
			glob = filepath.Join(escapeGlob(folder), glob)
		}
		matched, _ := filepath.Match(filepath.Clean(glob), file)
		return err == nil && matched
	})
}
