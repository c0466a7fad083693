package database

import (
	"cmp"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

// synonyms are the usual names of the types that have several.
var synonyms = map[string]string{
	"int":               "integer",
	"int2":              "smallint",
	"int4":              "integer",
	"int8":              "bigint",
	"float4":            "real",
	"float8":            "double precision",
	"bool":              "boolean",
	"bpchar":            "char",
	"character":         "char",
	"character varying": "varchar",
}

// families has the types of any server that have a counterpart in others.
var families = map[table.Family]string{
	table.Integers:   "tinyint,smallint,mediumint,integer,bigint",
	table.Decimals:   "numeric,decimal,number",
	table.Floats:     "real,float,double,double precision,ibfloat,ibdouble",
	table.Booleans:   "boolean",
	table.Texts:      "char,nchar,varchar,nvarchar,text,ntext,tinytext,mediumtext,longtext,clob,ocicloblocator",
	table.Binaries:   "bytea,binary,varbinary,blob,tinyblob,mediumblob,longblob,image,raw,ocibloblocator",
	table.Dates:      "date",
	table.Times:      "time",
	table.Timestamps: "timestamp,datetime,datetime2,smalldatetime",
	table.Instants:   "timestamptz,timestamp with time zone,datetimeoffset",
	table.UUIDs:      "uuid,uniqueidentifier",
	table.Documents:  "json,jsonb",
}

var (
	integerBits = map[string]int{"tinyint": 8, "smallint": 16, "mediumint": 24, "integer": 32, "bigint": 64}
	engines     = map[*sqldb.Dialect]string{
		sqldb.Postgres:  "postgres",
		sqldb.MySQL:     "mysql",
		sqldb.SQLServer: "sqlserver",
		sqldb.Oracle:    "oracle",
		sqldb.Trino:     "trino",
		sqldb.SQLite:    "sqlite",
	}
)

// unlimited is the size of a text or a decimal that is declared without one.
const unlimited = "any"

// declaredType returns a column's type. It has no name if the column has none, as in SQLite it need not.
func declaredType(d *sqldb.Dialect, c *column) table.DeclaredType {
	text, isList := strings.CutSuffix(strings.ToLower(c.Declared), "[]")
	name, rest, _ := strings.Cut(text, "(")
	size := strings.ReplaceAll(strings.TrimSuffix(rest, ")"), " ", "")
	name, unsigned := strings.CutSuffix(strings.Join(strings.Fields(name), " "), " unsigned")
	name = cmp.Or(synonyms[name], name)
	if d == sqldb.Oracle && name == "nchar" {
		name = "varchar" // That is the driver's word for VARCHAR2.
	}
	t := table.DeclaredType{Engine: engines[d], Name: name, Family: familyOf(d, c, name), List: isList}
	t.Size = sizeOf(d, t.Family, name, size, unsigned)
	if size != "" {
		t.Name += "(" + size + ")"
	}
	if unsigned {
		t.Name += " unsigned"
	}
	if isList {
		t.Name += "[]"
	}
	return t
}

func familyOf(d *sqldb.Dialect, c *column, name string) table.Family {
	switch {
	case c.kind == boolean, d == sqldb.SQLServer && name == "bit":
		return table.Booleans
	case c.kind == instant:
		return table.Instants
	case c.kind == timestamp:
		return table.Timestamps
	}
	for family, names := range families {
		if strings.Contains(","+names+",", ","+name+",") {
			return family
		}
	}
	return ""
}

// sizeOf returns a size as every engine has it, given what stands in brackets after the name.
func sizeOf(d *sqldb.Dialect, family table.Family, name, stated string, unsigned bool) string {
	switch {
	case d == sqldb.SQLite && (name == "integer" || name == "real" || name == "float"):
		return "" // These hold any width.
	case family == table.Integers:
		return table.IntegerSize(integerBits[name], !unsigned && (d != sqldb.SQLServer || name != "tinyint"))
	case name == "real", name == "ibfloat", name == "float" && d == sqldb.MySQL:
		return "32"
	case family == table.Floats:
		return "64"
	case family == table.Booleans:
		return ""
	case name == "char", name == "nchar", name == "binary":
		return "exactly " + cmp.Or(stated, "1")
	case family == table.Decimals && stated != "" && !strings.Contains(stated, ","):
		return stated + ",0"
	case family == table.Decimals, family == table.Texts:
		return cmp.Or(stated, unlimited)
	}
	return stated
}

// layout returns that of the collected table.
func (c *collector) layout() table.Layout {
	headings := make([]table.Heading, len(c.columns))
	for i := range c.columns {
		column := &c.columns[i]
		headings[i] = table.Heading{Text: column.Name, Place: i + 1, Type: declaredType(c.dialect, column)}
	}
	return table.Layout{Headings: headings}
}
