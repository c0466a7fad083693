package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tieout-dev/tieout/sources"
)

// timeCalamine leaves out Python's start, and the conversion to a data frame.
const timeCalamine = `
import fastexcel, sys, time
start = time.perf_counter_ns()
fastexcel.read_excel(sys.argv[1]).load_sheet(0, dtypes="string")
print(time.perf_counter_ns() - start)`

// BenchmarkCalamine reads binary workbooks, in turns with calamine.
func BenchmarkCalamine(b *testing.B) {
	const rows = 1_000_000
	for _, w := range workloads(rows) {
		if w.name != "xls" && w.name != "xlsb" {
			continue
		}
		b.Run(w.name, func(b *testing.B) {
			folder := filepath.Join(os.TempDir(), "tieout-bench", fmt.Sprint(w.name, "-", rows))
			if err := w.generate(folder); err != nil {
				b.Fatal(err)
			}
			path := filepath.Join(folder, w.path(0))
			peer := 0.0
			for b.Loop() {
				opened, err := sources.Open(b.Context(), []string{path}, sources.Options{}, nil)
				if err != nil {
					b.Fatal(err)
				}
				_ = opened.Close()
				b.StopTimer()
				peer += calamineTime(b, path)
				b.StartTimer()
			}
			b.ReportMetric(peer/float64(b.N), "calamine-ns/op")
		})
	}
}

func calamineTime(b *testing.B, path string) (nanoseconds float64) {
	printed, err := exec.Command("python3", "-c", timeCalamine, path).Output()
	if err != nil {
		b.Skip("it needs python3 with fastexcel: ", err)
	}
	if _, err := fmt.Sscan(string(printed), &nanoseconds); err != nil {
		b.Fatal(err)
	}
	return nanoseconds
}
