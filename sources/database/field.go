package database

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/typed"
)

// Field is a column as SQL that tells what reading it would give. Every
// expression is null where the column is, and no text has a collation.
type Field struct {
	// Declared is the server's name for its type.
	Declared string
	// Two fields with the same Storage give the same cell if Stored is the same.
	// It is empty for a type that nothing is known about.
	Storage, Stored string
	// Text is the bytes of the cell, if SQL can write them. Where that is only
	// sometimes so, Exact says when.
	Text, Exact string
	// Shortest is Text without the zeros at the end of a number, or a time of midnight.
	Shortest string
	// Scaled is set if two values of its type can be equal and written differently.
	Scaled bool

	// Type is that of the cells that meet the condition Usual. It is empty for
	// text, any of which may spell a number or a date.
	Type  table.Type
	Usual string
	// Whole is the column, if it holds integers. Addend is what adds up exactly
	// to its usual cells, if there is such a number.
	Whole, Addend string
	// Float is the column and FloatType its type, if it holds binary floats.
	Float, FloatType string

	// Only is the item of a list of one, which is read as that item. Elements are
	// those of the other lists, once Unnest follows the source after FROM.
	Only, Elements *Field
	Unnest         string
}

// Cell returns the cell for a value of Text, exact or not.
func (f *Field) Cell(text string) table.Cell {
	cell := table.Cell{Bytes: []byte(text), Type: table.TypeText}
	if f.Float != "" {
		bits := 64
		if f.FloatType == "REAL" {
			bits = 32
		}
		if number, err := strconv.ParseFloat(text, bits); err == nil {
			cell.Bytes, cell.Type = typed.Float(nil, number, bits)
		}
	}
	if f.Holds(cell.Bytes) {
		cell.Type = f.Type
	}
	return cell
}

// Holds reports whether text is of the kind that the usual cells are.
func (f *Field) Holds(text []byte) bool {
	value := new(table.Parser).Value(&table.Reading{Booleans: true}, table.Cell{Bytes: text})
	return f.Usual != "" && f.Type == typeOfKind[value.Kind]
}

var typeOfKind = map[table.Kind]table.Type{
	table.Text:   table.TypeText,
	table.Number: table.TypeNumber,
	table.Date:   table.TypeDate,
	table.Time:   table.TypeDate,
	table.Bool:   table.TypeBool,
}

func fieldOf(d *sqldb.Dialect, c column, name string) Field {
	var f Field
	element, isArray := strings.CutPrefix(c.Type, "ARRAY(")
	switch {
	case c.Separator != 0:
		c.Separator = 0
		f = listField(d, c, name, "cardinality(%[1]s) = 1 AND array_ndims(%[1]s) = 1", "%[1]s[array_lower(%[1]s, 1)]")
		f.Stored = name
	case d == sqldb.Postgres:
		f = postgresField(c, name)
	case isArray:
		element, _, _ = strings.Cut(strings.TrimSuffix(element, ")"), "(")
		if item := classify(d, sqldb.Column{Type: element}); item.kind == text || item.kind == integer {
			f = listField(d, item, name, "cardinality(%s) = 1", "element_at(%s, 1)")
			f.Stored = "json_format(CAST(" + name + " AS JSON))"
		}
	default:
		f = trinoField(c, name)
	}
	if f.Shortest == "" {
		f.Shortest = f.Text
	}
	if f.Stored == "" {
		f.Stored = f.Text
	}
	f.Declared = c.Type
	return f
}

func listField(d *sqldb.Dialect, element column, name, isSingle, first string) Field {
	isSingle = fmt.Sprintf(isSingle, name)
	first = fmt.Sprintf(first, name)
	only := fieldOf(d, element, fmt.Sprintf("(CASE WHEN %s THEN %s END)", isSingle, first))
	each := fieldOf(d, element, "tieout_list.tieout_element")
	if each.Text == "" || each.Exact != "" || element.Type == "OTHER" {
		return Field{}
	}
	// An array of no elements is read as an empty cell, and not as a list.
	several := fmt.Sprintf("NOT (%s AND %s IS NOT NULL) AND cardinality(%s) > 0", isSingle, first, name)
	return Field{
		Storage:  "list of " + each.Storage + element.Type,
		Type:     table.TypeList,
		Usual:    several,
		Only:     &only,
		Elements: &Field{Type: table.TypeText, Text: each.Text},
		Unnest:   fmt.Sprintf("CROSS JOIN unnest(CASE WHEN %s THEN %s END) AS tieout_list (tieout_element)", several, name),
	}
}

func textField(text string) Field { return Field{Storage: "text", Text: text, Type: table.TypeText} }

// typedField is a field whose every value is usual.
func typedField(storage string, kind table.Type, name, text string) Field {
	return Field{Storage: storage, Type: kind, Text: text, Usual: name + " IS NOT NULL"}
}

// floatField is for a server that writes a float as a decimal that gives it back.
// No two decimals of up to 15 digits, or 6, are one float, so such text is what
// reading gives. So are the digits of longer text, except that programs disagree
// on large floats and on small powers of two, which are therefore not usual.
func floatField(d *sqldb.Dialect, bits int, name, text string) Field {
	f := Field{Type: table.TypeNumber, Text: text, Float: name, FloatType: "DOUBLE PRECISION"}
	length, limit := 16, "1e15"
	if bits == 32 {
		f.FloatType, length, limit = "REAL", 7, "1e6"
	}
	f.Storage = f.FloatType
	f.Exact = d.Matches(text, fmt.Sprintf(`0|-?[0-9][0-9.]{1,%d}|-?[1-9]|NaN|-?Infinity`, length-1))
	const usual = "(CASE WHEN %[1]s BETWEEN 1e-3 AND %[2]s THEN TRUE" +
		" WHEN %[1]s BETWEEN 1e-9 AND 1e-3 THEN %[1]s <> power(2, round(ln(%[1]s) / ln(2)))" +
		" WHEN %[1]s = 0 THEN %[3]s = '0' ELSE FALSE END)"
	f.Usual = fmt.Sprintf(usual, "abs("+name+")", limit, text)
	return f
}

