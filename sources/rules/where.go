package rules

import "github.com/tieout-dev/tieout/internal/yamlfile"

// where keeps the rows that meet a condition.
type where struct{ condition *expression }

func parseWhere(node *yamlfile.Node) (filter, error) {
	f := &where{}
	return f, readCondition(&f.condition)(node)
}

func (f *where) bind(b *binder) (link, error) {
	condition, err := b.compile(f.condition)
	return each(func(w *worker) error {
		holds, err := w.test(condition)
		if err == nil && !holds {
			return errFiltered
		}
		return err
	}), err
}
