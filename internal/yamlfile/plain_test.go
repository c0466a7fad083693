package yamlfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func outline(node *Node) string {
	text := fmt.Sprintf("(%d %d %q", node.Kind, node.Style, node.Value+node.Anchor)
	for _, child := range node.Content {
		text += outline(child)
	}
	return text + node.HeadComment + node.LineComment + node.FootComment + ")"
}

var plainItems = []string{
	"  - id: 3f9a\n    key: {trade id: T1, \"a:b\": -5}\n    values: {a: \"1.50\", b: ''}\n    reason: it's 5:30, é\n",
	"  - {id: a, table: [x, 'y z'], approved: {by: Zoë, date: 2027-01-04}}\n\n",
	"  - when: a == \"b\" && c in [1, 2]\n\n    cap: ~\n",
}

// checkPlain reports whether some lines are plain, and fails if the library then reads them otherwise.
func checkPlain(t *testing.T, r *PlainReader, lines string) bool {
	t.Helper()
	item := r.Item(lines)
	if item == nil {
		return false
	}
	document, err := Parse([]byte("list:\n" + lines + "  - end\n"))
	if err != nil {
		t.Fatalf("%q is read as plain, and the library says: %v", lines, err)
	}
	items := Get(document.Content[0], "list").Content
	if len(items) != 2 || outline(items[0]) != outline(item) {
		t.Fatalf("%q is read as\n%s, and by the library as\n%s", lines, outline(item), outline(items[0]))
	}
	return true
}

func TestWhatIsReadAsPlainIsWhatTheLibraryReads(t *testing.T) {
	var r PlainReader
	for _, lines := range plainItems {
		if !checkPlain(t, &r, lines) {
			t.Errorf("%q is not read as plain", lines)
		}
	}
	odd := append(strings.Split(" \t\n\r\x00\x7f-?:,[]{}#&*!|>'\"%@`\\<=.~a\u0085\u00a0\u2028\ufeff\uffff😀", ""),
		"", "\xff", ": ", ", ", "- ", "---", "...", "<<", "\n    ", "\n  - ", strings.Repeat("a", 1100))
	random := rand.New(rand.NewPCG(1, 2))
	for range 40_000 {
		lines := []byte(plainItems[random.IntN(len(plainItems))])
		for range 1 + random.IntN(3) {
			at := random.IntN(len(lines))
			end := min(at+random.IntN(3), len(lines))
			lines = slices.Replace(lines, at, end, []byte(odd[random.IntN(len(odd))])...)
		}
		checkPlain(t, &r, string(lines))
	}
}

func FuzzPlainReader(f *testing.F) {
	for _, lines := range plainItems {
		f.Add(lines)
	}
	f.Fuzz(func(t *testing.T, lines string) { checkPlain(t, &PlainReader{}, lines) })
}
