package database

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
)

// kind is how a column's values are read, and how keys are sought in it.
type kind uint8

const (
	other   kind = iota // read as the driver gives it
	dynamic             // SQLite: each value has its own type
	text
	padded // CHAR
	longText
	integer
	decimal
	money // in the server's local spelling
	single
	double
	boolean
	bits
	date
	timestamp
	instant
	clock
	zonedClock
	uuid
	binary
	variant
)

// typeNames gives each server's names for the types of each kind.
var typeNames = map[*sqldb.Dialect]map[kind]string{
	sqldb.Postgres: {
		text:       "TEXT,VARCHAR,NAME,ENUM,CITEXT",
		padded:     "BPCHAR",
		integer:    "INT2,INT4,INT8",
		decimal:    "NUMERIC",
		money:      "MONEY",
		single:     "FLOAT4",
		double:     "FLOAT8",
		boolean:    "BOOL",
		bits:       "BIT",
		date:       "DATE",
		timestamp:  "TIMESTAMP",
		instant:    "TIMESTAMPTZ",
		clock:      "TIME",
		zonedClock: "TIMETZ",
		uuid:       "UUID",
		binary:     "BYTEA",
	},
	sqldb.MySQL: {
		text:      "VARCHAR,TINYTEXT,TEXT,MEDIUMTEXT,LONGTEXT,ENUM,SET",
		padded:    "CHAR",
		longText:  "JSON",
		integer:   "TINYINT,SMALLINT,MEDIUMINT,INT,BIGINT,YEAR",
		decimal:   "DECIMAL",
		single:    "FLOAT",
		double:    "DOUBLE",
		bits:      "BIT",
		date:      "DATE",
		timestamp: "DATETIME",
		instant:   "TIMESTAMP",
		clock:     "TIME",
	},
	sqldb.SQLServer: {
		text:      "VARCHAR,NVARCHAR",
		padded:    "CHAR,NCHAR",
		integer:   "TINYINT,SMALLINT,INT,BIGINT",
		decimal:   "DECIMAL,MONEY,SMALLMONEY",
		single:    "REAL",
		date:      "DATE",
		timestamp: "SMALLDATETIME,DATETIME,DATETIME2",
		instant:   "DATETIMEOFFSET",
		clock:     "TIME",
		uuid:      "UNIQUEIDENTIFIER",
		variant:   "SQL_VARIANT",
	},
	// These are the driver's names. Its NCHAR is VARCHAR2, and a DATE holds a time too.
	sqldb.Oracle: {
		text:      "NCHAR,VARCHAR",
		padded:    "CHAR",
		decimal:   "NUMBER",
		timestamp: "DATE,TIMESTAMP,TIMESTAMPDTY",
		instant:   "TIMESTAMPTZ,TIMESTAMPTZ_DTY,TIMESTAMPELTZ,TIMESTAMPLTZ_DTY",
	},
	sqldb.Trino: {
		text:       "VARCHAR",
		padded:     "CHAR",
		integer:    "TINYINT,SMALLINT,INTEGER,BIGINT",
		decimal:    "DECIMAL,NUMBER",
		single:     "REAL",
		date:       "DATE",
		timestamp:  "TIMESTAMP",
		instant:    "TIMESTAMP WITH TIME ZONE",
		clock:      "TIME",
		zonedClock: "TIME WITH TIME ZONE",
		uuid:       "UUID",
	},
}

// column is a column of a result.
type column struct {
	sqldb.Column
	kind kind
	// wallClock is set if a time with a zone arrives as what that zone's clocks showed.
	wallClock bool
	// item describes the items of a Trino array.
	item *column
}

func classify(dialect *sqldb.Dialect, c sqldb.Column) column {
	if dialect == sqldb.SQLite {
		return column{Column: c, kind: dynamic}
	}
	for kind, names := range typeNames[dialect] {
		if strings.Contains(","+names+",", ","+c.Type+",") {
			if kind == bits && c.Precision == 1 {
				kind = boolean
			}
			return column{Column: c, kind: kind, wallClock: dialect == sqldb.Trino}
		}
	}
	return column{Column: c, kind: other, wallClock: dialect == sqldb.Trino, item: itemColumn(c.Type)}
}
