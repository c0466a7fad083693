package slots

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSeekAllFindsWhatSeekDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Hashes near the top have their homes at the end, from where a search goes round.
		hash := rapid.OneOf(rapid.Uint32Range(0, 1<<HashBits-1), rapid.Uint32Range(1<<HashBits-8, 1<<HashBits-1))
		held := rapid.SliceOfN(hash, 1, 200).Draw(t, "held")
		table := make(Table, len(held)+rapid.IntRange(1, 200).Draw(t, "spare"))
		for i, hash := range held {
			table.Move(Of(hash, uint64(i+1)))
		}
		sought := rapid.SliceOfN(rapid.OneOf(hash, rapid.SampledFrom(held)), 0, Batch).Draw(t, "sought")
		var found Found
		table.SeekAll(sought, &found)
		for i, hash := range sought {
			place, slot := table.Seek(table.Home(hash), hash)
			if int(found.Places[i]) != place || found.Slots[i] != slot || (slot != 0) != slices.Contains(held, hash) {
				t.Fatalf("hash %x: found %x at %d, and alone %x at %d", hash, found.Slots[i], found.Places[i], slot, place)
			}
		}
	})
}

func BenchmarkSeekAll(b *testing.B) {
	const keys = 1 << 21
	table, hashes := make(Table, keys/5*8), make([]uint32, keys)
	for i := range hashes {
		hashes[i] = Hash(rand.Uint64())
		table.Move(Of(hashes[i], 1))
	}
	rand.Shuffle(keys, func(i, j int) { hashes[i], hashes[j] = hashes[j], hashes[i] })
	var found Found
	for b.Loop() {
		for batch := range slices.Chunk(hashes, Batch) {
			table.SeekAll(batch, &found)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*keys), "ns/key")
}
