package compare

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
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
			warm.Add(&lines, record)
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

// sortedRecord has the first bytes in which keys differ, which decide most
// comparisons without a visit to the record.
type sortedRecord struct {
	lead uint64
	// index is its place among the records before sorting.
	index       uint32
	differences uint32
}

// sortRecords returns the order of some records. It works on disk if it is given one, and they are many.
func sortRecords(records []*Record, onDisk *scratch.Disk) []sortedRecord {
	const mostInMemory = 1 << 18
	if len(records) <= mostInMemory {
		onDisk = nil
	}
	sorted := scratch.Array[sortedRecord](onDisk, len(records))
	for i := range sorted {
		sorted[i].index = uint32(i)
	}
	spare := scratch.Array[sortedRecord](onDisk, len(records))
	sorter{records, spare}.sort(sorted, 0)
	scratch.Discard(spare)
	return sorted
}

type sorter struct {
	records []*Record
	spare   []sortedRecord
}

// sort sorts records whose keys agree up to some place. It goes by the first bytes
// in which they differ, and then by the next among those that agree in these too.
func (s sorter) sort(sorted []sortedRecord, from int) {
	const few, deepest, leadBytes = 12, 256, 8
	differ := false
	if len(sorted) > few && from <= deepest {
		from, differ = s.setLeads(sorted, from)
	}
	if !differ {
		slices.SortFunc(sorted, func(a, b sortedRecord) int { return byKey(s.records[a.index], s.records[b.index]) })
		for i := range sorted {
			sorted[i].differences = s.records[sorted[i].index].differences
		}
		return
	}
	sortByLead(sorted, s.spare)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end].lead == sorted[start].lead {
			end++
		}
		if end-start > 1 {
			s.sort(sorted[start:end], from+leadBytes)
		}
	}
}

func (s sorter) keyFrom(item sortedRecord, from int) []byte {
	key := s.records[item.index].key()
	return key[min(from, len(key)):]
}

// setLeads sets the leads to what follows the bytes, from some place on, that all keys have in common.
// It returns where that is, and whether any key goes on there.
func (s sorter) setLeads(sorted []sortedRecord, from int) (start int, differ bool) {
	const sampled = 64
	common := s.keyFrom(sorted[0], from)
	for i := 0; i < len(sorted); i += 1 + len(sorted)/sampled {
		common = commonStart(common, s.keyFrom(sorted[i], from))
	}
	type finding struct{ shared, longest int }
	// Each visit to the records is costly, so the first goes by what a few have in common.
	for {
		all := finding{shared: len(common)}
		for _, found := range inStretches(len(sorted), func(first, end int) finding {
			shared, longest := common, 0
			s.warmKeys(sorted[first:end])
			for i := first; i < end; i++ {
				item := &sorted[i]
				key := s.keyFrom(*item, from)
				shared = commonStart(shared, key)
				longest = max(longest, len(key))
				var lead [8]byte
				copy(lead[:], key[len(shared):])
				item.lead = binary.BigEndian.Uint64(lead[:])
				item.differences = s.records[item.index].differences
			}
			return finding{len(shared), longest}
		}) {
			all = finding{min(all.shared, found.shared), max(all.longest, found.longest)}
		}
		if all.shared == len(common) {
			return from + all.shared, all.longest > all.shared
		}
		common = common[:all.shared]
	}
}

// warmKeys brings the keys of some records into the cache.
func (s sorter) warmKeys(some []sortedRecord) {
	var lines warm.Lines
	for _, item := range some {
		warm.Add(&lines, s.records[item.index])
	}
	lines.Load()
	for _, item := range some {
		lines.AddAll(s.records[item.index].key())
	}
	lines.Load()
}

func commonStart(common, key []byte) []byte {
	for !bytes.HasPrefix(key, common) {
		common = common[:min(len(common)-1, len(key))]
	}
	return common
}

// sortByLead is a radix sort, which passes over the bytes that all leads share.
func sortByLead(sorted, spare []sortedRecord) {
	const fewest = 256
	if len(sorted) < fewest {
		slices.SortFunc(sorted, func(a, b sortedRecord) int { return cmp.Compare(a.lead, b.lead) })
		return
	}
	var varying uint64
	for i := range sorted {
		varying |= sorted[i].lead ^ sorted[0].lead
	}
	from, to := sorted, spare[:len(sorted)]
	for varying != 0 {
		shift := uint(bits.TrailingZeros64(varying)) &^ 7
		// Figures differ only in their lower halves, so two make one digit.
		low, high := uint64(0xff), uint64(0)
		if varying>>shift&0xf0f0 == 0 {
			low, high = 0x0f, 0x0f00
		}
		sortByDigit(from, to, shift, low, high)
		varying &^= (low | high) << shift
		from, to = to, from
	}
	copy(sorted, from)
}

// sortByDigit sorts by some bits of two neighbouring bytes, eight at most.
func sortByDigit(from, to []sortedRecord, shift uint, low, high uint64) {
	digit := func(lead uint64) byte { return byte(lead>>(shift&63)&low | lead>>(shift&63)&high>>4) }
	var places [256]int
	for i := range from {
		places[digit(from[i].lead)]++
	}
	place := 0
	for value, n := range places {
		places[value] = place
		place += n
	}
	for _, item := range from {
		at := &places[digit(item.lead)]
		to[*at] = item
		*at++
	}
}

func byKey(a, b *Record) int {
	if order := bytes.Compare(a.key(), b.key()); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.rejectedBy(), b.rejectedBy()), cmp.Compare(a.Occurrence, b.Occurrence))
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
