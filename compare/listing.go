package compare

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
)

// listDifferences appends the differences of the records, in the order of their keys.
func (r *Result) listDifferences(records []*Record) {
	sorted := sortRecords(records)
	starts := scratch.Scattered[int](len(sorted))
	total := len(r.Differences)
	for i := range sorted {
		starts[i] = total
		total += int(sorted[i].differences)
	}
	var onDisk *disk
	if r.overflow != nil {
		onDisk = r.overflow.disk
	}
	listed := allocate[Difference](onDisk, total)
	copy(listed, r.Differences)
	r.Differences = listed
	r.Records = scratch.Scattered[*Record](len(sorted))
	repeats := inStretches(len(sorted), func(from, to int) (repeats bool) {
		for i := from; i < to; i++ {
			r.Records[i] = records[sorted[i].index]
		}
		for i := from; i < to; i++ {
			record := r.Records[i]
			record.place = i
			repeats = repeats || record.Occurrence > 0
		}
		for i := from; i < to; i++ {
			for n, difference := range r.Records[i].differences {
				listed[starts[i]+n] = difference
			}
		}
		return repeats
	})
	r.repeats = slices.Contains(repeats, true)
	for i := 0; r.repeats && i < len(listed); i++ {
		if listed[i].Duplicate {
			r.countDuplicate(listed[i].In)
		}
	}
}

// inStretches does some work on each short stretch of n items, on all cores, and returns the answers. Records
// lie in the order in which they were found, so each visit misses the cache, and short loops let the misses overlap.
func inStretches[T any](n int, do func(from, to int) T) []T {
	const stretch = 1024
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

// sortRecords returns the order of some records.
func sortRecords(records []*Record) []sortedRecord {
	sorted := scratch.Scattered[sortedRecord](len(records))
	inStretches(len(records), func(from, to int) (_ struct{}) {
		for i := from; i < to; i++ {
			sorted[i] = sortedRecord{index: uint32(i), differences: uint32(len(records[i].differences))}
		}
		return
	})
	sorter{records, scratch.Scattered[sortedRecord](len(records))}.sort(sorted, 0)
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
	shared, differ := 0, false
	if len(sorted) > few && from <= deepest {
		shared, differ = s.sharedBytes(sorted, from)
	}
	if !differ {
		slices.SortFunc(sorted, func(a, b sortedRecord) int { return byKey(s.records[a.index], s.records[b.index]) })
		return
	}
	from += shared
	s.setLeads(sorted, from)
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
	key := s.records[item.index].key
	return key[min(from, len(key)):]
}

// sharedBytes counts the bytes from some place on that all keys have in common, and reports whether any has more.
func (s sorter) sharedBytes(sorted []sortedRecord, from int) (shared int, differ bool) {
	first := s.keyFrom(sorted[0], from)
	shared = len(first)
	longest := 0
	for _, found := range inStretches(len(sorted), func(start, end int) [2]int {
		common, longest := first, 0
		for _, item := range sorted[start:end] {
			key := s.keyFrom(item, from)
			for !bytes.HasPrefix(key, common) {
				common = common[:min(len(common)-1, len(key))]
			}
			longest = max(longest, len(key))
		}
		return [2]int{len(common), longest}
	}) {
		shared = min(shared, found[0])
		longest = max(longest, found[1])
	}
	return shared, longest > shared
}

func (s sorter) setLeads(sorted []sortedRecord, from int) {
	inStretches(len(sorted), func(start, end int) (_ struct{}) {
		for i := start; i < end; i++ {
			item := &sorted[i]
			var lead [8]byte
			copy(lead[:], s.keyFrom(*item, from))
			item.lead = binary.BigEndian.Uint64(lead[:])
		}
		return
	})
}

// sortByLead is a radix sort, which passes over the bytes that all leads share.
func sortByLead(sorted, spare []sortedRecord) {
	const fewest = 256
	if len(sorted) < fewest {
		slices.SortFunc(sorted, func(a, b sortedRecord) int { return cmp.Compare(a.lead, b.lead) })
		return
	}
	var counts [8][256]int
	for _, item := range sorted {
		for digit := range counts {
			counts[digit][byte(item.lead>>(8*digit))]++
		}
	}
	from, to := sorted, spare[:len(sorted)]
	for digit := range counts {
		places := &counts[digit]
		if places[byte(from[0].lead>>(8*digit))] == len(from) {
			continue
		}
		place := 0
		for value, n := range places {
			places[value] = place
			place += n
		}
		for _, item := range from {
			value := byte(item.lead >> (8 * digit))
			to[places[value]] = item
			places[value]++
		}
		from, to = to, from
	}
	copy(sorted, from)
}

func byKey(a, b *Record) int {
	if order := bytes.Compare(a.key, b.key); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.rejectedBy(), b.rejectedBy()), cmp.Compare(a.Occurrence, b.Occurrence))
}
