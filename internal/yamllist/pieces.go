package yamllist

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// A tree of YAML takes thirty times the memory of its text. So a list is read in pieces, and a plain
// item, which has no comment or tie to another, keeps only its lines. The rest is read as an outline, with
// a stand-in for each run of plain items. The cuts are guesses, which the library confirms: a plain item is
// one that it finds between two cuts, and it must find each stand-in as an item of the list.
// Most cuts are so plain that yamlfile.PlainReader can take the library's place for them.

// cut is the text from one line that seems to start an item to the next.
type cut[T any] struct {
	lines []byte
	// apart is set if it may be plain, and item if it is.
	apart bool
	item  *T
}

// errNoPieces means that the text is to be read whole, which gives any fault its line.
var errNoPieces = errors.New("the list cannot be read in pieces")

// parsePieces reads a text whose lines end in \n. Those of the known items that it still has are not read again.
func (f *Format[T]) parsePieces(text []byte, r reading[T]) (*yamlfile.Node, []*T, error) {
	// A directive changes what the lines after it mean.
	if hasOddLineEnds(text) || bytes.Contains(text, []byte("%TAG")) {
		return nil, nil, errNoPieces
	}
	head, cuts := cutItems[T](text)
	f.recall(cuts, r.known)
	r.lodges = isLong(int64(len(text)))
	readPlainest := func(cuts []cut[T]) { f.readPlainest(cuts, r) }
	for _, read := range []func([]cut[T]){readPlainest, f.readPiece} {
		pieces := piecesOf(cuts)
		// The work cannot fail: what a piece does not give is left to the outline.
		_ = parallel.Share(context.Background(), len(pieces), func(_ context.Context, _, i int) error {
			read(pieces[i])
			return nil
		})
	}
	outline, runs := outlineOf(head, cuts)
	if len(runs) == 0 {
		return nil, nil, errNoPieces
	}
	document, items, err := f.parseTree(outline, runs)
	if err != nil || len(runs) > 0 {
		return nil, nil, errNoPieces
	}
	return document, items, nil
}

// cutItems returns what is before the first item, and the rest in cuts.
func cutItems[T any](text []byte) (head []byte, cuts []cut[T]) {
	mark := []byte("\n" + itemStart)
	next := func() (lines []byte) {
		end := len(text)
		if at := bytes.Index(text, mark); at >= 0 {
			end = at + 1
		}
		lines, text = text[:end], text[end:]
		return lines
	}
	cuts = make([]cut[T], 0, bytes.Count(text, mark))
	head = next()
	// A comment may belong to the item after it, and the first and the last border on the rest of the file.
	afterComment := true
	for len(text) > 0 {
		lines := next()
		commented := commentLine(lines)
		cuts = append(cuts, cut[T]{lines: lines, apart: !afterComment && !commented && opensPlainly(text)})
		afterComment = commented
	}
	return head, cuts
}

// opensPlainly reports whether a text starts with an item that has more than a comment beside its dash.
func opensPlainly(text []byte) bool {
	rest := bytes.TrimLeft(bytes.TrimPrefix(text, []byte(itemStart)), " \t")
	return len(rest) > 0 && rest[0] != '#' && rest[0] != '\n'
}

// recall gives each cut the known item that was read from the same lines, if there is one.
func (f *Format[T]) recall(cuts []cut[T], known []*T) {
	if len(known) == 0 {
		return
	}
	byLines := make(map[uint64]*T, len(known))
	for _, item := range known {
		if written := f.Parts(item).Written; written.asRead {
			byLines[xxh3.HashString(written.lines)] = item
		}
	}
	for i := range cuts {
		c := &cuts[i]
		item := byLines[xxh3.Hash(c.lines)]
		if c.apart && item != nil && f.Parts(item).Written.lines == string(c.lines) {
			c.item = item
		}
	}
}

// piecesOf returns the stretches of cuts that are yet to be read apart.
func piecesOf[T any](cuts []cut[T]) (pieces [][]cut[T]) {
	from := 0
	for i := range cuts {
		if !cuts[i].apart || cuts[i].item != nil {
			pieces = slices.AppendSeq(pieces, slices.Chunk(cuts[from:i], batch))
			from = i + 1
		}
	}
	return pieces
}

