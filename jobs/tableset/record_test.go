package tableset_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the same cases every time, unless the flag asks for others
}

// ledger is a job of many tables, and a job for one of them alone.
type ledger struct {
	*rapid.T
	folder  string
	session review.Session
}

func (l *ledger) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *ledger) write(name, text string) {
	path := filepath.Join(l.folder, name)
	l.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

func (l *ledger) open(name string) *history.History {
	j, err := job.Load(filepath.Join(l.folder, name+job.Suffix))
	l.must(err)
	h, err := history.Open(l.Context(), j)
	l.must(err)
	l.Cleanup(h.Close)
	return h
}

func (l *ledger) record(h *history.History, date time.Time) error {
	_, err := tableset.Record(l.Context(), &l.session, reconcile.Request{Job: h.Job, AsOf: date}, h, date, nil)
	return err
}

// past is a recorded day of the table orders: its differences with their ages, and what changed.
func (l *ledger) past(h *history.History, date time.Time) (text string) {
	request := reconcile.Request{Job: h.Job}.OfRun(history.Selector{Date: date})
	set, err := tableset.Open(l.Context(), &l.session, request, nil)
	l.must(err)
	r := set.One()
	filter := history.Filter{Period: history.Period{From: date, To: date}}
	if r == nil {
		r = set.Named("orders").Review
		filter.Tables = []string{"orders"}
	}
	ages, err := r.Ages(l.Context(), h)
	l.must(err)
	text = fmt.Sprintln(r.Status(), r.Result.Cells, ages.Counts)
	for i, d := range r.Result.Differences {
		text += fmt.Sprintln(d.Kind, r.Result.ColumnOf(&d), ages.Of(i))
	}
	_, err = h.Changes(l.Context(), filter, func(c history.Change) error {
		text += fmt.Sprintln(c.Source, c.Key, c.From, c.To)
		return nil
	})
	l.must(err)
	return text
}

// A table's past is read from only a few of its runs, whatever the order in which they were recorded.
func TestATableHasThePastThatItWouldAlone(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(root, "")
		l := &ledger{T: t, folder: folder}
		l.must(err)
		defer l.session.Close()
		l.write("all"+job.Suffix, "key: id\nsources: {a: a, b: b}\n")
		l.write("one"+job.Suffix, "key: id\nsources: {a: a/orders.csv, b: b/orders.csv}\n")
		l.write("a/stock.csv", "id,held\n1,2\n")
		l.write("b/stock.csv", "id,held\n1,3\n")
		all, one := l.open("all"), l.open("one")
		for _, day := range rapid.SliceOfN(rapid.IntRange(1, 5), 1, 6).Draw(t, "days") {
			empty := rapid.IntRange(0, 3).Draw(t, "empty") == 0
			for _, side := range []string{"a", "b"} {
				text := "id,v\n"
				for id := 0; id < 2 && !empty; id++ {
					text += fmt.Sprintf("%d,%d\n", id, rapid.IntRange(1, 3).Draw(t, "value"))
				}
				l.write(side+"/orders.csv", text)
			}
			date := time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC)
			l.must(errors.Join(l.record(all, date), l.record(one, date)))
		}
		for _, run := range one.Days() {
			if got, want := l.past(all, run.Date), l.past(one, run.Date); got != want {
				t.Fatalf("on %s it is\n%s\nand alone\n%s", run.Day(), got, want)
			}
		}
	})
}
