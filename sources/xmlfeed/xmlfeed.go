// Package xmlfeed reads the repeating record of an XML document as a table.
package xmlfeed

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Options say how to read a feed.
type Options struct {
	// Records is a path such as /feed/instrument, or the end of one. Without
	// it, the records are found.
	Records string
}

// Read reads a feed. Each call of open must give its text, as UTF-8, from the start.
//
// It plans from a sample of the document, and checks the plan against the whole
// while reading. Only if the rest proves the plan wrong is the text read again.
func Read(ctx context.Context, open func() (io.Reader, error), origin table.Origin, o Options) (*table.Table, error) {
	t, err := read(ctx, open, origin, o.Records)
	var fault *xmlscan.Error
	switch {
	case err == nil || ctx.Err() != nil:
		return t, ctx.Err()
	case !errors.As(err, &fault):
		return nil, fmt.Errorf("%s: %w", origin, err)
	case errors.Is(fault, xmlscan.ErrEncoding):
		return nil, fmt.Errorf("%s: %w; name the file's encoding with --encoding", origin.At(fault.Line), fault.Err)
	}
	return nil, fmt.Errorf("%s: %w", origin.At(fault.Line), fault.Err)
}

func read(ctx context.Context, open func() (io.Reader, error), origin table.Origin, path string) (*table.Table, error) {
	survey := newPass(ctx, plan{})
	survey.enough = func() bool {
		p, err := planFor(survey.document, path)
		return err == nil && p.count > 1
	}
	if err := survey.run(open); err != nil {
		return nil, err
	}
	guess, err := planFor(survey.document, path)
	if err != nil {
		return nil, err
	}
	reading := newReading(ctx, guess)
	if err := reading.run(open); err != nil {
		return nil, err
	}
	final, err := planFor(reading.document, path)
	if err != nil {
		return nil, err
	}
	if !final.same(guess) {
		reading = newReading(ctx, final)
		if err := reading.run(open); err != nil {
			return nil, err
		}
	}
	t, err := nested.Table(ctx, origin, nested.Piece{Rows: reading.rows})
	if err != nil {
		return nil, err
	}
	t.Tells = table.TellsAbsent
	final.describe(t, reading)
	return t, nil
}
