package sqldb

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Cell is a value to be written: its text, and what that means. With no meaning, it is text or null.
type Cell struct {
	Text  []byte
	Value table.Value
}

// parameter returns a cell for a column that was made for its kind. The server
// converts text without a float in between.
func (cell Cell) parameter(kind Kind) any {
	switch {
	case cell.Value.Kind == table.Empty && (len(cell.Text) == 0 || kind != Text):
		return nil
	case kind == Text:
		return string(cell.Text)
	case kind == Bool:
		return bytes.EqualFold(cell.Value.Text, []byte("true"))
	case kind == Number && !bytes.ContainsAny(cell.Text, "eE"):
		return string(bytes.TrimSpace(cell.Text)) // with the zeros of 1.50
	}
	return string(cell.Value.Text)
}

// holding is what a column that exists can hold.
type holding uint8

const (
	// unknown types are written as text, and read back to see what the server made of it.
	unknown holding = iota
	texts
	// narrowTexts are in a code page, and are read back unless they are ASCII.
	narrowTexts
	numbers
	dates
	instants
	times
	booleans
	bitFields
	binaries
	// anything is a column of SQLite that makes a number of whatever looks like one.
	anything
)

var typeHoldings = map[holding]string{
	texts: "TEXT VARCHAR BPCHAR CITEXT CHAR TINYTEXT MEDIUMTEXT LONGTEXT NVARCHAR NCHAR NTEXT",
	numbers: "INT2 INT4 INT8 TINYINT SMALLINT MEDIUMINT INT BIGINT YEAR " +
		"DECIMAL NUMERIC MONEY SMALLMONEY FLOAT4 FLOAT8 FLOAT DOUBLE REAL",
	dates:    "DATE TIMESTAMP DATETIME DATETIME2 SMALLDATETIME",
	instants: "TIMESTAMPTZ DATETIMEOFFSET",
	times:    "TIME",
	booleans: "BOOL BIT",
	binaries: "BYTEA BINARY VARBINARY IMAGE TINYBLOB BLOB MEDIUMBLOB LONGBLOB",
}

func (d *Dialect) holding(c Column) holding {
	switch {
	case d == SQLite && sqliteKeepsText(c.Type):
		return texts
	case d == SQLite:
		return anything
	case d == Postgres && (c.Separator != 0 || c.Type == "CHAR" || c.Type == "BIT" && c.Precision != 1):
		return unknown
	case d == MySQL && c.Type == "TIMESTAMP":
		return instants
	case d == MySQL && c.Type == "BIT" && c.Precision > 1:
		return bitFields
	case d == SQLServer && (c.Type == "VARCHAR" || c.Type == "CHAR" || c.Type == "TEXT"):
		return narrowTexts
	}
	for holds, names := range typeHoldings {
		if strings.Contains(" "+names+" ", " "+c.Type+" ") {
			return holds
		}
	}
	return unknown
}

// slot is a column that exists, and the field that goes into it.
type slot struct {
	Column
	dialect *Dialect
	holds   holding
	kind    Kind
	// fillsNull is set if the server would put a value of its own in the place of a null.
	fillsNull bool
	// unconfirmed has the hashes of the texts that are still to be read back.
	unconfirmed map[uint64]struct{}
}

// fit returns a cell in a form that leaves the server nothing to guess, or else
// says why the column would not give it back as the same value.
func (s *slot) fit(cell Cell, parser *table.Parser) (any, error) {
	text := bytes.TrimSpace(cell.Text)
	switch {
	case cell.Value.Kind == table.Empty && (len(cell.Text) == 0 || len(text) == 0 && s.holds != texts):
		if s.fillsNull {
			return nil, errors.New("must have a value, and the row has none; fill it in a rule, or let the column be null")
		}
		return nil, nil
	case s.holds == texts && s.kind != Bool && s.kind != Text:
		return cell.parameter(s.kind), nil
	case s.holds <= narrowTexts:
		s.expect(cell.Text)
		return string(cell.Text), nil
	case s.dialect == Postgres && s.isEndless(string(text)):
		return string(text), nil
	}
	value := cell.Value
	// Text, such as a code, may go where it comes back letter for letter.
	verbatim := value.Kind == table.Text || value.Kind == table.Empty
	if verbatim {
		value = parser.Value(&table.Reading{Booleans: s.holds == booleans}, table.Cell{Bytes: text})
	}
	sent, ok := s.convert(cell, value, parser)
	if !ok || verbatim && !s.spells(value, string(text)) {
		return nil, s.misfit(cell, value)
	}
	if written, _ := sent.(string); s.dialect.rounds(s.Column, written) {
		return nil, fmt.Errorf("is too coarse for %s, and would round it; widen it, or round the values in a rule",
			words.Quote(string(text)))
	}
	return sent, nil
}

// isEndless reports whether text is one of PostgreSQL's names for what is no number or date.
func (s *slot) isEndless(text string) bool {
	if s.holds == numbers {
		return text == "NaN" || text == "Infinity" || text == "-Infinity"
	}
	return (s.holds == dates || s.holds == instants) && (text == "infinity" || text == "-infinity")
}

