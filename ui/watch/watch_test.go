package watch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/job"
)

// desk is a folder that is watched by a clock of the test's own.
type desk struct {
	*testing.T
	folder  string
	now     time.Time
	log     strings.Builder
	watcher *watcher
}

const dated = "key: id\nsources: {a: 'a-{date}.csv', b: 'b-{date:YYYYMMDD}-*'}\n"

const undated = "key: id\nsources: {a: a.csv, b: b.csv}\n"

// newDesk starts at 06:00 on Monday 4 January 2027.
func newDesk(t *testing.T, text, watch string) *desk {
	t.Parallel()
	d := &desk{T: t, folder: t.TempDir(), now: time.Date(2027, 1, 4, 6, 0, 0, 0, time.UTC)}
	if !strings.Contains(watch, "timezone") {
		watch = "timezone: UTC, " + watch
	}
	d.write("j.tieout.yaml", text+"watch: {"+watch+"}\n")
	return d.restart()
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.folder, name) }

func (d *desk) restart() *desk {
	if d.watcher != nil {
		d.watcher.close()
	}
	j, err := job.Load(d.path("j.tieout.yaml"))
	d.must(err)
	d.watcher, err = newWatcher(j, Options{Log: &d.log, Now: func() time.Time { return d.now }}, &sync.Mutex{})
	d.must(err)
	d.Cleanup(d.watcher.close)
	return d
}

func (d *desk) write(name, text string) *desk {
	d.now = d.now.Add(time.Second)
	d.must(os.WriteFile(d.path(name), []byte(text), 0o666))
	d.must(os.Chtimes(d.path(name), d.now, d.now))
	return d
}

func (d *desk) feed(name, amount string) *desk { return d.write(name, "id,amount\n1,"+amount+"\n") }

// wait lets time pass, and then looks for as long as anything is settling.
func (d *desk) wait(passes time.Duration) *desk {
	for d.now = d.now.Add(passes); d.watcher.poll(d.Context()); {
		d.now = d.now.Add(defaultSettle)
	}
	return d
}

// ran checks the days of January that have been run, in the order of recording.
func (d *desk) ran(want string) *desk {
	d.Helper()
	h, err := history.Open(d.Context(), d.watcher.job)
	d.must(err)
	defer h.Close()
	slices.SortFunc(h.Runs, func(a, b *history.Run) int { return a.ID - b.ID })
	var days []string
	for _, run := range h.Runs {
		days = append(days, run.Date.Format("2"))
	}
	if got := strings.Join(days, " "); got != want {
		d.Fatalf("ran %q, want %q\n%s", got, want, &d.log)
	}
	return d
}

func (d *desk) logged(times int, text string) *desk {
	d.Helper()
	if strings.Count(d.log.String(), text) != times {
		d.Fatalf("want %q %d times in\n%s", text, times, &d.log)
	}
	return d
}

func TestADeliveryRunsOnceItIsWholeAndOnlyOnce(t *testing.T) {
	d := newDesk(t, dated, "").feed("a-2027-01-04.csv", "1").wait(time.Hour).ran("").logged(1, "waiting for b")
	d.feed("b-20270104-1.csv.part", "1").wait(time.Hour).ran("")
	d.must(os.Remove(d.path("b-20270104-1.csv.part")))
	for _, growing := range []string{"id,am", "id,amount\n", "id,amount\n1,1\n"} {
		d.write("b-20270104-1.csv", growing).watcher.poll(d.Context())
		d.now = d.now.Add(defaultSettle - 2*time.Second)
		d.watcher.poll(d.Context())
	}
	d.ran("").wait(0).ran("4").wait(time.Hour).restart().wait(time.Hour).ran("4")
	// Sent again it is no new delivery, but corrected it is.
	d.feed("a-2027-01-04.csv", "1").wait(0).restart().wait(0).ran("4")
	d.feed("a-2027-01-04.csv", "2").wait(0).ran("4 4")
}

func TestItCatchesUpInOrderButLeavesAnArchive(t *testing.T) {
	d := newDesk(t, dated, "")
	d.feed("a-2027-01-01.csv", "1").feed("b-20270101-1.csv", "1").now = d.now.AddDate(0, 0, 8)
	d.feed("a-2027-01-12.csv", "1").feed("b-20270112-1.csv", "1").wait(0).ran("12")
	for _, day := range []string{"14", "13"} {
		d.feed("a-2027-01-"+day+".csv", day).feed("b-202701"+day+"-1.csv", day)
	}
	d.restart().wait(30 * day).ran("12 13 14")
}

