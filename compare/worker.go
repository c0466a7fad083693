package compare

import (
	"bytes"
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/slots"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/warm"
)

// worker is one goroutine's findings and scratch space.
type worker struct {
	_     table.Pad
	plan  *plan
	index *index
	seed  uint64

	tally *tally
	// kept are copies of the streamed rows that must wait for the sweep.
	kept []hashedRows
	// claims has the slots of the keys that it judged while streaming. Marks in the
	// slots themselves would have the cores take turns at each cache line.
	claims bitset.Set
	// contested is set once a second streamed row wants a claimed key.
	contested bool

	keySplitter    table.Splitter
	parser         table.Parser
	keys, otherKey []byte
	keyKinds       table.KeyKinds // that it has noted
	keyEnds        [batch]int     // of a batch's keys
	hashes         [batch]uint32
	blockHashes    []uint32

	// The row being judged, by source.
	rows      []row
	patched   []row
	splitters []table.Splitter
	cells     [][]table.Cell
	values    []table.Value
	found     []Difference
	// unlike are the places in cells at which the sources are not identical.
	unlike []int
	split  rowSplit
	// streamedKey is the row's key, if it is being streamed.
	streamedKey []byte
	// knownUnlike is set if it has been found not to be identical in all sources.
	knownUnlike bool

	group group
	store recordStore
}

func newWorker(p *plan, x *index, seed uint64) *worker {
	n := len(p.sources)
	return &worker{
		plan:      p,
		index:     x,
		seed:      seed,
		tally:     newTally(p),
		keys:      table.Apart[byte](batch * 64)[:0],
		otherKey:  table.Apart[byte](256)[:0],
		rows:      table.Apart[row](n),
		patched:   table.Apart[row](n),
		splitters: table.Apart[table.Splitter](n),
		cells:     table.Apart[[]table.Cell](n),
		values:    table.Apart[table.Value](n),
		unlike:    table.Apart[int](len(p.columns))[:0],
	}
}

// appendKey appends a row's key, in a form that is equal exactly when keys are.
func (w *worker) appendKey(dst []byte, v *view, row []byte) []byte {
	key, kinds := v.usualKeys.Append(dst, row)
	if kinds != 0 && kinds&^w.keyKinds == 0 {
		return key
	}
	w.keyKinds |= kinds
	return w.appendAnyKey(dst, v, row)
}

// appendAnyKey is appendKey for a key that is unusual, or is the first of its kinds.
func (w *worker) appendAnyKey(dst []byte, v *view, row []byte) []byte {
	w.parser.Reset()
	readings := w.plan.readings[v.source]
	for i, cell := range w.keySplitter.Split(v.key, row) {
		value := w.parser.Value(&readings[w.plan.key[i]], cell)
		dst = value.AppendOrdered(dst)
		w.seeKey(i, value.Kind)
		if column := w.plan.key[i]; table.MayBeRounded(cell.Bytes) || readings[column].Serials {
			w.sightKey(v.source, column, cell, value)
		}
	}
	return dst
}

func (w *worker) hash(key []byte) uint32 { return slots.Hash(xxh3.HashSeed(key, w.seed)) }

// hashKeys sets the keys and hashes of a batch of rows. Hashing a key straight
// after writing it would have to wait for the writes.
func (w *worker) hashKeys(v *view, block *table.Block, spans []table.Span) {
	w.keys = w.keys[:0]
	for i := 0; i < len(spans); i++ {
		var taken int
		w.keys, taken = v.usualKeys.AppendLeading(w.keys, block, spans[i:], w.keyKinds, w.keyEnds[i:])
		if i += taken; i < len(spans) {
			w.keys = w.appendKey(w.keys, v, block.Row(spans[i]))
			w.keyEnds[i] = len(w.keys)
		}
	}
	start := 0
	for i, end := range w.keyEnds[:len(spans)] {
		w.hashes[i] = w.hash(w.keys[start:end])
		start = end
	}
}

func identical(a, b *row) bool {
	return a.view.shape == b.view.shape && table.SameBytes(a.bytes, b.bytes)
}

func (w *worker) sameKey(a, b *row) bool {
	if identical(a, b) {
		return true
	}
	w.keys = w.appendKey(w.keys[:0], a.view, a.bytes)
	return w.hasKey(b, w.keys)
}

func (w *worker) hasKey(r *row, key []byte) bool {
	w.otherKey = w.appendKey(w.otherKey[:0], r.view, r.bytes)
	return bytes.Equal(key, w.otherKey)
}

// gather fills w.rows from a chain that has no repeats.
func (w *worker) gather(chain ref) SourceSet {
	var present SourceSet
	for chain != 0 {
		r := w.index.row(chain)
		w.rows[r.view.source] = r
		chain = w.index.next(chain)
		present |= 1 << r.view.source
	}
	return present
}

