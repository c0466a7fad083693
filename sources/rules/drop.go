package rules

import "github.com/tieout-dev/tieout/internal/yamlfile"

// drop removes columns.
type drop []string

func parseDrop(node *yamlfile.Node) (filter, error) {
	columns, err := parseColumns(node)
	return drop(columns), err
}

func (d drop) bind(b *binder) (link, error) {
	dropped, err := b.findAll(d)
	return moving(b.remove(dropped)), err
}
