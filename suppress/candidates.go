package suppress

import (
	"context"
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
)

// A long list of patterns cannot try each on every difference. The indexes here rule
// most out, and the pattern itself still decides on the rest.

// fewPatterns is how many are tried on every difference, before an index is worth its cost.
const fewPatterns = 8

// candidates finds the differences that a pattern may match.
type candidates struct {
	result *compare.Result
	// columnsAsked, keysAsked and formulasAsked count the patterns so far.
	columnsAsked, keysAsked, formulasAsked int
	byColumn                               map[int][]int
	keys                                   *keyIndex
	values                                 *formula.Index
}

// fewFormulas counts another, and reports whether they are still too few for an index.
func (c *candidates) fewFormulas() bool {
	c.formulasAsked++
	return c.formulasAsked <= fewPatterns
}

// meeting returns the differences that have the values which a test requires, or nil if all are to be tried.
func (c *candidates) meeting(ctx context.Context, test *Test) ([]int, error) {
	if c.values == nil {
		c.values = formula.NewIndex(len(c.result.Differences))
	}
	at := test.vocabulary.cursor()
	positions, narrowed, err := c.values.Candidates(ctx, test.formula, func(i int) formula.Row {
		at.move(i)
		return at
	})
	if narrowed && positions == nil {
		positions = []int{}
	}
	return positions, err
}

// inColumn returns the differences in a column, unless all are to be tried.
func (c *candidates) inColumn(column int) (positions []int, narrowed bool) {
	c.columnsAsked++
	if column < 0 || c.columnsAsked <= fewPatterns {
		return nil, false
	}
	if c.byColumn == nil {
		c.byColumn = map[int][]int{}
		for i := range c.result.Differences {
			own := c.result.Differences[i].Column
			c.byColumn[own] = append(c.byColumn[own], i)
		}
	}
	return c.byColumn[column], true
}

// likeKey returns the differences whose keys may fit some globs, unless all are to be tried.
func (c *candidates) likeKey(globs []Field) (positions []int, narrowed bool) {
	var pieces []string
	for _, glob := range globs {
		pieces = append(pieces, literalsOf(glob.Text)...)
	}
	if len(pieces) == 0 {
		return nil, false
	}
	c.keysAsked++
	if c.keysAsked <= fewPatterns {
		return nil, false
	}
	if c.keys == nil {
		c.keys = indexKeys(c.result)
	}
	return c.keys.withRarest(pieces), true
}

// keyEdge stands before and after each part of a key in the index.
const keyEdge = "\x00"

// literalsOf returns the texts that the index has for any key that fits a glob.
func literalsOf(glob string) []string {
	// The replacement character fits any byte that is not UTF-8.
	isWild := func(r rune) bool { return r == '*' || r == '?' || r == utf8.RuneError }
	pieces := strings.FieldsFunc(keyEdge+glob+keyEdge, isWild)
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == keyEdge })
}

// keyIndex finds differences by any text in their keys.
type keyIndex struct {
	text *suffixarray.Index
	// For each record, offsets has where its key starts in the text, and spans its differences.
	offsets []int
	spans   []span
}

type span struct{ from, to int }

func indexKeys(r *compare.Result) *keyIndex {
	index, inspector := &keyIndex{}, r.Inspect()
	var text []byte
	for i := range r.Differences {
		record := r.Differences[i].Record
		switch {
		case record == nil:
		case i > 0 && record == r.Differences[i-1].Record:
			index.spans[len(index.spans)-1].to++
		default:
			index.offsets = append(index.offsets, len(text))
			index.spans = append(index.spans, span{i, i + 1})
			text = append(text, keyEdge...)
			for _, part := range inspector.Key(record) {
				text = append(append(text, part...), keyEdge...)
			}
		}
	}
	index.text = suffixarray.New(text)
	return index
}

// withRarest returns, in order, the differences whose keys have about the rarest of some texts.
func (index *keyIndex) withRarest(pieces []string) []int {
	// The limit grows, so that a text which every key has costs no more than the rarest.
	for limit := 16; ; limit *= 4 {
		for _, piece := range pieces {
			if found := index.text.Lookup([]byte(piece), limit); len(found) < limit {
				return index.differencesAt(found)
			}
		}
	}
}

func (index *keyIndex) differencesAt(offsets []int) (positions []int) {
	slices.Sort(offsets)
	last := -1
	for _, offset := range offsets {
		after, _ := slices.BinarySearch(index.offsets, offset+1)
		if record := after - 1; record != last {
			last = record
			for i := index.spans[record].from; i < index.spans[record].to; i++ {
				positions = append(positions, i)
			}
		}
	}
	return positions
}
