package rules

import (
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// keys keeps the rows whose value in a column is in a list.
type keys struct {
	column string
	values []string
}

// parseKeys reads a list that is written out, or one in a table, which is a lookup that takes nothing.
func parseKeys(node *yamlfile.Node) (filter, error) {
	k := &keys{}
	l := &lookup{missing: ifMissing{action: "filter"}, several: "first"}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"column": yamlfile.String(&k.column),
		"values": yamlfile.Strings(&k.values),
		"table":  yamlfile.String(&l.table),
		"match":  readAssignments(&l.keys),
	})
	inline := k.column != "" || len(k.values) > 0
	inTable := l.table != "" || len(l.keys) > 0
	switch {
	case err != nil:
		return nil, err
	case !inTable && k.column != "" && len(k.values) > 0:
		return k, nil
	case !inline && l.table != "" && len(l.keys) > 0:
		l.step.Line = node.Line
		return lookups{l}, nil
	}
	return nil, errors.New("write either {column: isin, values: [X1, X2]} or {table: watchlist, match: {isin: isin}}")
}

func (k *keys) bind(b *binder) (link, error) {
	at, err := b.find(k.column)
	if err != nil {
		return nil, err
	}
	tested := []column{b.columns[at]}
	listed := map[string]bool{}
	b.need(tested[0].slot)
	b.stage.prepare = func(int) error {
		for _, text := range k.values {
			for _, key := range literalKeys(text, b.readings[tested[0].slot]) {
				listed[key] = true
			}
		}
		return nil
	}
	return each(func(w *worker) error {
		if !listed[string(w.keyOf(tested))] {
			return errFiltered
		}
		return nil
	}), nil
}
