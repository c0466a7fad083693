// Package scratch keeps the process within its memory, by moving what does not
// fit to temporary files. The files are private and have no name, so they are
// gone however the process ends.
package scratch

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// smallBudget is about what the program needs for itself. A budget below it
// still sends data to disk, but the garbage collector is not held to it.
const smallBudget = 64 << 20

var stated atomic.Int64

// SetBudget says how many bytes of memory the process may use. Zero restores the default.
func SetBudget(bytes int64) {
	stated.Store(bytes)
	switch {
	case bytes >= smallBudget:
		debug.SetMemoryLimit(bytes * 2 / 3)
	case bytes == 0:
		debug.SetMemoryLimit(math.MaxInt64)
	}
}

// byDefault is half of what the machine, or the container, allows.
var byDefault = sync.OnceValue(func() int64 {
	allowed := uint64(math.MaxInt64)
	for _, find := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if limit, err := find(); err == nil && limit > 0 {
			allowed = min(allowed, limit)
		}
	}
	budget := max(smallBudget, int64(allowed/2))
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(budget)
	}
	return budget
})

// Shares returns into how many parts some bytes must be cut for each to fit the budget.
func Shares(bytes int64) int {
	budget := stated.Load()
	if budget == 0 {
		if bytes <= smallBudget {
			return 1 // without asking the system, which a small run has no time for
		}
		budget = byDefault()
	}
	return int(max(1, (bytes+budget-1)/budget))
}

// Short reports whether memory is filling up, so that what is kept from now on should go to disk.
func Short() bool {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	return Shares(4*int64(heap[0].Value.Uint64())) > 1
}

// DelayCollection puts off the first garbage collection until the heap is 64 MiB.
// The four before that would free next to nothing.
func DelayCollection() {
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
