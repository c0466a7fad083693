package compare

import (
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/rules"
)

// SourceSummary describes one source.
type SourceSummary struct {
	Name    string
	Origins []table.Origin
	// Zone is that of its timestamps without an offset, if it was given one.
	Zone table.Zone
	// Rows are those of its files, and Carried the open ones of earlier runs.
	Rows, Carried int
	// Only counts its rows that no other source has, and Missing those it lacks.
	Only, Missing int
	// Duplicates are the surplus copies of keys, which those two include.
	Duplicates DuplicateCounts
	// Rejected counts the rows that its rules found faulty. They are not among Rows.
	Rejected int
	Steps    []Step

	label string
}

// DuplicateCounts counts the duplicates that a source has, those that no other has, and those that it lacks.
type DuplicateCounts struct {
	Here, Only, Missing int
}

// OnlyHere counts the rows whose key no other source has.
func (s *SourceSummary) OnlyHere() int { return s.Only - s.Duplicates.Only }

// MissingHere counts the rows that it lacks, other than duplicates.
func (s *SourceSummary) MissingHere() int { return s.Missing - s.Duplicates.Missing }

func (r *Result) countDuplicate(in SourceSet) {
	for s := range r.Sources {
		counts := &r.Sources[s].Duplicates
		if in.Has(s) {
			counts.Here++
		} else {
			counts.Missing++
		}
	}
	if in.Len() == 1 {
		r.Sources[in.First()].Duplicates.Only++
	}
}

// Step accounts for the rows that reached one step of a source's rules.
type Step struct {
	Name, File string
	Line       int

	In, Out, Filtered, Rejected int
}

// Grouped counts those of its Filtered rows that live on in another.
func (s Step) Grouped() int {
	if (rules.Step{Name: s.Name}).Groups() {
		return s.Filtered
	}
	return 0
}

// FilteredOut counts the rows that it left out on purpose.
func (s Step) FilteredOut() int { return s.Filtered - s.Grouped() }

// Grouped counts the rows that the source's rules added to others.
func (s *SourceSummary) Grouped() int { return s.sumSteps(Step.Grouped) }

// FilteredOut counts the rows that the source's rules left out on purpose.
func (s *SourceSummary) FilteredOut() int { return s.sumSteps(Step.FilteredOut) }

// Filtered counts both of those.
func (s *SourceSummary) Filtered() int { return s.Grouped() + s.FilteredOut() }

func (s *SourceSummary) sumSteps(count func(Step) int) (sum int) {
	for _, step := range s.Steps {
		sum += count(step)
	}
	return sum
}
