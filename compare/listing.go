package compare

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/warm"
)

// listDifferences appends the differences of the records, in the order of their keys.
func (r *Result) listDifferences(records []*Record) {
	onDisk := r.overflow.onDisk()
	sorted := sortRecords(records, onDisk)
	starts := make([]int, 1+len(sorted)/stretch)
	total := len(r.Differences)
	for i := range sorted {
		if i%stretch == 0 {
			starts[i/stretch] = total
		}
		total += int(sorted[i].differences)
	}
	listed := scratch.Array[Difference](onDisk, total)
	copy(listed, r.Differences)
	r.Differences = listed
	r.Records = scratch.Array[*Record](onDisk, len(sorted))
	repeats := inStretches(len(sorted), func(from, to int) (repeats bool) {
		for i := from; i < to; i++ {
			r.Records[i] = records[sorted[i].index]
		}
		var lines warm.Lines
		for _, record := range r.Records[from:to] {
			record.addHead(&lines)
		}
		lines.Load()
		next := starts[from/stretch]
		for i, record := range r.Records[from:to] {
			record.place = uint32(from + i)
			repeats = repeats || record.Occurrence > 0
			for _, d := range record.Differences() {
				listed[next] = d
				next++
			}
		}
		return repeats
	})
	scratch.Discard(sorted)
	r.repeats = slices.Contains(repeats, true)
	for i := 0; r.repeats && i < len(listed); i++ {
		if listed[i].Duplicate {
			r.countDuplicate(listed[i].In)
		}
	}
}

const stretch = 1024

// inStretches does some work on each short stretch of n items, on all cores, and returns the answers. Records
// lie in the order in which they were found, so each visit misses the cache, and short loops let the misses overlap.
func inStretches[T any](n int, do func(from, to int) T) []T {
	answers := make([]T, (n+stretch-1)/stretch)
	workers := min(len(answers), parallel.Workers())
	work := func(worker int) {
		for i := worker; i < len(answers); i += workers {
			answers[i] = do(i*stretch, min((i+1)*stretch, n))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return answers
}

// putInOrder gives some records the order of as many others.
func putInOrder(records, by []*Record, onDisk *scratch.Disk) {
	sorted := sortRecords(by, onDisk)
	// Each cycle of places is followed once, so that no second list is needed.
	for start := range sorted {
		first, at := records[start], start
		for from := int(sorted[at].index); from != start; from = int(sorted[at].index) {
			records[at], sorted[at].index = records[from], uint32(at)
			at = from
		}
		records[at], sorted[at].index = first, uint32(at)
	}
}

// byKeys yields the records of each key, among some that are in order.
func byKeys(records []*Record) iter.Seq[[]*Record] {
	return func(yield func([]*Record) bool) {
		for from, to := 0, 0; from < len(records); from = to {
			for to < len(records) && bytes.Equal(records[to].key(), records[from].key()) {
				to++
			}
			if !yield(records[from:to]) {
				return
			}
		}
	}
}
