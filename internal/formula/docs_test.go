package formula

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the function tables in docs/formulas.md")

const (
	page      = "../../docs/formulas.md"
	generated = "<!-- The rest is written by: go test ./internal/formula -update -->\n"
)

func reference() string {
	var text strings.Builder
	for _, topic := range topics() {
		fmt.Fprintf(&text, "\n### %s\n\n| Function | Gives | Example |\n|---|---|---|\n", topic.title)
		for _, f := range topic.functions {
			fmt.Fprintf(&text, "| `%s` | %s | `%s` |\n", f.usage, f.about, f.example)
		}
	}
	return text.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), generated)
	if *update {
		if err := os.WriteFile(page, []byte(prose+generated+reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if tables != reference() {
		t.Error("the function tables are stale; run go test ./internal/formula -update")
	}
	var examples []string
	for _, block := range regexp.MustCompile("(?s)```formula\n(.*?)\n```").FindAllStringSubmatch(prose, -1) {
		examples = append(examples, strings.Split(block[1], "\n")...)
	}
	for _, topic := range topics() {
		for _, f := range topic.functions {
			examples = append(examples, f.example)
		}
	}
	for _, example := range examples {
		if got, err := evaluate(example, rowOf()); string(got.Bytes) != "true" {
			t.Errorf("%s = %q, %v", example, got.Bytes, err)
		}
	}
}
