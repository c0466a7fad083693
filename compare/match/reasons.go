package match

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

func (c *contest) sayAgainst(e *edge, rivals int) string {
	switch pass := &c.book.Rules.Passes[c.book.pass]; {
	case rivals > 0:
		return sayRivals(rivals)
	case c.entrants[e.ends[0]].unseen || c.entrants[e.ends[1]].unseen:
		return "too many other lines have the amount for all to be weighed"
	case e.doubt != noDoubt:
		return e.doubt.String()
	case pass.Kind != c.kind || pass.Days != c.days:
		return "that is outside the window"
	case c.kind != Group && (c.itemOf(e.ends[0]).has(contested) || c.itemOf(e.ends[1]).has(contested)):
		return "a group of lines fits as well"
	case !c.book.confirming()[c.kindOf(e)]:
		return ""
	case c.kind == Cancel:
		return "that may be chance, or one of them may belong to a line of the other source"
	}
	return "among these lines that may be chance"
}

func sayRivals(n int) string {
	return words.Count(n, "other line") + " " + words.Pick(n, "fits", "fit") + " as well"
}

func (d doubt) String() string {
	return [...]string{
		otherNames:      "the texts name different things",
		otherWords:      "the texts differ in a word that pairs have in common",
		otherReferences: "their references differ",
		pointsElsewhere: "a reference in one is that of another open line",
	}[d]
}

// sayPair tells what two items have in common.
func (b *book) sayPair(x, y *item) string {
	var parts []string
	switch {
	case x.has(bundled) || y.has(bundled):
		parts = append(parts, "the same sum")
	case x.side == y.side:
		parts = append(parts, "opposite amounts")
	case x.amount == y.amount:
		parts = append(parts, "the same amount")
	}
	if b.dated() && x.day != noDay && y.day != noDay {
		parts = append(parts, b.sayDays(x, y))
	}
	b.weighText(x, y, nothingShared)
	var shared []int32
	for _, w := range b.wordsOf(x) {
		if word := &b.words[w]; word.mark == b.stamp+1 && (word.isRareOn(x.side) || word.weight >= telling) {
			shared = append(shared, w)
		}
	}
	if shared != nil {
		parts = append(parts, b.sayShared(x, shared...))
	}
	return strings.Join(parts, ", ")
}

func (b *book) sayDays(x, y *item) string {
	days := int(y.day-x.day) + b.layouts[y.side].roles.Lag - b.layouts[x.side].roles.Lag
	if days == 0 {
		return "on the same business day"
	}
	return words.Count(max(days, -days), "business day") + " apart"
}

// sayShared quotes some words of an item as its row has them. Only a suggestion needs that.
func (b *book) sayShared(x *item, shared ...int32) string {
	if !b.suggesting {
		return ""
	}
	if x.has(bundled) {
		x = &b.items[slices.MinFunc(b.bundles[x.row], b.byHash)]
	}
	r := b.readers[x.side]
	r.Seek(int(x.row))
	var quoted [][]byte
	var t tokenizer
	var keys []key
	for field := range bytes.FieldsSeq(r.AppendText(nil)) {
		keys = t.appendKeys(keys[:0], field)
		if slices.ContainsFunc(shared, func(w int32) bool { return slices.Contains(keys, b.words[w].key) }) {
			quoted = append(quoted, field)
		}
	}
	if quoted == nil {
		return "both have one reference"
	}
	return fmt.Sprintf("both have %s", words.Quote(string(bytes.Join(quoted, []byte(" ")))))
}
