package tableset_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// drawTable returns a table as CSV, whose key, columns, spelling and faults all vary.
func drawTable(t *rapid.T, columns []string) string {
	values := []string{"", "1", "1.0", "2", "007", "x", "X", "2026-01-02", "13/01/2026", `"1,5"`, "true"}
	lines := []string{strings.Join(columns, ",")}
	for _, id := range rapid.SliceOfN(rapid.IntRange(1, 9), 0, 8).Draw(t, "ids") {
		row := []string{strconv.Itoa(id)}
		for range columns[1:] {
			row = append(row, rapid.SampledFrom(values).Draw(t, "value"))
		}
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

// resultText is all that a review found, but for the ids, which belong to a table.
func resultText(r *review.Review, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	result := r.Result
	text := fmt.Sprintln(r.Status(), result.KeyNames(), result.Rows, result.Cells, note.Texts(result.Notes))
	in := result.Inspect()
	for i := range result.Differences {
		d := &result.Differences[i]
		text += fmt.Sprintf("%+v\n", suppress.TargetOf(result, in, d, suppress.Pinned))
	}
	return text
}

func requestFor(t rapid.TB, paths ...string) reconcile.Request {
	var arguments []job.Argument
	for _, path := range paths {
		arguments = append(arguments, job.Argument{Path: path})
	}
	j, err := job.FromFiles(arguments)
	if err != nil {
		t.Fatal(err)
	}
	return reconcile.Request{Job: j}
}

func TestEachTableGivesWhatItDoesAlone(t *testing.T) {
	root := t.TempDir()
	t.Cleanup(func() { scratch.SetBudget(0) })
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(root, "")
		if err != nil {
			t.Fatal(err)
		}
		sides := []string{"a", "b", "c"}[:rapid.IntRange(2, 3).Draw(t, "sources")]
		names := []string{"orders", "refunds", "stock", "users"}[:rapid.IntRange(2, 4).Draw(t, "tables")]
		var folders []string
		files := map[string][]string{}
		for _, side := range sides {
			folders = append(folders, filepath.Join(folder, side))
		}
		for _, name := range names {
			columns := []string{"id", "v", "w", name}[:rapid.IntRange(2, 4).Draw(t, "columns")]
			text := drawTable(t, columns)
			for _, side := range folders {
				if rapid.Bool().Draw(t, "differs") {
					text = drawTable(t, columns[:rapid.IntRange(2, len(columns)).Draw(t, "own columns")])
				}
				path := filepath.Join(side, name+".csv")
				if err := errors.Join(os.MkdirAll(side, 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
					t.Fatal(err)
				}
				files[name] = append(files[name], path)
			}
		}

		session := new(review.Session)
		defer session.Close()
		scratch.SetBudget(rapid.SampledFrom([]int64{0, 256}).Draw(t, "budget"))
		set, err := tableset.Open(t.Context(), session, requestFor(t, folders...), nil)
		if err != nil || len(set.Tables) != len(names) {
			t.Fatalf("the tables are not %v: error %v", names, err)
		}
		scratch.SetBudget(0)
		open := 0
		for _, table := range set.Tables {
			alone, err := session.Open(t.Context(), requestFor(t, files[table.Name]...), nil)
			if got, want := resultText(table.Review, table.Err), resultText(alone, err); got != want {
				t.Fatalf("%s gives\n%s\nand alone\n%s", table.Name, got, want)
			}
			if err == nil {
				open += alone.Outcome.Open
			}
		}
		if figures := set.Figures(); figures.Open != open || figures.Status.Clean() && (open > 0 || set.Err() != nil) {
			t.Fatalf("the whole is %s with %d open, and its tables have %d", figures.Status, figures.Open, open)
		}
	})
}
