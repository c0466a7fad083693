package yamlfile

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// PlainReader reads an item of a list that is in the form which Format gives nearly all: a field to a
// line or all on one, with no comment, escape or anchor. The library takes twenty times as long over
// one, and is left whatever else there is. The zero PlainReader is ready, for one goroutine.
type PlainReader struct {
	rest string
	// nodes are those of the item, and children hold their contents. Both are used again for the next.
	nodes    []Node
	children []*Node
	// open has the children of the nodes that have yet to end.
	open []*Node
}

// The limits of a plain item. YAML's own on a name is 1,024 characters.
const (
	deepestPlain     = 4
	longestPlainName = 256
)

// Item returns the mapping in some lines that start with an indented dash, or nil unless they are
// plain. The nodes have no tags or places, and are valid until the next call. Their texts stay valid.
func (r *PlainReader) Item(lines string) *Node {
	r.rest = lines
	r.nodes = r.nodes[:0]
	r.children = r.children[:0]
	r.open = r.open[:0]
	if !r.take("  - ") {
		return nil
	}
	var item *Node
	if r.take("{") {
		if item = r.collection(yaml.MappingNode, "}", 0); !r.endLine() {
			return nil
		}
	} else {
		item = r.fields()
	}
	if r.rest != "" {
		return nil
	}
	return item
}

func (r *PlainReader) take(text string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, text)
	return found
}

func (r *PlainReader) endLine() (found bool) {
	for r.take("\n") {
		found = true
	}
	return found
}

func (r *PlainReader) node(kind yaml.Kind, style yaml.Style) *Node {
	r.nodes = append(r.nodes, Node{Kind: kind, Style: style})
	return &r.nodes[len(r.nodes)-1]
}

// end makes a node of the children that are open from some place on.
func (r *PlainReader) end(kind yaml.Kind, style yaml.Style, from int) *Node {
	first := len(r.children)
	r.children = append(r.children, r.open[from:]...)
	r.open = r.open[:from]
	node := r.node(kind, style)
	node.Content = r.children[first:len(r.children):len(r.children)]
	return node
}

// push opens a child, if there is one.
func (r *PlainReader) push(child *Node) bool {
	r.open = append(r.open, child)
	return child != nil
}

// fields reads a mapping that has a line for each.
func (r *PlainReader) fields() *Node {
	for {
		if !r.name() || !r.push(r.value(endsLine, 0)) || !r.endLine() {
			return nil
		}
		if !r.take("    ") {
			return r.end(yaml.MappingNode, 0, 0)
		}
	}
}

func (r *PlainReader) name() bool {
	before := len(r.rest)
	return r.push(r.scalar(endsPart)) && before-len(r.rest) < longestPlainName && r.take(": ")
}

func (r *PlainReader) value(ends byteClass, depth int) *Node {
	switch {
	case depth > deepestPlain:
		return nil
	case r.take("{"):
		return r.collection(yaml.MappingNode, "}", depth)
	case r.take("["):
		return r.collection(yaml.SequenceNode, "]", depth)
	}
	return r.scalar(ends)
}

// collection reads what follows an opening bracket.
func (r *PlainReader) collection(kind yaml.Kind, closing string, depth int) *Node {
	from := len(r.open)
	for {
		if kind == yaml.MappingNode && !r.name() || !r.push(r.value(endsPart, depth+1)) {
			return nil
		}
		if r.take(closing) {
			return r.end(kind, yaml.FlowStyle, from)
		}
		if !r.take(", ") {
			return nil
		}
	}
}

// byteClass says what a byte may do to a text. One that ends a text too soon leaves a rest that is not plain.
type byteClass uint8

const (
	endsLine   byteClass = 1 << iota // a bare text that has its line to itself
	endsPart                         // a bare name, or a bare text in brackets
	endsDouble                       // a text in double quotes
	endsSingle
	startsOther // where a bare text would start
	beyondASCII
)

var byteClasses = func() (classes [256]byteClass) {
	for c := range classes {
		if c < ' ' || c == 0x7f {
			classes[c] = endsLine | endsPart | endsDouble | endsSingle
		} else if c >= utf8.RuneSelf {
			classes[c] = beyondASCII
		}
	}
	for class, members := range map[byteClass]string{
		endsLine:    "#",
		endsPart:    "#,[]{}?:",
		endsDouble:  `"\`,
		endsSingle:  "'",
		startsOther: " ?:,[]{}#&*!|>'\"%@`",
	} {
		for _, c := range []byte(members) {
			classes[c] |= class
		}
	}
	return classes
}()

func (r *PlainReader) scalar(ends byteClass) *Node {
	var text string
	var style yaml.Style
	var sound bool
	switch {
	case r.take(`"`):
		style = yaml.DoubleQuotedStyle
		text, sound = r.until(endsDouble)
		sound = sound && r.take(`"`)
	case r.take("'"):
		style = yaml.SingleQuotedStyle
		text, sound = r.until(endsSingle)
		sound = sound && r.take("'")
	default:
		text, sound = r.until(ends)
		sound = sound && standsBare(text)
	}
	if !sound {
		return nil
	}
	node := r.node(yaml.ScalarNode, style)
	node.Value = text
	return node
}

// until takes the text before a byte of some class, and reports whether its characters are all ordinary.
func (r *PlainReader) until(ends byteClass) (text string, ordinary bool) {
	var seen byteClass
	n := 0
	for ; n < len(r.rest) && byteClasses[r.rest[n]]&ends == 0; n++ {
		seen |= byteClasses[r.rest[n]]
	}
	text, r.rest = r.rest[:n], r.rest[n:]
	return text, seen&beyondASCII == 0 || !strings.ContainsFunc(text, isSpecial)
}

// isSpecial reports whether a character is a line end or a mark to YAML, is forbidden, or stands for bad bytes.
func isSpecial(c rune) bool {
	return 0x80 <= c && c < 0xa0 || c == '\u2028' || c == '\u2029' || c == '\ufeff' || 0xfffd <= c && c <= 0xffff
}

// standsBare reports whether a text without quotes means itself.
func standsBare(text string) bool {
	if text == "" || text == "-" || byteClasses[text[0]]&startsOther != 0 || strings.HasPrefix(text, "- ") {
		return false
	}
	last := text[len(text)-1]
	return last != ' ' && last != ':' && !strings.Contains(text, ": ")
}
