package database

import (
	"slices"
	"testing"
)

func TestPrimaryKeys(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec(`CREATE TABLE parts (sku varchar(9) UNIQUE, line int, ord int, PRIMARY KEY (ord, line));
			CREATE TABLE heap (sku varchar(9) UNIQUE); CREATE VIEW seen AS SELECT * FROM parts`)
		for _, c := range []struct {
			options Options
			want    []int
		}{
			{Options{Table: "parts"}, []int{2, 1}},
			{Options{Table: "PARTS"}, []int{2, 1}},
			{Options{Table: "heap"}, nil},
			{Options{Table: "seen"}, nil},
			{Options{Query: "SELECT * FROM parts"}, nil},
		} {
			c.options.URL = s.url
			read, err := Read(t.Context(), c.options)
			must(t, err)
			if got := read.DeclaredKey(); !slices.Equal(got, c.want) {
				t.Errorf("%s%s: got %v, want %v", c.options.Table, c.options.Query, got, c.want)
			}
		}
	})
}
