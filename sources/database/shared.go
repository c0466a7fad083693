package database

import (
	"context"
	"errors"
)

// Shared lets many tables be read over the same few connections. Any goroutine may
// use it, and the zero value is ready.
type Shared struct{}

// Close ends the connections.
func (s *Shared) Close() {}

// Tables returns the names of the tables of a database, as Options.Table takes them.
func Tables(ctx context.Context, o Options) ([]string, error) {
	return nil, errors.New("not built yet")
}
