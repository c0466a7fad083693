package jsonfeed

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
)

// readOn reads on so many workers, however short the text.
func readOn(workers int, text string, o Options) (*table.Table, error) {
	f := &feed{ctx: context.Background(), text: []byte(text), workers: workers, leastPiece: 1}
	return f.read(table.Origin{File: "f.json"}, o)
}

const two = `[{"isin":"A"},{"isin":"B"}]`

var documents = []struct{ why, json, path, want, note string }{
	{why: "an array", json: two, want: "isin / A / B"},
	{why: "an empty array", json: " [ ] "},
	{
		why:  "numbers keep their literal",
		json: `[{"a":1.10,"b":-0,"c":770011223344556677889901,"d":1E+5}]`,
		want: "a|b|c|d / 1.10|-0|770011223344556677889901|1E+5",
	},
	{why: "escapes", json: `[{"\u00e9":"\"\\\/\t\ud83d\ude00 and more é"}]`, want: "é / \"\\/\t😀 and more é"},
	{why: "nested and late fields", json: `[{"i":null,"e":[]},{"i":{"n":"A"},"z":true}]`, want: "e|i.n|z / || / |A|true"},
	{
		why:  "lists stay parallel",
		json: `[{"c":[{"d":1},{"d":2,"p":"x"},{"d":3,"p":null}]}]`,
		want: `c.d|c.p / ["1","2","3"]|[null,"x",null]`,
	},
	{why: "a list of one is plain", json: `[{"t":["a"]},{"t":"a"},{"t":["a",null]}]`, want: `t / a / a / ["a",null]`},
	{
		why:  "a list keeps its length",
		json: `[{"t":[null]},{"t":[""]},{"t":[null,null]},{"t":[]},{"t":["",null]}]`,
		want: `t / [null] / [""] / [null,null] /  / ["",null]`,
	},
	{
		why:  "so does a list of records",
		json: `[{"c":[{"d":1},null]},{"c":[{"d":1},{"d":null}]}]`,
		want: `c.d / ["1",null] / ["1",null]`,
	},
	{
		why:  "an empty object is a value",
		json: `[{"t":{"Credit":{}}},{"t":{"Debit":{}}}]`,
		want: "t.Credit|t.Debit / {}| / |{}",
	},
	{
		why:  "arrays in arrays keep their depth",
		json: `[{"t":[[1,2]]},{"t":[1,2]},{"t":[[1,2],[],[3]]},{"t":[[1],[2]]},{"t":[[]]}]`,
		want: `t / [["1","2"]] / ["1","2"] / [["1","2"],[],["3"]] / [["1"],["2"]] / [[]]`,
	},
	{why: "a dot in a name is not nesting", json: `[{"a.b":1,"a":{"b":2},"":3}]`, want: `"a.b"|a.b|"" / 1|2|3`},
	{
		why:  "names need not be written as before",
		json: `[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"b":  6},{"a":7,"bb":8},{ "\u0061" :9,"b":0}]`,
		want: "a|b|bb / 1|2| / 3|4| / 5|6| / 7||8 / 9|0|",
	},
	{why: "bare values", json: `["A",2]`, want: "value / A / 2"},

	{
		why:  "lines",
		json: "{\"a\":1}\r\n\r\n{\"b\":2}\n{\"c\":3,\"a\":4}\n{\"b\":5}",
		want: "a|b|c / 1|| / |2| / 4||3 / |5|",
	},
	{
		why:  "objects run together, with look-alikes inside",
		json: `{"a":1}{"a":"}{"}{"a":[{"a":1},{"a":2}]}{"a":3}`,
		want: `a|a.a / 1| / }{| / |["1","2"] / 3|`,
	},
	{
		why:  "a cut inside a record",
		json: `[{"a":1},{"a":[{"a":1},{"a":2},{"a":3},{"a":4}]},{"a":5}]`,
		want: `a|a.a / 1| / |["1","2","3","4"] / 5|`,
	},
	{why: "arrays run together", json: two + "\n" + two, want: "isin / A / B / A / B"},
	{why: "a header row", json: `[["a","b","a","c"],[1,[2,3],4],[5]]`, want: `a|b|a|c / 1|["2","3"]|4| / 5|||`},
	{why: "a header row alone", json: `[["a","b"]]`, want: "a|b"},
	{why: "lines of arrays", json: "[\"a\",\"b\"]\n[1,2]\n", want: "a|b / 1|2"},
	{why: "a header beside the rows", json: `{"data":[["x",1],["y",2]],"columns":["a","b"]}`, want: "a|b / x|1 / y|2"},

	{
		why:  "an envelope",
		json: `{"meta":{"links":[{"a":1}]},"data":{"base":"x","bonds":` + two + `},"errors":[]}`,
		want: "isin / A / B",
		note: "the records are /data/bonds; --records chooses others",
	},
	{
		why:  "an envelope around much text",
		json: `{"d":{"n":"` + strings.Repeat("x", largeValue) + `","e":{"bonds":` + two + `}}}`,
		want: "isin / A / B",
	},
	{why: "an envelope with many fields", json: `{"a":1,"b":2,"c":3,"results":` + two + `}`, want: "isin / A / B"},
	{why: "an envelope with an id", json: `{"id":1,"data":` + two + `}`, want: "isin / A / B"},
	{why: "an empty envelope", json: `{"count":0,"vendor":"V","bonds":[]}`},
	{
		why:  "keyed",
		json: `{"a":{"n":1},"b":{"n":2,"calls":` + two + `},"c":null}`,
		want: `key|n|calls.isin / a|1| / b|2|["A","B"] / c||`,
	},
	{why: "keyed, with its own key", json: `{"data":{"X1":{"key":1}}}`, want: "_key|key / X1|1"},
	{why: "one object", json: `{"name":"A","issuer":{"n":"I"},"tags":[]}`, want: "name|issuer.n|tags / A|I|"},
	{why: "one object with a list", json: `{"id":7,"legs":` + two + `}`, want: `id|legs.isin / 7|["A","B"]`},
	{why: "one object in an envelope", json: `{"status":"ok","data":{"n":1}}`, want: "n / 1"},
	{
		why:  "two kinds",
		json: `{"bonds":` + two + `,"x":{"swaps":[{"n":1}]}}`,
		want: "f.json: the records could be any of /bonds (2), /x/swaps (1); choose with --records PATH",
	},
	{
		why:  "a header or a record",
		json: `{"a":1,"b":2,"c":3,"legs":` + two + `}`,
		want: "f.json: the records could be any of / (1), /legs (2); choose with --records PATH",
	},

	{
		why:  "a path chooses",
		json: `{"d":{"x":[{"n":1}],"y":` + two + `}}`,
		path: "/d/y",
		want: "isin / A / B",
		note: "leaves out: /d/x (1)",
	},
	{
		why:  "a dotted path, in each page",
		json: `{"d":{"y":` + two + `}}{"d":{"y":[{"isin":"C"}]}}`,
		path: "d.y",
		want: "isin / A / B / C",
	},
	{
		why:  "a path through arrays",
		json: `[{"on":1,"y":` + two + `},{"y":null}]`,
		path: "y",
		want: "on|isin / 1|A / 1|B",
	},
	{why: "a path to the top", json: `{"a":1,"y":` + two + `}`, path: "/", want: `a|y.isin / 1|["A","B"]`},
	{
		why:  "a wrong path",
		json: `{"bonds":` + two + `}`,
		path: "bnods",
		want: "f.json: there are no records at bnods; set --records to one of /bonds (2)",
	},
}

