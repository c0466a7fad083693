package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
)

// TestAWholeJobPastTheBudget runs a period of days through rules, verdicts, a
// suppression, reports and outputs. It must give what it gives in memory, and close all that it opened.
func TestAWholeJobPastTheBudget(t *testing.T) {
	const job = `key: id
sources:
  a: a-{date}.csv
  b: {path: "b-{date}.csv", rules: [{when: id == 7, reject: no sevens}]}
verdicts: [{name: SMALL, when: id < 100}]
reports: ["out/differences-{date}.csv", {path: "out/changes-{date}.csv", report: changes}]
outputs: ["out/golden-{date}.csv"]
`
	files := map[string]string{
		"j.tieout.yaml":       job,
		"j.suppressions.yaml": "suppressions: [{scope: pattern, key: {id: '2*'}, verdict: KNOWN, reason: twos}]",
		"a-2027-01-04.csv":    scratchtest.Feed(1),
		"b-2027-01-04.csv":    scratchtest.Feed(2),
		"a-2027-01-05.csv":    scratchtest.Feed(1),
		"b-2027-01-05.csv":    scratchtest.Feed(3),
	}
	run := func(t *testing.T, flags ...string) map[string]string {
		for name, text := range files {
			if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		status := Main(append([]string{"run", "j", "--from", "2027-01-04", "--to", "2027-01-05"}, flags...))
		if status != exitOpen {
			t.Fatalf("exit status %d", status)
		}
		Main([]string{"review", "j", "-o", "out/recorded.csv"})
		written := map[string]string{}
		paths, _ := filepath.Glob("out/*")
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			written[path] = string(text)
		}
		return written
	}
	t.Chdir(t.TempDir())
	want := run(t)
	if len(want) != 7 || strings.Count(want["out/recorded.csv"], "\n") < 12_000 {
		t.Fatalf("the job wrote %v", slices.Collect(maps.Keys(want)))
	}

	t.Chdir(t.TempDir())
	held := scratchtest.Confine(t)
	got := run(t, "--memory", "1MiB")
	for path := range want {
		if got[path] != want[path] {
			t.Errorf("%s differs past the budget", path)
		}
	}
	scratchtest.Expect(t, held, 0)
}