// convert returns a value as the server is to get it, and whether the column holds its kind.
func (s *slot) convert(cell Cell, value table.Value, parser *table.Parser) (any, bool) {
	text := string(value.Text)
	switch {
	case value.Kind == table.Bool:
		return s.truth(strings.EqualFold(text, "true"))
	case s.holds == anything && value.Kind == table.Text:
		dated := strings.Contains(s.Type, "DATE") || strings.Contains(s.Type, "TIME")
		return string(cell.Text), !dated && !sqliteNumber().Match(bytes.TrimSpace(cell.Text))
	case s.holds == anything:
		return text, true
	case s.holds == numbers && value.Kind == table.Number:
		twoDigitYear := s.Type == "YEAR" && len(text) != len("2006")
		return Cell{cell.Text, value}.asNumber(s.Scale > 0 || s.Type == "NUMERIC"), !twoDigitYear
	case s.holds == bitFields:
		n, err := strconv.ParseInt(text, 10, 64) // of a text, MySQL would store the bytes
		return n, err == nil && n >= 0 && value.Kind == table.Number
	case s.holds == dates && value.Kind == table.Number && len(text) == len("YYYYMMDD") && !strings.Contains(text, "."):
		return s.moment(parser.AsDate(value))
	case s.holds == dates || s.holds == instants:
		return s.moment(value)
	}
	return text, s.holds == times && value.Kind == table.Time
}

// truth is convert for a boolean. Where there are none, tieout's own tables have 1 and 0.
func (s *slot) truth(truth bool) (any, bool) {
	if s.dialect == Postgres && s.Type == "BIT" {
		if truth {
			return "1", true
		}
		return "0", true
	}
	return truth, s.holds == booleans || s.holds == anything || s.dialect == MySQL && s.Type == "TINYINT"
}

// asNumber keeps the zeros of 1.50 if they are wanted. A column of integers refuses 1.0.
func (cell Cell) asNumber(withZeros bool) string {
	text := bytes.TrimSpace(cell.Text)
	if zeros, ok := bytes.CutPrefix(text, cell.Value.Text); ok && withZeros && len(bytes.Trim(zeros, ".0")) == 0 {
		return string(text)
	}
	return string(cell.Value.Text)
}

// moment is convert for a date. A server would drop an offset, or assume one.
func (s *slot) moment(value table.Value) (any, bool) {
	text, instant := strings.CutSuffix(string(value.Text), "Z")
	switch {
	case instant && s.dialect != MySQL: // which takes no offset, and whose session is in UTC
		text += "Z"
	case s.dialect == SQLServer && len(text) == len(time.DateOnly) && s.Type != "DATE":
		text += "T00:00:00" // without this, the login's language says which number is the month
	}
	return text, value.Kind == table.Date && instant == (s.holds == instants)
}

// spells reports whether the column gives a value back as a text.
func (s *slot) spells(value table.Value, text string) bool {
	back := string(value.Text)
	switch {
	case value.Kind == table.Text || value.Kind == table.Bool:
		return true
	case value.Kind != table.Number:
	case s.holds == dates:
		return false
	case s.dialect == Postgres && s.Type == "NUMERIC" && s.Precision == 0:
		back = Cell{[]byte(text), value}.asNumber(true)
	case (s.Type == "NUMERIC" || s.Type == "DECIMAL") && s.Scale > 0:
		whole, fraction, _ := strings.Cut(back, ".")
		back = whole + "." + fraction + strings.Repeat("0", max(0, s.Scale-len(fraction)))
	}
	return back == text
}

// misfit says why a cell does not go into the column. value is what it could be read as.
func (s *slot) misfit(cell Cell, value table.Value) error {
	cause, remedy := "would not give back %s as it is", "make it a column of text, or convert the values in a rule"
	zoned := bytes.HasSuffix(value.Text, []byte("Z"))
	switch {
	case s.holds == binaries:
		cause, remedy = "holds bytes, and tieout has only the text %s", "make it a column of text"
	case value.Kind == table.Date && s.holds == dates && zoned:
		cause, remedy = "has no time zone, and would drop that of %s", "give it one, or convert the values in a rule"
	case value.Kind == table.Date && s.holds == instants && !zoned:
		cause, remedy = "has a time zone, and %s has none", "use a type without one, or add the offset in a rule"
	case value.Kind != table.Text:
	case s.holds == dates || s.holds == instants || strings.Contains(s.Type, "DATE"):
		cause = "holds dates, and %s is not known to be one"
		remedy = "give its source a date_order if it is, and otherwise make it a column of text"
	case s.holds == numbers || s.holds == anything:
		cause = "holds numbers, and %s is a code, or not known to be a number"
		remedy = "make it a column of text, convert the values in a rule, or say whether the source has a decimal_comma"
	}
	return fmt.Errorf("is of the type %s, which %s; %s",
		strings.ToLower(s.Type), fmt.Sprintf(cause, words.Quote(string(cell.Text))), remedy)
}
