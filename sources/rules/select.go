package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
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

// Select returns the positions of the columns that a select of some names would keep.
func Select(wanted, columns []string) (kept []int, err error) {
	taken := make([]bool, len(columns))
	for _, name := range wanted {
		found := standsFor(name, columns)
		if found == nil {
			return nil, fmt.Errorf("there is no column %s; %s", words.Quote(name), words.Suggest(name, columns))
		}
		for _, at := range found {
			if !taken[at] {
				kept = append(kept, at)
			}
			taken[at] = true
		}
	}
	return kept, nil
}

// standsFor returns the positions of a name's column and its fields, or else of the columns that its * fit.
func standsFor(name string, columns []string) (found []int) {
	if at := table.FindName(columns, name); at >= 0 {
		found = append(found, at)
	}
	pattern := "^" + regexp.QuoteMeta(table.FoldName(name)) + `\.`
	if found == nil && strings.Contains(name, "*") {
		pattern = "^" + strings.ReplaceAll(regexp.QuoteMeta(table.FoldName(name)), `\*`, ".*") + "$"
	}
	fits := regexp.MustCompile(pattern)
	for at, column := range columns {
		if fits.MatchString(table.FoldName(column)) {
			found = append(found, at)
		}
	}
	return found
}
