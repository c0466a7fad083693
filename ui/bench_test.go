package ui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func million(b *testing.B) *driver {
	b.Helper()
	var left, right strings.Builder
	for _, file := range []*strings.Builder{&left, &right} {
		file.WriteString("id,client,amount,status\n")
	}
	for i := range 500_000 {
		fmt.Fprintf(&left, "T%07d,Client %d,%d.25,PENDING\n", i, i%977, i)
		fmt.Fprintf(&right, "T%07d,Client %d,%d.75,BILLED\n", i, i%977, i+i*7919%1000)
	}
	return open(b, "id", left.String(), right.String()).resize(200, 50).shows("1,000,000 open")
}

// BenchmarkMillion times what an analyst waits for, with a million differences in a window of 200x50.
func BenchmarkMillion(b *testing.B) {
	d := million(b)
	run := func(name string, timed, reset func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				timed()
				b.StopTimer()
				reset()
				b.StartTimer()
			}
		})
	}
	for _, key := range []string{"j", "pgdown", " ", "a", "t", "enter", "e"} {
		run("frame/"+key, func() { d.burst(key) }, func() {
			if key != "j" && key != "pgdown" {
				d.press("esc")
			}
		})
	}
	d.press("g", "tx")
	run("frame/save", func() { d.burst("enter") }, func() { d.settle().press("u", "tx") })
	d.press("esc")

	// Until the first hits are drawn, with the debounce.
	for name, text := range map[string]string{"many": "billed", "last": "t0499999", "fuzzy": "pndg", "none": "zebra"} {
		run("find/"+name, func() {
			d.burst("/" + text)
			for d.differences.Busy() && !strings.Contains(d.text(), " 1 of ") || strings.Contains(d.text(), "of 1,000,000") {
				d.step()
			}
		}, func() { d.press("esc") })
	}
	formulas := map[string]string{
		"many": "gap > 10",
		"last": `left.id == "T0499999"`,
		"none": `column == "amount" && left.amount * 2 < 0`,
	}
	for name, text := range formulas {
		run("formula/"+name, func() {
			d.burst("=").send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
			for d.differences.Busy() && strings.Contains(d.text(), "of 1,000,000") {
				d.step()
			}
		}, func() { d.press("esc") })
	}
	run("frame/columns", func() { d.burst("Columns") }, func() {
		d.settle().press("Differences").show(tableset.Of(d.review))
		d.settle()
	})
	run("filter/menu", func() { d.press("f") }, func() { d.press("esc") })
	d.press("f", "amount")
	run("filter/apply", func() { d.press("enter") }, func() { d.press("esc", "f", "amount") })
	run("index", func() { browse.NewIndex(d.review.Result).Prepare(b.Context()) }, func() {})
	run("sort/gap", func() { browse.NewIndex(d.review.Result).Sorted(browse.GapOrder) }, func() {})
}

// BenchmarkHugeCell times a frame among records whose cells hold a megabyte each.
func BenchmarkHugeCell(b *testing.B) {
	file := func(end string) string {
		text := "id,text\n"
		for i := range 20 {
			text += fmt.Sprintf("%d,%s%s\n", i, strings.Repeat("é words ", 1<<20/9), end)
		}
		return text
	}
	d := open(b, "id", file("a"), file("b")).resize(200, 50)
	for i := 0; b.Loop(); i++ {
		d.burst("jk"[i%2:][:1])
	}
}