// readPlainest gives their items to the cuts that need no library. An item's texts are parts of its lines.
func (f *Format[T]) readPlainest(cuts []cut[T], r reading[T]) {
	var plain yamlfile.PlainReader
	read := f.NewReader()
	for i, c := range cuts {
		lines := unsafe.String(&c.lines[0], len(c.lines))
		if r.lodges {
			if cuts[i].item = f.lodged(lines); cuts[i].item != nil {
				continue
			}
		}
		if !r.ownsText || r.lodges {
			lines = strings.Clone(lines)
		}
		node := plain.Item(lines)
		if node == nil {
			continue
		}
		item, err := f.readItem(read, node)
		if err != nil {
			continue
		}
		f.Parts(item).Written.keepOnly(lines)
		if r.lodges {
			item = cmp.Or(f.lodging.Keep(xxh3.HashString(lines), item), item)
		}
		cuts[i].item = item
	}
}

// lodged returns the item on disk that was read from some lines, if there is one.
func (f *Format[T]) lodged(lines string) *T {
	item := f.lodging.Find(xxh3.HashString(lines))
	if item == nil || f.Parts(item).Written.lines != lines {
		return nil
	}
	return item
}

// keepOnly has an item that was just read keep its lines in the place of its tree.
func (w *Written) keepOnly(lines string) { *w = Written{lines: lines, record: w.record, asRead: true} }

// readPiece gives the plain ones among some cuts their items, unless anything is wrong with the piece.
func (f *Format[T]) readPiece(cuts []cut[T]) {
	var text []byte
	cutAt := make(map[int]int, len(cuts)+1)
	line := firstItemLine
	for i, c := range cuts {
		cutAt[line] = i
		line += bytes.Count(c.lines, []byte("\n"))
		text = append(text, c.lines...)
	}
	cutAt[line] = len(cuts)
	nodes := parseItems(text)
	read := f.NewReader()
	items := make([]*T, len(cuts))
	for n := 0; n+1 < len(nodes); n++ {
		item, err := f.readItem(read, nodes[n])
		if err != nil {
			return
		}
		at, atCut := cutAt[nodes[n].Line]
		if atCut && cutAt[nodes[n+1].Line] == at+1 && !annotated(nodes[n]) {
			f.Parts(item).Written.keepOnly(string(cuts[at].lines))
			items[at] = item
		}
	}
	for i, item := range items {
		cuts[i].item = item
	}
}

// firstItemLine is where parseItems has the first.
const firstItemLine = 2

// parseItems returns the nodes of some lines of a list, and one more after them.
// It returns none if the lines are anything but items.
func parseItems(lines []byte) []*yamlfile.Node {
	document, err := yamlfile.Parse(slices.Concat([]byte("list:\n"), lines, []byte(itemStart+"end\n")))
	if err != nil {
		return nil
	}
	top := document.Content[0].Content
	if len(top) != 2 {
		return nil
	}
	return top[1].Content
}

// outlineOf returns the text with a stand-in for each run of plain items, and those runs by their stand-ins.
func outlineOf[T any](head []byte, cuts []cut[T]) (outline []byte, runs map[string][]*T) {
	outline, runs = slices.Clone(head), map[string][]*T{}
	prefix := "kept" + rand.Text()
	var standIn string
	for i, c := range cuts {
		if c.item == nil {
			outline = append(outline, c.lines...)
			continue
		}
		if cuts[i-1].item == nil {
			standIn = prefix + strconv.Itoa(i)
			outline = append(outline, itemStart+standIn+"\n"...)
		}
		runs[standIn] = append(runs[standIn], c.item)
	}
	return outline, runs
}

// tree returns the item's node, if it was ever written. That must not be changed.
func (w *Written) tree() *yamlfile.Node {
	if w.node != nil || w.lines == "" {
		return w.node
	}
	return parseItems([]byte(w.lines))[0]
}

// SameLines reports whether two items were read from the very same text.
func (w *Written) SameLines(other *Written) bool {
	return w.asRead && other.asRead && w.lines == other.lines
}
