package tableset_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// wideSetting is one field of a job, and the column that it needs.
type wideSetting struct {
	column, field, value string
}

var wideSettings = []wideSetting{
	{"a", "ignore", "[a]"},
	{"b", "columns", "{b: {tolerance: 1}}"},
	{"c", "verdicts", "{name: KNOWN, when: left.c == 1}"},
	{"d", "rules", "{where: d != 2}"},
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// compareUnder compares left and right, or one file of each, under the settings for some columns.
func compareUnder(t *testing.T, file string, columns []string) *tableset.Set {
	t.Helper()
	text, rules := "key: id\n", ""
	for _, s := range wideSettings {
		switch {
		case !slices.Contains(columns, s.column):
		case s.field == "rules":
			rules = ", rules: " + s.value
		default:
			text += s.field + ": " + s.value + "\n"
		}
	}
	text += fmt.Sprintf("sources: {left: {path: left/%s%s}, right: {path: right/%[1]s%[2]s}}\n", file, rules)
	writeFile(t, "j.tieout.yaml", text)
	j, err := job.Open("j")
	if err != nil {
		t.Fatal(err)
	}
	session := new(review.Session)
	t.Cleanup(session.Close)
	s, err := tableset.Open(t.Context(), session, reconcile.Request{Job: j}, nil)
	if err == nil {
		err = s.Err()
	}
	if err != nil {
		t.Fatalf("%v, under:\n%s", err, text)
	}
	return s
}

func TestASettingForAllDoesWhatItWouldInEachTableThatHasItsColumn(t *testing.T) {
	all := []string{"a", "b", "c", "d"}
	for seed := range uint64(10) {
		t.Chdir(t.TempDir())
		random := rand.New(rand.NewPCG(seed, 0))
		tables := map[string][]string{"whole": all}
		for i := range 4 {
			tables[fmt.Sprint("some", i)] = slices.DeleteFunc(slices.Clone(all), func(string) bool { return random.IntN(2) == 0 })
		}
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			for _, side := range []string{"left", "right"} {
				text := strings.Join(append([]string{"id", name}, tables[name]...), ",")
				for id := range 8 {
					text += fmt.Sprint("\n", id, ",x")
					for range tables[name] {
						text += fmt.Sprint(",", random.IntN(3))
					}
				}
				writeFile(t, filepath.Join(side, name+".csv"), text+"\n")
			}
		}
		figures := func(r *review.Review) string {
			return fmt.Sprint(r.Outcome.Open, r.Outcome.Explained, r.Result.Rows, r.Result.Cells)
		}
		for _, one := range compareUnder(t, "", all).Tables {
			alone := compareUnder(t, one.Name+".csv", tables[one.Name]).One()
			if got, want := figures(one.Review), figures(alone); got != want {
				t.Errorf("seed %d: with %v it has %s, and alone %s", seed, tables[one.Name], got, want)
			}
		}
	}
}
