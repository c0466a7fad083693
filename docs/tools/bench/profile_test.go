package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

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
			b.Chdir(folder)
			for b.Loop() {
				if status := cli.Main([]string{"compare", jobFile, "-o", "output.json"}); status > 1 {
					b.Fatalf("exit status %d", status)
				}
			}
		})
	}
}
