package totals_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/totals"
)

func TestBridgeAddsUp(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.csv":         "id,amount,name,day\n1,10.00,x,2027-01-04\n2,20,x,\n3,30,x,\n4,999999999999999999.5,x,\n5,n/a,x,\n",
		"b.csv":         "id;amount;name;day\n1;10,01;x;46391\n2;25;x;\n3;(30);x;\n5;7;x;\n6;0,125;x;\n",
		"j.tieout.yaml": "key: id\ntolerance: 0.01\nsources: {a: a.csv, b: b.csv}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	j, err := job.Open("j")
	if err != nil {
		t.Fatal(err)
	}
	j.Compare.Totals = true
	r, err := new(review.Session).Open(context.Background(), reconcile.Request{Job: j, Totals: j.Compare.Totals}, nil)
	if err == nil {
		r, err = r.Tag([]int{0}, review.Tag{Verdict: "KNOWN", Reason: "a fee"})
	}
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, a := range totals.Accounts(r.Result, r.Outcome.Rulings) {
		totals, b := r.Result.Columns[a.Column].Totals, a.Bridges[0]
		got += fmt.Sprintf("%s to %s is %s: %s open (%s unpaired), %s explained, %s tolerated; %v not added",
			totals[b.Base].Text, totals[b.Source].Text, b.Gap.Text,
			b.Open.Text, b.Unpaired.Open.Text, b.Explained.Text, b.Tolerated.Text, a.NotAdded)
	}
	want := "1000000000000000059.5 to 12.135 is -1000000000000000047.365: " +
		"-1000000000000000052.375 open (-999999999999999999.375 unpaired), 5 explained, 0.01 tolerated; [1 0] not added"
	if got != want {
		t.Errorf("got %s", got)
	}
}
