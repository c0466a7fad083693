package htmltable

import (
	"bytes"
	"io"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tieout-dev/tieout/internal/table"
)

// tokens are those of a page, with the tag of each and how far they have come.
type tokens struct {
	*html.Tokenizer
	kind html.TokenType
	tag  atom.Atom
	end  int64 // the offset after the current one
}

func newTokens(r io.Reader) *tokens {
	t := &tokens{Tokenizer: html.NewTokenizer(r)}
	t.SetMaxBuf(table.MaxRowBytes)
	return t
}

// next reports whether there is another token. A tag that closes itself is a start, as it is to a browser.
func (t *tokens) next() bool {
	t.kind, t.tag = t.Next(), 0
	raw := t.Raw()
	t.end += int64(len(raw))
	switch t.kind {
	case html.ErrorToken:
		return false
	case html.SelfClosingTagToken:
		t.NextIsNotRawText()
		t.kind = html.StartTagToken
		t.tag = tagOf(raw[1:])
	case html.StartTagToken:
		t.tag = tagOf(raw[1:])
	case html.EndTagToken:
		t.tag = tagOf(raw[2:])
	default:
	}
	return true
}

// tagOf returns the tag whose name starts a text, or 0. Unlike TagName, it leaves the text as it is.
func tagOf(raw []byte) atom.Atom {
	var lower [16]byte
	for i, c := range raw[:min(len(raw), len(lower))] {
		if c <= ' ' || c == '>' || c == '/' {
			return atom.Lookup(lower[:i])
		}
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		lower[i] = c
	}
	return 0
}

// isStray reports whether an unknown tag is data that nobody escaped, such as <none>
// or <a@example.com>. Office's tags have a colon in their names, and custom ones a hyphen.
func (t *tokens) isStray() bool {
	name := t.Raw()
	if end := bytes.IndexAny(name, " \t\r\n"); end >= 0 {
		name = name[:end]
	}
	return t.tag == 0 && (!bytes.ContainsAny(name, ":-") || bytes.Contains(name, []byte("@")))
}

// attributes yields those of the current tag, once.
func (t *tokens) attributes(yield func(name, value []byte) bool) {
	for more := true; more; {
		var name, value []byte
		name, value, more = t.TagAttr()
		if name != nil && !yield(name, value) {
			return
		}
	}
}

// isGrid reports whether the table that has just started has two rows of several
// cells, itself or in a table within it. It reads no further than it must.
func (t *tokens) isGrid() bool {
	cells, rows := 0, 0
	for depth := 1; depth > 0 && rows < 2 && t.next(); {
		starts := t.kind == html.StartTagToken
		switch {
		case t.tag == atom.Table && starts:
			depth, cells = depth+1, 0
		case t.tag == atom.Table:
			depth, cells = depth-1, 0
		case t.tag == atom.Tr:
			cells = 0
		case starts && (t.tag == atom.Td || t.tag == atom.Th):
			cells++
			if cells == 2 {
				rows++
			}
		}
	}
	return rows >= 2
}