func TestDocumentsOnAnyNumberOfWorkers(t *testing.T) {
	for _, c := range documents {
		for workers := 1; workers < 9; workers++ {
			feed, err := readOn(workers, c.json, Options{Records: c.path})
			if got := nestedtest.Dump(feed, err); got != c.want {
				t.Errorf("%s, on %d:\n got %s\nwant %s", c.why, workers, got, c.want)
				break
			}
			if err == nil && !strings.Contains(strings.Join(note.Texts(feed.Notes), "\n"), c.note) {
				t.Errorf("%s: notes %q lack %q", c.why, feed.Notes, c.note)
				break
			}
		}
	}
}

func TestTheEnvelope(t *testing.T) {
	for _, c := range []struct{ why, json, path, want string }{
		{
			why:  "every value has a path of its own",
			json: `{"meta":{"n":2,"n":3,"a/b":null,"to":[[1],{}]},"data":` + two + `,"errors":[]}`,
			want: `/errors=[] /meta/"a/b"=null /meta/n=2 /meta/n[2]=3 /meta/to[1][1]=1 /meta/to[2]={}`,
		},
		{why: "a header is no envelope", json: `{"columns":["a"],"data":[[1]]}`},
		{
			why:  "other records are left out by naming these, and a header is not",
			json: `{"x":{"ccy":"USD","swaps":[{"n":1}]},"parties":{"from":{"n":1},"to":{"n":2}},"bonds":` + two + `}`,
			path: "bonds",
			want: "/parties/from/n=1 /parties/to/n=2 /x/ccy=USD",
		},
		{why: "a group with no records", json: `{"p":1,"y":` + two + `}{"p":2,"y":[]}`, path: "y", want: "/[2]/p=2"},
	} {
		if got := nestedtest.Outside(readOn(3, c.json, Options{Records: c.path})); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

func TestOneLineIsOneRecord(t *testing.T) {
	if got := nestedtest.Dump(readOn(1, `{"legs":`+two+`}`, Options{Lines: true})); got != `legs.isin / ["A","B"]` {
		t.Errorf("got %s", got)
	}
}

func TestLinesTypesAndProgress(t *testing.T) {
	const text = "\n{\"a\":1}\n{\"a\":\"1\"}\n{\"a\":true}\n\n{\"a\":[1,\n2]}\n{\"a\":null}\n"
	for workers := 1; workers < 5; workers++ {
		var progress table.Progress
		feed, err := readOn(workers, text, Options{Progress: &progress})
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintln(progress.Bytes())
		for _, row := range nestedtest.Rows(feed) {
			got += fmt.Sprint(row.Line, row.Cells[0].Type, ",")
		}
		if want := fmt.Sprintln(len(text), len(text)) + "2 number,3 text,4 boolean,6 list,8 untyped,"; got != want {
			t.Errorf("on %d: got %q, want %q", workers, got, want)
		}
	}
}

var refusals = map[string]string{
	"":                                   "f.json:1: the JSON ends where an object or array should be",
	"[{\"a\":1},\n{\"a\":2}":             `f.json:2: the JSON ends where "," or "]" should be`,
	"{\"a\":1}\n{\"a\":1}\n{\"a\":\"x":   "f.json:3: the JSON ends where a closing quote should be",
	"{\"a\":1}\n{\"a\":01}\n{\"a\":nil}": `f.json:2: the JSON is malformed: '1' stands where "," or "}" should be`,
	"[{\"a\":1},\n]":                     "f.json:2: the JSON is malformed: ']' stands where a value should be",
	`[{"a":NaN}]`:                        "f.json:1: the JSON is malformed: 'N' stands where a value should be",
	`[{"a":1}] x`: "f.json:1: the JSON is malformed: 'x' stands where the end of the " +
		"text should be",
	"[{\"a\":1,\n\"\\u0061\":2}]":           `f.json:2: an object has two members named "a"`,
	"{\"A1\":{\"n\":1},\n\"A1\":{\"n\":2}}": `f.json:2: an object has two members named "A1"`,
	"[\n{\"a\":\"caf\xe9\"}]": "f.json:2: the text is not valid UTF-8; " +
		"name the file's encoding with --encoding",
	"[\x00]\x00":                 "f.json:1: the text is not valid UTF-8",
	`[{"a":"\ud83d"}]`:           `f.json:1: a \u escape gives only half`,
	`[[1,2],[3,4]]`:              "f.json:1: the records are arrays, so the first must name the columns",
	"[[\"a\"],\n[1,2]]":          "f.json:2: a row has more than the header's 1 values",
	strings.Repeat(`{"a":`, 101): "f.json:1: the nesting is deeper than the limit",
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		for _, workers := range []int{1, 4} {
			if _, err := readOn(workers, text, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q on %d: got %v, want %s", text, workers, err, want)
			}
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, []byte(two), table.Origin{}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
