package rules

import (
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// selection keeps only some columns, in the order given.
type selection []string

func parseSelect(node *yamlfile.Node) (filter, error) {
	columns, err := parseColumns(node)
	return selection(columns), err
}

func parseColumns(node *yamlfile.Node) (columns []string, err error) {
	err = yamlfile.Strings(&columns)(node)
	if err == nil && len(columns) == 0 {
		err = errors.New("no column is named; list them, as in [isin, coupon]")
	}
	return columns, err
}

func (s selection) bind(b *binder) (link, error) {
	kept, err := b.findAll(s)
	if err != nil {
		return nil, err
	}
	others := without(b.columns, kept)
	b.columns = slices.Concat(kept, others)
	return moving(b.remove(others)), nil
}