func TestFeedsThatKeepTheirNamesAreNotMixedAcrossDays(t *testing.T) {
	d := newDesk(t, undated, "").feed("a.csv", "1").feed("b.csv", "1").wait(0).ran("4").wait(day).ran("4")
	d.feed("a.csv", "2").wait(time.Hour).ran("4").logged(1, "2027-01-05: waiting for b")
	d.feed("b.csv", "2").wait(0).ran("4 5")
}

func TestOnlyTheFeedsThatAreWaitedForMustBeRenewed(t *testing.T) {
	d := newDesk(t, undated, "wait_for: [a]").feed("a.csv", "1").feed("b.csv", "1").wait(0).wait(day).ran("4")
	d.feed("a.csv", "2").wait(0).ran("4 5")
}

func TestABadFeedOrJobIsSurvivedAndToldOnce(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the job's command needs sh")
	}
	d := newDesk(t, undated, `then: [sh, -c, 'echo "called $TIEOUT_RESULT $TIEOUT_RUN $1"', sh, '$(x)']`)
	d.feed("a.csv", "1").feed("b.csv", `"1`).wait(0).logged(1, "b.csv:2").wait(time.Second).logged(1, "b.csv:2")
	d.wait(time.Hour).logged(2, "b.csv:2").restart().wait(0).logged(1, "called error  $(x)").ran("")
	text, err := os.ReadFile(d.path("j.tieout.yaml"))
	d.must(err)
	d.write("j.tieout.yaml", "sorces:").feed("b.csv", "2").wait(0).wait(time.Minute).logged(1, "sorces").ran("")
	d.write("j.tieout.yaml", string(text)).wait(0).ran("4").logged(1, "called differ 1")
}

func TestARunThatWasNotPublishedIsPublishedAndNotRepeated(t *testing.T) {
	d := newDesk(t, undated+"reports: out/r.csv\n", "").write("out", "in the way").feed("a.csv", "1").feed("b.csv", "1")
	d.wait(0).ran("4").logged(1, "not published")
	d.must(os.Remove(d.path("out")))
	d.restart().wait(0).restart().wait(time.Hour).ran("4").logged(1, "wrote ")
}

func TestALateFeedIsToldOnceOnBusinessDays(t *testing.T) {
	d := newDesk(t, dated+"holidays: 2027-01-05\n", `due: "07:30"`).
		feed("a-2027-01-04.csv", "1").
		wait(time.Hour).
		logged(0, "late")
	d.wait(time.Hour).restart().wait(time.Hour).logged(1, "2027-01-04 is late: still waiting for b")
	d.feed("b-20270104-1.csv", "1").
		wait(0).
		ran("4").
		wait(day).
		logged(1, "late").
		wait(day).
		logged(1, "2027-01-06 is late: still waiting for a and b")
}

func TestASchedule(t *testing.T) {
	d := newDesk(t, dated+`schedule: "0 7 * * 1-5"`+"\n", "lag: 1").
		feed("a-2027-01-01.csv", "1").
		feed("b-20270101-1.csv", "1")
	d.wait(0).ran("").wait(time.Hour).ran("1").restart().wait(time.Hour).ran("1")
	d.wait(day).logged(1, "2027-01-04 is late")
	for _, day := range []string{"04", "05", "06"} {
		d.feed("a-2027-01-"+day+".csv", day).feed("b-202701"+day+"-1.csv", day)
	}
	d.restart().wait(day).ran("1 4 5")
}

func TestAScheduledTimeComesOnceWhenTheClocksGoBack(t *testing.T) {
	if _, err := time.LoadLocation("Europe/London"); err != nil {
		t.Skip("this machine has no time zones")
	}
	d := newDesk(t, undated+`schedule: "30 1 * * *"`+"\n", "timezone: Europe/London")
	d.now = time.Date(2027, 10, 31, 0, 0, 0, 0, time.UTC)
	d.feed("a.csv", "1").feed("b.csv", "1").wait(0).ran("").wait(40 * time.Minute).ran("31")
	d.feed("a.csv", "2").wait(30 * time.Minute).wait(30 * time.Minute).ran("31").wait(day).ran("31 1")
}

func TestAJobHasOneWatcher(t *testing.T) {
	d := newDesk(t, undated, "")
	_, err := newWatcher(d.watcher.job, d.watcher.Options, nil)
	if err == nil || !strings.Contains(err.Error(), "watched already") {
		t.Fatalf("a second watcher gave %v", err)
	}
}
