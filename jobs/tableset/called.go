package tableset

import (
	"github.com/tieout-dev/tieout/jobs/job"
)

// callAsInJob gives a table the name that per_table has for it, if that is another
// spelling of its own: OrderItems, order_items.csv or dbo.order_items for order_items.
func callAsInJob(groups []*group, j *job.Job) {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.name
	}
	strays, unnamed := j.Strays(names)
	if strays == nil {
		return
	}
	free := map[string]bool{}
	for _, name := range unnamed {
		free[name] = true
	}
	bySpelling := map[string][]*group{}
	for _, g := range groups {
		for spelling := range g.fullNames() {
			bySpelling[spelling] = append(bySpelling[spelling], g)
		}
	}
	for _, stray := range strays {
		fitting := bySpelling[squash(stray.Name)]
		if !stray.Glob && len(fitting) == 1 && free[fitting[0].name] {
			fitting[0].name = stray.Name
		}
	}
	sortGroups(groups)
}

// fullNames are those, squashed, that say no less than its own name does.
func (g *group) fullNames() map[string]bool {
	names := map[string]bool{squash(g.name): true}
	for _, m := range g.members {
		names[squash(m.spell(withExtension))] = true
		names[squash(m.spell(withExtension|withDate))] = true
		if m.Schema != "" && len(m.Steps) == 1 {
			names[squash(m.Schema+"."+m.leaf())] = true
		}
	}
	return names
}
