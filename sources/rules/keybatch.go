package rules

import (
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/warm"
)

// keyBatch is some records, with their entries in the cache.
type keyBatch struct {
	records []keyed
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
	n := 0
	for ; n < slots.Batch && len(records) > 0; n++ {
		b.room[n], records = records.nextKeyed()
		b.hashes[n] = b.room[n].hash()
	}
	b.records = b.room[:n]
	return records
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
	var entries [slots.Batch]keyed
	var lines warm.Lines
	for _, i := range b.numbers[:hits] {
		entry := s.entry(b.found.Slots[i])
		entries[i] = entry
		lines.AddShort(entry[recordHeader:min(b.room[i].keyEnd()+stateSize, len(entry))])
	}
	lines.Load()
	known := 0
	for _, i := range b.numbers[:hits] {
		if record := b.room[i]; record.hasKeyOf(entries[i]) {
			b.states[i] = entries[i][record.keyEnd():]
			b.numbers[uint8(known)] = i
			known++
		}
	}
	b.known = b.numbers[:known]
}
