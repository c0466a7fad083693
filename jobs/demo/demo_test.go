package demo_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/demo"
	"github.com/tieout-dev/tieout/jobs/feeds"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// Each example differs only where it was made to, and its scenarios pass.
func TestExamples(t *testing.T) {
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, t.TempDir())
	}
	for name, want := range map[string]string{
		"replica": "map[commission:1342 cost_centre:626 due_on:1144 invoice:1163 row:29 status:322]",
		"vendors": "map[NO_PROOF:2 RATING_ACTION:18 STALE_PRICE:33 coupon:11 issuer:17 rejected:1 row:10]",
		"migration": "map[active:400 attributes:120 created_at:400 discontinued:120 name:1 paid:1500 placed_at:1500 " +
			"preferences:400 received_at:1253 refunded:1253 row:1 shipped_at:1253 table:1 total:1]",
		"trades": "map[amount_eur:17 rejected:6 row:11 value_date:156]",
		"bank":   "map[item amount:1 row:12]",
	} {
		path, err := demo.Create(name, "")
		if err != nil {
			t.Fatal(err)
		}
		j, err := job.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		request := reconcile.Request{Job: j, AsOf: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
		set, err := tableset.Open(context.Background(), new(review.Session), request, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := differencesOf(set); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v", name, got)
		}
		for i, scenario := range j.Scenarios {
			failures, err := feeds.Test(context.Background(), j, &j.Scenarios[i], time.Time{})
			if err != nil || failures != nil {
				t.Errorf("%s: %s: %v, error %v", name, scenario.Name, failures, err)
			}
		}
	}
}

// differencesOf counts them by their verdicts, or else by their columns or kinds.
func differencesOf(set *tableset.Set) map[string]int {
	counts := map[string]int{}
	for r := range set.Reviews() {
		for i, d := range r.Result.Differences {
			what := d.Kind.String()
			if d.Column >= 0 {
				what = r.Result.Columns[d.Column].Name
			}
			if ruling := r.Outcome.Rulings.At(i); ruling.Finding != nil {
				what = ruling.Verdict()
			}
			counts[what]++
		}
	}
	return counts
}
