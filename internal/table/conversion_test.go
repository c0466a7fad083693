package table

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestConversions(t *testing.T) {
	deep := strings.Repeat("[", 2*maxDocumentDepth) + "1" + strings.Repeat("]", 2*maxDocumentDepth)
	for _, c := range []struct {
		conversion Conversion
		// classes are equal within, and unequal between.
		classes [][]string
	}{
		{Conversion{As: AsBoolean}, [][]string{
			{
				"true", "1", "1.0", "t", "T", "Y", " yes", "TRUE",
				"WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "Ja", "oui",
			},
			{"false", "0", "f", "N", "No", "FALSCH", "FAUX", "FALSO", "ONWAAR", "nein", "nee", "Non"},
			{"2", "2.0"}, {"-1"}, {"maybe"}, {"Maybe"}, {""},
		}},
		{Conversion{As: AsNumber}, [][]string{
			{"7", "007", "+7", "+007.00", "0007+", "0.7E1"}, {"-7", "-007", "007-"}, {"0", "000", "-00", "+0"},
			{"3000", "30E2"}, {"+-7"}, {"--7"}, {"+"}, {"07A"}, {"7A"}, {"2026-01-02"}, {"02026-01-02"},
			{"012345678901234567890123", "12345678901234567890123"}, {"12345678901234567890124"},
		}},
		{Conversion{As: AsFloat32}, [][]string{
			{"0.1", "0.10000000149011612"}, {"0.10000001"}, {"3.1415927", "3.141592653589793"}, {"0", "-0.0"},
			{"1.0e-60"}, {"1.0e+60"}, {"1.1e+60"}, {"NaN"},
		}},
		{Conversion{As: AsJSON}, [][]string{
			{`{"a": 1, "b": [2, "é/"]}`, "{\n\"b\":[2.0,\"\\u00e9\\/\"],\"\\u0061\":1e0}"},
			{`{"a": "1", "b": [2, "é/"]}`}, {`{"a": 1, "b": ["é/", 2]}`}, {`{"a":1}`}, {`{"a":2,"a":1}`},
			{`{"a":1,"b":null}`}, {`[12345678901234567890]`}, {`[12345678901234567891]`}, {`"\ud800"`}, {`"\ud801"`},
			{`{a: 1}`}, {`{a:1}`}, {`null`}, {""}, {`{}`, `{ }`}, {`[]`}, {`"x"`}, {`x`}, {`" x"`}, {`1e999`}, {deep},
			{`["a,b"]`}, {`["a","b"]`}, {`["a\",\"b"]`},
		}},
		{Conversion{As: AsJSON, AnyOrder: true}, [][]string{
			{`{"a":[1,{"b":[3,2]}]}`, `{"a":[{"b":[2,3]},1]}`}, {`{"a":[1,1,{"b":[3,2]}]}`},
		}},
		{Conversion{As: AsList}, [][]string{{"a,b", `["a", "b"]`, "{a,b}"}, {"b,a"}}},
		{Conversion{AnyOrder: true}, [][]string{
			{"a,b c,10", `["b c", 10.0, "a"]`, `{10,a,"b c"}`, "10; a; b c", "b c|a|10", "['a', 'b c', 10]"},
			{"a,a,b c,10"}, {"a,b c"}, {"a", "{a}", `["a"]`}, {"", "{}", "[]"}, {"{a,NULL}", `[null,"a"]`}, {`{a,"NULL"}`},
			{`{"a,b",c}`, "c;a,b"}, {"a,b,c"}, {"[[1,2],[3,4]]", "{{3,4},{1,2}}"}, {"[[2,1],[3,4]]"},
			{`[{"x":1,"y":2},{}]`, `[{}, {"y":2,"x":1}]`}, {`{"x":1,"y":2}`}, {`["[\"a\",\"b\",\"c\"]"]`}, {deep}, {"{"},
		}},
		{Conversion{As: AsNumber, AnyOrder: true}, [][]string{{"007,+8", "[8,7]"}, {"7,9"}}},
		{Conversion{Clock: "Europe/Berlin"}, [][]string{
			{"2026-01-15 13:00", "2026-01-15T12:00Z"}, {"2026-07-15", "2026-07-14T22:00Z"}, {"2026-01-15 12:00"},
		}},
	} {
		var parser Parser
		reading := Reading{Conversion: c.conversion}
		value := func(text string) Value { return parser.Value(&reading, Cell{Bytes: []byte(text)}) }
		for i, class := range c.classes {
			for j, other := range c.classes {
				for _, text := range other {
					if a, b := value(class[0]), value(text); a.Equal(b) != (i == j) {
						t.Errorf("%+v: %s is %s, and %s is %s", c.conversion, class[0], a.Text, text, b.Text)
					}
				}
			}
		}
	}
}

