package rules

import (
	"cmp"
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// abort fails the run at the first row that it applies to.
type abort string

func parseAbort(node *yamlfile.Node) (filter, error) {
	var message string
	err := yamlfile.String(&message)(node)
	return abort(cmp.Or(message, "a rule stopped the run")), err
}

func (a abort) bind(b *binder) (link, error) {
	step := b.stage.Step
	return each(func(w *worker) error { return w.abort(step, errors.New(string(a))) }), nil
}
