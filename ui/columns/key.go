package columns

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// moreKeyParts is how many columns can be added to a key in one go.
const moreKeyParts = 8

// OpenKey shows the key, and lets the analyst try others.
func OpenKey(host screen.Host, r *review.Review) {
	old := r.Result.AlignedOn()
	var shared []string
	for _, column := range r.Result.Columns {
		if column.In.Len() == len(r.Result.Sources) && !column.Item {
			shared = append(shared, column.Name)
		}
	}
	form := &dialog.Form{Title: "The key: the columns that identify a row", Verb: "use this key", About: aboutKey(r)}
	for i, name := range append(slices.Clone(old), make([]string, moreKeyParts)...) {
		field := &dialog.Field{Label: "and", Hint: "none (type a name, or press →)", Options: shared}
		if i == 0 {
			field.Label = "Column"
		}
		form.Fields = append(form.Fields, field.With(name))
		field.Hidden = i > len(old)
	}
	parts := form.Fields
	screen.Revise(host, r, form, func() (*screen.Revision, error) {
		key, err := readKey(parts, shared)
		if err != nil || slices.Equal(key, old) {
			return nil, err
		}
		if len(key) == 0 {
			return nil, errors.New("give at least one column")
		}
		return &screen.Revision{
			What: "change of key",
			Did:  "The key is " + words.List(key),
			Edit: r.Rekeying(key),
			Took: func(after *review.Review) bool { return slices.Equal(after.Job.Compare.Key, key) },
		}, nil
	})
}

func aboutKey(r *review.Review) []draw.Line {
	text := "Rows are paired by the key, and their other cells compared."
	switch {
	case r.Result.Itemised():
		text = "These rows are matched. Those that share a key would be paired first."
	case r.Result.WholeRows:
		text = "No set of columns is unique, so whole rows are compared."
	case r.Result.KeyDeclared:
		text = "This is the primary key that a source declares. Keep it, or try another."
	case r.Result.KeyFound:
		text = "This key identifies the rows and pairs most. Keep it, or try another."
	}
	about := []draw.Line{draw.Text(theme.Plain, text), draw.Join(draw.Text(theme.Muted, "Rows now: "), pairing(r.Result))}
	if len(r.Entries) > 0 {
		about = append(about, draw.Text(theme.Warning, "! Suppressions made under this key will not apply under another."))
	}
	return about
}

// readKey returns the columns that the fields name, and leaves one empty field in view.
func readKey(fields []*dialog.Field, shared []string) (key []string, err error) {
	last := -1
	for i, field := range fields {
		name := field.Value()
		if name == "" {
			continue
		}
		switch at := table.FindName(shared, name); {
		case at < 0:
			err = field.Blame(fmt.Errorf("not every source has a column %s; %s", words.Quote(name), words.Suggest(name, shared)))
		case !slices.Contains(key, shared[at]):
			key = append(key, shared[at])
		}
		last = i
	}
	for i, field := range fields {
		// A field stays once it has been seen, as the cursor may be in it.
		field.Hidden = field.Hidden && i > last+1
	}
	return key, err
}
