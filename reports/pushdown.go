package reports

import "github.com/tieout-dev/tieout/internal/words"

func (c *comparison) pushdownFact() string {
	p := c.Result.Pushdown
	if p == nil {
		return ""
	}
	engine := map[string]string{"postgres": "PostgreSQL", "trino": "Trino"}[p.Engine]
	return words.Count(
		p.RowsFetched,
		"row",
	) + words.Pick(
		p.RowsFetched,
		" was",
		" were",
	) + " read; the rest were found identical in " + engine
}
