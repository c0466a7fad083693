package xmlfeed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

func readText(xml, records string) (*table.Table, error) {
	open := func() (io.Reader, error) { return strings.NewReader(xml), nil }
	return Read(context.Background(), open, table.Origin{File: "f.xml"}, Options{Records: records})
}

var flattenings = []struct{ why, records, want string }{
	{
		"attributes and children, nested ones dotted",
		`<r id="1"><issuer><name>A</name></issuer><price currency="EUR">9</price></r>`,
		"id|issuer.name|price.currency|price / 1|A|EUR|9",
	},
	{"a late field is a column, and so is an empty one", `<r><a>1</a><e/></r><r><b>2</b></r>`, "a|e|b / 1|| / ||2"},
	{
		"an empty block is no column of its own",
		`<r><issuer/></r><r><issuer> <name>A</name> </issuer></r>`,
		"issuer.name /  / A",
	},
	{"an attribute and a child of one name", `<r id="1"><id>2</id></r>`, "@id|id / 1|2"},
	{
		"one name in two namespaces",
		`<r xmlns:a="urn:a" xmlns:b="urn:b"><a:id>1</a:id><b:id>2</b:id></r>`,
		"a:id|b:id / 1|2",
	},
	{
		"two namespaces without prefixes",
		`<r><id xmlns="urn:a">1</id><id xmlns="urn:b">2</id><id>3</id></r>`,
		"{urn:a}id|{urn:b}id|id / 1|2|3",
	},
	{"one namespace under two prefixes", `<r><a:id xmlns:a="u">1</a:id></r><r><id xmlns="u">2</id></r>`, "id / 1 / 2"},
	{"a dot in a name is not nesting", `<r><a.b>1</a.b><a><b>2</b></a></r>`, `"a.b"|a.b / 1|2`},
	{"nil is empty", `<r xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><a i:nil="true"/><b>1</b></r>`, "a|b / |1"},
	{"a record's own text", `<r code="USD">1.1</r>`, "code|r / USD|1.1"},
	{"text beside children is kept", `<r><p>a <b>x</b>c</p></r>`, "p.b|p / x|a <b/>c"},
	{
		"its pieces keep their places",
		`<r><n>1<br/>25</n></r><r><n>12<br/><br/>5</n></r><r><n><br/>125</n></r><r><n>125<br/></n></r>`,
		`n.br|n / |1<br/>25 / ["",""]|12<br/><br/>5 / |<br/>125 / |125`,
	},
	{
		"a type is named by its namespace",
		`<r xmlns:a="u" xsi:type="a:T"/><r xmlns="u" xsi:type="T"/><r xmlns:a="v" xsi:type="a:T"/><r xsi:type="T"/>` +
			`<r xsi:type="b:T"/>`,
		"type / {u}T / {u}T / {v}T / T / b:T",
	},
	{"what is nil and yet filled says both", `<r><a xsi:nil="1">5</a></r>`, "a|a.nil / 5|true"},
	{
		"an empty block in a list leaves its mark",
		`<r><leg><i/></leg><leg><i><n>x</n></i></leg></r><r><leg/><leg><i><n>x</n></i></leg><leg n="1"/></r>`,
		`leg.i.n|leg.n / ["","x"]| / ["","x",null]|["",null,"1"]`,
	},
	{
		"lists stay parallel",
		`<r><call><date>d1</date></call><call><date>d2</date><price>"2"</price></call><call><date>d3</date>` +
			`<price/></call></r>`,
		`call.date|call.price / ["d1","d2","d3"]|[null,"\"2\"",""]`,
	},
	{
		"a list keeps its length",
		`<r><t>a</t><t/></r><r><t/><t> </t></r><r><t>a</t><t>b</t></r>`,
		`t / ["a",""] / ["",""] / ["a","b"]`,
	},
	{"a wrapper adds no depth", `<r><calls><call n="1"/><call n="2"/></calls></r>`, `calls.call.n / ["1","2"]`},
	{
		"nested repeats keep their parents",
		`<r><leg><cf>1</cf><cf>2</cf></leg><leg><cf>3</cf></leg></r><r><leg><cf>1</cf></leg><leg><cf>2</cf>` +
			`<cf>3</cf></leg></r><r><leg><cf>1</cf><cf>2</cf></leg><leg/></r>`,
		`leg.cf / [["1","2"],"3"] / ["1",["2","3"]] / [["1","2"],""]`,
	},
}

