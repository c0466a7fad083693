package publish_test

import (
	"os"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/reports/publish"
)

func TestRepublishingAppendsOnlyTheRunsOwnRowsOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const text = "key: id\nsources: {a: a.csv}\noutputs: [{url: 'sqlite:out/log.db', table: t, mode: append}]\n"
	must(os.WriteFile("j.tieout.yaml", []byte(text), 0o666))
	must(os.WriteFile("a.csv", []byte("id\nmonday\n"), 0o666))
	j, err := job.Load("j.tieout.yaml")
	must(err)
	session := &review.Session{}
	defer session.Close()
	request := reconcile.Request{Job: j, AsOf: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
	if _, err := publish.Run(t.Context(), session, request, request.AsOf, nil); err == nil {
		t.Fatal("a database was written in a folder that is missing")
	}
	must(os.Mkdir("out", 0o777))
	for _, step := range []struct{ feed, note string }{
		{"tuesday", "output-missed"},
		{"monday", ""},
		{"monday", "appended-before"},
	} {
		must(os.Remove("a.csv"))
		must(os.WriteFile("a.csv", []byte("id\n"+step.feed+"\n"), 0o666))
		outcome, err := publish.Republish(t.Context(), session, request, 1)
		must(err)
		var note string
		if len(outcome.Remarks) > 0 {
			note = string(outcome.Remarks[0].Cause)
		}
		if note != step.note || (len(outcome.Published) > 0) != (step.note == "") {
			t.Errorf("%s: published %v, with the notes %v", step.feed, outcome.Published, outcome.Remarks)
		}
	}
}
