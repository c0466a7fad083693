package tableset_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/review"
)

func TestTheFirstEditSavesAJobThatIsFoundAgain(t *testing.T) {
	const old, later = "book old 2027-01-04.xlsx", "book new 2027-01-04.xlsx"
	files{
		old:   book("Cover Page", "id,v\n1,5\n2,5", "FX", "code,r\na,1\nb,1"),
		later: book("Cover Page", "id,v\n1,6\n2,5", "FX", "code,r\na,1\nb,1"),
	}.lay(t)
	s := openSet(t, requestOf(old, later))
	edit := job.InTables([]string{"Cover Page"}, job.SetIgnored("v", true))
	s = must(must(s.Propose(t.Context(), edit, nil, nil)).Commit("ignore"))
	text := string(must(os.ReadFile("book.tieout.yaml")))
	const perTable = "\n  Cover Page: {key: [id], ignore: [v]}\n  FX: {key: [code]}\n"
	for _, want := range []string{"book old {date}.xlsx", perTable} {
		if !strings.Contains(text, want) || s.Figures().Open != 0 {
			t.Errorf("%d are open, and the job should have %q:\n%s", s.Figures().Open, want, text)
		}
	}
	for _, c := range []struct {
		why             string
		flags           []string
		found, loosened bool
	}{
		{"the same workbooks", nil, true, false},
		{"some of their sheets", []string{"--sheet=fx"}, true, true},
		{"one sheet against another", []string{"--sheet=left=FX", "--sheet=right=Cover Page"}, false, false},
	} {
		request := requestOf(append([]string{old, later}, c.flags...)...)
		settings := func(*job.Job) []job.Setting { return request.Overrides.Settings }
		match, _, err := job.Matching(".", []job.Argument{{Path: old}, {Path: later}}, settings)
		check(err)
		if match != nil {
			request.Job = match.Job
		}
		if loosened := must(request.Departure()).Loosened; (match != nil) != c.found || loosened != c.loosened {
			t.Errorf("%s: matched %v, loosened %v", c.why, match, loosened)
		}
	}
}

func TestAnAnswerIsSavedForTheTableThatAsked(t *testing.T) {
	const old, later = "id,v\n1,NA\n2,3\n", "id,v\n1,\n2,3\n"
	files{"old/a.csv": old, "old/b.csv": old, "new/a.csv": later, "new/b.csv": later}.lay(t)
	s := openSet(t, requestOf("old", "new"))
	request := s.Tables[0].Review.Request.Answered(job.Setting{Name: "nulls", Source: "left", Value: "NA"})
	r := must(s.Session.Open(t.Context(), request, nil))
	must(r.Commit(review.Edit{Job: must(r.Propose(t.Context(), job.SetKey([]string{"id"}), nil))}))
	if got := outcome(t, requestOf("old-vs-new.tieout.yaml")); got != "a: match, b: differ" {
		t.Errorf("%s, under:\n%s", got, must(os.ReadFile("old-vs-new.tieout.yaml")))
	}
}

func TestTheNextOfASeriesIsNoMisspelling(t *testing.T) {
	const tables = "create table events_02 as select 1 id, 5 v; create table kinds as select 1 id, 5 v"
	const text = "sources: {a: a.db, b: b.db}\nper_table: {events_01: {key: id}}"
	files{"a.db": tables, "b.db": tables, "j.tieout.yaml": text}.lay(t)
	if got := outcome(t, requestOf("j.tieout.yaml")); got != "events_01: not in a b, events_02: match, kinds: match" {
		t.Error(got)
	}
}
