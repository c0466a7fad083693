package database

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

// trinoItems have a type, a value in SQL and as the server sends it, and its cell.
var trinoItems = []struct {
	declared, literal string
	sent              any
	want              string
}{
	{"VARBINARY", "X'00ff'", "AP8=", "text:00ff"},
	{
		"TIMESTAMP(3) WITH TIME ZONE",
		"TIMESTAMP '2024-02-29 10:00:00.120 Europe/Berlin'",
		"2024-02-29 10:00:00.120 Europe/Berlin",
		"date:2024-02-29T09:00:00.12Z",
	},
	{
		"TIMESTAMP(0) WITH TIME ZONE",
		"TIMESTAMP '2024-02-29 10:00:00 -02:00'",
		"2024-02-29 10:00:00 -02:00",
		"date:2024-02-29T12:00:00Z",
	},
	{"TIME(3) WITH TIME ZONE", "TIME '10:00:00.500 +02:00'", "10:00:00.500+02:00", "text:10:00:00.5+02:00"},
	{"TIMESTAMP(3)", "TIMESTAMP '2024-02-29 10:00:00.000'", "2024-02-29 10:00:00.000", "date:2024-02-29T10:00:00"},
	{"DECIMAL(5, 2)", "1.5", "1.50", "number:1.50"},
	{"DOUBLE", "1e10", json.Number("1.0E10"), "number:10000000000"},
	{"REAL", "0.1", json.Number("0.1"), "number:0.1"},
	{"CHAR(3)", "'a'", "a  ", "text:a"},
	{"VARCHAR", "'AP8='", "AP8=", "text:AP8="},
}

func TestItemsOfTrinoArraysAreDecoded(t *testing.T) {
	for _, item := range trinoItems {
		c := classify(sqldb.Trino, sqldb.Column{Type: "ARRAY(" + item.declared + ")"})
		cell, err := new(speller).fromValue(&c, []any{item.sent})
		if got := cell.Type.String() + ":" + string(cell.Bytes); err != nil || got != item.want {
			t.Errorf("%s: got %s, %v, want %s", item.declared, got, err, item.want)
		}
	}
}

func TestTrinoSpellsAnItemLikeACell(t *testing.T) {
	s := server{url: optionalTrino(t)}
	for _, item := range trinoItems {
		value := "CAST(" + item.literal + " AS " + item.declared + ")"
		row := s.rows(t, strings.ReplaceAll("SELECT @, ARRAY[@], ARRAY[ARRAY[@, NULL], ARRAY[@]]", "@", value))[0]
		_, text, _ := strings.Cut(item.want, ":")
		nested := strings.ReplaceAll(`list:[["@",null],["@"]]`, "@", text)
		if row[0] != item.want || row[1] != item.want || row[2] != nested {
			t.Errorf("%s: got %q, want %s", value, row, item.want)
		}
	}
	repeated := Options{URL: s.url, Query: "SELECT ARRAY[TIMESTAMP '2024-10-27 02:30:00 Europe/Berlin']"}
	wantError(t, repeated, "came twice")
}

func TestTrinoLosesNoDigitsOfATime(t *testing.T) {
	s := server{url: optionalTrino(t)}
	const fine = "'2024-02-29 10:00:00.123456789012"
	for _, value := range []string{
		"TIMESTAMP " + fine + "'",
		"TIMESTAMP " + fine + " UTC'",
		"TIME '10:00:00.1234567891'",
		"ARRAY[TIMESTAMP " + fine + " UTC']",
	} {
		wantError(t, Options{URL: s.url, Query: "SELECT " + value}, "finer than a nanosecond")
	}
	row := s.rows(t, "SELECT TIMESTAMP '2024-02-29 10:00:00.123456789', ARRAY[TIMESTAMP "+fine+"']")[0]
	if !strings.HasSuffix(row[0], ".123456789") || !strings.HasSuffix(row[1], ".123456789012") {
		t.Errorf("got %q", row)
	}
}

func optionalTrino(t *testing.T) string {
	url := os.Getenv("TIEOUT_TEST_TRINO")
	if url == "" {
		t.Skip("TIEOUT_TEST_TRINO is not set")
	}
	return url
}
