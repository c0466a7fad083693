package match

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// item is a row as the passes see it, or a bundle of rows.
type item struct {
	amount Amount
	// hash is that of the row's bytes.
	hash      uint64
	row, line int32
	account   int32
	// day counts business days, less the side's lag.
	day int32
	// from and to are where its words are in book.text.
	from, to int32
	// bucket is the same for the items of one account and amount.
	bucket int32
	// match is its confirmed match in book.matches, from 1.
	match int32
	side  uint8
	is    traits
}

type traits uint16

const (
	// taken is set for a row that had a partner before matching began.
	taken traits = 1 << iota
	// sumless is set if it has no amount.
	sumless
	// unread is set if that is because its cell is no number.
	unread
	// statesBalance is set if it has a balance, and moves nothing.
	statesBalance
	// refused is set if an analyst has parted it from some row.
	refused
	// bundled is set for a bundle, whose row is its place in book.bundles.
	bundled
	// quotedAcross is set if it has a rare reference that the other side has too, and quotedBeside if its own side has.
	quotedAcross
	quotedBeside
	// contested is set if a group may be its partner, or it is in such a group. It then waits for the next round.
	contested
	// suggested is set once it is in a suggestion.
	suggested
)

func (x *item) has(t traits) bool { return x.is&t != 0 }

func (x *item) open() bool { return x.match == 0 && !x.has(taken) }

// book is the rows of some accounts while they are matched. One goroutine uses it for shelf after shelf.
type book struct {
	*matcher
	// disk, if set, has the arrays that grow with the rows. Those point at nothing that the book does not hold.
	disk    *scratch.Disk
	readers [2]*Reader
	chunks  []chunk

	items    []item
	accounts int
	// open lists the items that are, as of the start of a pass.
	open []int32
	// keys go with matcher.keyed and then with the items. They hash the columns that a pass names,
	// or are 0 if all are empty.
	keys [][]uint64

	lexicon
	buckets  buckets
	habits   habits
	contest  contest
	grouping grouping
	bundles  [][]int32
	holding  holding
	equals   []equalLine
	likes    *likeness

	// matches are the confirmed ones, and then the suggestions. members has their items.
	matches []Match
	members []int32
	details []Detail
	// suggesting is set for the last round, which confirms nothing.
	suggesting bool
	// pass is the position of the current one, and won counts what each has confirmed, by stratum.
	round, pass int
	// opened is how many matches there were when open was last brought up to date.
	opened int
	won    [][strata]int
	// cutShort has the kind of search that reached its bound for an item.
	cutShort map[int32]Kind
}

func newBook(m *matcher, disk *scratch.Disk) *book {
	b := &book{matcher: m, disk: disk, keys: make([][]uint64, len(m.keyed))}
	b.lexicon.disk, b.buckets.disk = disk, disk
	for s, layout := range m.layouts {
		b.readers[s] = layout.NewReader()
	}
	return b
}

// mostRounds bounds how often the passes are made. Each round takes away rivals of the next.
const mostRounds = 6

// begin readies a book that has been read for its passes.
func (b *book) begin() {
	b.matches = scratch.Grow(b.disk, b.matches[:0], len(b.items)/2)
	b.members = scratch.Grow(b.disk, b.members[:0], len(b.items))
	b.details, b.likes = nil, nil
	b.won = make([][strata]int, len(b.Rules.Passes))
	b.suggesting = false
	b.open = scratch.Grow(b.disk, b.open[:0], len(b.items))
	b.opened, b.contest.isRead, b.contest.book = 0, false, b
	for i := range b.items {
		switch x := &b.items[i]; {
		case !x.open():
		case x.has(statesBalance):
			b.confirm(Balance, int32(i))
		default:
			b.open = append(b.open, int32(i))
		}
	}
	if b.Rules.ByAmount() {
		b.learnHabits()
	}
}

