package watch

import (
	"os"
	"strings"
	"testing"
	"time"
)

const (
	checked = "key: id\noutputs: [golden.csv]\nsources: {a: {path: 'a-{date}.csv', expect: trailer.count == rows}}\n"
	paused  = "id,amount,book\n1,5,x\n2,6,x\n"
	whole   = paused + "3,7,x\nTRAILER,3\n"
)

func (d *desk) published(want bool) *desk {
	d.Helper()
	if _, err := os.Stat(d.path("golden.csv")); (err == nil) != want {
		d.Fatalf("published: want %v\n%s", want, &d.log)
	}
	return d
}

func TestATransferThatPausedIsPublishedOnceItIsWhole(t *testing.T) {
	for name, schedule := range map[string]string{"on arrival": "", "on a schedule": "schedule: 0 6 * * *\n"} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, checked+schedule, "").write("a-2027-01-04.csv", paused)
			d.wait(0).ran("4").published(false).logged(1, "held: 1 check failed").wait(time.Hour).ran("4")
			d.write("a-2027-01-04.csv", whole).wait(0).ran("4 4").published(true).wait(time.Hour).ran("4 4")
		})
	}
}

func TestAHeldDeliveryIsPublishedOnceItsCheckIsTagged(t *testing.T) {
	const tag = "suppressions: [{scope: pattern, kind: check, verdict: KNOWN, reason: no trailer today}]\n"
	for name, sentAgain := range map[string]bool{"as it came": false, "sent again": true} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, checked, "").write("a-2027-01-04.csv", paused).wait(0).ran("4")
			if sentAgain {
				d.write("a-2027-01-04.csv", paused)
			}
			d.wait(day).ran("4").published(false).write("j.suppressions.yaml", tag)
			d.wait(0).ran("4 4").published(true).restart().wait(time.Hour).ran("4 4")
		})
	}
}

func TestATagDoesNotRunAnOldDayOnNewerFiles(t *testing.T) {
	const job = "key: id\nsources: {a: {path: 'a-{date}.csv', expect: rows > 1}, b: b.csv}\n"
	d := newDesk(t, job, "").feed("a-2027-01-04.csv", "1").feed("b.csv", "1").wait(0).ran("4").wait(day)
	d.feed("b.csv", "2").
		write("j.suppressions.yaml", "suppressions: [{scope: pattern, kind: check, verdict: K, reason: r}]\n")
	d.wait(time.Hour).ran("4")
}

func TestAHeldDayIsRunOnceMoreWhenItsCheckIsEdited(t *testing.T) {
	expecting := func(check string) string { return strings.Replace(checked, "trailer.count == rows", check, 1) }
	d := newDesk(t, checked, "").write("a-2027-01-04.csv", paused).wait(0).ran("4")
	d.write("j.tieout.yaml", expecting("rows > 20")).wait(0).ran("4 4").wait(time.Hour).ran("4 4").published(false)
	d.write("j.tieout.yaml", expecting("rows > 1")).wait(0).ran("4 4 4").published(true).wait(time.Hour).ran("4 4 4")
}
