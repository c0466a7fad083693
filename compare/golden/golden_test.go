package golden

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestPick(t *testing.T) {
	majority := []ColumnPolicy{{Name: "v", Majority: true}}
	latest := []ColumnPolicy{{Name: "v", Latest: "at"}}
	for _, c := range []struct {
		why    string
		policy Policy
		rows   [3]string // each source's value and time stamp
		want   string
	}{
		{"the first filled value wins", Policy{Prefer: []string{"c", "b"}}, [3]string{"1|", "2|", "|"}, "b prefer false"},
		{
			"a column has its own order",
			Policy{Prefer: []string{"b"}, Columns: []ColumnPolicy{{Name: "V", Prefer: []string{"c"}}}},
			[3]string{"1|", "2|", "3|"},
			"c prefer false",
		},
		{"a majority is by value", Policy{Columns: majority}, [3]string{"1|", "2.0|", "2|"}, "b majority false"},
		{"blanks do not vote", Policy{Columns: majority}, [3]string{"|", "|", "3|"}, "c majority false"},
		{
			"without one, precedence decides and says so",
			Policy{Prefer: []string{"c"}, Columns: majority},
			[3]string{"1|", "2|", "3|"},
			"c prefer true",
		},
		{
			"the latest row is by instant",
			Policy{Columns: latest},
			[3]string{"1|2027-01-04T10:00:00+02:00", "2|2027-01-04T09:00:00Z", "3|2027-01-04T09:00:00.5Z"},
			"c latest false",
		},
		{
			"a later row without a value is passed over",
			Policy{Columns: latest},
			[3]string{"1|2027-01-04", "|2027-01-09", "3|2027-01-05"},
			"c latest false",
		},
		{
			"a tie between different values is flagged",
			Policy{Columns: latest},
			[3]string{"1|2027-01-04", "2|2027-01-05", "3|2027-01-05"},
			"b prefer true",
		},
		{"words have no order in time", Policy{Columns: latest}, [3]string{"1|monday", "2|tuesday", "3|"}, "a prefer true"},
	} {
		if got := pick(t, c.policy, nil, c.rows); got != c.want {
			t.Errorf("%s: got %s", c.why, got)
		}
	}
}

func TestPickWithinTolerance(t *testing.T) {
	tolerance, err := table.ParseTolerance("0.005")
	if err != nil {
		t.Fatal(err)
	}
	majority := Policy{Columns: []ColumnPolicy{{Name: "v", Majority: true}}}
	latest := Policy{Columns: []ColumnPolicy{{Name: "v", Latest: "at"}}}
	for _, c := range []struct {
		why    string
		policy Policy
		rows   [3]string
		want   string
	}{
		{"the outlier of the comparison never wins", majority, [3]string{"51.03", "50.03", "50.0269"}, "b majority false"},
		{"what is no difference is not flagged", majority, [3]string{"6.78", "", "6.7812"}, "a majority false"},
		{"the very same value goes first", majority, [3]string{"1.004", "1", "1"}, "b majority false"},
		{"a value between two others decides nothing", majority, [3]string{"1", "1.004", "1.008"}, "a prefer true"},
		{"near values are no tie", latest, [3]string{"1|2027-01-04", "2|2027-01-05", "2.001|2027-01-05"}, "b prefer false"},
	} {
		if got := pick(t, c.policy, tolerance, c.rows); got != c.want {
			t.Errorf("%s: got %s", c.why, got)
		}
	}
}

// pick returns the source that wins v, its rule, and whether it is flagged.
func pick(t *testing.T, policy Policy, tolerance *table.Tolerance, rows [3]string) string {
	t.Helper()
	var sources []compare.Source
	for i, row := range rows {
		var spool table.Spool
		value, at, _ := strings.Cut(row, "|")
		if err := spool.Add(2, []table.Cell{{Bytes: []byte("k")}, {Bytes: []byte(value)}, {Bytes: []byte(at)}}); err != nil {
			t.Fatal(err)
		}
		filled := spool.Table(table.Origin{}, []string{"id", "v", "at"})
		sources = append(sources, compare.Source{Name: string(rune('a' + i)), Table: filled})
	}
	options := compare.Options{Key: []string{"id"}, EveryRow: true, Tolerance: tolerance}
	r, err := compare.Run(context.Background(), sources, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	picker, err := NewPicker(r, policy)
	if err != nil {
		t.Fatal(err)
	}
	choice := picker.Pick(r.Inspect(), r.Records[0], 1)
	return fmt.Sprint(r.Sources[choice.Source].Name, " ", choice.Rule, " ", choice.Flagged)
}
