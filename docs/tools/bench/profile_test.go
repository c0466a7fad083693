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

const profiledRows = 1_000_000

// BenchmarkCompare runs the workloads that have a peer in this process, so that they can be profiled.
// Its profile, as default.pgo, guides the compiler.
func BenchmarkCompare(b *testing.B) {
	grouped := workload{
		name:  "grouped",
		key:   "trade_date,counterparty",
		rules: "[{group: {by: [trade_date, counterparty], sum: [net_amount], count: trades}}]",
	}
	all := append(workloads(profiledRows), completed([]workload{grouped}, profiledRows)...)
	compareEach(b, slices.DeleteFunc(all, func(w workload) bool { return w.peerless }))
}

// BenchmarkFeatures does the same for the others.
func BenchmarkFeatures(b *testing.B) { compareEach(b, completed(features(profiledRows), profiledRows)) }

func compareEach(b *testing.B, all []workload) {
	for _, w := range all {
		b.Run(w.name, func(b *testing.B) { compareIn(b, generated(b, w), w.arguments()...) })
	}
}

func generated(b *testing.B, w workload) (folder string) {
	folder = filepath.Join(os.TempDir(), "tieout-bench", fmt.Sprint(w.name, "-", profiledRows))
	if err := w.generate(folder); err != nil {
		b.Fatal(err)
	}
	return folder
}

// BenchmarkCompareAndRecord makes a first run, and asks its history a question.
func BenchmarkCompareAndRecord(b *testing.B) {
	b.Chdir(generated(b, workloads(profiledRows)[0]))
	for b.Loop() {
		if err := os.RemoveAll(".tieout"); err != nil {
			b.Fatal(err)
		}
		tieout(b, "run", jobFile, "-o", "output.json")
		tieout(b, "query", jobFile, "select currency, sum(fee) from s0 group by 1", "-o", "output.json")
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
		tieout(b, slices.Concat([]string{"compare", "-o", "output.json"}, args)...)
	}
}

func tieout(b *testing.B, args ...string) {
	if status := cli.Main(args); status > 1 {
		b.Fatalf("exit status %d", status)
	}
}
