package output

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
)

func checked[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// read returns a cell as a source of the given type would.
func read(text string, stored table.Type) Cell {
	var parser table.Parser
	return Cell{
		Text:  []byte(text),
		Type:  stored,
		Value: parser.Value(&table.Reading{}, table.Cell{Bytes: []byte(text), Type: stored}),
	}
}

func untyped(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = read(text, table.Untyped)
	}
	return row
}

func oneColumn(cells ...Cell) Table {
	return TableOf("Data", []string{"a"}, slices.Collect(slices.Chunk(cells, 1)))
}

func written(t testing.TB, format Format, from Table, options Options) []byte {
	var out bytes.Buffer
	return checked(&out, WriteTable(t.Context(), &out, format, from, options)).Bytes()
}

func TestTextFormats(t *testing.T) {
	from := TableOf("Data", []string{"Issue name", "2y", "calls", "calls"}, [][]Cell{
		append(untyped("東京, Inc", "-1.50"), read(`["2030-01-01",null]`, table.TypeList), read("", table.TypeText)),
		untyped("=1+1 ", "12", "", "<&>"),
	})
	for format, want := range map[Format]string{
		Text: `Issue name     2y  calls                calls
----------  -----  -------------------  -----
東京, Inc   -1.50  ["2030-01-01",null]
=1+1·          12                       <&>
`,
		CSV: `Issue name,2y,calls,calls
"東京, Inc",-1.50,"[""2030-01-01"",null]",
"'=1+1 ",12,,<&>
`,
		JSON: `{
  "schema": 1,
  "rows": [
    {"Issue name": "東京, Inc", "2y": "-1.50", "calls": ["2030-01-01", null], "calls_2": null},
    {"Issue name": "=1+1 ", "2y": "12", "calls": null, "calls_2": "<&>"}
  ]
}
`,
		XML: xml.Header + `<rows schema="1">
  <row><Issue_name>東京, Inc</Issue_name><_2y>-1.50</_2y><calls>2030-01-01</calls><calls/><calls_2/></row>
  <row><Issue_name>=1+1 </Issue_name><_2y>12</_2y><calls/><calls_2>&lt;&amp;&gt;</calls_2></row>
</rows>
`,
	} {
		if got := string(written(t, format, from, Options{})); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", format, got, want)
		}
	}
}

func TestCSVDefusesFormulasAndNothingElse(t *testing.T) {
	for _, test := range []struct{ text, want, why string }{
		{"=A1", "'=A1", "a formula"},
		{"@SUM(A1)", "'@SUM(A1)", "a function"},
		{"+A1", "'+A1", "a sign starts a formula too"},
		{"-1+A1", "'-1+A1", "it only starts like a number"},
		{"\t=A1", "\"'\t=A1\"", "a spreadsheet skips the tab"},
		{"x;=A1", `"x;=A1"`, "a spreadsheet that splits at semicolons must not find a cell there"},
		{"-1.5e-3", "-1.5e-3", "a number"},
		{"+44", "+44", "a code that cannot run"},
		{"-", "-", "a common way to write nothing"},
		{"", `""`, "a blank line would be skipped"},
	} {
		if got := string(written(t, CSV, oneColumn(untyped(test.text)...), Options{})); got != "a\n"+test.want+"\n" {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}

var anyText = rapid.OneOf(
	rapid.String(),
	rapid.StringOf(rapid.RuneFrom([]rune("a1 _:.-=\"',;<>&\\\n\t\x00\x1b\u0085\u2028\uffff東"))),
)

func TestAnyTableReadsBack(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		names := rapid.SliceOfN(anyText, 1, 5).Draw(rt, "names")
		texts := rapid.SliceOfN(anyText, len(names), len(names)).Draw(rt, "texts")
		from := TableOf("", names, [][]Cell{untyped(texts...)})

		// encoding/csv reads CRLF in a field as LF.
		got := checked(csv.NewReader(bytes.NewReader(written(t, CSV, from, Options{Raw: true}))).ReadAll())
		if fmt.Sprint(got) != strings.ReplaceAll(fmt.Sprint([][]string{names, texts}), "\r\n", "\n") {
			rt.Fatalf("CSV: %q", got)
		}
		var object map[string]string
		line := written(t, JSONLines, from, Options{})
		err := json.Unmarshal(line, &object)
		if err != nil || len(object) != len(names) || bytes.ContainsFunc(line[:len(line)-1], unicode.IsControl) {
			rt.Fatalf("JSON: %s, %v", line, err)
		}
		var root struct {
			Row struct {
				Cells []string `xml:",any"`
			} `xml:"row"`
		}
		if err := xml.Unmarshal(written(t, XML, from, Options{}), &root); err != nil {
			rt.Fatal(err)
		}
		for i, name := range distinct(names) {
			if object[name] != texts[i] || root.Row.Cells[i] != string(xmlSafe([]byte(texts[i]))) {
				rt.Fatalf("column %d: %q in JSON, %q in XML", i, object[name], root.Row.Cells[i])
			}
		}
	})
}

func TestJSONStringsAgreeWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.SliceOf(rapid.Byte()).Draw(rt, "bytes")
		var got string
		if err := json.Unmarshal(AppendJSON(nil, text), &got); err != nil || got != string(bytes.Runes(text)) {
			rt.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestXMLKeepsTheNamesThatItCan(t *testing.T) {
	for name, want := range map[string]string{
		"issuer.name": "issuer.name",
		"Größe":       "Größe",
		"名前":          "名前",
		"a:b":         "a_b",
		"yield %":     "yield__",
		"":            "_",
		"-x":          "_-x",
	} {
		if got := xmlName(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
