package reports

import "github.com/tieout-dev/tieout/internal/words"

var engineNames = map[string]string{"postgres": "PostgreSQL", "trino": "Trino"}

func (c *comparison) pushdownFact() string {
	p := c.Result.Pushdown
	if p == nil {
		return ""
	}
	rows := words.Count(p.RowsFetched, "row") + words.Pick(p.RowsFetched, " was", " were")
	return rows + " read; the rest were found identical in " + engineNames[p.Engine]
}
