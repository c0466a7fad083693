package match

// level is the best thing that the texts of two lines share.
type level uint8

const (
	nothingShared level = iota
	nameShared
	referenceShared
)

// kind is the pass that matches equal amounts at the level.
func (l level) kind() Kind { return [...]Kind{SameAmount, Name, Reference}[l] }

// doubt is what the texts of two lines say against their being a pair.
type doubt uint8

const (
	noDoubt doubt = iota
	// otherNames is for lines that each name someone, and not the same.
	otherNames
	// otherWords is for a line that lacks a word which both lines of a pair have, or neither.
	otherWords
	// otherReferences is for lines that each have a number of one series, and not the same.
	otherReferences
	// pointsElsewhere is for a line whose reference is on another open line.
	pointsElsewhere
	doubts
)

// evidence is what the texts of two lines say.
type evidence struct {
	// shared adds up the weights of the words that both have, of which heaviest is the greatest.
	shared, heaviest float32
	// parts counts those that are telling.
	parts uint8
	// missed adds up what speaks against them.
	missed float32
	level  level
	doubt  doubt
}

// surprise is how unlikely the shared words are by chance. The words of one name come together, so they count for less.
func (e *evidence) surprise() float32 { return (e.shared + e.heaviest) / 2 }

func (e *evidence) share(weight float32, isReference bool) {
	e.shared += weight
	e.heaviest = max(e.heaviest, weight)
	if weight >= telling {
		e.parts = min(e.parts+1, 2)
	}
	switch {
	case weight < rare && e.parts < 2:
	case weight >= rare && isReference:
		e.level = referenceShared
	default:
		e.level = max(e.level, nameShared)
	}
}

// weighText sets two lines against each other. It may stop short once they cannot reach the least level.
// It leaves the words that they share marked with the stamp after the last.
func (b *book) weighText(x, y *item, least level) (e evidence) {
	stamp := b.newStamp()
	for _, w := range b.wordsOf(x) {
		b.words[w].mark = stamp
	}
	ofTheirOwn := false
	for _, w := range b.wordsOf(y) {
		word := &b.words[w]
		if word.mark != stamp {
			continue
		}
		word.mark++
		if x.side == y.side {
			e.share(b.rarity(word.lines[x.side]-1, int(x.side)), word.isOfOneEvent(x.side))
			ofTheirOwn = ofTheirOwn || word.key.isReference() && word.lines[x.side] == 2
		} else {
			e.share(word.weight, word.key.isReference())
		}
	}
	// A number that two entries share with others, beside one of their own, is that of their batch or party.
	if x.side == y.side && !ofTheirOwn && b.restOf(x, stamp+1).series&b.restOf(y, stamp+1).series != 0 {
		e.level = min(e.level, nameShared)
	}
	// Only a cut word could still raise the level, and only to a name.
	if e.level < referenceShared && least < referenceShared {
		b.weighTheRest(x, y, stamp+1, &e)
	}
	return e
}

// rest is what a line has that another lacks.
type rest struct {
	// named is set if that is a rare word, and expects if its partner should share one.
	named, expects bool
	// claimed is set if it is a reference that some open line on the other side has.
	claimed bool
	// missed is how much the absence of its words speaks against them.
	// breaksHabit is set if one alone is reason to doubt.
	missed      float32
	breaksHabit bool
	// series and starts have a bit for those of each of its numbers and words.
	series, starts uint64
}

// firmHabit is the weight of a miss that is a reason not to confirm: it has not happened once in fifty times.
const firmHabit = 4

func (b *book) weighTheRest(x, y *item, shared int32, e *evidence) {
	first, second := b.restOf(x, shared), b.restOf(y, shared)
	if first.starts&second.starts != 0 && x.side != y.side {
		before := e.shared
		b.weighCutWords(x, y, shared, e)
		b.weighCutWords(y, x, shared, e)
		if e.shared > before {
			first, second = b.restOf(x, shared), b.restOf(y, shared)
		}
	}
	e.missed = first.missed + second.missed
	mayBeCut := first.starts&second.starts != 0
	namesakes := e.parts > 0 && x.side != y.side && e.weighNames(b.nameOf(x, shared), b.nameOf(y, shared), mayBeCut)
	switch {
	case x.side == y.side:
		e.missed = 0
		if e.level == nothingShared && first.named && second.named {
			e.doubt = otherNames
		}
	case namesakes && e.parts == 1 && !x.has(bundled) && !y.has(bundled),
		e.level == nothingShared && first.named && second.named && (first.expects || second.expects):
		e.doubt = otherNames
	case x.has(bundled) || y.has(bundled):
		e.missed = 0 // the habits are those of single lines
	case first.claimed || second.claimed:
		e.doubt = pointsElsewhere
	case first.series&second.series != 0:
		e.doubt = otherReferences
	case first.breaksHabit || second.breaksHabit:
		e.doubt = otherWords
	}
}

func (b *book) restOf(x *item, shared int32) (r rest) {
	for _, w := range b.wordsOf(x) {
		word, habit := &b.words[w], &b.habits.words[w][x.side&1]
		if word.mark == shared {
			continue
		}
		r.missed += habit.miss
		if habit.miss >= firmHabit {
			r.breaksHabit = true
		}
		r.expects = r.expects || habit.expectsName
		r.starts |= 1 << (word.starts - 1)
		if word.key.isWord() || word.key&keyKinds == isPhrase {
			r.named = r.named || word.isRareOn(x.side)
			continue
		}
		series := word.series
		if series != 0 {
			r.series |= 1 << (series % 61)
		}
		if word.weight >= rare && word.key.isReference() {
			r.named = true
			r.claimed = r.claimed || (series != 0 || !word.key.isNumber()) && b.contest.isHeld(w, 1-x.side)
		}
	}
	return r
}

// weighCutWords counts the words of x that the other side never has, and that are the start of one of y's.
func (b *book) weighCutWords(x, y *item, shared int32, e *evidence) {
	const perLetter = 1.3
	for _, w := range b.wordsOf(x) {
		short := &b.words[w]
		if short.starts == 0 || short.mark == shared {
			continue
		}
		for _, other := range b.wordsOf(y) {
			long := &b.words[other]
			if long.starts != short.starts || long.mark == shared || !short.key.starts(long.key) ||
				short.onBothSides() && long.onBothSides() {
				continue
			}
			weight := min(b.rarity(short.lines[x.side], int(x.side)), b.rarity(long.lines[y.side], int(y.side)))
			e.share(min(weight, perLetter*float32(short.key.letters())), false)
			short.mark, long.mark = shared, shared
			break
		}
	}
}
