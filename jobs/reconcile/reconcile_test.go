package reconcile_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestARunRecordsWhatItReallyUsed(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { must(0, os.WriteFile(name, []byte(text), 0o666)) }
	const (
		used     = "key: id\ninclude: rules.yaml\nsources: {a: a.csv, b: b.csv}\n"
		included = "tidy: [{drop: v}]\n"
	)
	write("j.tieout.yaml", used)
	write("rules.yaml", included)
	write("a.csv", "id,v\n1,2\n")
	write("other.csv", "Title\n\nid,v\n1,2\n")
	request := reconcile.Request{Job: must(job.Open("j")), KeepRows: true}
	request.Overrides.Files = []job.Argument{{Name: "b", Path: "other.csv"}}
	request.Overrides.Settings = []job.Setting{{Name: "nulls", Source: "a", Value: "NA"}}
	write("j.tieout.yaml", used+"ignore: v\n")
	write("rules.yaml", "tidy: [{drop: id}]\n")

	session := new(review.Session)
	defer session.Close()
	h := must(history.Open(t.Context(), request.Job))
	defer h.Close()
	live := must(must(session.Open(t.Context(), request, nil)).Record(t.Context(), h, time.Now(), nil))
	recorded := must(session.Open(t.Context(), request.OfRun(history.Selector{}), nil))

	if text := string(must(h.JobText(t.Context(), recorded.Run))); text != used+"\n---\n"+included {
		t.Errorf("the recorded job is:\n%s", text)
	}
	if got := recorded.Run.Overrides; !slices.Equal(got, []string{"b=other.csv", "--nulls=a=NA"}) {
		t.Errorf("the recorded overrides are %q", got)
	}
	if notes := recorded.NotesOn(1); len(notes) != 1 || !slices.Equal(notes, live.Notes) {
		t.Errorf("the notes were %+v, and are recorded as %+v", live.Notes, notes)
	}
	if source := request.Job.Sources[0]; source.Options.Nulls != nil || request.Job.Sources[1].Given != nil {
		t.Errorf("the overrides changed the request's job: %+v", request.Job.Sources)
	}
}
