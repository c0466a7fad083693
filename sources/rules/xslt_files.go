package rules

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/words"
)

// Stylesheets returns the stylesheets of the library and of some more rules, with the files that they name.
func (l *Library) Stylesheets(more []*Rules) (files []string) {
	for _, set := range l.sets {
		more = append(slices.Clip(more), set.rules)
	}
	for _, rules := range more {
		if rules == nil {
			continue
		}
		for _, step := range rules.steps {
			if sheet, ok := step.filter.(*stylesheet); ok {
				files = addNamed(files, namedIn(step.File, sheet.path))
			}
		}
	}
	return files
}

// namedIn resolves a path that a file names.
func namedIn(file, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// referredTo resolves a URL that a stylesheet names.
func referredTo(sheet, href string) string {
	if address, err := url.Parse(href); err == nil {
		href = filepath.FromSlash(address.Path)
	}
	return namedIn(sheet, href)
}

var fileReference = words.Pattern(`(<(?:\w+:)?(?:import|include)\s[^>]*?href\s*=|\bdocument\s*\()\s*["']([^"']+)["']`)

// addNamed adds a stylesheet, those that it imports, and the documents that they open by name.
func addNamed(files []string, sheet string) []string {
	if slices.ContainsFunc(files, func(file string) bool { return atomicfile.Same(file, sheet) }) {
		return files
	}
	files = append(files, sheet)
	text, _ := os.ReadFile(sheet) // one that cannot be read names nothing
	for _, found := range fileReference().FindAllStringSubmatch(string(text), -1) {
		path := referredTo(sheet, found[2])
		if strings.HasPrefix(found[1], "<") {
			files = addNamed(files, path)
		} else {
			files = append(files, path)
		}
	}
	return files
}
