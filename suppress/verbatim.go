package suppress

import (
	"bytes"
	"crypto/rand"
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Writing YAML is slow, so a save copies the lines of the entries that it does not change.

const entryStart = "  - "

// keepLines gives each entry its lines in the file, if they can be moved as they are.
func keepLines(text []byte, entries []*Entry) {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	// YAML counts these as line ends too.
	for _, mark := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(text, []byte(mark)) {
			return
		}
	}
	starts := []int{0, 0} // of each line, from 1
	for line := range bytes.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	opens := func(e *Entry) bool {
		return e.node.Line < len(starts) && bytes.HasPrefix(text[starts[e.node.Line]:], []byte(entryStart))
	}
	for i := 1; i < len(entries); i++ {
		if entry, next := entries[i-1], entries[i]; opens(entry) && opens(next) && !annotated(entry.node) {
			if lines := text[starts[entry.node.Line]:starts[next.node.Line]]; !commentLine(lines) {
				entry.lines = lines
			}
		}
	}
}

// annotated reports whether a node has comments, or ties to other nodes.
func annotated(node *yamlfile.Node) bool {
	return len(node.HeadComment)+len(node.LineComment)+len(node.FootComment)+len(node.Anchor) > 0 ||
		node.Alias != nil || slices.ContainsFunc(node.Content, annotated)
}

// commentLine reports whether some line may be a comment, which could belong to a neighbour.
func commentLine(lines []byte) bool {
	for line := range bytes.Lines(lines) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			return true
		}
	}
	return false
}

// format returns the text of a list with the given entries.
func format(document *yamlfile.Node, entries []*Entry) ([]byte, error) {
	list, standIn := yamlfile.List(), "kept"+rand.Text()
	var kept [][]byte
	for i, entry := range entries {
		switch {
		case entry.lines == nil:
			// Sorting could put an alias before its anchor, so aliases are written out.
			list.Content = append(list.Content, yamlfile.Clone(entry.node))
		case i > 0 && entries[i-1].lines != nil:
			kept[len(kept)-1] = append(kept[len(kept)-1], entry.lines...)
		default:
			list.Content, kept = append(list.Content, yamlfile.Scalar(standIn)), append(kept, slices.Clone(entry.lines))
		}
	}
	top := document.Content[0]
	top.Style = 0 // a line to a field, so that the stand-ins have lines of their own
	yamlfile.Set(top, "suppressions", list)
	outline, err := yamlfile.Format(document)
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, lines := range kept {
		before, after, _ := bytes.Cut(outline, []byte(entryStart+standIn+"\n"))
		text, outline = append(append(text, before...), lines...), after
	}
	return append(text, outline...), nil
}
