package statement

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/nested"
)

// ofxEntry is a transaction being read: a booking, a pending one or a trade.
type ofxEntry struct {
	entry
	out *writer
	// kind is the name of its element, and depth the number of aggregates around that.
	kind  string
	depth int
	// groups are the entry and the open aggregates in it.
	groups []ofxGroup
	size   int

	cheque, number, payee string
}

type ofxGroup struct {
	place nested.Place
	field *nested.Field
}

func beginOFXEntry(out *writer, tag *ofxTag, depth int) *ofxEntry {
	out.begin()
	e := &ofxEntry{entry: entry{line: tag.line}, out: out, kind: tag.name, depth: depth}
	e.groups = []ofxGroup{{nested.Record, out.rows.Root}}
	if e.kind == "STMTTRNP" {
		e.status = pending
	}
	if e.isTrade() {
		out.further("trade", e.kind)
	}
	return e
}

func (e *ofxEntry) isTrade() bool {
	return !strings.Contains(e.kind, "STMTTRN") && e.kind != "INVBANKTRAN"
}

func (e *ofxEntry) group() ofxGroup { return e.groups[len(e.groups)-1] }

func (e *ofxEntry) enter(name string) (err error) {
	group := e.group()
	// These only wrap the values that all kinds have, which are to share their columns.
	if name != "STMTTRN" && name != "INVTRAN" && name != "INVBUY" && name != "INVSELL" {
		if group.field, err = group.field.Child([]byte(name), ""); err != nil {
			return err
		}
		group.place, err = e.out.rows.Enter(group.place, group.field)
	}
	e.groups = append(e.groups, group)
	return err
}

func (e *ofxEntry) leave() { e.groups = e.groups[:len(e.groups)-1] }

func (e *ofxEntry) further(name, text string) {
	group := e.group()
	e.out.furtherIn(group.place, group.field, name, text)
}

// value takes a value of the entry. It gets a column of its own unless a common one holds it whole.
func (e *ofxEntry) value(name, text string) error {
	if e.size += len(text); e.size > table.MaxRowBytes {
		return table.ErrRowTooLarge
	}
	var held bool
	var err error
	switch group := e.group(); {
	case group.place == nested.Record:
		held, err = e.ownValue(name, text)
	case group.field.Name == "PAYEE" && name == "NAME":
		e.payee = text
	case group.field.Name == "CURRENCY" && name == "CURSYM": // unlike ORIGCURRENCY, it is that of the amount
		e.currency = text
	}
	if !held {
		e.further(name, text)
	}
	return err
}

func (e *ofxEntry) ownValue(name, text string) (held bool, err error) {
	switch name {
	case "TRNAMT", "TOTAL":
		if e.amount != nil {
			return false, malformed(text, "the entry's only amount")
		}
		if e.kind == "REINVEST" || e.kind == "JRNLFUND" {
			return false, nil // the money stays in the account
		}
		amount, err := ofxAmount(text)
		e.amount = &amount
		return true, err
	case "DTPOSTED", "DTTRADE", "DTTRAN":
		return holdDate(&e.date, text)
	case "DTAVAIL", "DTSETTLE", "VALUEDATE":
		// An entry is whole without one, and some banks write zeros for none.
		held, _ = holdDate(&e.valueDate, text)
		return held, nil
	case "FITID":
		return holdText(&e.bankReference, text), nil
	case "NAME":
		return holdText(&e.party, text), nil
	case "MEMO":
		return holdText(&e.text, text), nil
	case "CHECKNUM":
		e.cheque = text
	case "REFNUM":
		e.number = text
	}
	return false, nil
}

// holdText fills a column, unless it has been filled.
func holdText(column *string, text string) bool {
	if *column != "" {
		return false
	}
	*column = text
	return true
}

// holdDate fills a column, unless it has been filled. It does not hold a time of day or a zone.
func holdDate(column *time.Time, text string) (held bool, err error) {
	if !column.IsZero() {
		return false, nil
	}
	if *column, err = parseDate(longDate, text); err != nil {
		return false, err
	}
	return strings.Trim(text[len(longDate):], "0.") == "", nil
}

func (e *ofxEntry) end(currency string) error {
	switch {
	case e.amount != nil:
	case e.isTrade(): // such as a split
		e.amount = new(apd.Decimal)
	default:
		return errors.New("the entry has no <TRNAMT>; get a sound copy of the file")
	}
	// Zeros are the usual filler.
	for _, reference := range []string{e.number, e.cheque} {
		if strings.Trim(reference, "0") != "" {
			e.reference = reference
		}
	}
	e.party = cmp.Or(e.party, e.payee)
	e.currency = cmp.Or(e.currency, currency)
	return e.out.end(&e.entry)
}

// grouped is an amount with marks between thousands, which OFX forbids and some banks write.
var grouped = words.Pattern(`^[-+]?\d{1,3}(?:(,)\d{3}(?:,\d{3})*\.|(\.)\d{3}(?:\.\d{3})*,)\d*$`)

func ofxAmount(text string) (apd.Decimal, error) {
	amount, err := parseAmount(text)
	if err == nil {
		return amount, nil
	}
	if match := grouped().FindStringSubmatch(text); match != nil {
		return parseAmount(strings.ReplaceAll(text, match[1]+match[2], ""))
	}
	return amount, err
}
