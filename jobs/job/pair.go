package job

import (
	"cmp"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

// Pair is one of many tables, with where each source has it.
type Pair struct {
	Name string
	// Locations go by the name of a source. One that lacks the table has none.
	Locations map[string]*sources.Location
}

// Lone reports whether too few sources have the table for it to be compared.
func (p *Pair) Lone() bool { return len(p.Locations) < 2 }

// TableName is the name of the job's table if that is one of many, and is otherwise empty.
func (j *Job) TableName() string {
	if j.Pair == nil {
		return ""
	}
	return j.Pair.Name
}

// Whole returns the job for all the tables, of which this one may be for one.
func (j *Job) Whole() *Job { return cmp.Or(j.whole, j) }

// ForTable returns the job for one of its many tables, under some overrides. Sources
// that lack the table are left out, unless it is lone.
func (j *Job) ForTable(p *Pair, o Overrides) (*Job, error) {
	whole, err := j.With(o)
	if err != nil {
		return nil, err
	}
	inherited, err := j.inherit(p)
	if err != nil {
		return nil, err
	}
	own, err := inherited.With(o)
	if err != nil {
		return nil, err
	}
	own.whole = whole
	own.Compare.IDScope = table.FoldName(p.Name)
	for _, source := range own.Sources {
		if source.location == nil {
			own.Compare.Lacking = append(own.Compare.Lacking, source.Name)
		}
	}
	if !p.Lone() {
		own.Sources = slices.DeleteFunc(own.Sources, func(s Source) bool { return s.location == nil })
	}
	if p.ByBytes() {
		own.forBytes()
	}
	return own, nil
}
