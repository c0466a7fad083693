package docs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/tieout-dev/tieout/docs"
	"github.com/tieout-dev/tieout/jobs/job"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pages() []string { return append(must(filepath.Glob("*.md")), "../README.md", "../CHANGELOG.md") }

func load(t *testing.T, text string) error {
	path := filepath.Join(t.TempDir(), "x.tieout.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := job.Load(path)
	return err
}

// jobExamples returns the jobs and parts of jobs in the manual and the demos, by where they are.
func jobExamples() map[string]map[string]any {
	texts := map[string][]byte{}
	for _, page := range pages() {
		for i, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(must(os.ReadFile(page)), -1) {
			texts[fmt.Sprint(page, " example ", i+1)] = block[1]
		}
	}
	for _, path := range must(filepath.Glob("../jobs/demo/examples/*/*.tieout.yaml")) {
		texts[path] = must(os.ReadFile(path))
	}
	examples := map[string]map[string]any{}
	for place, text := range texts {
		var node yaml.Node
		if err := yaml.Unmarshal(text, &node); err != nil {
			panic(fmt.Errorf("%s: %w", place, err))
		}
		top, _ := plain(node.Content[0]).(map[string]any)
		switch {
		case top == nil || top["suppressions"] != nil || top["choices"] != nil || top["matches"] != nil:
			continue
		case top["rules"] != nil:
			top["sources"] = map[string]any{"a": map[string]any{"path": "a.csv", "rules": top["rules"]}}
			for _, name := range []string{"rules", "given", "expect", "rejected", "aborts"} {
				delete(top, name)
			}
		case top["sources"] == nil:
			top["sources"] = map[string]any{
				"alpha":   "a.csv",
				"beta":    "b.csv",
				"gamma":   "c.csv",
				"legacy":  "l.csv",
				"replica": "r.csv",
			}
		}
		examples[place] = top
	}
	return examples
}

// plain returns YAML as an editor sees it: like JSON, with dates as text.
func plain(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		object := map[string]any{}
		for i := 0; i < len(node.Content); i += 2 {
			object[node.Content[i].Value] = plain(node.Content[i+1])
		}
		return object
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			list = append(list, plain(item))
		}
		return list
	}
	var value any
	if node.Style != 0 || json.Unmarshal([]byte(node.Value), &value) != nil {
		return node.Value
	}
	return value
}

func TestExamplesAreValidJobs(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("job", must(jsonschema.UnmarshalJSON(strings.NewReader(docs.JobSchema)))); err != nil {
		t.Fatal(err)
	}
	schema := must(compiler.Compile("job"))
	for place, example := range jobExamples() {
		if err := schema.Validate(example); err != nil {
			t.Errorf("%s: %v", place, err)
		}
		// An example may name files and rulesets that it does not show.
		err := load(t, string(must(json.Marshal(example))))
		notShown := regexp.MustCompile(`no such file|cannot find the|there is no (ruleset|source or table)`)
		if err != nil && !notShown.MatchString(err.Error()) {
			t.Errorf("%s: %v", place, err)
		}
	}
}

// Each field that the schema offers is tried in its place.
func TestSchemaOffersOnlyRealFields(t *testing.T) {
	var root map[string]any
	if err := json.Unmarshal([]byte(docs.JobSchema), &root); err != nil {
		t.Fatal(err)
	}
	var walk func(schema any, around string)
	walk = func(schema any, around string) {
		object, _ := schema.(map[string]any)
		if ref, ok := object["$ref"].(string); ok {
			var target any = root
			for _, step := range strings.Split(ref, "/")[1:] {
				target = target.(map[string]any)[step]
			}
			walk(target, around)
		}
		if choices, ok := object["anyOf"].([]any); ok {
			walk(choices[1], around)
		}
		if values, ok := object["additionalProperties"].(map[string]any); ok {
			walk(values, fmt.Sprintf(around, "{x: %s}"))
		}
		properties, _ := object["properties"].(map[string]any)
		for name, property := range properties {
			inside := fmt.Sprintf(around, "{"+name+": %s}")
			text := fmt.Sprintf(inside, "x")
			if !strings.HasPrefix(text, "{per_table:") {
				text = strings.Replace(text, "{x: {rules:", "{x: {path: x, rules:", 1)
			}
			if !strings.HasPrefix(text, "{sources:") {
				text = "{sources: {s: s.csv}, " + text[1:]
			}
			if err := load(t, text); err != nil && strings.Contains(err.Error(), "unknown field") {
				t.Errorf("%s: %v", text, err)
			}
			walk(property, inside)
		}
	}
	walk(root, "%s")
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):]*?)(?:#([\w-]+))?\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)`)
	unlinked := regexp.MustCompile(`[^\w -]`)
	for _, page := range pages() {
		for _, found := range link.FindAllSubmatch(must(os.ReadFile(page)), -1) {
			target := page
			if len(found[1]) > 0 {
				target = filepath.Join(filepath.Dir(page), string(found[1]))
			}
			text, err := os.ReadFile(target)
			anchored := len(found[2]) == 0
			for _, title := range heading.FindAllSubmatch(text, -1) {
				plain := unlinked.ReplaceAll(bytes.ToLower(title[1]), nil)
				anchor := bytes.ReplaceAll(plain, []byte(" "), []byte("-"))
				anchored = anchored || bytes.Equal(found[2], anchor)
			}
			if err != nil || !anchored {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}