func TestTimesInZones(t *testing.T) {
	const berlin, london = "Europe/Berlin", "Europe/London"
	for _, c := range []struct {
		why          string
		a, b         string
		aZone, bZone Zone
		equal        bool
	}{
		{"winter", "2026-01-15T12:00Z", "2026-01-15 13:00", "", berlin, true},
		{"summer", "2026-07-15T12:00Z", "2026-07-15 13:00", "", berlin, false},
		{"an offset", "2026-07-15T12:00Z", "2026-07-15 17:30", "", "+05:30", true},
		{"the first of the repeated hour", "2026-10-25T00:30Z", "2026-10-25 02:30", "", berlin, true},
		{"the second", "2026-10-25T01:30Z", "2026-10-25 02:30", "", berlin, true},
		{"both repeated", "2026-10-25 01:30", "2026-10-25 02:30", london, berlin, true},
		{"offsets tell the two apart", "2026-10-25T00:30Z", "2026-10-25T01:30Z", "", berlin, false},
		{"the skipped hour never was", "2026-03-29T01:30Z", "2026-03-29 02:30", "", berlin, false},
		{"nor an hour before", "2026-03-29T00:30Z", "2026-03-29 02:30", "", berlin, false},
		{"the zone of one source says nothing of another", "2026-01-15T12:00Z", "2026-01-15 13:00", berlin, "", false},
		{"one zone leaves clock times alone", "2026-01-15 13:00", "2026-01-15 13:00", "", berlin, true},
		{"two do not", "2026-01-15 13:00", "2026-01-15 13:00", "UTC", berlin, false},
		{"a date has no zone", "2026-01-15", "2026-01-15", "UTC", berlin, true},
		{"and equals its midnight", "2026-01-15", "2026-01-15 00:00", "UTC", berlin, true},
		{"which beside an instant is local", "2026-01-14T23:00Z", "2026-01-15", "", berlin, true},
	} {
		var parser Parser
		cells := []Zoned{{Cell{Bytes: []byte(c.a)}, c.aZone}, {Cell{Bytes: []byte(c.b)}, c.bZone}}
		values := []Value{parser.Value(&Reading{}, cells[0].Cell), parser.Value(&Reading{}, cells[1].Cell)}
		parser.Place(values, cells)
		if parser.AllEqual(values) != c.equal {
			t.Errorf("%s: got %s and %s", c.why, values[0].Text, values[1].Text)
		}
	}
	for _, text := range []string{"", "Local", "Berlin", "+25:00", "../etc"} {
		if _, err := ParseZone(text); err == nil {
			t.Errorf("%q is taken for a zone", text)
		}
	}
}

func TestTolerancesOfTime(t *testing.T) {
	for _, c := range []struct {
		tolerance, a, b string
		allowed         bool
	}{
		{"2d", "2026-12-05", "2026-12-03", true},
		{"2d", "2026-12-05 00:00:01", "2026-12-03", false},
		{"1ms", "2026-12-05 10:00:00.123456", "2026-12-05 10:00:00.123", true},
		{"1ms", "2026-12-05 10:00:00.124001", "2026-12-05 10:00:00.123", false},
		{"1.5h", "10:00", "11:30", true},
		{"5m", "10:00", "10:05:01", false},
		{"1s", "2026-12-05T10:00Z", "2026-12-05T10:00", false},
		{"100000d", "0001-01-01", "9999-12-31", false},
		{"2d", "5", "6", false},
		{"2", "2026-12-05", "2026-12-04", false},
	} {
		tolerance, err := ParseTolerance(c.tolerance)
		if err != nil {
			t.Fatal(err)
		}
		var parser Parser
		value := func(text string) Value { return parser.Value(&Reading{}, Cell{Bytes: []byte(text)}) }
		if tolerance.Allows([]Value{value(c.a), value(c.b)}) != c.allowed {
			t.Errorf("%+v", c)
		}
	}
	for _, text := range []string{"d", "-1d", "2w", "1d%", "999999999d", "0.0000001ms"} {
		if _, err := ParseTolerance(text); err == nil {
			t.Errorf("%q is taken for a tolerance", text)
		}
	}
}

// FuzzConversions holds that JSON keeps its meaning in its one spelling, and that no text breaks a conversion.
func FuzzConversions(f *testing.F) {
	seeds := []string{`{"b":[1.50,"\u00e9",{}],"a":null}`, `{a,"b\"c",{1,NULL}}`, "b;a|c", "['x', 2]", "+007-"}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var parser Parser
		for as := range As(len(asNames)) {
			for _, anyOrder := range []bool{false, true} {
				reading := Reading{Conversion: Conversion{As: as, AnyOrder: anyOrder, Clock: "Europe/Berlin", Zone: "UTC"}}
				value := parser.Value(&reading, Cell{Bytes: text})
				if as != AsJSON || !json.Valid(text) {
					continue
				}
				again := parser.Value(&reading, Cell{Bytes: value.Text})
				if !json.Valid(value.Text) || !again.Equal(value) && !bytes.Contains(value.Text, []byte(`\u000d\u000a`)) {
					t.Fatalf("%s became %s, and then %s", text, value.Text, again.Text)
				}
			}
		}
	})
}
