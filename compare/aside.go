package compare

import (
	"sort"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Aside is what a difference is about when that is in no row and no column: a line
// or value outside the tables, a check of one source, a table that some source
// lacks, or a part of the layout.
type Aside struct {
	Name string
	// Texts and Places go with the sources. They are empty for one that is not in the difference.
	Texts  []string
	Places []table.Place
	// Missing are the sources that have others of its group, and lack this one.
	Missing SourceSet
}

// OfAside reports whether differences of the kind have an Aside.
func (k Kind) OfAside() bool {
	return k == KindOutside || k == KindCheck || k == KindTable || k == KindLayout
}

// Aside returns what a difference is about, or nil if that is a cell, a row or a column.
func (r *Result) Aside(d *Difference) *Aside {
	if !d.Kind.OfAside() {
		return nil
	}
	return &r.asides[d.aside]
}

// ColumnOf returns the name of a difference's column or aside, which is empty for a whole row.
func (r *Result) ColumnOf(d *Difference) string {
	switch {
	case d.Kind.OfAside():
		return r.Aside(d).Name
	case d.Column >= 0:
		return r.Columns[d.Column].Name
	}
	return ""
}

// Keyless counts the differences that belong to no record. They come first.
func (r *Result) Keyless() int {
	return sort.Search(len(r.Differences), func(i int) bool { return r.Differences[i].Record != nil })
}

func (r *Result) newAside(name string) Aside {
	return Aside{Name: name, Texts: make([]string, len(r.Sources)), Places: make([]table.Place, len(r.Sources))}
}

func (r *Result) addAside(kind Kind, in SourceSet, aside Aside) {
	r.Differences = append(r.Differences, Difference{Kind: kind, Column: -1, In: in, aside: int32(len(r.asides))})
	r.asides = append(r.asides, aside)
}

var asideName = words.Pattern(`(?i)^((title|page title|trailer) \d+$|(first row|moved rows)$|` +
	`(sheet|member|((cleared|carried) )?rows of|balance of|statement of) |/|(opening|closing) balance\b|\S+ expects )`)

// LooksLikeAside reports whether a name has the form of an aside's.
func LooksLikeAside(name string) bool { return asideName().MatchString(name) }

// MayNameAside reports whether a name is no column's, and has the form of an aside's. Such a one comes and goes.
func (r *Result) MayNameAside(name string) bool {
	return (LooksLikeAside(name) || TopicOf(name) != "") && table.FindName(r.ColumnNames(), name) < 0
}
