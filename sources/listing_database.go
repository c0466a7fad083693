package sources

import (
	"context"
	"strings"

	"github.com/tieout-dev/tieout/sources/database"
)

func (o opener) listDatabase(ctx context.Context, url string) ([]Entry, error) {
	url = databaseURL(url)
	listed, err := database.Tables(ctx, o.options.Database(url))
	entries := make([]Entry, len(listed))
	for i, t := range listed {
		entries[i] = Entry{
			Location: Location{Paths: []string{url}, Table: t.Table, Size: t.Size},
			Steps:    []Step{{TableStep, t.Name}},
			Kinds:    Kinds{DatabaseKind},
			Schema:   t.Schema,
			View:     t.View,
			Far:      strings.Count(t.Table, ".") > strings.Count(t.Name, "."),
		}
	}
	return entries, err
}

// Unlisted returns the entry for a table of a database, by its name with its schema, which listing did not find.
func Unlisted(url, name string) Entry {
	url = databaseURL(url)
	dot := strings.LastIndexByte(name, '.')
	const quotes = "\"`[]"
	return Entry{
		Location: Location{Paths: []string{url}, Table: name},
		Steps:    []Step{{TableStep, strings.Trim(name[dot+1:], quotes)}},
		Kinds:    Kinds{DatabaseKind},
		Schema:   strings.Trim(name[:dot], quotes),
		Far:      true,
	}
}

// databaseURL returns a URL as it is, and makes one of the path of a SQLite file.
func databaseURL(source string) string {
	if IsURL(source) {
		return source
	}
	return "sqlite:" + source
}
