package job

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/sources"
)

// ByBytes reports whether it is a file that is no table, such as a README.
func (p *Pair) ByBytes() bool {
	for _, location := range p.Locations {
		if location.NoTable != "" {
			return true
		}
	}
	return false
}

// Fault returns what kept the table from being listed in the first of some sources that has one, or nil.
func (p *Pair) Fault(sources []string) error {
	for _, name := range sources {
		if location := p.Locations[name]; location != nil && location.Fault != nil {
			return location.Fault
		}
	}
	return nil
}

// forBytes takes from the job of a file that is no table all that is meant for tables.
func (j *Job) forBytes() {
	j.Compare = compare.Options{Key: []string{sources.BytesKey}, IDScope: j.Compare.IDScope, Lacking: j.Compare.Lacking}
	j.Verdicts, j.Expires = nil, ""
	j.Sources = slices.Clone(j.Sources)
	for i, s := range j.Sources {
		j.Sources[i] = Source{Name: s.Name, Patterns: s.Patterns, Given: s.Given, location: s.location}
	}
}
