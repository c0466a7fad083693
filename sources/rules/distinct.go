package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// distinct keeps the first of the rows that are equal in some columns, or in all.
type distinct []string

func parseDistinct(node *yamlfile.Node) (filter, error) {
	var columns []string
	err := yamlfile.Strings(&columns)(node)
	if yamlfile.IsText(node) && (node.Value == "true" || node.Value == "all") {
		columns = nil
	}
	return distinct(columns), err
}

func (d distinct) bind(b *binder) (link, error) {
	columns, err := b.findAll(d)
	if len(d) == 0 {
		columns = slices.Clone(b.columns)
	}
	for _, c := range columns {
		b.need(c.slot)
	}
	asker := b.newAsker()
	firsts := map[string]position{}
	b.stage.prepare = func(survey func(op) error) error {
		return survey(func(w *worker) error {
			at := w.position(asker)
			key := w.keyOf(columns)
			if _, seen := firsts[string(key)]; !seen {
				firsts[string(key)] = at
			}
			return nil
		})
	}
	return each(func(w *worker) error {
		at := w.position(asker)
		if firsts[string(w.keyOf(columns))] != at {
			return errFiltered
		}
		return nil
	}), err
}

func (b *binder) newAsker() int {
	b.askers++
	return b.askers - 1
}