func postgresField(c column, name string) Field {
	d := sqldb.Postgres
	plain := func(expression string) string { return "(" + expression + `::text COLLATE "C")` }
	var f Field
	switch c.kind {
	case text, padded:
		return textField(plain(name))
	case binary:
		return textField(plain("encode(" + name + ", 'hex')"))
	case integer:
		f = typedField("integer", table.TypeNumber, name, plain(name))
		f.Whole, f.Addend = name, name
	case money:
		name = "(" + name + "::numeric)"
		fallthrough
	case decimal:
		f = typedField("decimal", table.TypeNumber, name, plain(name))
		f.Usual = fmt.Sprintf("(abs(%[1]s) < 1e100 AND scale(%[1]s) < 100)", name)
		f.Shortest = plain("trim_scale(" + name + ")")
		f.Scaled = true
		f.Addend = name
	case single, double:
		f = floatField(d, c.floatBits(), name, plain(name))
		f.Addend = name + "::text::numeric"
	case boolean:
		name = "(" + name + " = '1')"
		f = typedField("boolean", table.TypeBool, name, plain(name))
	case date, timestamp, instant:
		f = typedField(c.Type, table.TypeDate, name, plain(name))
		f.Usual = fmt.Sprintf("(%[1]s >= '0001-01-01' AND %[1]s < '10000-01-01')", name)
		if c.kind != date {
			f.Text = fmt.Sprintf("(CASE WHEN %s THEN replace(replace(%s, ' ', 'T'), '+00', 'Z') ELSE %[2]s END)",
				f.Usual, f.Text)
			f.Shortest = d.Replace(f.Text, `T00:00:00\z`, "")
		}
	case clock:
		f = typedField(c.Type, table.TypeDate, name, plain(name))
	case uuid:
		f = typedField(c.Type, table.TypeText, name, plain(name))
	case zonedClock:
		f = typedField(c.Type, table.TypeText, name, "")
	default:
		// A cast may not write what the server sends, and a row of nulls IS NULL without being one.
		return textField(plain(fmt.Sprintf("(CASE WHEN num_nulls(%[1]s) = 0 THEN concat(%[1]s) END)", name)))
	}
	f.Stored = name
	return f
}

func trinoField(c column, name string) Field {
	d := sqldb.Trino
	cast := "CAST(" + name + " AS VARCHAR)"
	// The driver keeps nine digits of a second.
	moment := func(text string, length int) string {
		cut := fmt.Sprintf("substr(replace(%s, ' ', 'T'), 1, %d)", text, length+len(".123456789"))
		return d.Replace(cut, `(?:([.][0-9]*[1-9])0*|[.]0*)\z`, "$1")
	}
	var f Field
	switch {
	case c.kind == text || c.Type == "UNKNOWN":
		return textField(cast)
	case c.kind == padded:
		return textField("rtrim(" + cast + ", ' ')")
	case c.Type == "JSON":
		return textField("json_format(" + name + ")")
	case c.Type == "VARBINARY":
		return textField("lower(to_hex(" + name + "))")
	case c.kind == integer:
		f = typedField("integer", table.TypeNumber, name, cast)
		f.Whole, f.Addend = name, "CAST("+name+" AS DECIMAL(38))"
	case c.Type == "DECIMAL":
		f = typedField(fmt.Sprint("decimal ", c.Scale), table.TypeNumber, name, cast)
		f.Addend = name
		if c.Scale > 0 {
			f.Shortest = "rtrim(rtrim(" + cast + ", '0'), '.')"
		}
	case c.kind == single || c.Type == "DOUBLE":
		// A cast would round, and no decimal type has room for the sum.
		written := d.Replace(fmt.Sprintf("IF(%[1]s IS NOT NULL, format('%%s', %[1]s))", name), `[.]0\z`, "")
		f = floatField(d, c.floatBits(), name, written)
		f.Stored = fmt.Sprintf("to_hex(to_ieee754_%d(%s))", c.floatBits(), name)
	case c.Type == "BOOLEAN":
		f = typedField(c.Type, table.TypeBool, name, cast)
	case c.kind == date:
		f = typedField(c.Type, table.TypeDate, name, cast)
	case c.kind == timestamp:
		f = typedField(c.Type, table.TypeDate, name, moment(cast, len("2006-01-02T15:04:05")))
		f.Shortest = d.Replace(f.Text, `T00:00:00\z`, "")
	case c.kind == instant:
		inUTC := "replace(CAST(at_timezone(" + name + ", 'UTC') AS VARCHAR), ' UTC')"
		f = typedField(c.Type, table.TypeDate, name, "("+moment(inUTC, len("2006-01-02T15:04:05"))+" || 'Z')")
	case c.kind == clock:
		f = typedField(c.Type, table.TypeDate, name, moment(cast, len("15:04:05")))
	case c.kind == uuid || c.Type == "IPADDRESS":
		f = textField(cast)
	case c.kind == zonedClock || strings.HasPrefix(c.Type, "INTERVAL"):
		f = typedField(c.Type, table.TypeText, name, "")
		f.Stored = cast
	case strings.HasPrefix(c.Type, "MAP(") || strings.HasPrefix(c.Type, "ROW("):
		f = typedField(c.Type, table.TypeText, name, "")
		f.Stored = "json_format(CAST(" + name + " AS JSON))"
	}
	return f
}
