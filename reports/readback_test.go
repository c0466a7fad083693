package reports

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/internal/output"
)

// Each format is read back here by a reader that shares no code with its writer.

type record = map[string]string

func records(rows [][]string) (all []record) {
	for _, row := range rows[1:] {
		r := record{}
		for i, text := range row {
			r[rows[0][i]] = text
		}
		all = append(all, r)
	}
	return all
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
	Text       string     `xml:",chardata"`
}

func parseXML(data []byte) (root element) {
	if err := xml.Unmarshal(data, &root); err != nil {
		panic(err)
	}
	return root
}

func (e element) attributes() record {
	all := record{}
	for _, attribute := range e.Attributes {
		all[attribute.Name.Local] = attribute.Value
	}
	return all
}

func readDelimited(separator rune) func([]byte) []record {
	return func(data []byte) []record {
		reader := csv.NewReader(bytes.NewReader(data))
		reader.Comma = separator
		return records(must(reader.ReadAll()))
	}
}

var flatReaders = map[Format]func([]byte) []record{
	output.CSV: readDelimited(','),
	output.TSV: readDelimited('\t'),
	output.JSONLines: func(data []byte) (all []record) {
		for line := range bytes.Lines(data) {
			r := record{}
			all = append(all, must(r, json.Unmarshal(line, &r)))
		}
		return all
	},
	output.XML: func(data []byte) (all []record) {
		for _, row := range parseXML(data).Children {
			r := record{}
			for _, cell := range row.Children {
				r[cell.XMLName.Local] = cell.Text
			}
			all = append(all, r)
		}
		return all
	},
	output.Parquet: func(data []byte) (all []record) {
		reader := parquet.NewReader(bytes.NewReader(data))
		for range reader.NumRows() {
			r, rows := record{}, make([]parquet.Row, 1)
			_, _ = reader.ReadRows(rows) // the last comes with EOF
			for i, field := range reader.Schema().Fields() {
				if value := rows[0][i]; !value.IsNull() {
					r[field.Name()] = value.String()
				}
			}
			all = append(all, r)
		}
		return all
	},
}

// flat is the JSON result's differences as records.
func (r jsonResult) flat() (all []record) {
	for _, d := range r.Differences {
		flat := record{
			"id":      d.ID,
			"kind":    d.Kind,
			"column":  d.Column,
			"verdict": d.Verdict,
			"open":    strconv.FormatBool(d.Open),
		}
		for name, text := range d.Key {
			flat["key."+name] = text
		}
		for name, text := range d.Values {
			flat["values."+name] = text
		}
		all = append(all, flat)
	}
	return all
}

func (r jsonResult) totals() record {
	totals := record{"result": r.Result, "open": strconv.Itoa(r.Open), "explained": strconv.Itoa(r.Explained)}
	for name, n := range r.Rows {
		totals["rows."+name] = strconv.Itoa(n)
	}
	for name, n := range r.Cells {
		totals["cells."+name] = strconv.Itoa(n)
	}
	for _, source := range r.Sources {
		if source.Filtered != nil {
			totals["sources."+source.Name+".filtered"] = strconv.Itoa(*source.Filtered)
			totals["sources."+source.Name+".rejected"] = strconv.Itoa(*source.Rejected)
		}
	}
	for name, rate := range r.MatchRate {
		totals["match_rate."+name] = ""
		if rate != nil {
			totals["match_rate."+name] = rate.String()
		}
	}
	return totals
}