// match makes the passes until they find no more, and then once again for suggestions.
func (b *book) match(ctx context.Context) {
	b.begin()
	for b.round = 0; b.round < mostRounds; b.round++ {
		before := len(b.matches)
		if b.round == 1 && b.Rules.ByAmount() && b.habits.anchors < studiedAnchors {
			b.learnFromMatches()
		}
		for _, i := range b.open {
			b.items[i].is &^= contested
		}
		for b.pass = range b.Rules.Passes {
			if !b.Rules.Passes[b.pass].Suggest {
				b.makePass(ctx)
			}
		}
		// In a large book, the few that a further round would find are left as suggestions.
		if found := len(b.matches) - before; b.round > 0 && found <= len(b.items)/1000 {
			break
		}
	}
	b.suggesting = true
	b.cutShort = map[int32]Kind{}
	if !b.isTrial {
		b.suggest(ctx)
	}
}

func (b *book) makePass(ctx context.Context) {
	b.dropMatched()
	if len(b.open) < 2 || ctx.Err() != nil {
		return
	}
	switch pass := &b.Rules.Passes[b.pass]; pass.Kind {
	case Equal:
		b.matchEqual(pass)
	case Reference:
		b.matchAmounts(ctx, pass)
		b.matchSums(Reference, pass, false)
	case Name, SameAmount, Alike:
		b.matchAmounts(ctx, pass)
	case Cancel:
		b.matchCancelling(ctx, pass)
	case Group:
		b.matchGroups(ctx, pass)
	case Subset:
		b.matchSubsets(ctx, pass)
	case Gap:
		b.matchGaps(pass)
	case Likeness:
		b.matchLikeness(ctx)
	}
}

func (b *book) dropMatched() {
	if b.opened == len(b.matches) {
		return
	}
	b.opened = len(b.matches)
	kept := 0
	for _, i := range b.open {
		b.open[kept] = i
		kept += count(b.items[i].match == 0)
	}
	b.open = b.open[:kept]
	b.contest.isRead = false
}

// confirm makes a match of some items.
func (b *book) confirm(kind Kind, members ...int32) {
	match := b.add(kind, members, Detail{})
	match.Confirmed = true
	for _, i := range members {
		b.items[i].match = int32(len(b.matches))
	}
}

func (b *book) add(kind Kind, members []int32, detail Detail) *Match {
	match := Match{Pass: kind, From: int32(len(b.members)), To: int32(len(b.members) + len(members))}
	for _, i := range members {
		x := &b.items[i]
		match.ID += x.hash
		if x.side == 0 {
			detail.Gap = detail.Gap.Minus(x.amount)
		} else {
			detail.Gap = detail.Gap.Plus(x.amount)
		}
	}
	if !detail.Gap.IsZero() || detail.Why != "" {
		b.details = append(b.details, detail)
		match.Detail = int32(len(b.details))
	}
	b.members = append(b.members, members...)
	if own := b.members[match.From:]; len(own) != 2 || own[0] > own[1] {
		slices.Sort(own)
	}
	b.matches = scratch.Append(b.disk, b.matches, match)
	return &b.matches[len(b.matches)-1]
}

// parted reports whether an analyst has said that some items are no match.
func (b *book) parted(members ...int32) bool {
	var sets []int
	for n, i := range members {
		x := &b.items[i]
		if !x.has(refused) {
			return false
		}
		own := b.refusals[rowID{x.row, x.side}]
		if n == 0 {
			sets = slices.Clone(own)
		}
		sets = slices.DeleteFunc(sets, func(set int) bool { return !slices.Contains(own, set) })
	}
	return len(sets) > 0
}

// noteCutShort records that a search for an item's partners reached its bound.
func (b *book) noteCutShort(i int32) {
	if b.suggesting && !b.items[i].has(bundled) {
		b.cutShort[i] = b.Rules.Passes[b.pass].Kind
	}
}

func (b *book) rowOf(i int32) Row {
	x := &b.items[i]
	return Row{Index: x.row, Line: x.line, Source: x.side}
}
