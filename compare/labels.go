package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// SetLabels gives the sources what people are to read in the place of their names. They get none if one is
// that of a key column, or is not in the path of what was read, as when a recorded run was given other files.
func (r *Result) SetLabels(labels []string) {
	if len(labels) != len(r.Sources) {
		return
	}
	for i, label := range labels {
		if table.FindName(r.KeyNames(), label) >= 0 || !r.Sources[i].answersTo(label) {
			return
		}
	}
	for i, label := range labels {
		r.Sources[i].label = label
	}
}

func (s *SourceSummary) answersTo(label string) bool {
	if label == s.Name {
		return true
	}
	absent := func(word string) bool { return !strings.Contains(s.Origins[0].File, word) }
	return len(s.Origins) > 0 && !slices.ContainsFunc(strings.Split(label, "_"), absent)
}

// Label is what people read for the source. Files, flags and formulas go by its Name.
func (s *SourceSummary) Label() string { return cmp.Or(s.label, s.Name) }

// Title is the label, with the name beside it if that is another: "bank (right)".
func (s *SourceSummary) Title() string {
	if s.Label() == s.Name {
		return s.Name
	}
	return s.label + " (" + s.Name + ")"
}

// Labels is Names for people.
func (r *Result) Labels(set SourceSet) []string {
	var labels []string
	for source := range set.All() {
		labels = append(labels, r.Sources[source].Label())
	}
	return labels
}

// AllLabels returns the label of every source.
func (r *Result) AllLabels() []string { return r.Labels(allSources(len(r.Sources))) }
