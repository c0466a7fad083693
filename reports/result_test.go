package reports

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/suppress"
)

func TestResultIsExactlyAsDocumented(t *testing.T) {
	want := string(must(os.ReadFile("testdata/ordinary.json")))
	expect(t, string(rendered(t, output.JSON, reportOf(ordinary(t), nil))), strings.ReplaceAll(want, "\r\n", "\n"))
}

func TestResultDetails(t *testing.T) {
	for fixture, wanted := range map[string][]string{
		"workbooks": {
			`"types": {"left": "number", "right": "text"}`,
			`"formats": {"left": "0.0", "right": "0.000"}`,
		},
		"three sources":                     {`"outliers": ["source3"]`, `"values": {"source1": "1", "source2": "2"}`},
		"repeated and empty keys, strictly": {`"key": {"id": null}`, `"key": {"id": "1"}, "occurrence": 1`},
		"whole rows":                        {`"key": [],`, `"key": {"a": "y", "b": "2"}`},
		"empty": {
			`"match_rate": {"paired": null, "overall": null}`,
			`"verdicts": {}`,
			`"differences": []`,
		},
		"match": {`"match_rate": {"paired": 1, "overall": 1}`},
	} {
		t.Run(fixture, func(t *testing.T) {
			expectIn(t, string(rendered(t, output.JSON, reportOf(fixtures[fixture](t), nil))), wanted...)
		})
	}
}

// closed has a schema refuse properties that it does not describe, so that none goes undocumented.
func closed(node any) any {
	if object, ok := node.(map[string]any); ok {
		if object["type"] == "object" && object["properties"] != nil {
			object["additionalProperties"] = false
		}
		for _, child := range object {
			closed(child)
		}
	}
	return node
}

func parse(text []byte) any { return must(jsonschema.UnmarshalJSON(bytes.NewReader(text))) }

// publishedSchema must be called before the test leaves its folder.
func publishedSchema(t *testing.T) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	document := closed(parse(must(os.ReadFile("../docs/result.schema.json"))))
	if err := compiler.AddResource("result.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("result.json")
}

func TestResultFitsThePublishedSchema(t *testing.T) {
	schema := publishedSchema(t)
	for name, fixture := range fixtures {
		t.Run(name, func(t *testing.T) {
			r := fixture(t)
			for _, only := range [][]int{nil, {}} {
				if err := schema.Validate(parse(rendered(t, output.JSON, reportOf(r, only)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	broken := bytes.ReplaceAll(rendered(t, output.JSON, reportOf(ordinary(t), nil)), []byte(`"outliers": [], `), nil)
	if schema.Validate(parse(broken)) == nil {
		t.Error("the schema accepts a cell difference without outliers")
	}
}

func TestBatchesFromAllCoresStayInOrder(t *testing.T) {
	const n = 5*batch + 7
	var keys []string
	for _, d := range resultOf(t, reportOf(many(t, n), nil)).Differences {
		keys = append(keys, d.Key["id"])
	}
	if !slices.IsSorted(keys) || len(slices.Compact(keys)) != n {
		t.Errorf("got %d keys, sorted %t; want %d", len(keys), slices.IsSorted(keys), n)
	}
}

func TestSuppressionList(t *testing.T) {
	r := ordinary(t)
	expect(t, string(rendered(t, output.Text, Suppressions(r.Entries, r.Outcome.Uses))),
		`id       covers    scope   verdict  reason                   author   date        expires     state    hits
-------  --------  ------  -------  -----------------------  -------  ----------  ----------  -------  ----
entry-2  2 due     pinned  ROLLED   moved to a business day  analyst  2027-01-04  2027-02-04  active      1
entry-3  3 amount  pinned  FEE      the fee of 0.5           analyst  2027-01-04  2027-02-04  changed     0
`)
	expectIn(t, string(rendered(t, output.JSON, Suppressions(r.Entries, nil))),
		`"schema": 1`,
		`{"id": "entry-3", `,
		`"key": "id=3", "column": "amount", "kind": null, "when": null, "values": "left=7, right=7.5"`,
	)
	empty := rendered(t, output.JSON, Suppressions([]*suppress.Entry{}, nil))
	expect(t, string(empty), "{\n  \"schema\": 1,\n  \"rows\": []\n}\n")
}