// lookups are a batch of streamed rows on their way through the index.
type lookups struct {
	slots.Found
	held [batch]row
}

func (l *lookups) unique(i int) bool { return l.Slots[i] != 0 && l.Slots[i]&repeated == 0 }

// probe judges or keeps each row of a streamed block.
func (w *worker) probe(v *view, block *table.Block) {
	kept := hashedRows{view: v, Block: table.Block{Line: block.Line}}
	if w.claims == nil {
		w.claims = w.index.noSlots()
	}
	var l lookups
	streamed := row{view: v}
	for rest := block.Rows; len(rest) > 0; {
		spans := rest[:min(batch, len(rest))]
		rest = rest[len(spans):]
		w.fetch(v, block, spans, &l)
		keyStart := 0
		for i, span := range spans {
			streamed.bytes = block.Row(span)
			streamed.line = block.Line + int(span.Line)
			judged := w.settle(&l, i, &streamed, w.keys[keyStart:w.keyEnds[i]])
			if !judged {
				span.Start = uint32(len(kept.Data))
				kept.Data = append(kept.Data, streamed.bytes...)
				span.End = uint32(len(kept.Data))
				kept.Rows = append(kept.Rows, span)
				kept.hashes = append(kept.hashes, w.hashes[i])
			}
			keyStart = w.keyEnds[i]
		}
		w.claim(&l, len(spans))
	}
	if len(kept.Rows) > 0 {
		w.kept = append(w.kept, kept)
	}
}

// fetch finds each row's likely partner. A slot, its row's place and the bytes are
// three cache misses in a row, so each step is done for the whole batch.
func (w *worker) fetch(v *view, block *table.Block, spans []table.Span, l *lookups) {
	x := w.index
	w.hashKeys(v, block, spans)
	x.slots.SeekAll(w.hashes[:len(spans)], &l.Found)
	var refs [batch]ref
	var claims warm.Lines
	for i, slot := range l.Slots[:len(spans)] {
		refs[i] = ref(slot)
		warm.Add(&claims, &w.claims[l.Places[i]/64])
	}
	claims.Load()
	x.fetch(refs[:len(spans)], l.held[:])
	if len(w.plan.sources) > 2 {
		x.warmChains(refs[:len(spans)], len(w.plan.sources)-2)
	}
}

// claim notes the keys that a batch of n rows has judged.
func (w *worker) claim(l *lookups, n int) {
	for i, at := range l.Places[:n] {
		if !l.unique(i) {
			continue
		}
		word, bit := &w.claims[at/64], uint64(1)<<(at%64)
		if *word&bit != 0 {
			w.contest(int(at))
		}
		*word |= bit
	}
}

// contest marks a key that a second streamed row wants.
func (w *worker) contest(at int) {
	atomic.OrUint64(&w.index.slots[at], repeated)
	w.contested = true
}

// handInClaims adds its claims to those of the workers before it.
func (w *worker) handInClaims(all bitset.Set) {
	for i, word := range w.claims {
		for both := all[i] & word; both != 0; both &= both - 1 {
			w.contest(64*i + bits.TrailingZeros64(both))
		}
		all[i] |= word
	}
	w.claims = nil
}

// seekKey moves a lookup on to the slot of a streamed row's key, and reports whether the row held there is identical.
func (w *worker) seekKey(l *lookups, i int, streamed *row, key []byte) (same bool) {
	x := w.index
	for l.Slots[i] != 0 {
		same = identical(&l.held[i], streamed)
		if same || w.hasKey(&l.held[i], key) {
			break
		}
		at, slot := x.slots.Seek(x.slots.After(int(l.Places[i])), w.hashes[i])
		l.Places[i], l.Slots[i] = uint32(at), slot
		if slot != 0 {
			l.held[i] = x.row(ref(slot))
		}
	}
	return same
}

// settle judges a streamed row if its key is unique and held, and reports whether it did.
func (w *worker) settle(l *lookups, i int, streamed *row, key []byte) bool {
	held := &l.held[i]
	same := l.Slots[i] != 0 && identical(held, streamed)
	if found := same || l.unique(i) && w.splitAhead(held, streamed); !found {
		same = w.seekKey(l, i, streamed, key)
	}
	if !l.unique(i) {
		return false
	}
	present := SourceSet(1)<<streamed.view.source | 1<<held.view.source
	if same && present == w.plan.all && !w.plan.options.EveryRow {
		w.tally.everywhere++
		return true
	}
	w.rows[streamed.view.source].set(streamed)
	w.rows[held.view.source].set(held)
	if present != w.plan.all {
		present |= w.gather(w.index.next(ref(l.Slots[i])))
	}
	w.streamedKey, w.knownUnlike = key, !same
	w.judge(present, 0)
	w.streamedKey, w.knownUnlike, w.split.ahead = nil, false, false
	return true
}
