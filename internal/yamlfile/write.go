package yamlfile

import (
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
		i, mapping.Content = len(mapping.Content), append(mapping.Content, Scalar(name), value)
	default:
		old := mapping.Content[i+1]
		value.HeadComment, value.LineComment, value.FootComment = old.HeadComment, old.LineComment, old.FootComment
		mapping.Content[i+1] = value
	}
	return mapping.Content[i]
}

// Clone copies a node and all below it, with aliases written out.
func Clone(node *Node) *Node {
	clone := *resolved(node)
	clone.Anchor, clone.Content = "", slices.Clone(clone.Content)
	for i, child := range clone.Content {
		clone.Content[i] = Clone(child)
	}
	return &clone
}

// Format returns the text of a document.
func Format(document *Node) ([]byte, error) {
	return yaml.Dump(document, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1), yaml.WithQuotePreference(yaml.QuoteDouble))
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
