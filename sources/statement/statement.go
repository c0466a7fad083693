// Package statement reads bank statements: camt, MT940 and MT942, BAI2 and OFX.
//
// Each entry is a row that starts with the same columns in every format. All else
// that an entry carries follows in further columns, and all that a statement
// carries lies outside the table.
package statement

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Statement is what a bank says about one account for one period, or a page of that.
type Statement struct {
	Place   table.Place
	Account string
	// Opening and Closing are the booked balances, or nil where the file gives none.
	Opening, Closing *Balance
	// Its entries are so many Rows from FirstRow on, which counts its file's rows from 0.
	FirstRow, Rows int
	// Movement is the sum of the entries that are booked.
	Movement apd.Decimal
}

// Balance is what an account held. It is negative if the account was overdrawn.
type Balance struct {
	Amount   apd.Decimal
	Currency string
	// Date is zero if the file gives none.
	Date time.Time
	// Interim is set for a balance between two pages, or within a day.
	Interim bool
	Line    int
}

// Format is a way to write statements.
type Format struct {
	// title is its name in notes.
	title string
	parse func(text *cursor, out *writer) error
}

// The formats. MT940 includes MT942.
var (
	Camt  = Format{"camt", parseCamt}
	MT940 = Format{"MT940 or MT942", parseMT940}
	BAI2  = Format{"BAI2", parseBAI2}
	OFX   = Format{"OFX", parseOFX}
)

// File is a file of statements.
type File struct {
	// Text is UTF-8, without a byte order mark.
	Text     []byte
	Origin   table.Origin
	Progress *table.Progress
	// Release, if set, is given each stretch of the text that has been read.
	Release func([]byte)
}

// Read returns the entries of a file as a table, and its statements.
func (f Format) Read(ctx context.Context, file File) (*table.Table, []Statement, error) {
	text := newCursor(ctx, file)
	out := newWriter(file.Origin)
	err := f.parse(text, out)
	if err == nil && len(out.statements) == 0 {
		err = fmt.Errorf("it holds no statement in %s; check the file, or name its format with --input-format", f.title)
	}
	if err != nil {
		out.discard(ctx)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		return nil, nil, placed(err, file.Origin, text.line)
	}
	t, err := out.table(ctx, f.title)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file.Origin, err)
	}
	return t, out.statements, nil
}

// lineError is a fault on an earlier line than the one that was read last.
type lineError struct {
	error
	line int
}

// onLine gives an error a line, unless it is nil or has one.
func onLine(line int, err error) error {
	if _, has := errors.AsType[lineError](err); has || err == nil {
		return err
	}
	return lineError{err, line}
}

// placed puts the file and the line before an error.
func placed(err error, origin table.Origin, line int) error {
	if own, ok := errors.AsType[lineError](err); ok {
		err, line = own.error, own.line
	}
	if fault, ok := errors.AsType[*xmlscan.Error](err); ok {
		err, line = fault.Err, fault.Line
	}
	if errors.Is(err, xmlscan.ErrEncoding) {
		err = input.ErrNotUTF8
	}
	return fmt.Errorf("%s: %w", origin.At(max(1, line)), err)
}

// cutShort is the error for a file that lacks something which must end it or a part of it.
func cutShort(what string) error {
	return fmt.Errorf("%s, so entries may be missing; get a whole copy of the file", what)
}

// malformed is the error for a text that is not what its place calls for.
func malformed(text, wanted string) error {
	return fmt.Errorf("%.80q is not %s; get a sound copy of the file", text, wanted)
}
