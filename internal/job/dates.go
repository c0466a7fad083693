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
	return slices.ContainsFunc(s.Patterns, func(pattern string) bool { return strings.Contains(pattern, "{date") })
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
		marked, err := expand(pattern, func(layout string) string { layouts = append(layouts, layout); return mark })
		layout := strings.Join(layouts, " ")
		if err != nil || !strings.Contains(layout, "02") {
			continue
		}
		form := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(filepath.ToSlash(j.Beside(marked)), "?")))
		for _, one := range layouts {
			form = strings.Replace(form, mark, "("+strings.ReplaceAll(regexp.QuoteMeta(anyCharacter.Replace(one)), `\?`, `\d`)+")", 1)
		}
		files, _ := j.matches(pattern, anyCharacter.Replace) // a path that is not valid has no files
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