func (r jsonResult) ids(open bool) (ids []string) {
	for _, d := range r.Differences {
		if d.Open == open {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

func eachFixture(t *testing.T, test func(t *testing.T, d *Document, want jsonResult)) {
	for name, fixture := range fixtures {
		t.Run(name, func(t *testing.T) {
			d := reportOf(fixture(t), nil)
			test(t, d, resultOf(t, d))
		})
	}
}

// forXML is what becomes of the characters in awkwardTexts that XML cannot hold.
var forXML = strings.NewReplacer("\x1b", "␛", "\a", "␇", "\uffff", "\ufffd")

func TestFlatFormatsHoldTheSameDifferences(t *testing.T) {
	eachFixture(t, func(t *testing.T, d *Document, result jsonResult) {
		d.Options.Raw = true
		for format, read := range flatReaders {
			got := read(rendered(t, format, d))
			if len(got) != len(result.Differences) {
				t.Fatalf("%s has %d differences, want %d", format, len(got), len(result.Differences))
			}
			for i, want := range result.flat() {
				for name, text := range want {
					if format == output.XML {
						text = forXML.Replace(text)
					}
					// Parquet's numbers are scaled. Package output tests those.
					if _, err := strconv.ParseFloat(text, 64); got[i][name] != text && (format != output.Parquet || err != nil) {
						t.Errorf("%s, difference %d, %s: got %q, want %q", format, i, name, got[i][name], text)
					}
				}
			}
		}
	})
}

func TestXMLHoldsTheSameTotals(t *testing.T) {
	eachFixture(t, func(t *testing.T, d *Document, want jsonResult) {
		got := parseXML(rendered(t, output.XML, d)).attributes()
		delete(got, "schema")
		expect(t, fmt.Sprint(got), fmt.Sprint(want.totals()))
	})
}

var anID = regexp.MustCompile(`\b[0-9a-f]{16}\b`)

func TestJUnitFailsWithTheOpenDifferences(t *testing.T) {
	eachFixture(t, func(t *testing.T, d *Document, want jsonResult) {
		suite := parseXML(rendered(t, output.JUnit, d)).Children[0]
		totals, ids, failures := record{}, []string{}, 0
		for _, child := range suite.Children {
			for _, inner := range child.Children {
				switch inner.XMLName.Local {
				case "property":
					totals[inner.attributes()["name"]] = inner.attributes()["value"]
				case "failure":
					ids = append(ids, anID.FindAllString(inner.Text, -1)...)
					failures++
				}
			}
		}
		if !maps.Equal(totals, want.totals()) || (failures == 0) != (want.Result == "match") {
			t.Errorf("got %v and %d failures, want %v", totals, failures, want.totals())
		}
		expect(t, suite.attributes()["failures"], strconv.Itoa(failures))
		expect(t, fmt.Sprint(slices.Sorted(slices.Values(ids))), fmt.Sprint(slices.Sorted(slices.Values(want.ids(true)))))
	})
}

func TestFormatsForPeopleListEveryDifference(t *testing.T) {
	eachFixture(t, func(t *testing.T, d *Document, want jsonResult) {
		for _, format := range []Format{output.Text, output.Markdown, output.HTML} {
			expectIn(t, string(rendered(t, format, d)), append(want.ids(true), want.ids(false)...)...)
		}
		expectIn(t, pdfText(rendered(t, output.PDF, d)), want.ids(true)...)
		expectIn(t, pdfText(rendered(t, output.PDF, inFull(d))), append(want.ids(true), want.ids(false)...)...)
	})
}

func workbookOf(t *testing.T, d *Document) *excelize.File {
	book := must(excelize.OpenReader(bytes.NewReader(rendered(t, output.XLSX, d))))
	t.Cleanup(func() { _ = book.Close() })
	return book
}

func sheetText(book *excelize.File, sheet string) string {
	var text strings.Builder
	for _, row := range must(book.GetRows(sheet)) {
		text.WriteString(strings.Join(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }), "|") + "\n")
	}
	return text.String()
}

func TestWorkbookHoldsTheSameDifferences(t *testing.T) {
	eachFixture(t, func(t *testing.T, d *Document, result jsonResult) {
		book := workbookOf(t, d)
		sheets := map[bool][]record{
			true:  records(must(book.GetRows("Differences"))),
			false: records(must(book.GetRows("Explained"))),
		}
		if len(sheets[true]) != result.Open || len(sheets[false]) != result.Explained {
			t.Fatalf("got %d open and %d explained, want %d and %d",
				len(sheets[true]), len(sheets[false]), result.Open, result.Explained)
		}
		for _, want := range result.Differences {
			got := sheets[want.Open][0]
			sheets[want.Open] = sheets[want.Open][1:]
			expect(t, got["Difference id"]+got["Kind"]+got["Verdict"], want.ID+want.Kind+want.Verdict)
			for source, text := range want.Values {
				if want.Kind != "format" { // each is shown in its own format
					expect(t, got[source], forXML.Replace(text))
				}
			}
		}
	})
}
