package database

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

type storedValue struct{ declared, literal, want, why string }

var storedValues = map[string][]storedValue{
	"postgres": {
		{"numeric", "-123456789012345678901234567890.10", "number:-123456789012345678901234567890.10", "no float holds it"},
		{"numeric", "'NaN'", "text:NaN", "it is no number"},
		{"int8", "-9223372036854775807", "number:-9223372036854775807", "no float holds it"},
		{"money", "'-1234.50'", "number:-1234.50", "the server writes -$1,234.50"},
		{"money", "'0.05'", "number:0.05", "the point is put back among zeros"},
		{"float4", "0.1", "number:0.1", "widened, it would be 0.10000000149"},
		{"float8", "1e23", "number:1e+23", "the server writes 9.999999999999999e+22"},
		{"float8", "'-Infinity'", "text:-Infinity", "it is no number"},
		{"bool", "false", "boolean:false", "the server writes f"},
		{"bit(1)", "B'1'", "boolean:true", "one bit is a flag"},
		{"bit(3)", "B'010'", "text:010", "more are a string of digits"},
		{"char(5)", "' a'", "text: a", "padding is not part of the value"},
		{"text", "''", "text:", "empty text is not null"},
		{"text", "NULL", "untyped:", "null is not empty text"},
		{"date", "'2024-02-29'", "date:2024-02-29", "ISO"},
		{"date", "'0044-03-15 BC'", "text:0044-03-15 BC", "it must not equal the year 44"},
		{"timestamp", "'-infinity'", "text:-infinity", "it is no date"},
		{"timestamp", "'2024-02-29 10:00:00.120'", "date:2024-02-29T10:00:00.12", "it has no zone"},
		{"timestamptz", "'2024-02-29 10:00:00+02'", "date:2024-02-29T08:00:00Z", "the server's zone plays no part"},
		{"time", "'24:00'", "date:24:00:00", "it is not midnight of the same day"},
		{"timetz", "'10:00+02'", "text:10:00:00+02:00", "it must not equal a time without a zone"},
		{"interval", "'1 day 2 hours'", "text:1 day 02:00:00", "one style, whatever the server's"},
		{"uuid", "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", "text:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "lower case"},
		{"jsonb", `'{"a":1.50}'`, `text:{"a": 1.50}`, "as the server writes it"},
		{"bytea", `'\x00ff'`, "text:00ff", "hex"},
		{
			"text[]",
			`ARRAY['a "b"', NULL, 'NULL', '', 'c,\d', NULL]`,
			`list:["a \"b\"",null,"NULL","","c,\\d",null]`,
			"quotes and nulls survive",
		},
		{"int[]", "'[0:1][1:1]={{1},{2}}'", `list:[["1"],["2"]]`, "bounds go, and dimensions stay"},
		{
			"timestamptz[]",
			"'{2024-01-01 00:00+01,infinity}'",
			`list:["2023-12-31T23:00:00Z","infinity"]`,
			"elements are spelled like cells",
		},
		{"mood[]", "'{up,down}'", `list:["up","down"]`, "a user's type has no fixed number"},
		{"price[]", "'{1.50}'", "number:1.50", "a list of one is its item, as in a feed"},
		{"box[]", "'{(1,1),(0,0);(2,2),(0,0)}'", `list:["(1,1),(0,0)","(2,2),(0,0)"]`, "boxes have their own separator"},
		{"int[]", "'{}'", "text:", "no items is not null"},
	},
	"mariadb": {
		{
			"decimal(40,2)",
			"-12345678901234567890123456789012.10",
			"number:-12345678901234567890123456789012.10",
			"no float holds it",
		},
		{"decimal(6,2) zerofill", "0.5", "number:0.50", "0000.50 would be a code"},
		{"int(6) zerofill", "42", "number:42", "000042 would be a code"},
		{"bigint unsigned", "18446744073709551615", "number:18446744073709551615", "it is past int64"},
		{"float", "1234567.5", "number:1234567.5", "the text protocol gives 1234570"},
		{"double", "0.1e0 + 0.2e0", "number:0.30000000000000004", "every digit"},
		{"bit(1)", "1", "boolean:true", "one bit is a flag"},
		{"bit(8)", "1", "number:1", "it has the same bytes as a flag"},
		{"boolean", "2", "number:2", "it is only a TINYINT"},
		{"year", "2024", "number:2024", "it is no date"},
		{"char(5)", "'a  '", "text:a", "padding is not part of the value"},
		{"varchar(5) character set latin1", "'é'", "text:é", "the server converts it"},
		{"text", "''", "text:", "empty text is not null"},
		{"text", "NULL", "untyped:", "null is not empty text"},
		{"blob", "''", "text:", "empty bytes are not null"},
		{"varchar(5) collate utf8mb4_bin", "'ab'", "text:ab", "a binary collation is still text"},
		{"json", `'{"a":1}'`, `text:{"a":1}`, "as stored"},
		{"enum('a','b')", "'b'", "text:b", "the label, not the index"},
		{"varbinary(4)", "x'00ff'", "text:00ff", "hex"},
		{"date", "'0000-00-00'", "text:0000-00-00", "it is neither a date nor null"},
		{"datetime(3)", "'2024-02-29 10:00:00'", "date:2024-02-29T10:00:00", "it has no zone"},
		{"timestamp(6) null", "FROM_UNIXTIME(86400.5)", "date:1970-01-02T00:00:00.5Z", "the server's zone plays no part"},
		{"time(2)", "'838:59:50'", "date:838:59:50", "elapsed time"},
		{"time", "'-01:00:00'", "text:-01:00:00", "it is no time of day"},
	},
	"sqlite": {
		{"datetime", "'2024-02-29 10:00:00.500'", "text:2024-02-29 10:00:00.500", "the driver would make it an instant"},
		{"date", "20240229", "number:20240229", "a value has its own type"},
		{"integer", "'n/a'", "text:n/a", "a value has its own type"},
		{"integer", "9223372036854775807", "number:9223372036854775807", "no float holds it"},
		{"real", "0.1", "number:0.1", "shortest"},
		{"real", "9e999", "text:Infinity", "it is no number"},
		{"text", "'007'", "text:007", "a code"},
		{"text", "''", "text:", "empty text is not null"},
		{"blob", "x''", "text:", "empty bytes are not null"},
		{"blob", "x'00ff'", "text:00ff", "hex"},
		{"", "NULL", "untyped:", "null is not empty text"},
	},
}

func TestTypes(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		if s.kind == "postgres" {
			s.exec("CREATE TYPE mood AS ENUM ('up', 'down'); CREATE DOMAIN price AS numeric")
		}
		var columns, literals []string
		for i, c := range storedValues[s.kind] {
			columns = append(columns, fmt.Sprintf("c%d %s", i, c.declared))
			literals = append(literals, c.literal)
		}
		s.exec(fmt.Sprintf("CREATE TABLE stored (%s); INSERT INTO stored VALUES (%s)",
			strings.Join(columns, ","), strings.Join(literals, ",")))
		row := s.rows(t, "SELECT * FROM stored")[0]
		for i, c := range storedValues[s.kind] {
			if row[i] != c.want {
				t.Errorf("%s %s: got %s, want %s, because %s", c.declared, c.literal, row[i], c.want, c.why)
			}
		}
	})
}

