package compare_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestWhatLiesOutsideIsCompared(t *testing.T) {
	title := func(n int, cells ...string) table.Outside {
		return table.Outside{Group: table.Titles, Name: fmt.Sprint("title ", n), Cells: cells}
	}
	path := func(name, text string) table.Outside {
		return table.Outside{Group: "/f", Name: name, Cells: []string{text}}
	}
	member := table.Outside{Group: table.Members, Name: "member b.csv", Unread: true}
	type lines = []table.Outside
	for _, c := range []struct {
		why     string
		sources []lines
		ignore  []string
		want    []string
	}{
		{"only one has a title", []lines{{title(1, "USD")}, nil}, nil, nil},
		{"cells are equal by value", []lines{{title(1, "cash", "1.50")}, {title(1, "cash", "1.5")}}, nil, nil},
		{"cells keep their places", []lines{{title(1, "", "a")}, {title(1, "a")}}, nil, []string{"title 1"}},
		{"one has a line more", []lines{{title(1, "a"), title(2, "b")}, {title(1, "a")}}, nil, []string{"title 2"}},
		{"a third has none", []lines{{title(1, "a")}, nil, {title(1, "b")}}, nil, []string{"title 1"}},
		{"each file repeats its title", []lines{{title(1, "a"), title(1, "a")}, {title(1, "a")}}, nil, nil},
		{"one file's title differs", []lines{{title(1, "a"), title(1, "b")}, {title(1, "a")}}, nil, []string{"title 1"}},
		{
			"which file has which",
			[]lines{{title(1, "a"), title(1, "a"), title(1, "b")}, {title(1, "a"), title(1, "b"), title(1, "b")}},
			nil,
			[]string{"title 1"},
		},
		{"a title is no envelope", []lines{{title(1, "a")}, {path("/f/a", "1")}}, nil, nil},
		{"what was not read never agrees", []lines{{member}, {member}}, nil, []string{"member b.csv"}},
		{"a name that is absent today", []lines{nil, nil}, []string{"title 1"}, nil},
		{
			"a path ignores what is below it",
			[]lines{{path("/f/h/a", "1"), path("/f/hh", "1")}, {path("/f/h/a", "2"), path("/f/hh", "2")}},
			[]string{"/f/h"},
			[]string{"/f/hh"},
		},
	} {
		var sources []compare.Source
		for s, outside := range c.sources {
			rows := new(table.Spool).Table(table.Origin{File: fmt.Sprint(s)}, []string{"id"})
			rows.Outside = outside
			sources = append(sources, compare.Source{Name: fmt.Sprint(s), Table: rows})
		}
		r, err := compare.Run(t.Context(), sources, compare.Options{Ignore: c.ignore}, nil)
		mustEqual(t, err, nil)
		var stored bytes.Buffer
		mustEqual(t, r.Encode(&stored, compare.Annex{}), nil)
		decoded, _, err := compare.Decode(&stored)
		mustEqual(t, err, nil)
		var got []string
		for i := range r.Differences {
			got = append(got, r.ColumnOf(&r.Differences[i]))
			mustEqual(t, decoded.Aside(&decoded.Differences[i]), r.Aside(&r.Differences[i]))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}
