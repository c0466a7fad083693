package database

import (
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

func TestARepeatedHourIsNotGuessed(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	trino := classify(sqldb.Trino, sqldb.Column{Type: "TIMESTAMP WITH TIME ZONE"})
	oracle := classify(sqldb.Oracle, sqldb.Column{Type: "TIMESTAMPTZ"})
	for text, ambiguous := range map[string]bool{
		"2024-10-26T23:59:59Z": false, "2024-10-27T00:00:00Z": true, "2024-10-27T01:59:59Z": true,
		"2024-10-27T02:00:00Z": false,
		"2024-03-31T00:30:00Z": false, "2024-03-31T01:30:00Z": false, // the clocks went forward
	} {
		at, _ := time.Parse(time.RFC3339, text)
		if _, err := new(speller).fromValue(&trino, at.In(berlin)); (err != nil) != ambiguous {
			t.Errorf("%s from Trino: %v", text, err)
		}
		if cell, err := new(speller).fromValue(&oracle, at.In(berlin)); err != nil || string(cell.Bytes) != text {
			t.Errorf("Oracle sends the instant itself: got %s, %v, want %s", cell.Bytes, err, text)
		}
	}
}

func TestSQLServerSeeksSpellingsInUnicode(t *testing.T) {
	for test := range strings.SplitSeq(unusual(sqldb.SQLServer, "[k]"), " OR ") {
		if !strings.HasPrefix(test, "CAST([k] AS NVARCHAR(MAX)) COLLATE ") {
			t.Errorf("%s would see question marks for non-Latin text", test)
		}
	}
}
