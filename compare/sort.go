package compare

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/warm"
)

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
		s.records[item.index].addHead(&lines)
	}
	lines.Load()
}

func commonStart(common, key []byte) []byte {
	for !bytes.HasPrefix(key, common) {
		common = common[:min(len(common)-1, len(key))]
	}
	return common
}

// sortByLead merges long runs. Otherwise it is a radix sort, which passes over the bytes that all leads share.
func sortByLead(sorted, spare []sortedRecord) {
	const fewest = 256
	if len(sorted) < fewest {
		slices.SortFunc(sorted, func(a, b sortedRecord) int { return cmp.Compare(a.lead, b.lead) })
		return
	}
	if starts, few := runStarts(sorted); few {
		mergeRuns(sorted, spare, 0, len(sorted), starts)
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

// runStarts returns where the leads fall, if that is seldom. The records of a source that is
// sorted by key are in order for each core that found them, but for the rows that it lacks.
func runStarts(sorted []sortedRecord) (starts []int, few bool) {
	const shortest = 64 // on average
	for i := 1; i < len(sorted); i++ {
		if sorted[i].lead >= sorted[i-1].lead {
			continue
		}
		if starts = append(starts, i); len(starts) > len(sorted)/shortest {
			return nil, false
		}
	}
	return starts, true
}

// mergeRuns sorts from one place to another, given the starts of the further runs there.
func mergeRuns(sorted, spare []sortedRecord, from, to int, starts []int) {
	if len(starts) == 0 {
		return
	}
	// Dividing near the middle has a long run moved only a few times.
	i, _ := slices.BinarySearch(starts, (from+to)/2)
	if i == len(starts) || i > 0 && starts[i-1]+starts[i] > from+to {
		i--
	}
	mergeRuns(sorted, spare, from, starts[i], starts[:i])
	mergeRuns(sorted, spare, starts[i], to, starts[i+1:])
	first, second := spare[:copy(spare, sorted[from:starts[i]])], sorted[starts[i]:to]
	for at := from; len(first) > 0; at++ {
		if len(second) > 0 && second[0].lead < first[0].lead {
			sorted[at], second = second[0], second[1:]
		} else {
			sorted[at], first = first[0], first[1:]
		}
	}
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
