package sqldb

import (
	"path/filepath"
	"strings"
)

// ShortName returns what the schema or database at a URL is called, or "" if it does not say.
func ShortName(url string) string {
	if file, ok := SQLitePath(url); ok {
		file, _, _ = strings.Cut(file, "?")
		return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	a, err := parse(url)
	if err != nil {
		return ""
	}
	for _, name := range []string{"search_path", "schema", "database"} {
		for _, p := range a.parameters {
			if strings.EqualFold(p.name, name) {
				return p.value
			}
		}
	}
	return a.path[strings.LastIndexByte(a.path, '/')+1:]
}
