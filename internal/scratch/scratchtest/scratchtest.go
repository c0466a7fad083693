// Package scratchtest lets tests see what the process holds on disk.
package scratchtest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// Confine gives a test a small memory budget and a folder of its own for temporary
// files. The function that it returns lists the files that are open or mapped there
// and in the current folder. The test is skipped where the system does not tell.
func Confine(t *testing.T) (held func() []string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists the files and mappings of a process")
	}
	temporary := t.TempDir()
	current, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	scratch.SetBudget(1 << 20)
	t.Cleanup(func() { scratch.SetBudget(0) })
	return func() []string {
		return slices.DeleteFunc(everythingHeld(t), func(name string) bool {
			return !strings.Contains(name, temporary+"/") && !strings.Contains(name, current+"/")
		})
	}
}

func everythingHeld(t *testing.T) []string {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Fatal(err)
	}
	names := strings.Split(string(maps), "\n")
	descriptors, _ := filepath.Glob("/proc/self/fd/*") // the pattern is sound
	for _, descriptor := range descriptors {
		if target, err := os.Readlink(descriptor); err == nil {
			names = append(names, target)
		}
	}
	return names
}

// Expect fails a test unless it comes to hold just so many files and mappings.
// A large feed is unmapped in the background, so that may take a moment.
func Expect(t *testing.T, held func() []string, want int) {
	t.Helper()
	deadline := time.Now().Add(10 * time.Second)
	for len(held()) != want {
		if time.Now().After(deadline) {
			t.Fatalf("want %d open files and mappings, got:\n%s", want, strings.Join(held(), "\n"))
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Feed returns a CSV file that is larger than the budget of Confine, in which
// every row's amount ends in the given digit.
func Feed(digit int) string {
	text := []byte("id,amount,remark\n")
	for i := range 12_000 {
		text = fmt.Appendf(text, "%d,%d.%d,%s\n", i, i, digit, strings.Repeat("padding ", 12))
	}
	return string(text)
}
