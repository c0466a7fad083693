package ui

import (
	"strings"
	"testing"
)

// dawdle has the edit that was just asked for seem to have taken a while, before any of it is done.
func (d *driver) dawdle() *driver {
	d.send(finished(func() { d.tasks[0].slow.ticks = 100 }))
	return d
}

func TestASlowEditShowsProgressAndEscCancelsIt(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica).press("Columns", "jj", "x", "enter").shows("3 open")
	d.burst("u").dawdle().shows("Undoing", "esc cancel").press("esc").shows("it was cancelled", "3 open")
	d.wrote("j.tieout.yaml", "ignore").press("u").shows("5 open")

	d.press("W").burst("y").dawdle().shows("Recording the run").press("esc").shows("no run was recorded")
	d.press("W", "y").shows("Recorded run 1")
}

func TestEscTypedAheadCancelsNoEdit(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica)
	d.press("Columns", "jj", "x").burst("enter", "esc").settle().shows("3 open").wrote("j.tieout.yaml", "ignore")
}

func TestAnInterruptLosesNothingTypedUnlessItIsRepeated(t *testing.T) {
	for presses, saved := range map[int]bool{1: true, 2: false} {
		d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica).press("Columns", "jj").burst("x", "enter")
		for range presses {
			d.burst("ctrl+c")
		}
		if d.settle(); !d.exited || strings.Contains(file("j.tieout.yaml"), "ignore") != saved {
			t.Errorf("after ctrl+c %d times: exited %v, with the job\n%s", presses, d.exited, file("j.tieout.yaml"))
		}
	}
}

func TestAnInterruptStopsARecording(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", legacy, "b.csv", replica).press("W").burst("y", "ctrl+c").settle()
	if !d.exited || d.status.failure == nil || !strings.Contains(d.status.failure.Error(), "no run was recorded") {
		t.Errorf("exited %v, and told %v", d.exited, d.status.failure)
	}
}
