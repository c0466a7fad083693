package yamlfile

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Scalar returns a node for text, which is quoted if it needs to be.
func Scalar(text string) *Node { return &Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text} }

// Bare returns a node for a number, date or boolean, written without quotes.
func Bare(text string) *Node { return &Node{Kind: yaml.ScalarNode, Value: text} }

// Map returns an empty mapping, written a name to a line.
func Map() *Node { return &Node{Kind: yaml.MappingNode} }

// List returns a list, written an item to a line.
func List(items ...*Node) *Node { return &Node{Kind: yaml.SequenceNode, Content: items} }

// Inline has a mapping or list written on one line.
func Inline(node *Node) *Node {
	node.Style = yaml.FlowStyle
	return node
}

// InlineList returns a list of texts, written on one line.
func InlineList(texts []string) *Node {
	list := Inline(List())
	for _, text := range texts {
		list.Content = append(list.Content, Scalar(text))
	}
	return list
}

func find(mapping *Node, name string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// Get returns the value of a name in a mapping, or nil.
func Get(mapping *Node, name string) *Node {
	if i := find(mapping, name); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// Set gives a name a value, keeping the comments of the old one, and returns
// the node of the name. A nil value removes the name.
func Set(mapping *Node, name string, value *Node) *Node {
	i := find(mapping, name)
	switch {
	case value == nil && i >= 0:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
		return nil
	case value == nil:
		return nil
	case i < 0:
		i = len(mapping.Content)
		mapping.Content = append(mapping.Content, Scalar(name), value)
	default:
		old := mapping.Content[i+1]
		value.HeadComment = old.HeadComment
		value.LineComment = old.LineComment
		value.FootComment = old.FootComment
		mapping.Content[i+1] = value
	}
	return mapping.Content[i]
}

// Clone copies a node and all below it, with aliases written out.
func Clone(node *Node) *Node {
	clone := *resolved(node)
	clone.Anchor = ""
	clone.Content = slices.Clone(clone.Content)
	for i, child := range clone.Content {
		clone.Content[i] = Clone(child)
	}
	return &clone
}

// Format returns the text of a document.
func Format(document *Node) ([]byte, error) {
	return yaml.Dump(
		document,
		yaml.WithIndent(2),
		yaml.WithCompactSeqIndent(false),
		yaml.WithLineWidth(-1),
		yaml.WithQuotePreference(yaml.QuoteDouble),
	)
}

// WithEmptyNulls returns a copy of a node in which an unquoted null or ~ is empty.
func WithEmptyNulls(node *Node) *Node {
	clone := Clone(node)
	var empty func(n *Node)
	empty = func(n *Node) {
		if n.Style == 0 && (n.Value == "null" || n.Value == "~") {
			n.Value = ""
		}
		for _, child := range n.Content {
			empty(child)
		}
	}
	empty(clone)
	return clone
}

// MapAt returns the mapping under a name, ready to be added to.
func MapAt(mapping *Node, name string) *Node { return collectionAt(mapping, name, Map()) }

// ListAt returns the list under a name, ready to be added to. A single item becomes a list of one.
func ListAt(mapping *Node, name string) *Node { return collectionAt(mapping, name, List()) }

func collectionAt(mapping *Node, name string, empty *Node) *Node {
	old := Get(mapping, name)
	switch {
	case old == nil || IsNull(old):
	case old.Kind == empty.Kind && len(old.Content) > 0:
		return old
	case resolved(old).Kind == empty.Kind:
		empty.Content = Clone(old).Content // others may use what an alias stands for
	default:
		empty.Content = []*Node{Clone(old)}
		empty.Content[0].LineComment = ""
	}
	key := Set(mapping, name, empty)
	// A comment cannot follow a collection that has lines of its own, but it can follow its name.
	if empty.LineComment != "" {
		key.LineComment, empty.LineComment = empty.LineComment, ""
	}
	return empty
}

// KeepBlankLines has the blank lines between a document's top fields written again.
func KeepBlankLines(document *Node, text []byte) {
	lines := bytes.Split(text, []byte("\n"))
	fields := document.Content[0].Content
	for i := 2; i < len(fields); i += 2 {
		above := fields[i].Line - 2
		for above > 0 && above < len(lines) && bytes.HasPrefix(lines[above], []byte("#")) {
			above--
		}
		if above > 0 && above < len(lines) && len(bytes.TrimSpace(lines[above])) == 0 && fields[i-2].FootComment == "" {
			fields[i].HeadComment = "\n" + fields[i].HeadComment
		}
	}
}