// These are the values that the drivers' sources say they give, for servers that the tests do not run.
func TestDriverValues(t *testing.T) {
	tokyo := time.Date(2024, 2, 29, 8, 0, 0, 0, time.FixedZone("", 9*60*60))
	for _, c := range []struct {
		dialect   *sqldb.Dialect
		declared  string
		value     any
		want, why string
	}{
		{
			sqldb.SQLServer,
			"UNIQUEIDENTIFIER",
			[]byte("\x99\xbc\xee\xa0\x0b\x9c\xf8\x4e\xbb\x6d\x6b\xb9\xbd\x38\x0a\x11"),
			"text:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
			"three groups are backwards",
		},
		{sqldb.SQLServer, "MONEY", []byte("-12.5000"), "number:-12.5000", "it comes as bytes, like binary"},
		{sqldb.SQLServer, "VARBINARY", []byte("12"), "text:3132", "it comes as bytes, like a decimal"},
		{sqldb.SQLServer, "REAL", float64(float32(0.1)), "number:0.1", "the driver widens it"},
		{sqldb.SQLServer, "DATETIMEOFFSET", tokyo, "date:2024-02-28T23:00:00Z", "an instant"},
		{sqldb.SQLServer, "TIME", tokyo, "date:08:00:00", "its date is made up"},
		{
			sqldb.Oracle,
			"NUMBER",
			"0.10000000000000000000000000000000000001",
			"number:0.10000000000000000000000000000000000001",
			"it comes as text",
		},
		{sqldb.Oracle, "DATE", tokyo, "date:2024-02-29T08:00:00", "its zone is made up, and its time is not"},
		{sqldb.Oracle, "TIMESTAMPLTZ_DTY", tokyo, "date:2024-02-28T23:00:00Z", "an instant"},
		{sqldb.Oracle, "CHAR", "a  ", "text:a", "padding"},
		{sqldb.Trino, "DATE", tokyo, "date:2024-02-29", "its time is made up"},
		{sqldb.Trino, "ARRAY(VARCHAR)", []any{[]any{"a"}, nil}, `list:[["a"],null]`, "nesting stays"},
	} {
		s := speller{}
		column := classify(c.dialect, sqldb.Column{Type: c.declared})
		cell, err := s.fromValue(&column, c.value)
		if got := fmt.Sprintf("%s:%s", cell.Type, cell.Bytes); got != c.want || err != nil {
			t.Errorf("%s: got %s, %v; want %s, because %s", c.declared, got, err, c.want, c.why)
		}
	}
}
