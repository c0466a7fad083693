package rules

import "math/bits"

// keysTogether is how many entries are fetched together. Each is two likely cache
// misses, and the processor overlaps misses that do not depend on each other.
const keysTogether = 64

// keyBatch is some records, with their entries in the cache.
type keyBatch struct {
	records []keyed
	// known has a bit for each record whose entry was found at once, as nearly all that exist are.
	// Going through those and then the others spares a branch that no processor can predict.
	known uint64
	// entries go with the known records.
	entries [keysTogether]keyed

	room [keysTogether]keyed
	// fetched gives the loads that warm the cache somewhere to go.
	fetched byte
}

// state returns what follows the key in the entry of a known record.
func (b *keyBatch) state(i int) []byte { return b.entries[i][b.records[i].keyEnd():] }

// all has a bit for each record.
func (b *keyBatch) all() uint64 { return 1<<len(b.records) - 1 }

// each visits some records in order, with their entries in the cache.
func (s *keySet) each(records run, visit func(keyed)) {
	var b keyBatch
	for len(records) > 0 {
		records = b.take(records)
		b.seek(s)
		for _, record := range b.records {
			visit(record)
		}
	}
}

// take fills the batch with the first of some records, and returns the rest.
func (b *keyBatch) take(records run) (rest run) {
	n := 0
	for ; n < keysTogether && len(records) > 0; n++ {
		b.room[n], records = records.nextKeyed()
	}
	b.records = b.room[:n]
	return records
}

// seek looks for the entries of the records in a set.
func (b *keyBatch) seek(s *keySet) {
	slots, shift := s.slots, s.shift&31
	var hashes [keysTogether]uint32
	for i, record := range b.records {
		hashes[i%keysTogether] = record.hash()
	}
	var fetched byte
	for _, hash := range hashes[:len(b.records)] {
		at := int(hash >> shift)
		fetched += byte(slots[at] + slots[(at+1)&(len(slots)-1)])
	}
	// Few keys are further from their first slot than the next, and looking no further takes no branch.
	var found [keysTogether]uint64
	var likely uint64
	for i, hash := range hashes[:len(b.records)] {
		at := int(hash >> shift)
		slot, next := slots[at], slots[(at+1)&(len(slots)-1)]
		slot += (next - slot) * differs(slot, hash)
		found[i] = slot
		likely |= (1 - differs(slot, hash)) << i
	}
	var starts, ends [keysTogether]*byte
	hits := 0
	for left := likely; left != 0; left &= left - 1 {
		i := bits.TrailingZeros64(left) % keysTogether
		entry := s.entry(found[i])
		b.entries[i] = entry
		starts[hits], ends[hits] = &entry[recordHeader], &entry[min(len(b.records[i]), len(entry)-1)]
		hits++
	}
	for i, start := range starts[:hits] {
		fetched += *start + *ends[i]
	}
	b.known, b.fetched = likely, fetched
	for left := likely; left != 0; left &= left - 1 {
		if i := bits.TrailingZeros64(left) % keysTogether; !b.records[i].hasKeyOf(b.entries[i]) {
			b.known &^= 1 << i
		}
	}
}

// differs is 0 if a slot has a hash, and otherwise 1.
func differs(slot uint64, hash uint32) uint64 { return ((slot>>32 ^ uint64(hash)) + (1<<32 - 1)) >> 32 }
