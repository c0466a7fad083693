package rules

import "errors"

// Aborted reports whether an error is that of a row which stopped the run, and
// not a fault in the rules themselves.
func Aborted(err error) bool { return errors.As(err, new(fatal)) }
