package job

import (
	"cmp"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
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
	own := *whole
	own.Pair, own.whole = p, whole
	own.Compare.IDScope = table.FoldName(p.Name)
	own.Sources = nil
	for _, source := range whole.Sources {
		source.location = p.Locations[source.Name]
		if source.location == nil {
			own.Compare.Lacking = append(own.Compare.Lacking, source.Name)
		}
		if source.location != nil || p.Lone() {
			own.Sources = append(own.Sources, source)
		}
	}
	return &own, nil
}

// ComparesMany reports whether the job's file says that its sources hold many tables.
func (j *Job) ComparesMany() bool { return false }

// Skips reports whether the job leaves out one of its many tables.
func (j *Job) Skips(name string) bool { return false }

// NamesIn returns, by the name of one of the many tables, what a source calls it, if the job says.
func (j *Job) NamesIn(source string) map[string]string { return nil }

// InTables returns an edit of the job for all tables, which makes an edit of each of some.
func InTables(names []string, edit Edit) Edit {
	return func(top *yamlfile.Node) {
		for _, name := range names {
			edit(yamlfile.MapAt(yamlfile.MapAt(top, "per_table"), name))
		}
	}
}
