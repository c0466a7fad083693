package rules

import (
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/warm"
)

// keyBatch is some records, with their entries in the cache.
type keyBatch struct {
	records []keyed
	keyEnds [slots.Batch]uint32
	// known are the numbers of the records whose entries were found at once, as nearly all that exist are.
	// Going through those and then the others spares a branch that no processor can predict.
	known []uint8
	// states go with the records. A known one's is what follows the key in its entry, and the others' are nil.
	states [slots.Batch][]byte
	found  slots.Found

	room    [slots.Batch]keyed
	hashes  [slots.Batch]uint32
	numbers [slots.Batch]uint8
}

// each visits some records in order, with their entries in the cache. It may add them.
func (s *keySet) each(records run, visit func(keyed)) {
	var b keyBatch
	for len(records) > 0 {
		records = b.take(records)
		s.reserve(len(b.records))
		b.seek(s, 0)
		for _, record := range b.records {
			visit(record)
		}
	}
}

// take fills the batch with the first of some records, and returns the rest.
func (b *keyBatch) take(records run) (rest run) {
	n, at := 0, 0
	for ; n < slots.Batch && at < len(records); n++ {
		header := keyed(records[at : at+keyedHeader : at+keyedHeader])
		b.hashes[n], b.keyEnds[n] = header.hash(), uint32(header.keyEnd())
		b.room[n] = keyed(records[at : at+header.size()])
		at += header.size()
	}
	b.records = b.room[:n]
	return records[at:]
}

// seek looks for the entries of the records in a set. So many bytes after each key will be read.
func (b *keyBatch) seek(s *keySet, stateSize int) {
	s.slots.SeekAll(b.hashes[:len(b.records)], &b.found)
	hits := 0
	for i, slot := range b.found.Slots[:len(b.records)] {
		b.numbers[uint8(hits)] = uint8(i)
		hits += slots.Filled(slot)
	}
	clear(b.states[:len(b.records)])
	var lines warm.Lines
	for _, i := range b.numbers[:hits] {
		entry := s.entry(b.found.Slots[i])
		b.states[i] = entry
		warm.Add(&lines, &entry[recordHeader])
		warm.Add(&lines, &entry[min(int(b.keyEnds[i])+stateSize, len(entry))-1])
	}
	lines.Load()
	known := 0
	for _, i := range b.numbers[:hits] {
		entry, end := b.states[i], int(b.keyEnds[i])
		b.states[i] = nil
		if b.room[i].hasKeyOf(entry, end) {
			b.states[i] = entry[end:]
			b.numbers[uint8(known)] = i
			known++
		}
	}
	b.known = b.numbers[:known]
}
