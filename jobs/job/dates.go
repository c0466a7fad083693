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
	own, earlier := j.datedPaths()
	for day := until; day.After(until.AddDate(-1, 0, 0)); day = day.AddDate(0, 0, -1) {
		if slices.ContainsFunc(own, func(pattern string) bool { return !j.finds(pattern, j.on(day)) }) {
			continue
		}
		previous, found := j.Previous(day)
		if !slices.ContainsFunc(earlier, func(pattern string) bool { return !j.finds(pattern, onDates(day, previous)) }) {
			return day, true
		}
		if !found && j.FollowsDeliveries() {
			break // an earlier day has no delivery before it either
		}
	}
	return until, false
}

// datedPaths returns the job's paths that hold the as-of date, and those that hold only that of the last delivery.
func (j *Job) datedPaths() (own, earlier []string) {
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		for _, pattern := range source.Patterns {
			switch {
			case len(source.Given) > 0:
			case strings.Contains(pattern, "{date"):
				own = append(own, pattern)
			case hasDate(pattern):
				earlier = append(earlier, pattern)
			}
		}
	}
	return own, earlier
}

// Deliveries returns the dates of a period that some source or table has a file for, in order.
// dated is false if no path tells the day of its files.
func (j *Job) Deliveries(from, to time.Time) (dates []time.Time, dated bool) {
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		for _, file := range j.DatedFiles(&source) {
			dated = true
			if !file.Date.Before(from) && !file.Date.After(to) {
				dates = append(dates, file.Date)
			}
		}
	}
	slices.SortFunc(dates, time.Time.Compare)
	return slices.CompactFunc(dates, time.Time.Equal), dated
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

// NamesDay reports whether a path stands for other files on a date than on the business days around it.
func (j *Job) NamesDay(pattern string, date time.Time) bool {
	on := func(day time.Time) string {
		path, _ := j.expandWith(pattern, onDates(day, j.Calendar.Before(day))) // resolving it fails too
		return path
	}
	return on(date) != on(j.Calendar.Before(date)) && on(date) != on(j.Calendar.Add(date, 1))
}
