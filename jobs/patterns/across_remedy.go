package patterns

import (
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// Remedies returns those that suit every part, in the order of the largest one's. Of many
// tables, the edit of each is one of the whole job, and its Tables are those to compare again.
func (s *Spanning) Remedies(ctx context.Context, set *tableset.Set, progress *table.Progress) ([]Remedy, error) {
	if r := set.One(); r != nil {
		return s.Parts[0].Remedies(ctx, r, progress)
	}
	var kinds []string
	byKind := map[string][]Remedy{}
	for i, part := range s.Parts {
		own, err := part.Remedies(ctx, part.In(set), progress)
		if err != nil {
			return nil, fmt.Errorf("in %s, %w", part.Table, err)
		}
		for _, remedy := range own {
			if i == 0 {
				kinds = append(kinds, remedy.Kind)
			}
			if len(byKind[remedy.Kind]) == i {
				byKind[remedy.Kind] = append(byKind[remedy.Kind], remedy)
			}
		}
	}
	var remedies []Remedy
	for _, kind := range kinds {
		if len(byKind[kind]) == len(s.Parts) {
			remedies = append(remedies, s.joined(set, byKind[kind]))
		}
	}
	return remedies, nil
}

// joined makes one remedy of those of the parts.
func (s *Spanning) joined(set *tableset.Set, own []Remedy) Remedy {
	whole := own[0]
	once := s.isEverywhere(set) && whole.Kind != "decode" && whole.Kind != "convert" && sameEdits(own)
	// Beside times with offsets, a zone can spoil no other table, and is the whole source's.
	zoneOnce := whole.Zone != "" && s.Parts[0].n == besideInstants
	if !once && !zoneOnce {
		whole.Tables = s.Tables()
	}
	whole.spanning = func(terms Terms) job.Edit {
		if once {
			return own[0].Edit(terms)
		}
		var edits []job.Edit
		for i, remedy := range own {
			if zoneOnce {
				edits = append(edits, remedy.zoneEdit(terms))
				remedy.local = nil
			}
			if edit := remedy.Edit(terms); !addsNothing(edit) {
				edits = append(edits, job.InTables([]string{s.Parts[i].Table}, edit))
			}
		}
		return job.Together(edits...)
	}
	return whole
}

// isEverywhere reports whether the cause is in several tables, and in all that have one of its
// columns. One setting for every table then says as much, and holds for tomorrow's too.
func (s *Spanning) isEverywhere(set *tableset.Set) bool {
	columns := s.Parts[0].ColumnNames(s.Parts[0].result)
	having := 0
	for _, t := range set.Tables {
		if t.Review == nil {
			return false
		}
		names := t.Review.Result.ColumnNames()
		if slices.ContainsFunc(columns, func(column string) bool { return table.FindName(names, column) >= 0 }) {
			having++
		}
	}
	return having > 1 && having == len(s.Tables())
}

func sameEdits(remedies []Remedy) bool {
	first, _ := YAML(remedies[0].Edit(Terms{})) // a fault shows when it is written
	return !slices.ContainsFunc(remedies[1:], func(m Remedy) bool {
		lines, _ := YAML(m.Edit(Terms{}))
		return !slices.Equal(lines, first)
	})
}

func addsNothing(edit job.Edit) bool {
	top := yamlfile.Map()
	edit(top)
	return len(top.Content) == 0
}

// WeighAcross is Weigh for all the tables of a set. meant has positions by the name of a table.
func WeighAcross(before, after *tableset.Set, meant map[string][]int) Coverage {
	var all Coverage
	for _, t := range after.Tables {
		old := before.Named(t.Name)
		switch {
		case old == nil || old.Review == nil:
		case t.Review == nil:
			all.Failed++
			all.Of += len(meant[t.Name])
		case t.Review.Result != old.Review.Result:
			c := Weigh(old.Review, t.Review, meant[t.Name])
			all.Inside += c.Inside
			all.Of += c.Of
			all.Outside += c.Outside
			all.Opened += c.Opened
		}
	}
	return all
}

// Positions returns those of its differences, by table.
func (s *Spanning) Positions() map[string][]int {
	positions := map[string][]int{}
	for _, part := range s.Parts {
		positions[part.Table] = append(positions[part.Table], part.Positions...)
	}
	return positions
}
