package feeds

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/job"
)

// story compares a job's sources, and tells all that depends on their spellings.
func story(t *testing.T, surveyed bool) string {
	t.Helper()
	j, err := job.Load("job.yaml")
	if err != nil {
		t.Fatal(err)
	}
	f := Open(j, time.Time{}, nil)
	defer f.Close()
	if surveyed {
		if _, err := f.Sources(t.Context()); err != nil {
			return err.Error()
		}
	}
	result, _, err := f.Compare(t.Context(), false)
	if err != nil {
		return err.Error()
	}
	defer result.Close()
	opened, _ := f.Sources(t.Context())
	var told strings.Builder
	for _, source := range opened {
		fmt.Fprintln(&told, source.Table.Columns, source.Computed, source.Steps())
		for rejection := range source.Rejected {
			fmt.Fprintln(&told, rejection)
		}
	}
	in := result.Inspect()
	for _, record := range result.Records {
		if record.Rejection != nil {
			continue
		}
		fmt.Fprintln(&told, in.KeyText(record), len(record.Differences()))
		for s := range record.In.All() {
			for c := range result.Columns {
				fmt.Fprintf(&told, "%s;", in.Value(record, s, c).Text)
			}
		}
	}
	return told.String()
}

func TestGuessedSpellingsGiveWhatASurveyDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(1, 2))
	rules := []string{
		"{set: {a: a * 2}}",
		"{where: id % 2 == 0}",
		"{where: id < 900}, {drop: [c]}",
		"{group: {by: [id, b], sum: [a]}}",
		"{when: id > 990, reject: late}, {select: [id, a]}",
		"{when: a > 1000, abort: large}",
	}
	odd := []string{
		"1.234", "1,234", "12,5", "1.234,50", "(12)", "$5", "5%", "02/04/2024", "25/12/2024", "12/25/2024", "1.2.3", "V45.81",
		"'007", "5 CR", "2.5", "x",
	}
	for trial := range 60 {
		usual := []string{"12", "12.50", "", "2024-01-31"}
		row := [3]string{usual[r.IntN(3)], usual[r.IntN(4)], usual[r.IntN(4)]}
		for _, name := range []string{"left.csv", "right.csv"} {
			var text strings.Builder
			text.WriteString("id,a,b,c,pad\n")
			cells := row
			for id := range 1000 {
				// The sample sees none of these.
				if id >= 800 && r.IntN(100) == 0 {
					cells = row
					cells[r.IntN(3)] = odd[r.IntN(len(odd))]
				}
				fmt.Fprintf(&text, "%d,%q,%q,%q,%s\n", id, cells[0], cells[1], cells[2], strings.Repeat("p", 30))
			}
			write(t, name, text.String())
		}
		own := rules[trial%len(rules)]
		write(t, "job.yaml", fmt.Sprintf(
			"key: [id]\nsources:\n  left: {path: left.csv, rules: [%s]}\n  right: {path: right.csv, rules: [%[1]s]}\n", own))
		if got, want := story(t, false), story(t, true); got != want {
			t.Fatalf("trial %d of %s:\n%.600s\nwant\n%.600s", trial, own, got, want)
		}
	}
}
