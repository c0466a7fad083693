package compare

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// mostStatements is for how many days back a statement is known again.
const mostStatements = 400

// checkTwice is for files with balances that an earlier day had too. Cumulative ones are the same after a quiet day.
func (s *stage) checkTwice(source int) {
	b, h := s.books, s.books.handover
	if b.carried != nil {
		h.statements[source], h.overlapped[source] = b.carried.Sides[source].Statements, b.carried.Sides[source].Overlapped
	}
	var digest uint64
	rows := 0
	for index, mark := range h.marks[source][:b.own[source]] {
		if !mark.amount.IsZero() && b.aside[source][int32(index)] != match.Balance {
			digest += mark.hash
			rows++
		}
	}
	if rows == 0 || len(b.stated[source]) == 0 {
		return
	}
	for _, stated := range b.stated[source] {
		digest += xxh3.HashString(stated.closing.String())
	}
	earlier := h.statements[source]
	at := slices.IndexFunc(earlier, func(d deliveredStatement) bool { return d.Digest == digest })
	switch {
	case at < 0:
		h.overlapped[source] = len(h.overlaps[source]) > 0
		h.statements[source] = append(
			slices.Clone(earlier[max(0, len(earlier)-mostStatements):]),
			deliveredStatement{Digest: digest},
		)
	case at < len(earlier)-1 || !h.overlapped[source]:
		text := fmt.Sprintf(
			"its %s and its balances are those that were run on %s",
			words.Count(rows, "row"),
			earlier[at].Day,
		)
		s.fail(source, TwiceName(s.sides[source].Name), text, table.Place{})
	}
}
