package feeds

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// ReadError is a fault in opening the files or the database of a source.
type ReadError struct {
	Source string
	error
}

func (e ReadError) Unwrap() error { return e.error }

// blameSource makes a ReadError of a fault that showed only in a pass. Such a one starts with its place.
func blameSource(err error, opened []*Source) error {
	if err == nil {
		return nil
	}
	for _, source := range opened {
		isPlace := func(part *table.Part) bool { return strings.HasPrefix(err.Error(), part.Origin.String()+":") }
		if slices.ContainsFunc(source.Table.Parts, isPlace) {
			return ReadError{source.Name, err}
		}
	}
	return err
}
