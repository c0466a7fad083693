package match

import (
	"bytes"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// feature is a word of a row, or three neighbouring characters, which survive a typing error beside them.
type feature struct {
	id     uint32
	weight float32
}

// features describes rows by what their values are made of, whichever column that is in.
type features struct {
	disk *scratch.Disk
	all  []feature
	// starts has where each row's are, and where the next would.
	starts []int32
	// holders counts the rows that have each. Three characters are their own id, and words are hashed after those.
	holders []int32
	// rarity goes by that count, in nats.
	rarity []float32
	codes  bitset.Set
	// last is where each was last put in all, from 1.
	last      []int32
	tokenizer tokenizer
	squashed  []byte
	marked    bitset.Set
}

const (
	charBits = 6
	trigrams = 1 << (3 * charBits)
	// A word counts for several of its trigrams, and a code such as a model number for more.
	wordWeight = 1.0
	codeWeight = 2.0
	// shortCell is the length past which a cell says no more for being longer.
	shortCell = 40
)

func newFeatures(rows int, disk *scratch.Disk) *features {
	ids := trigrams + 1<<bits.Len(uint(32*rows))
	return &features{
		disk:    disk,
		starts:  scratch.Array[int32](disk, rows+1)[:1],
		holders: scratch.Array[int32](disk, ids),
		last:    scratch.Array[int32](disk, ids),
	}
}

func (f *features) of(row int) []feature { return f.all[f.starts[row]:f.starts[row+1]] }

// addRow describes a reader's current row.
func (f *features) addRow(r *Reader) {
	for _, at := range r.text {
		if value := r.value(at); value.Kind == table.Date {
			// The digits of a date say little one by one, and its year may stand in a name.
			f.addWord(xxh3.Hash(value.Text), codeWeight)
			f.addWord(xxh3.Hash(value.Text[:len("2006")]), wordWeight)
		} else {
			f.addCell(value.Text)
		}
	}
	f.starts = append(f.starts, int32(len(f.all)))
}

func (f *features) addCell(text []byte) {
	weight := float32(1)
	if len(text) > shortCell {
		weight = float32(math.Pow(shortCell/float64(len(text)), 0.75))
	}
	if !isASCII(text) {
		for _, k := range f.tokenizer.fold(nil, text) {
			f.addWord(mix(uint64(k)), weight)
		}
		text = f.tokenizer.folded
	}
	f.squashed = f.squashed[:0]
	start, digits := 0, 0
	for at := 0; at <= len(text); at++ {
		switch {
		case at == len(text) || text[at] <= ' ':
			f.addRun(f.squashed[start:], digits, weight)
			start, digits = len(f.squashed), 0
		case text[at]-'0' <= 9:
			f.squashed = append(f.squashed, text[at])
			digits++
		case letterOf[text[at]] != 0:
			f.squashed = append(f.squashed, letterOf[text[at]])
		}
	}
	f.addTrigrams(f.squashed, weight)
}

// addRun adds a word without its punctuation.
func (f *features) addRun(run []byte, digits int, weight float32) {
	switch {
	case len(run) == 0:
	case isISIN(run):
		// It holds the CUSIP, SEDOL or WKN, which is all that the other source may have.
		f.addCode(run, weight)
		f.addCode(run[2:len(run)-1], weight)
	case digits > 0 && len(run) > 4:
		f.addCode(run, weight)
		if digits < len(run) {
			f.addTrigrams(run, codeWeight*weight)
		}
	default:
		f.addWord(xxh3.Hash(run), wordWeight*weight)
	}
}

// isISIN reports whether a run has the form of one: a country, a national number and a check digit.
func isISIN(run []byte) bool {
	isDigit := func(c byte) bool { return c-'0' <= 9 }
	const length = 12
	return len(run) == length && !isDigit(run[0]) && !isDigit(run[1]) && isDigit(run[2]) && isDigit(run[length-1])
}

func (f *features) addTrigrams(text []byte, weight float32) {
	var id uint32
	for at, c := range text {
		if c >= 'a' {
			c -= 'a' - 1
		}
		id = (id<<charBits | uint32(c)%(1<<charBits)) % trigrams
		if at >= 2 {
			f.add(id, weight)
		}
	}
}

func (f *features) wordID(hash uint64) uint32 {
	return trigrams + uint32(hash%uint64(len(f.holders)-trigrams))
}

func (f *features) addWord(hash uint64, weight float32) { f.add(f.wordID(hash), weight) }

func (f *features) addCode(run []byte, weight float32) {
	id := f.wordID(xxh3.Hash(bytes.TrimLeft(run, "0")))
	f.add(id, codeWeight*weight)
	f.codes.Put(int(id), true)
}

func (f *features) add(id uint32, weight float32) {
	if at := f.last[id]; at > f.starts[len(f.starts)-1] {
		f.all[at-1].weight = max(f.all[at-1].weight, weight)
		return
	}
	f.all = scratch.Append(f.disk, f.all, feature{id, weight})
	f.last[id] = int32(len(f.all))
	f.holders[id]++
}

// weigh makes each feature count by its rarity, and each row's length 1.
func (f *features) weigh() {
	const unseenRows = 20
	rows := len(f.starts) - 1
	f.rarity = make([]float32, rows+1)
	for holders := range f.rarity {
		f.rarity[holders] = float32(math.Log(float64(rows+unseenRows) / float64(max(holders, 2))))
	}
	for row := range rows {
		own := f.of(row)
		var length float64
		for i := range own {
			own[i].weight *= f.rarity[f.holders[own[i].id]]
			length += float64(own[i].weight * own[i].weight)
		}
		scale := float32(1 / math.Sqrt(length))
		for i := range own {
			own[i].weight *= scale
		}
	}
}

// surprise adds up the rarity of what a row shares with another, and with none of some further ones.
// Neighbouring trigrams come together, so they count for less.
func (f *features) surprise(row, other int32, without ...int32) (sum float64) {
	const trigramShare = 0.25
	mark := func(row int32, on bool) {
		for _, one := range f.of(int(row)) {
			f.marked.Put(int(one.id), on)
		}
	}
	mark(row, true)
	for _, third := range without {
		mark(third, false)
	}
	for _, one := range f.of(int(other)) {
		switch rarity := float64(f.rarity[f.holders[one.id]]); {
		case !f.marked.Has(int(one.id)):
		case one.id < trigrams:
			sum += trigramShare * rarity
		case f.codes.Has(int(one.id)):
			sum += codeWeight * rarity
		default:
			sum += rarity
		}
	}
	mark(row, false)
	return sum
}

// rarestFirst returns a row's features in that order.
func (f *features) rarestFirst(row int, room []uint64) []uint64 {
	for at, one := range f.of(row) {
		room = append(room, uint64(f.holders[one.id])<<32|uint64(at))
	}
	slices.Sort(room)
	return room
}
