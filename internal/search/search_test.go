package search

import (
	"slices"
	"testing"
)

func TestRank(t *testing.T) {
	items := [][]string{{"net amount"}, {"Amount due"}, {"amount"}, {"Søren Araújo", "10442"}, {"株式会社"}}
	for _, c := range []struct {
		why, typed string
		want       []int
	}{
		{"the very name comes first, then those it starts", "amount", []int{2, 1, 0}},
		{"accents and case do not matter", "SOREN araujo", []int{3}},
		{"letters may be left out", "arjo", []int{3}},
		{"digits may not", "142", nil},
		{"a word does not run across fields", "jo104", nil},
		{"any script", "株社", []int{4}},
	} {
		if got := Rank(c.typed, items); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q gives %v, want %v", c.why, c.typed, got, c.want)
		}
	}
}
