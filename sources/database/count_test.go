package database

import (
	"slices"
	"testing"
)

func TestCountingReadsNoRow(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec("CREATE TABLE bond (id int, name text); INSERT INTO bond VALUES (1, 'a'), (2, 'b'), (3, NULL)")
		for want, o := range map[int]Options{
			3: {URL: s.url, Table: "bond"},
			2: {URL: s.url, Query: "SELECT * FROM bond WHERE id > 1"},
		} {
			counted, err := Count(t.Context(), o)
			must(t, err)
			if counted.Census.Rows != want || counted.Size() > 0 || !slices.Equal(counted.Names(), []string{"id", "name"}) {
				t.Errorf("%+v: got %d rows under %q, want %d", o, counted.Census.Rows, counted.Names(), want)
			}
		}
	})
}
