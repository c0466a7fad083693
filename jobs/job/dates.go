package job

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Dated reports whether the date is part of the paths of a source.
func (s *Source) Dated() bool {
	return slices.ContainsFunc(s.Patterns, hasDate)
}

func hasDate(pattern string) bool {
	return strings.Contains(pattern, "{date") || strings.Contains(pattern, previousMark)
}

// ReadsByDate reports whether the as-of date decides anything that the job reads.
func (j *Job) ReadsByDate() bool {
	for _, e := range j.entries() {
		for _, source := range e.sources {
			if hasDate(source.table) || slices.ContainsFunc(source.reading["query"], hasDate) {
				return true
			}
		}
	}
	return slices.ContainsFunc(slices.Concat(j.Sources, j.Tables), func(s Source) bool {
		texts := slices.Concat([]string{s.URL, s.Options.Member, s.Options.Query}, s.Options.Sheets(), s.Options.Tables())
		return s.Dated() || slices.ContainsFunc(texts, hasDate)
	})
}

// LatestDelivery returns the last date, in the year up to the given one, for
// which every dated path of the job has a file.
func (j *Job) LatestDelivery(until time.Time) (time.Time, bool) {
	var patterns []string
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		if len(source.Given) == 0 {
			patterns = append(patterns, source.Patterns...)
		}
	}
	for day := until; day.After(until.AddDate(-1, 0, 0)); day = day.AddDate(0, 0, -1) {
		missing := func(pattern string) bool { return hasDate(pattern) && !j.hasFiles(pattern, day) }
		if !slices.ContainsFunc(patterns, missing) {
			return day, true
		}
	}
	return until, false
}

// DatedFile is a file of a source, by the date in its path.
type DatedFile struct {
	Date, Modified time.Time
}

// DatedFiles returns the files that a source would read on some date. A path that
// gives only the month or the year tells none.
func (j *Job) DatedFiles(source *Source) (dated []DatedFile) {
	const mark = "\x00"
	anyCharacter := strings.NewReplacer("0", "?", "1", "?", "2", "?", "6", "?")
	for _, pattern := range source.Patterns {
		var layouts []string
		marked, err := expand(pattern, func(layout string, _ bool) string {
			layouts = append(layouts, layout)
			return mark
		})
		layout := strings.Join(layouts, " ")
		if err != nil || !strings.Contains(layout, "02") || strings.Contains(pattern, previousMark) {
			continue
		}
		path := strings.ToValidUTF8(filepath.ToSlash(j.Beside(marked)), "?")
		form := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(path))
		for _, one := range layouts {
			digits := strings.ReplaceAll(regexp.QuoteMeta(anyCharacter.Replace(one)), `\?`, `\d`)
			form = strings.Replace(form, mark, "("+digits+")", 1)
		}
		files, _ := j.matches(pattern, anyDate(anyCharacter.Replace)) // a path that is not valid has no files
		matcher := regexp.MustCompile("^" + form + "$")
		for _, file := range files {
			found := matcher.FindStringSubmatch(filepath.ToSlash(file))
			if info, err := os.Stat(file); err == nil && found != nil {
				if date, err := time.Parse(layout, strings.Join(found[1:], " ")); err == nil {
					dated = append(dated, DatedFile{date, info.ModTime()})
				}
			}
		}
	}
	return dated
}
