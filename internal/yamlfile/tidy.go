package yamlfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Has reports whether some names lead from a mapping to a value.
func Has(node *Node, path ...string) bool {
	for _, name := range path {
		if node = resolved(node); node.Kind != yaml.MappingNode {
			return false
		}
		if node = Get(node, name); node == nil {
			return false
		}
	}
	return true
}

// Only returns a mapping with some of the names of another, and the very same values.
func Only(mapping *Node, names ...string) *Node {
	some := Map()
	for _, name := range names {
		Set(some, name, Get(resolved(mapping), name))
	}
	return some
}

// RemoveEmpty removes those of some names that have nothing under them.
func RemoveEmpty(mapping *Node, names ...string) {
	for _, name := range names {
		value := Get(mapping, name)
		if value != nil && value.Anchor == "" && (IsNull(value) || !IsText(value) && len(resolved(value).Content) == 0) {
			Set(mapping, name, nil)
		}
	}
}

// Unshare writes out the aliases in a document that stand for a part of it, so that editing that part changes no other.
func Unshare(document, part *Node) {
	var anchors []*Node
	walk(part, func(n *Node) {
		if n.Anchor != "" {
			anchors = append(anchors, n)
		}
	})
	if anchors == nil {
		return
	}
	walk(document, func(n *Node) {
		if n.Kind == yaml.AliasNode && slices.Contains(anchors, n.Alias) {
			*n = *Clone(n)
		}
	})
	for _, n := range anchors {
		n.Anchor = ""
	}
}

func walk(node *Node, visit func(*Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}

// Block has a mapping or list written an item to a line.
func Block(node *Node) *Node {
	node.Style = 0
	return node
}

// inlineWidth is about the most that a value may have on the line of its name.
const inlineWidth = 80

// Fold has the mapping under a name written on one line if it is short and plain, and otherwise
// does the same for the mappings in it. One that a person wrote over several lines stays so.
func Fold(mapping *Node, name string) {
	at := find(mapping, name)
	fold(mapping.Content[at], mapping.Content[at+1])
}

func fold(name, value *Node) {
	if value.Kind != yaml.MappingNode && !holdsCollections(value) {
		return
	}
	byHand := value.Line > 0 && value.Style != yaml.FlowStyle
	if !byHand && width(value) <= inlineWidth {
		Inline(value)
		return
	}
	Block(value)
	// A comment cannot follow a collection that has lines of its own, but it can follow its name.
	if value.LineComment != "" {
		name.LineComment, value.LineComment = value.LineComment, ""
	}
	if value.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(value.Content, 2) {
			fold(pair[0], pair[1])
		}
	}
}

func holdsCollections(node *Node) bool {
	return node.Kind == yaml.SequenceNode &&
		slices.ContainsFunc(node.Content, func(item *Node) bool { return !IsText(item) })
}

// width is about how long a node is on one line. Steps, comments and paragraphs are too long for any.
func width(node *Node) int {
	if holdsCollections(node) || strings.Contains(node.Value, "\n") {
		return inlineWidth + 1
	}
	sum := len(node.Value) + len(", ")
	for _, child := range node.Content {
		sum += width(child)
		if child.HeadComment+child.LineComment+child.FootComment != "" {
			sum += inlineWidth
		}
	}
	return sum
}
