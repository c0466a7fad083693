package match

import (
	"math"
	"math/bits"
	"sort"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// lexicon numbers the words of a book, and knows how rare each is. Numbers and codes are words too.
type lexicon struct {
	disk  *scratch.Disk
	slots []wordSlot
	words []entry
	// text has the words of every item, each once.
	text []int32
	// quoted has, by word and side, the traits that the word gives an item.
	quoted [][2]traits
	// lines counts the items of each side.
	lines [2]int32
	stamp int32
}

type wordSlot struct {
	key key
	// word is its place in lexicon.words, from 1.
	word int32
	// item is the last that had it, from 1.
	item int32
}

type entry struct {
	key key
	// lines counts the items of each side that have it.
	lines [2]int32
	// weight is how unlikely two lines are to share it by chance, in nats. It is 0 if only one side has it.
	weight float32
	// mark is scratch space for one step, which first takes a new stamp.
	mark int32
	// series is its key's, and rareOn has a bit for each side on which it is rare.
	series, rareOn uint8
	// starts is a number from 1 to 64 for its first letters, if it is a word that is long enough to have been cut.
	starts uint8
}

// fewestLetters is the shortest start of a word that counts for it.
const fewestLetters = 3

// rare is the weight from which a shared word counts as a name or a reference: one line in thirty.
const rare = 3.4

// telling is the weight from which a word may be part of a name, such as a first name: one line in seven.
const telling = 2

func (e *entry) onBothSides() bool { return e.lines[0] > 0 && e.lines[1] > 0 }

// isOwnReference reports whether a word is a reference that one side gives to few lines.
// The other may give it to a batch.
func (e *entry) isOwnReference() bool { return e.key.isReference() && e.rareOn != 0 }

// isOfOneEvent tells a reference that a few lines of a side share from the number of a party.
func (e *entry) isOfOneEvent(side uint8) bool {
	const fewLines = 6
	return e.key.isReference() && 1 < e.lines[side&1] && e.lines[side&1] <= fewLines
}

func (x *lexicon) newStamp() int32 {
	x.stamp += 2 // the odd one after it is free for the same step
	return x.stamp
}

func (x *lexicon) wordsOf(of *item) []int32 { return x.text[of.from:of.to] }

// numberWords replaces the keys that the chunks found for each item by the numbers of its words.
func (x *lexicon) numberWords(items []item, chunks []chunk) {
	x.words, x.text, x.lines, x.stamp = x.words[:0], x.text[:0], [2]int32{}, 0
	x.resize(len(items))
	total := 0
	for c := range chunks[:(len(items)+chunkRows-1)/chunkRows] {
		total += len(chunks[c].keys)
	}
	x.text = scratch.Grow(x.disk, x.text, total+total/8) // the rest is for bundles
	for i := range items {
		it := &items[i]
		keys := chunks[i/chunkRows].keys[it.from:it.to]
		if 2*(len(x.words)+len(keys)) > len(x.slots) {
			x.resize(2 * (len(x.words) + len(keys)))
		}
		it.from = int32(len(x.text))
		for _, k := range keys {
			slot := x.slotOf(k)
			if slot.word == 0 {
				x.words = scratch.Append(x.disk, x.words, entry{key: k})
				slot.key, slot.word = k, int32(len(x.words))
			}
			if slot.item != int32(i+1) {
				slot.item = int32(i + 1)
				x.words[slot.word-1].lines[it.side&1]++
				x.text = append(x.text, slot.word-1)
			}
		}
		it.to = int32(len(x.text))
		x.lines[it.side]++
	}
	x.weigh()
	for i := range items {
		it := &items[i]
		for _, w := range x.wordsOf(it) {
			it.is |= x.quoted[w][it.side&1]
		}
	}
}

// resize makes room for so many words.
func (x *lexicon) resize(words int) {
	size := 1 << bits.Len(uint(2*words+15))
	x.slots = scratch.Reuse(x.disk, x.slots, size)
	clear(x.slots)
	for i := range x.words {
		*x.slotOf(x.words[i].key) = wordSlot{key: x.words[i].key, word: int32(i + 1)}
	}
}

func (x *lexicon) slotOf(k key) *wordSlot {
	mask := uint64(len(x.slots) - 1)
	for at := uint64(k) * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if slot := &x.slots[at&mask]; slot.key == k || slot.word == 0 {
			return slot
		}
	}
}

func (x *lexicon) weigh() {
	const remembered = 64
	var known [2][remembered]float32
	for side := range known {
		for n := range known[side] {
			known[side][n] = x.rarity(int32(n), side)
		}
	}
	x.quoted = scratch.Grow(x.disk, x.quoted[:0], len(x.words))
	var commonFrom [2]int32
	for side := range commonFrom {
		commonFrom[side] = int32(
			sort.Search(int(x.lines[side])+1, func(n int) bool { return x.rarity(int32(n), side) < rare }),
		)
	}
	for i := range x.words {
		e := &x.words[i]
		e.rareOn = uint8(count(e.lines[0] < commonFrom[0]) | count(e.lines[1] < commonFrom[1])<<1)
		if e.key.isWord() && e.key>>(8*fewestLetters-8) != 0 {
			e.starts = 1 + uint8(uint32(e.key<<8)*0x9e3779b1>>26)
		} else {
			e.series = e.key.series()
		}
		switch {
		case !e.onBothSides():
		case max(e.lines[0], e.lines[1]) < remembered:
			e.weight = min(known[0][e.lines[0]], known[1][e.lines[1]])
		default:
			e.weight = min(x.rarity(e.lines[0], 0), x.rarity(e.lines[1], 1))
		}
		across := quotedAcross * traits(count(e.onBothSides() && e.isOwnReference()))
		x.quoted = append(x.quoted, [2]traits{
			across | quotedBeside*traits(count(e.isOfOneEvent(0))),
			across | quotedBeside*traits(count(e.isOfOneEvent(1))),
		})
	}
}

// rarity is how unlikely another line of a side is to have a word that so many have. A
// few lines are taken for a sample of more, in which a word seen once would still be rare.
func (x *lexicon) rarity(holders int32, side int) float32 {
	const unseenLines = 80
	others, lines := float64(max(holders, 1)-1), float64(max(x.lines[side], holders, 1))
	return float32(math.Log((lines + unseenLines*(1-others/lines)) / (others + 0.1)))
}

func (e *entry) isRareOn(side uint8) bool { return e.rareOn>>(side&1)&1 != 0 }
