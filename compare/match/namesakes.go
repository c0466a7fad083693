package match

// This file tells namesakes apart: S KHAN is Sofia Khan, and neither is Grace Khan.

// restOfName is what a line has of a name, besides the part that it shares with another.
type restOfName struct {
	// initials has a bit for each letter that stands alone, and firsts for the first letter of each longer word.
	initials, firsts uint32
	// known is set if one of those words is telling, and so is used by the other side too.
	known bool
}

// nameOf leaves out the words that so many of a side's lines have as no name would.
func (b *book) nameOf(x *item, shared int32) (r restOfName) {
	const oneIn, few = 7, 3
	for _, w := range b.wordsOf(x) {
		word := &b.words[w]
		if word.mark == shared || !word.key.isWord() && word.key&keyKinds != isPhrase {
			continue
		}
		r.known = r.known || word.weight >= telling
		switch letter := uint32(1) << (word.key & 31); {
		case !word.key.isWord() || word.lines[x.side&1] > few+b.lines[x.side&1]/oneIn:
		case word.key.letters() == 1:
			r.initials |= letter
		default:
			r.firsts |= letter
		}
	}
	return r
}

// weighNames adds what the rest of two names says, and reports whether they disagree.
func (e *evidence) weighNames(first, second restOfName, mayBeCut bool) bool {
	const initial, contradiction = 2.3, 2
	if first.initials&second.firsts != 0 || second.initials&first.firsts != 0 {
		e.share(initial, false)
		return false
	}
	otherInitial := first.initials != 0 && second.firsts != 0 || second.initials != 0 && first.firsts != 0
	if mayBeCut || !otherInitial && (!first.known || !second.known) {
		return false
	}
	e.missed += contradiction
	return true
}
