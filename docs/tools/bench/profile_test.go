package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tieout-dev/tieout/compare/match/matchtest"
	"github.com/tieout-dev/tieout/ui/cli"
)

// BenchmarkCompare runs every workload in this process, so that it can be profiled.
// Its profile, as default.pgo, guides the compiler.
func BenchmarkCompare(b *testing.B) {
	const rows = 1_000_000
	for _, w := range workloads(rows) {
		b.Run(w.name, func(b *testing.B) {
			folder := filepath.Join(os.TempDir(), "tieout-bench", fmt.Sprint(w.name, "-", rows))
			if err := w.generate(folder); err != nil {
				b.Fatal(err)
			}
			compareIn(b, folder, w.arguments()...)
		})
	}
}

// BenchmarkCompareByMatching does the same for books that share no key.
func BenchmarkCompareByMatching(b *testing.B) {
	const events = 150_000
	for _, name := range slices.Sorted(maps.Keys(matchtest.Trades)) {
		b.Run(name, func(b *testing.B) {
			folder := b.TempDir()
			files := []string{"left.csv", "right.csv"}
			for i, book := range matchtest.Trades[name](1, events) {
				if err := os.WriteFile(filepath.Join(folder, files[i]), []byte(book.CSV()), 0o666); err != nil {
					b.Fatal(err)
				}
			}
			compareIn(b, folder, append(files, "--match")...)
		})
	}
}

func compareIn(b *testing.B, folder string, args ...string) {
	b.Chdir(folder)
	for b.Loop() {
		if status := cli.Main(slices.Concat([]string{"compare", "-o", "output.json"}, args)); status > 1 {
			b.Fatalf("exit status %d", status)
		}
	}
}
