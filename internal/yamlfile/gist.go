package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Gist returns what a node says, on one line. Comments, quoting, aliases and the
// order of a mapping's names make no difference to it.
func Gist(node *Node) string { return gist(node, slices.Sort) }

// GistInOrder is Gist for mappings whose order matters.
func GistInOrder(node *Node) string { return gist(node, func([]string) {}) }

func gist(node *Node, arrange func([]string)) string {
	node = resolved(node)
	inner := func(child *Node) string {
		text := gist(child, arrange)
		if IsText(child) && strings.ContainsAny(text, ",:[]{}") {
			return strconv.Quote(text)
		}
		return text
	}
	var items []string
	switch node.Kind {
	case yaml.SequenceNode:
		for _, child := range node.Content {
			items = append(items, inner(child))
		}
		if len(items) == 1 {
			return items[0] // a single value is a list of one
		}
		return "[" + strings.Join(items, ", ") + "]"
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			items = append(items, inner(pair[0])+": "+inner(pair[1]))
		}
		arrange(items)
		return "{" + strings.Join(items, ", ") + "}"
	}
	return strings.TrimSpace(node.Value)
}

// Documents returns the top of each document of a text that says anything.
func Documents(text []byte) (tops []*Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	for {
		var document Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return tops, nil
		case err != nil:
			return nil, syntaxError(err)
		case !IsNull(document.Content[0]):
			tops = append(tops, document.Content[0])
		}
	}
}

// WithoutComments returns the documents of a text without their comments and blank lines, or the text if it
// is not sound.
func WithoutComments(text []byte) []byte {
	tops, err := Documents(text)
	var strip func(*Node)
	strip = func(node *Node) {
		node.HeadComment, node.LineComment, node.FootComment = "", "", ""
		for _, child := range node.Content {
			strip(child)
		}
	}
	bare := make([][]byte, len(tops))
	for i := 0; i < len(tops) && err == nil; i++ {
		strip(tops[i])
		bare[i], err = Format(tops[i])
	}
	if err != nil {
		return text
	}
	return bytes.Join(bare, []byte("---\n"))
}
