package match

import (
	"math"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// habits is what a book shows of its true pairs, before any pass. It is learnt from the
// anchors: amounts that each side has just once, which are seldom chance.
type habits struct {
	// lags has the log of how likely each lag is, from -longestLag on.
	lags    [2*longestLag + 1]float32
	anchors int
	// days is among how many business days the lines are spread.
	days float64
	// forms counts the lines by the form of their amounts, and lines counts them by account.
	forms [WholeDigits + 1][mostSignificant + 1]int32
	lines []int32
	// words go with the lexicon's.
	words [][2]wordHabit
}

// wordHabit is about the anchors that have a word on one side.
type wordHabit struct {
	// seen counts them, agreed those that have it on the other side too, and named those that share any rare word.
	seen, agreed, named uint16
	// expectsName is set if a line that has the word should share a name or a reference with its partner.
	expectsName bool
	// miss is how much its absence from the other line speaks against a pair, in nats.
	miss float32
}

const (
	// longestLag stands for any longer one too.
	longestLag = 66
	// studiedAnchors is about how many anchors are enough to learn the habits of common words.
	studiedAnchors = 800
)

func (b *book) learnHabits() {
	h := &b.habits
	*h = habits{words: scratch.Reuse(b.disk, h.words, len(b.words)), lines: make([]int32, b.accounts)}
	clear(h.words)
	for i := range b.buckets.list {
		bucket := &b.buckets.list[i]
		form := bucket.amount.form()
		h.forms[form.length][form.significant] += bucket.lines
		h.lines[bucket.account] += bucket.lines
	}
	b.learnDays()
	anchors := b.anchors()
	h.anchors = len(anchors)
	b.learnFrom(anchors)
}

// learnFromMatches is for a book whose amounts all recur, such as rents: its first matches stand in for anchors.
func (b *book) learnFromMatches() {
	var pairs [][2]int32
	for _, m := range b.matches {
		if own := b.members[m.From:m.To]; len(own) == 2 && b.items[own[0]].side != b.items[own[1]].side {
			pairs = append(pairs, [2]int32(own))
		}
	}
	if len(pairs) > 4*b.habits.anchors {
		clear(b.habits.words)
		b.learnFrom(pairs)
	}
}

func (b *book) learnFrom(pairs [][2]int32) {
	b.learnLags(pairs)
	if every := uint64(len(pairs) / studiedAnchors); every > 1 {
		pairs = slices.DeleteFunc(pairs, func(pair [2]int32) bool {
			return mix(b.items[pair[0]].hash+b.items[pair[1]].hash)%every != 0
		})
	}
	b.learnWords(pairs[:min(len(pairs), math.MaxUint16/2)])
}

func (b *book) anchors() (pairs [][2]int32) {
	stamp := b.newStamp()
	for _, i := range b.open {
		x := &b.items[i]
		if x.has(sumless) || b.buckets.list[x.bucket].lines != 2 {
			continue
		}
		own := &b.buckets.list[x.bucket]
		if own.stamp == stamp && b.items[own.last].side != x.side {
			pairs = append(pairs, [2]int32{own.last, i})
		}
		own.stamp, own.last = stamp, i
	}
	return pairs
}

func lagBetween(x, y *item) int {
	if x.day == noDay || y.day == noDay {
		return longestLag
	}
	return int(y.day - x.day)
}

func lagPlace(lag int) int { return longestLag + max(-longestLag, min(lag, longestLag)) }

// learnLags starts from all lags in the usual window being alike, so that only many anchors can tell them apart.
func (b *book) learnLags(anchors [][2]int32) {
	const usual, unusual = 2, 0.25
	var counts [len(b.habits.lags)]float64
	total := float64(len(anchors))
	for at := range counts {
		counts[at] = unusual
		if max(at-longestLag, longestLag-at) <= DefaultDays {
			counts[at] = usual
		}
		total += counts[at]
	}
	for _, pair := range anchors {
		counts[lagPlace(lagBetween(&b.items[pair[0]], &b.items[pair[1]]))]++
	}
	for at, n := range counts {
		b.habits.lags[at] = float32(math.Log(n / total))
	}
}

// learnDays goes by how often two lines are of one day, which a few stray dates do not change.
func (b *book) learnDays() {
	counts := map[int32]int{}
	for i := 0; i < len(b.items); {
		day, from := b.items[i].day, i
		for i < len(b.items) && b.items[i].day == day {
			i++
		}
		counts[day] += i - from
	}
	sameDay := 0
	for _, n := range counts {
		sameDay += n * n
	}
	lines := float64(len(b.items))
	b.habits.days = lines * lines / float64(max(1, sameDay))
}

func (b *book) learnWords(anchors [][2]int32) {
	h := &b.habits
	known, agreed := 0, 0
	for _, pair := range anchors {
		stamp := b.newStamp()
		for _, w := range b.wordsOf(&b.items[pair[0]]) {
			b.words[w].mark = stamp
		}
		named, expected := false, false
		for _, w := range b.wordsOf(&b.items[pair[1]]) {
			if e := &b.words[w]; e.mark == stamp {
				e.mark++
				named = named || e.weight >= rare
			}
		}
		for side, i := range pair {
			for _, w := range b.wordsOf(&b.items[i]) {
				expected = expected || b.words[w].weight >= rare
				h.words[w][side].see(b.words[w].mark > stamp, named)
			}
		}
		known += count(expected)
		agreed += count(named)
	}
	// A rare word that both sides use is, as a rule, on both lines of a pair.
	namesAgree := 2*agreed >= known
	for w := range h.words {
		for side := range h.words[w] {
			habit := &h.words[w][side]
			habit.expectsName = namesAgree && b.words[w].weight >= rare || habit.comesWithName()
			if habit.agreed > 1 {
				habit.miss = float32(math.Log(float64(habit.seen+1) / float64(habit.seen-habit.agreed+1)))
			}
		}
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (w *wordHabit) see(agreed, named bool) {
	w.seen++
	w.agreed += uint16(count(agreed))
	w.named += uint16(count(named))
}

// comesWithName reports whether lines that have the word nearly always share a name or a reference with their partners.
func (w *wordHabit) comesWithName() bool { return w.seen >= 5 && 10*int(w.named) >= 9*int(w.seen) }

// commonness is how likely a line is to have a bucket's amount. own counts the lines of the match in question.
func (b *book) commonness(of int32, own int) float64 {
	const unseenLines = 10
	bucket, h := &b.buckets.list[of], &b.habits
	form := bucket.amount.form()
	alike := float64(max(0, int(h.forms[form.length][form.significant])-own)) + 0.5
	byForm := alike / float64(len(b.items)+unseenLines) / form.values()
	return max(byForm, float64(int(bucket.lines)-own)/float64(h.lines[bucket.account]+unseenLines))
}
