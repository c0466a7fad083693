package rules

import (
	"cmp"
	"errors"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// reject sets rows aside as open differences, with a message.
type reject string

func parseReject(node *yamlfile.Node) (filter, error) {
	var message string
	err := yamlfile.String(&message)(node)
	return reject(cmp.Or(message, "rejected by a rule")), err
}

func (r reject) bind(*binder) (link, error) {
	cause := errors.New(string(r))
	return each(func(*worker) error { return cause }), nil
}
