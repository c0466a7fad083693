package job

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// checkPerTable checks per_table against the rest of the job, once that is known.
func (j *Job) checkPerTable() error {
	if !j.ComparesMany() {
		return nil
	}
	known := j.SourceNames()
	// claimed has, by source, the tables that an entry has taken for its own.
	claimed := map[[2]string]*entry{}
	for _, e := range j.entries() {
		for _, source := range e.sources {
			place := yamlfile.Place(j.Path, source.line)
			if !slices.Contains(known, source.name) {
				return fmt.Errorf("%s: there is no source %s; %s",
					place, words.Quote(source.name), words.Suggest(source.name, known))
			}
			claim := [2]string{source.name, table.FoldName(source.table)}
			if other := claimed[claim]; other != nil && source.table != "" {
				return fmt.Errorf("%s: table %s of source %s already stands for %s; keep one",
					place, words.Quote(source.table), words.Quote(source.name), words.Quote(other.name))
			}
			claimed[claim] = e
		}
	}
	return j.CheckMany()
}

// CheckMany refuses the parts of a job that mean nothing if its sources hold many tables.
func (j *Job) CheckMany() error {
	refuse := func(line int, what, remedy string) error {
		if j.Path == "" {
			return fmt.Errorf("%s is for one table, and the sources hold many; give one file of a folder, "+
				"choose with --table or --sheet, or write a job with per_table", what)
		}
		return fmt.Errorf("%s: %s is for one table, and this job compares many; %s",
			yamlfile.Place(j.Path, line), what, remedy)
	}
	const ownJob = "give that table a job of its own"
	for _, source := range j.Sources {
		of := " of source " + words.Quote(source.Name)
		switch {
		case source.Merge != nil:
			return refuse(0, "the merge"+of, ownJob)
		case len(source.Join) > 0:
			return refuse(0, "the join"+of, ownJob)
		case source.Options.Query != "":
			return refuse(0, "the query"+of, "put it under that table's name in per_table")
		}
	}
	switch {
	case len(j.Outputs) > 0:
		return refuse(j.Outputs[0].Line, "an output", ownJob)
	case len(j.Golden.Prefer)+len(j.Golden.Columns) > 0:
		return refuse(0, "the golden record", ownJob)
	}
	return nil
}

// Stray is a name or glob under per_table that fits no table.
type Stray struct {
	Name, Place string
	Glob        bool
	// Skips is set if it is there to leave tables out.
	Skips bool
}

// Strays returns those that fit none of some tables, and the tables that per_table does not name.
func (j *Job) Strays(tables []string) (strays []Stray, unnamed []string) {
	if !j.ComparesMany() {
		return nil, tables
	}
	fits := map[*entry]bool{}
	for _, name := range tables {
		for _, e := range j.entriesOf(name) {
			fits[e] = true
		}
		if _, named := j.perTable.named(name); !named {
			unnamed = append(unnamed, name)
		}
	}
	for _, e := range j.entries() {
		if fits[e] {
			continue
		}
		stray := Stray{Name: e.name, Place: yamlfile.Place(j.Path, e.line), Glob: e.isGlob(), Skips: e.skip}
		if !stray.Glob {
			stray.Name, _ = table.UnquoteGlob(e.name)
		}
		strays = append(strays, stray)
	}
	return strays, unnamed
}

// PerTableCount is how many names and globs per_table has.
func (j *Job) PerTableCount() int { return len(j.entries()) }
