package store

import (
	"context"

	"github.com/tieout-dev/tieout/internal/table"
)

// traits are what matters of a table only when it is compared with another, which its snapshot leaves out.
type traits struct {
	Tells table.Tells `json:",omitempty"`
	// Computed holds the positions of the columns that rules made, and Groups is by position too.
	Computed []int          `json:",omitempty"`
	Groups   map[int]string `json:",omitempty"`
}

// KeepTraits stores what it takes, beside its rows, to compare a table again. The hash is zero if that is nothing.
func KeepTraits(ctx context.Context, sink Sink, t *table.Table, computed []int) (Hash, error) {
	own := traits{Tells: t.Tells, Computed: computed, Groups: map[int]string{}}
	for c, column := range t.Columns {
		if column.Group != "" {
			own.Groups[c] = column.Group
		}
	}
	if own.Tells == 0 && len(own.Computed) == 0 && len(own.Groups) == 0 {
		return Hash{}, nil
	}
	return keepValue(ctx, sink, own)
}

// RestoreTraits gives them back to the table of a snapshot, and returns the positions of the columns that rules made.
func (r Reader) RestoreTraits(ctx context.Context, hash Hash, t *table.Table) (computed []int, err error) {
	if hash == (Hash{}) {
		return nil, nil
	}
	var own traits
	if err := r.Value(ctx, hash, &own); err != nil {
		return nil, err
	}
	t.Tells = own.Tells
	for c := range t.Columns {
		t.Columns[c].Group = own.Groups[c]
	}
	return own.Computed, nil
}
