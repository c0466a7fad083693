package yamllist

import (
	"bytes"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Writing YAML is slow, so a save copies the lines of the items that it does not change.

const itemStart = "  - "

func withPlainLineEnds(text []byte) []byte {
	if !bytes.Contains(text, []byte("\r\n")) {
		return text // without a copy
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// hasOddLineEnds reports whether a text has any of the other characters that end a line of YAML.
func hasOddLineEnds(text []byte) bool {
	has := func(mark string) bool { return bytes.Contains(text, []byte(mark)) }
	return slices.ContainsFunc([]string{"\r", "\u0085", "\u2028", "\u2029"}, has)
}

// keepLines gives each item its lines in the file, if they can be moved as they are.
func keepLines(text []byte, items []*Written) {
	text = withPlainLineEnds(text)
	if hasOddLineEnds(text) {
		return
	}
	starts := []int{0, 0} // of each line, from 1
	for line := range bytes.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	opens := func(e *Written) bool {
		return e.node.Line < len(starts) && bytes.HasPrefix(text[starts[e.node.Line]:], []byte(itemStart))
	}
	for i := 1; i < len(items); i++ {
		item, next := items[i-1], items[i]
		if opens(item) && opens(next) && !annotated(item.node) {
			if lines := text[starts[item.node.Line]:starts[next.node.Line]]; !commentLine(lines) {
				item.lines = string(lines)
			}
		}
	}
}

// annotated reports whether a node has comments, or ties to other nodes.
func annotated(node *yamlfile.Node) bool {
	commented := node.HeadComment != "" || node.LineComment != "" || node.FootComment != ""
	return commented || node.Anchor != "" || node.Alias != nil || slices.ContainsFunc(node.Content, annotated)
}

// commentLine reports whether some line may be a comment, which could belong to a neighbour.
func commentLine(lines []byte) bool {
	if bytes.IndexByte(lines, '#') < 0 {
		return false
	}
	for line := range bytes.Lines(lines) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			return true
		}
	}
	return false
}

// batch is how many items are read or written at a time. The writer takes a hundred times the memory of its text.
const batch = 256

// formatMany gives their lines to long stretches of items that have none, on all cores. The first of
// each batch stands for all of it. What has comments is left, since those depend on its neighbours.
func formatMany(items []*Written) ([]*Written, error) {
	var starts []int
	from := 0
	for i, item := range items {
		if item.lines != "" || annotated(item.node) {
			from = i + 1
		} else if i+1-from == batch {
			starts = append(starts, from)
			from = i + 1
		}
	}
	items = slices.Clone(items)
	err := parallel.Share(context.Background(), len(starts), func(_ context.Context, _, n int) error {
		own := items[starts[n]:][:batch]
		list, top := yamlfile.List(), yamlfile.Map()
		for i, item := range own {
			list.Content = append(list.Content, item.node)
			own[i] = nil
		}
		// Text that ends a document is written in another way, so none does.
		list.Content = append(list.Content, yamlfile.Scalar("end"))
		yamlfile.Set(top, "list", list)
		text, err := yamlfile.Format(top)
		own[0] = &Written{lines: strings.TrimSuffix(strings.TrimPrefix(string(text), "list:\n"), itemStart+"end\n")}
		return err
	})
	return slices.DeleteFunc(items, func(item *Written) bool { return item == nil }), err
}

// format returns the text of a list with the given items, in room if that is enough.
func format(room []byte, document *yamlfile.Node, field string, items []*Written) ([]byte, error) {
	items, err := formatMany(items)
	if err != nil {
		return nil, err
	}
	list := yamlfile.List()
	standIn := "kept" + rand.Text()
	var kept [][]*Written
	size := 0
	for i, item := range items {
		size += len(item.lines)
		switch {
		case item.lines == "":
			// Sorting could put an alias before its anchor, so aliases are written out.
			list.Content = append(list.Content, yamlfile.Clone(item.node))
		case i > 0 && items[i-1].lines != "":
			run := &kept[len(kept)-1]
			*run = items[i-len(*run) : i+1]
		default:
			list.Content = append(list.Content, yamlfile.Scalar(standIn))
			kept = append(kept, items[i:i+1])
		}
	}
	top := document.Content[0]
	top.Style = 0 // a line to a field, so that the stand-ins have lines of their own
	yamlfile.Set(top, field, list)
	outline, err := yamlfile.Format(document)
	if err != nil {
		return nil, err
	}
	text := slices.Grow(room, len(outline)+size)
	for _, run := range kept {
		before, after, _ := bytes.Cut(outline, []byte(itemStart+standIn+"\n"))
		text = append(text, before...)
		for _, item := range run {
			text = append(text, item.lines...)
		}
		outline = after
	}
	return append(text, outline...), nil
}