func TestFlattening(t *testing.T) {
	for _, c := range flattenings {
		if got := nestedtest.Dump(readText("<feed>"+c.records+"</feed>", "/feed/r")); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

const (
	two   = `<bond><isin>A</isin></bond><bond><isin>B</isin></bond>`
	calls = `<call date="1"/><call date="2"/><call date="3"/>`
)

var findings = []struct{ why, xml, path, want, note string }{
	{why: "plain", xml: `<x>` + two + `</x>`, want: "isin / A / B", note: "the records are /x/bond;"},
	{
		why: "a header, even with repeats, is named",
		xml: `<x at="1"><fileHeader><to n="1"/><to n="2"/><to n="3"/></fileHeader><vendor>V</vendor><body>` +
			`<bonds count="2">` + two + `</bonds></body><trailer>2</trailer></x>`,
		want: "isin / A / B",
		note: "/x: /x/@at, /x/fileHeader/to/@n, /x/fileHeader/to[2]/@n",
	},
	{
		why:  "children outnumber the records",
		xml:  `<x><bond><isin>A</isin>` + calls + `</bond><bond><isin>B</isin></bond></x>`,
		want: `isin|call.date / A|["1","2","3"] / B|`,
	},
	{
		why:  "an identifier makes a record of a would-be group",
		xml:  `<x><bond isin="A">` + calls + `</bond><bond isin="B"/></x>`,
		want: `isin|call.date / A|["1","2","3"] / B|`,
	},
	{
		why:  "one record",
		xml:  `<feed><header><v>1</v></header><bond><isin>A</isin><issuer><n>I</n></issuer></bond></feed>`,
		want: "isin|issuer.n / A|I",
	},
	{
		why:  "one record of one block",
		xml:  `<x><bond><status>A</status><terms><n>I</n></terms></bond></x>`,
		want: "status|terms.n / A|I",
	},
	{
		why:  "one record with a list",
		xml:  `<x><bond><isin>A</isin>` + calls + `</bond></x>`,
		want: `isin|call.date / A|["1","2","3"]`,
	},
	{
		why:  "one record under its plural",
		xml:  `<bonds><bond><name>A</name>` + calls + `</bond></bonds>`,
		want: `name|call.date / A|["1","2","3"]`,
	},
	{why: "the root is the record", xml: `<bond><isin>A</isin><cpn>1</cpn></bond>`, want: "isin|cpn / A|1"},
	{why: "none", xml: `<feed><header><v>1</v></header><bonds count="0"/></feed>`, note: "it has no records"},
	{why: "bare values", xml: `<x><isin>A</isin><isin>B</isin></x>`, want: "isin / A / B"},
	{
		why:  "batches",
		xml:  `<x><batch>` + two + `</batch><batch><bond><isin>C</isin></bond></batch></x>`,
		want: "isin / A / B / C",
	},
	{
		why:  "groups give their attributes, even when empty",
		xml:  `<x><day on="1">` + two + `</day><day on="2"/></x>`,
		want: "on|isin / 1|A / 1|B / 2|",
	},
	{
		why:  "one group is read as many are",
		xml:  `<x><day date="9">` + calls + `</day></x>`,
		want: "day.date|date / 9|1 / 9|2 / 9|3",
	},
	{
		why:  "groups give their labels",
		xml:  `<x><group><desk>1</desk>` + two + `</group><group><desk>2</desk>` + two + `</group></x>`,
		want: "desk|isin / 1|A / 1|B / 2|A / 2|B",
	},
	{
		why:  "named groups",
		xml:  `<x><added>` + two + `</added><removed><bond><isin>C</isin></bond></removed></x>`,
		want: "group|isin / added|A / added|B / removed|C",
	},
	{
		why:  "fields stay with their row",
		xml:  `<data><row><f n="a">1</f><f n="b">2</f></row><row><f n="a">3</f></row></data>`,
		want: `f.n|f / ["a","b"]|["1","2"] / a|3`,
	},
	{
		why:  "two kinds",
		xml:  `<x>` + two + calls + `</x>`,
		want: "f.xml: the records could be any of /x/bond (2), /x/call (3); choose with --records PATH",
	},
	{
		why:  "one of a second kind",
		xml:  `<x>` + two + `<swap><isin>C</isin></swap></x>`,
		want: "f.xml: the records could be any of /x/bond (2), /x/swap (1); choose with --records PATH",
	},
	{
		why:  "a header or a record",
		xml:  `<x><a>1</a><b>1</b><c>1</c>` + calls + `</x>`,
		want: "f.xml: the records could be any of /x (1), /x/call (3); choose with --records PATH",
	},

	{
		why:  "a path chooses",
		xml:  `<p:x>` + two + calls + `</p:x>`,
		path: "/q:x/bond/",
		want: "isin / A / B",
		note: "leaves out: /x/call (3)",
	},
	{why: "a bare name", xml: `<x><y>` + two + calls + `</y></x>`, path: "call", want: "date / 1 / 2 / 3"},
	{
		why:  "a label after its records is named",
		xml:  `<x><g><d>1</d>` + two + `</g><g>` + two + `<d>2</d></g></x>`,
		path: "bond",
		want: "d|isin / 1|A / 1|B / |A / |B",
		note: ": /x/g[2]/d",
	},
	{
		why:  "a wrong path",
		xml:  `<x>` + two + `</x>`,
		path: "/x/bnod",
		want: "f.xml: there are no records at /x/bnod; set --records to one of /x/bond (2)",
	},
	{
		why:  "a wrong root",
		xml:  `<x/>`,
		path: "/feed/bond",
		want: "f.xml: there are no records at /feed/bond; set --records to one of /x (1)",
	},
	{why: "a right path on an empty day", xml: `<x><vendor>V</vendor></x>`, path: "/x/bond", note: "it has no records"},
}

func TestFindingTheRecords(t *testing.T) {
	for _, c := range findings {
		feed, err := readText(c.xml, c.path)
		if got := nestedtest.Dump(feed, err); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		} else if err == nil && !strings.Contains(strings.Join(note.Texts(feed.Notes), "\n"), c.note) {
			t.Errorf("%s: notes %q lack %q", c.why, feed.Notes, c.note)
		}
	}
}

func TestTheEnvelope(t *testing.T) {
	for _, c := range []struct{ why, xml, path, want string }{
		{
			why: "values, but no declarations",
			xml: `<x xmlns="u" xsi:schemaLocation="s" at="1"><header><ccy>USD</ccy><to>a</to><to>b</to><test/></header>` +
				`note` + two + `<count>2</count></x>`,
			want: "/x/@at=1 /x/count=2 /x/header/ccy=USD /x/header/test= /x/header/to=a /x/header/to[2]=b /x/text()=note",
		},
		{why: "what rows carry is in the rows", xml: `<x><day on="1">` + two + `</day><day on="2"/></x>`},
		{
			why:  "a group with no record",
			xml:  `<x><g on="1"><d>a</d>` + two + `</g><g on="2"><d>b</d></g></x>`,
			path: "bond",
			want: "/x/g[2]/@on=2 /x/g[2]/d=b",
		},
		{
			why:  "other records are left out by naming these, and a header is not",
			xml:  `<x><static><ccy>USD</ccy>` + calls + `</static><swaps><swap n="1"/></swaps>` + two + `</x>`,
			path: "bond",
			want: "/x/static/ccy=USD",
		},
	} {
		if got := nestedtest.Outside(readText(c.xml, c.path)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

func TestManyValuesUnderOnePathAreOne(t *testing.T) {
	read := func(last string) string {
		codes := strings.Repeat("<c>1</c>", 1000) + last
		return nestedtest.Outside(readText("<x><header><ccy>USD</ccy>"+codes+"</header>"+two+"</x>", ""))
	}
	got := read("<c>1</c><c>2</c>")
	if !strings.HasPrefix(got, "/x/header/c=1,002 values with the hash ") || !strings.HasSuffix(got, "/ccy=USD") {
		t.Error(got)
	}
	if got == read("<c>2</c><c>1</c>") {
		t.Error("the hash misses a change of order")
	}
}

func TestAttributeDefaults(t *testing.T) {
	const records = `]><f><r id="1"><p>5</p></r><r id="2" ccy="JPY"><p>6</p></r><r id="3"><p>7</p></r></f>`
	for dtd, want := range map[string]string{
		`<!ATTLIST r id ID #REQUIRED ccy (USD|JPY) 'USD'> <!ATTLIST r ccy CDATA "EUR">`: "id|ccy|p / 1|USD|5 / " +
			"2|JPY|6 / 3|USD|7",
		`<!ATTLIST p u CDATA #FIXED "a&gt;b"><!-- <!ATTLIST p v CDATA "1"> -->`: "id|p.u|p|ccy / 1|a>b|5| / " +
			"2|a>b|6|JPY / 3|a>b|7|",
		`<!ENTITY % d '<!ATTLIST r ccy CDATA "USD">'> %d;`: "f.xml:1: the DTD may give attributes defaults",
		`<!ATTLIST r %d;>`: "f.xml:1: the DTD may give attributes defaults",
	} {
		if got := nestedtest.Dump(readText("<!DOCTYPE f ["+dtd+records, "")); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", dtd, got, want)
		}
	}
}

func TestWhatFollowsTheSampleCounts(t *testing.T) {
	many := strings.Repeat(two, sampleElements)
	for _, c := range []struct {
		why, xml, want string
		passes         int
	}{
		{"an ordinary feed is read once", `<x>` + many + many + `</x>`, "[isin] 40000", 1},
		{"a second group", `<x><old>` + many + `</old><new>` + two + `</new></x>`, "[group isin] 20002", 2},
		{"a second kind", `<x>` + many + calls + `</x>`, "could be any of", 1},
	} {
		var readers []*strings.Reader
		feed, err := Read(t.Context(), func() (io.Reader, error) {
			readers = append(readers, strings.NewReader(c.xml))
			return readers[len(readers)-1], nil
		}, table.Origin{}, Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(feed.Names(), len(nestedtest.Rows(feed)))
		}
		passes := len(slices.DeleteFunc(readers, func(r *strings.Reader) bool { return r.Len() > 0 }))
		if !strings.Contains(got, c.want) || passes != c.passes {
			t.Errorf("%s: got %s in %d full passes", c.why, got, passes)
		}
	}
}

func TestRowsHaveTheirLinesAndTypes(t *testing.T) {
	feed, err := readText("<x>\r\n<r>\r\n<a>1</a></r>\r\n\r\n<r\r\n><a>1</a><a>2</a></r></x>", "")
	if err != nil {
		t.Fatal(err)
	}
	rows := nestedtest.Rows(feed)
	got := fmt.Sprint(rows[0].Line, rows[0].Cells[0].Type, rows[1].Line, rows[1].Cells[0].Type)
	if got != "2 untyped 5 list" {
		t.Errorf("got %s", got)
	}
}

func TestRefusals(t *testing.T) {
	var wide strings.Builder
	for i := range table.MaxColumns + 1 {
		fmt.Fprintf(&wide, "<f%d>1</f%[1]d>", i)
	}
	for xml, want := range map[string]string{
		"<x>\n" + two: "f.xml:2: the XML is malformed: it ends before <x> is closed",
		"<x>\n<r a='\xe9'/></x>": "f.xml:2: the text is not valid UTF-8; " +
			"name the file's encoding with --encoding",
		"<x><r a='1'/>\n<r a='1' a='2'/></x>": "f.xml:2: the XML is malformed: an element has the attribute a twice",
		"<x><r>" + wide.String() + "</r></x>": "f.xml:1: there are more columns than the limit",
	} {
		if _, err := readText(xml, ""); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, func() (io.Reader, error) { return strings.NewReader("<x/>"), nil }, table.Origin{}, Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

// values returns the text of a document's leaves and its plain attributes.
func values(xml string) (all []string) {
	s := xmlscan.New(strings.NewReader(xml))
	for last, token := xmlscan.Done, s.Next(); token != xmlscan.Done; last, token = token, s.Next() {
		if token == xmlscan.End && last == xmlscan.Start {
			all = append(all, string(s.Text()))
		}
		for _, attr := range s.Attrs() {
			if name := string(attr.Name); token == xmlscan.Start && name != "xmlns" && !strings.Contains(name, ":") {
				all = append(all, string(attr.Value))
			}
		}
	}
	return all
}

// FuzzFeed checks that every value reaches the table, or its envelope, unless a note says otherwise.
func FuzzFeed(f *testing.F) {
	for _, c := range flattenings {
		f.Add("<feed>"+c.records+"</feed>", "r")
	}
	for _, c := range findings {
		f.Add(c.xml, c.path)
	}
	f.Fuzz(func(t *testing.T, xml, path string) {
		feed, err := readText(xml, path)
		if err != nil {
			return
		}
		have := map[string]bool{}
		for _, row := range nestedtest.Rows(feed) {
			for _, cell := range row.Cells {
				have[string(cell.Bytes)] = true
				if cell.Type != table.TypeList {
					continue
				}
				for list := json.NewDecoder(strings.NewReader(string(cell.Bytes))); ; {
					token, err := list.Token()
					if errors.Is(err, io.EOF) {
						break
					} else if err != nil {
						t.Fatalf("list %s: %v", cell.Bytes, err)
					}
					have[fmt.Sprint(token)] = true
				}
			}
		}
		for _, value := range feed.Outside {
			have[strings.Join(value.Cells, "")] = true
		}
		noted := strings.Contains(fmt.Sprint(feed.Notes), "leaves out") ||
			strings.Contains(fmt.Sprint(feed.Outside), "hash")
		for _, value := range values(xml) {
			if !have[value] && !have[strings.TrimSpace(value)] && strings.TrimSpace(value) != "" && !noted {
				t.Fatalf("%q is missing from %s", value, nestedtest.Dump(feed, nil))
			}
		}
	})
}
