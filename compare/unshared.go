package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// mostNamesListed is how much of a header an error shows.
const mostNamesListed = 15

// noSharedColumn says why no column can align the rows, and what to do.
func (p *plan) noSharedColumn() error {
	if slices.ContainsFunc(p.columns, func(column Column) bool { return column.In == p.all }) {
		return ColumnError{errors.New("every column that the sources share is ignored, " +
			"so there is nothing to align rows on; ignore fewer")}
	}
	var headers []string
	for _, source := range p.sources {
		headers = append(headers, source.Name+" has "+listNames(source.Table.Names()))
	}
	return ColumnError{fmt.Errorf("the sources have no column name in common, so there is nothing to align rows on: %s. "+
		"Map their columns in the workbench, or with a rename rule in a job; "+
		"if a source has another identifier, give it the others' with a set or lookup rule; "+
		"if a header above is data, use --no-header, and if it is a title, --header-row. "+
		"If the rows share no key, as in a bank statement and a ledger, use --match", strings.Join(headers, "; "))}
}

func listNames(names []string) string {
	var items []string
	for _, name := range names[:min(len(names), mostNamesListed)] {
		items = append(items, words.Quote(name))
	}
	if more := len(names) - len(items); more > 0 {
		items = append(items, words.Number(more)+" more")
	}
	return words.List(items)
}
