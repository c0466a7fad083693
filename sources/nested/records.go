package nested

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Shape alone cannot tell a feed with a header from one record with a list in
// it, so names are heard as well.
var (
	housekeeping = words.Pattern(`(^|_)(header|hdr|trailer|footer|metadata)$|^(head|meta|info|summary|control|` +
		`errors?|warnings?|_?links?|paging|pagination|\$?schema|sender|version|status|success|ok|timestamp|` +
		`(record|row|item|total)?_?count|total|page|per_?page|offset|limit|next|previous|has_?more|` +
		`as_?of(_?date)?|(generated|created|published)(_?(at|on))?)$`)
	container = words.Pattern(
		`(^|_)(feed|list|response|envelope|export|extract|report|batch|file|data|dataset|result_?set|table)$|` +
			`^(root|doc|document|body|payload|results?|records|rows|items|entries|values?|features|` +
			`content|channel|group|page|block|chunk|section)$`,
	)
	identifier = words.Pattern(`^(?i:_?id|key|uuid|isin|cusip|sedol|figi|lei|sku)$`)
	wordStart  = words.Pattern(`([a-z\d])([A-Z])|[- ]`)
)

func snakeCase(name string) string {
	return strings.ToLower(wordStart().ReplaceAllString(name, "${1}_$2"))
}

// Housekeeping reports whether a name suggests facts about a feed, and not its data.
func Housekeeping(name string) bool { return housekeeping().MatchString(snakeCase(name)) }

// Container reports whether a name suggests something that holds records.
func Container(name string) bool { return container().MatchString(snakeCase(name)) }

// Plural reports whether one name is the plural of another, as in <trades><trade>.
func Plural(many, one string) bool {
	many = strings.ToLower(many)
	one = strings.ToLower(one)
	return many == one+"s" || many == one+"es" || many == strings.TrimSuffix(one, "y")+"ies"
}

// Reading is what to make of something that occurs once, and holds both fields
// of its own and something that repeats.
type Reading uint8

// The readings.
const (
	Unclear   Reading = iota
	Wrapper           // its fields are a header, and what repeats is the records
	OneRecord         // what repeats is a list in it
)

// Judge reads something with the given fields of its own and so many repeats in it.
func Judge(fields []string, repeats int) Reading {
	const (
		headerFields = 2   // more than this may well be the data
		listItems    = 100 // more than this may well be the records
	)
	fields = slices.DeleteFunc(slices.Clone(fields), Housekeeping)
	identified := slices.ContainsFunc(fields, identifier().MatchString)
	switch {
	case identified && repeats <= listItems:
		return OneRecord
	case identified || len(fields) > headerFields:
		return Unclear
	}
	return Wrapper
}

// Choice is a path that may hold the records, and how many it has.
type Choice struct {
	Path  string
	Count int
}

func (c Choice) String() string { return fmt.Sprintf("%s (%d)", c.Path, c.Count) }

// Ambiguous is the error for a document with several paths that may hold its records.
func Ambiguous(choices []Choice) error {
	return fmt.Errorf("the records could be any of %s; choose with --records PATH", some(choices))
}

// NoMatch is the error for a path that leads nowhere in a document that has records elsewhere.
func NoMatch(path string, choices []Choice) error {
	return fmt.Errorf("there are no records at %s; set --records to one of %s", path, some(choices))
}

// Notes tell where the records were found, if they had to be, what lies outside
// them, and which other records were left out by naming these.
func Notes(found []string, outside []table.Outside, leftOut []Choice) []note.Note {
	var notes []note.Note
	if len(found) > 0 {
		where := note.Inform("records-found", "the records are %s; --records chooses others", some(found))
		notes = append(notes, where.Offering("records", ""))
	}
	if len(outside) > 0 {
		paths := make([]string, len(outside))
		for i, value := range outside {
			paths[i] = value.Name
		}
		const text = "outside the records, and compared only with the envelope of another source under %s: %s"
		notes = append(notes, note.Warn("outside-records", text, outside[0].Group, some(paths)))
	}
	if len(leftOut) > 0 {
		others := note.Warn("other-records", "other records, which --records leaves out: %s", some(leftOut))
		notes = append(notes, others.Offering("records", ""))
	}
	return notes
}

// some lists the first few of any number of things.
func some[T any](all []T) string {
	const shown = 8
	var names []string
	for _, one := range all[:min(shown, len(all))] {
		names = append(names, fmt.Sprintf("%.200v", one))
	}
	if len(all) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(all)-shown)
	}
	return strings.Join(names, ", ")
}
