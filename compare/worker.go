package compare

import (
	"bytes"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/table"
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
	fetched        byte // gives the loads that warm the cache somewhere to go

	// The row being judged, by source.
	rows      []row
	patched   []row
	splitters []table.Splitter
	cells     [][]table.Cell
	values    []table.Value
	found     []Difference
	// unlike are the places in cells at which the sources are not identical.
	unlike []int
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
		if column := w.plan.key[i]; mayBeRounded(cell.Bytes) || readings[column].Serials {
			w.sightKey(v.source, column, cell, value)
		}
	}
	return dst
}

func (w *worker) hash(key []byte) uint32 { return uint32(xxh3.HashSeed(key, w.seed) >> hashShift) }

// hashKeys sets the keys and hashes of a batch of rows. Hashing a key straight
// after writing it would have to wait for the writes.
func (w *worker) hashKeys(v *view, block *table.Block, spans []table.Span) {
	w.keys = w.keys[:0]
	for i, span := range spans {
		w.keys = w.appendKey(w.keys, v, block.Row(span))
		w.keyEnds[i] = len(w.keys)
	}
	start := 0
	for i, end := range w.keyEnds[:len(spans)] {
		w.hashes[i] = w.hash(w.keys[start:end])
		start = end
	}
}

func identical(a, b *row) bool { return a.view.shape == b.view.shape && bytes.Equal(a.bytes, b.bytes) }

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

// lookup is a streamed row on its way through the index.
type lookup struct {
	hash uint32
	at   int
	slot uint64
	held row
}

func (l *lookup) unique() bool { return l.slot != 0 && l.slot&repeated == 0 }

// probe judges or keeps each row of a streamed block.
func (w *worker) probe(v *view, block *table.Block) {
	kept := hashedRows{view: v, Block: table.Block{Line: block.Line}}
	if w.claims == nil {
		w.claims = w.index.noSlots()
	}
	var lookups [batch]lookup
	streamed := row{view: v}
	for rest := block.Rows; len(rest) > 0; {
		spans := rest[:min(batch, len(rest))]
		rest = rest[len(spans):]
		w.fetch(v, block, spans, lookups[:len(spans)])
		keyStart := 0
		for i, span := range spans {
			l := &lookups[i]
			streamed.bytes = block.Row(span)
			streamed.line = block.Line + int(span.Line)
			judged := w.settle(l, &streamed, w.keys[keyStart:w.keyEnds[i]])
			if !judged {
				span.Start = uint32(len(kept.Data))
				kept.Data = append(kept.Data, streamed.bytes...)
				span.End = uint32(len(kept.Data))
				kept.Rows = append(kept.Rows, span)
				kept.hashes = append(kept.hashes, l.hash)
			}
			keyStart = w.keyEnds[i]
		}
		w.claim(lookups[:len(spans)])
	}
	if len(kept.Rows) > 0 {
		w.kept = append(w.kept, kept)
	}
}

// fetch finds each row's likely partner. A slot, its row's place and the bytes are
// three cache misses in a row, so each step is done for the whole batch.
func (w *worker) fetch(v *view, block *table.Block, spans []table.Span, lookups []lookup) {
	x := w.index
	w.hashKeys(v, block, spans)
	x.fetchSlots(w.hashes[:len(spans)])
	var fetched byte
	for i := range lookups {
		l := &lookups[i]
		l.hash = w.hashes[i]
		l.at, l.slot = x.seek(x.home(l.hash), l.hash)
	}
	for i := range lookups {
		if slot := lookups[i].slot; slot != 0 {
			p, at := x.place(ref(slot))
			fetched += p.fetch(at) + byte(w.claims[uint(lookups[i].at)/64])
		}
	}
	for i := range lookups {
		if l := &lookups[i]; l.slot != 0 {
			p, at := x.place(ref(l.slot))
			p.read(at, &l.held)
		}
	}
	for i := range lookups {
		fetched += touch(lookups[i].held.bytes)
	}
	w.fetched += fetched
	if len(w.plan.sources) > 2 {
		var chains [batch]ref
		for i := range lookups {
			if slot := lookups[i].slot; slot != 0 {
				chains[i] = x.next(ref(slot))
			}
		}
		for range len(w.plan.sources) - 2 {
			w.fetched += x.fetchRows(chains[:len(lookups)])
		}
	}
}

// claim notes the keys that a batch has judged.
func (w *worker) claim(lookups []lookup) {
	for i := range lookups {
		l := &lookups[i]
		if !l.unique() {
			continue
		}
		word, bit := &w.claims[l.at/64], uint64(1)<<(l.at%64)
		if *word&bit != 0 {
			w.contest(l.at)
		}
		*word |= bit
	}
}

// contest marks a key that a second streamed row wants.
func (w *worker) contest(at int) {
	w.index.slots[at].Or(repeated)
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
func (w *worker) seekKey(l *lookup, streamed *row, key []byte) (same bool) {
	x := w.index
	for l.slot != 0 {
		same = identical(&l.held, streamed)
		if same || w.hasKey(&l.held, key) {
			break
		}
		l.at, l.slot = x.seek(x.after(l.at), l.hash)
		if l.slot != 0 {
			l.held = x.row(ref(l.slot))
		}
	}
	return same
}

// settle judges a streamed row if its key is unique and held, and reports whether it did.
func (w *worker) settle(l *lookup, streamed *row, key []byte) bool {
	x := w.index
	same := w.seekKey(l, streamed, key)
	if !l.unique() {
		return false
	}
	present := SourceSet(1)<<streamed.view.source | 1<<l.held.view.source
	if same && present == w.plan.all && !w.plan.options.EveryRow {
		w.tally.everywhere++
		return true
	}
	own := &w.rows[streamed.view.source]
	own.view = streamed.view
	own.bytes = streamed.bytes
	own.line = streamed.line
	w.rows[l.held.view.source] = l.held
	if present != w.plan.all {
		present |= w.gather(x.next(ref(l.slot)))
	}
	w.streamedKey, w.knownUnlike = key, !same
	w.judge(present, 0)
	w.streamedKey, w.knownUnlike = nil, false
	return true
}
