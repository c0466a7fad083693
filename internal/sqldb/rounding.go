package sqldb

import (
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/words"
)

// rounds reports whether a column would store a value less exactly than it is
// written. Servers do that without a word.
func (d *Dialect) rounds(c Column, text string) bool {
	if d == SQLite {
		return sqliteRounds(c.Type, text)
	}
	switch c.Type {
	case "INT2", "INT4", "INT8", "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "YEAR", "DECIMAL":
		return finerThan(text, c.Scale)
	case "NUMERIC":
		return c.Precision > 0 && finerThan(text, c.Scale)
	case "MONEY", "SMALLMONEY":
		return d == Postgres && finerThan(text, c.Scale) || finerThan(text, 4)
	case "FLOAT4", "REAL":
		return floatRounds(text, 32)
	case "FLOAT8", "FLOAT", "DOUBLE":
		// MySQL's FLOAT is the narrow one, and its floats may have a scale.
		return floatRounds(text, 64) || d == MySQL && (finerThan(text, c.Scale) || c.Type == "FLOAT" && floatRounds(text, 32))
	case "DATE", "SMALLDATETIME", "DATETIME", "DATETIME2", "DATETIMEOFFSET", "TIME", "TIMETZ", "TIMESTAMP", "TIMESTAMPTZ":
		return d.cutsClock(c, text)
	}
	return false
}

// sqliteRounds follows the rules by which a declared type makes numbers of text.
func sqliteRounds(declared, text string) bool {
	whole := strings.Contains(declared, "INT")
	_, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err == nil && (whole || !holdsFloats().MatchString(declared)) {
		return false
	}
	return floatRounds(text, 64)
}

func sqliteKeepsText(declared string) bool {
	return !strings.Contains(declared, "INT") && keepsText().MatchString(declared)
}

var (
	sqliteNumber = words.Pattern(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$`)
	keepsText    = words.Pattern(`CHAR|CLOB|TEXT|BLOB|^$`)
	holdsFloats  = words.Pattern(`REAL|FLOA|DOUB`) //nolint:misspell // SQLite looks for just these letters
	clockParts   = words.Pattern(`(\d+:\d\d)(?::(\d\d)(?:\.(\d+))?)?`)
)

// decimalOf returns a finite number without its idle zeros, or nil.
func decimalOf(text string) *apd.Decimal {
	n, _, err := apd.NewFromString(strings.TrimSpace(text))
	if err != nil || n.Form != apd.Finite {
		return nil
	}
	n.Reduce(n)
	return n
}

func finerThan(text string, places int) bool {
	n := decimalOf(text)
	return n != nil && !n.IsZero() && -int(n.Exponent) > places
}

// floatRounds reports whether a number would be read back from a float as another.
func floatRounds(text string, bits int) bool {
	n := decimalOf(text)
	if n == nil {
		return false
	}
	f, err := strconv.ParseFloat(n.String(), bits)
	return err != nil || n.Cmp(decimalOf(strconv.FormatFloat(f, 'e', -1, bits))) != 0
}

func (d *Dialect) cutsClock(c Column, text string) bool {
	parts := clockParts().FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	fraction := strings.TrimRight(parts[3], "0")
	switch {
	case c.Type == "DATE":
		return strings.Trim(parts[0], "0:.") != ""
	case c.Type == "SMALLDATETIME":
		return strings.Trim(parts[2], "0") != "" || fraction != ""
	case c.Type == "DATETIME" && d == SQLServer: // It counts in 300ths of a second.
		return len(fraction) > 3 || len(fraction) == 3 && fraction[2] != '3' && fraction[2] != '7'
	}
	return len(fraction) > c.Scale
}
