package match

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/scratch"
)

// cents is the fewest decimals that are shown, if any amount has some. One that has more shows them.
const cents = 2

// result returns what was found, in the order of the rows. It puts those of the matches in the shelf's share of rows.
func (b *book) result(rows []Row, s *shelf) Found {
	found := Found{
		Matches:  scratch.Array[Match](b.ResultDisk, len(b.matches))[:0],
		Details:  b.details,
		CutShort: map[Kind]int{},
	}
	for _, account := range s.accounts {
		found.Accounts = append(found.Accounts, Account{Name: account.name})
	}
	next := s.first
	emit := func(match Match) {
		members := b.members[match.From:match.To]
		match.From = int32(next)
		for _, i := range members {
			rows[next] = b.rowOf(i)
			next++
		}
		match.To = int32(next)
		found.Matches = append(found.Matches, match)
	}
	for i := range b.items {
		x := &b.items[i]
		account := &found.Accounts[x.account]
		account.Rows[x.side]++
		account.Totals[x.side] = account.Totals[x.side].Plus(x.amount)
		if x.amount.fraction != 0 {
			found.Decimals = cents
		}
		switch {
		case x.open():
			found.Open = scratch.Append(b.ResultDisk, found.Open, b.rowOf(int32(i)))
			found.Undated[x.side] += count(x.day == noDay && !x.has(sumless))
		case x.match != 0 && b.members[b.matches[x.match-1].From] == int32(i):
			emit(b.matches[x.match-1])
		}
		found.Misread = found.Misread || x.has(unread) || x.day == noDay
		if x.has(unread) {
			found.Unread[x.side] = append(found.Unread[x.side], b.rowOf(int32(i)))
		}
	}
	suggestions := b.matches[len(found.Matches):]
	slices.SortFunc(suggestions, func(x, y Match) int { return int(b.members[x.From] - b.members[y.From]) })
	for _, match := range suggestions {
		emit(match)
	}
	found.won = make([]int, len(b.won))
	for pass, byStratum := range b.won {
		for _, n := range byStratum {
			found.won[pass] += n
		}
	}
	for _, kind := range b.cutShort {
		found.CutShort[kind]++
	}
	return found
}
