// Package jsonfeed reads the records of a JSON or JSON Lines document as a table.
package jsonfeed

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// Options say how to read a feed.
type Options struct {
	// Records is a path such as /data/items or data.items, or / for the top
	// level. Without it, the records are found.
	Records string
	// Lines says that the file is JSON Lines, so that a file of one line is not
	// searched for records.
	Lines    bool
	Progress *table.Progress
	// Release, if set, is told of each piece of the text that has been read.
	Release func(piece []byte)
}

// feed is a document being read.
type feed struct {
	ctx     context.Context
	text    []byte
	options Options

	workers, leastPiece int
	wasCut              bool // cutting more than one run would read the text many times over

	current *reader
	line    int // on which current began
	pieces  []nested.Piece

	// labels are what the groups around the reader say about their records.
	labels []label

	extents map[int]extent
	found   []string

	envelope *nested.Envelope
	// header is the path of the columns' names, if they stand beside the rows.
	header string
	// leftOut counts the other records at each path, if the records were named.
	leftOut map[string]int
}

// Read reads a feed from its whole text, which may be a mapped file. The table
// keeps no reference to the text.
func Read(ctx context.Context, text []byte, origin table.Origin, o Options) (*table.Table, error) {
	f := &feed{ctx: ctx, text: text, workers: parallel.Workers(), leastPiece: 1 << 20}
	return f.read(origin, o)
}

func (f *feed) read(origin table.Origin, o Options) (*table.Table, error) {
	f.options = o
	f.line = 1
	f.envelope = nested.NewEnvelope()
	f.leftOut = map[string]int{}
	f.extents = map[int]extent{}
	o.Progress.Expect(int64(len(f.text)))
	f.current = f.newReader(0, 0)
	var t *table.Table
	place := origin.String()
	err := parallel.Guard(func() (err error) {
		err = f.document(o)
		if err == nil {
			f.finishPiece()
			t, err = nested.Table(f.ctx, origin, f.pieces...)
		}
		var failure *fault
		if errors.As(err, &failure) {
			place = origin.At(1 + bytes.Count(f.text[:failure.at], []byte{'\n'}))
		}
		return err
	})
	switch {
	case f.ctx.Err() != nil:
		return nil, f.ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	t.Tells = table.TellsItems
	for c := range t.Columns {
		t.Columns[c].Types &^= table.TypeSet(0).With(table.Untyped) // that of blank text
	}
	f.describe(t, origin)
	return t, nil
}

func (f *feed) document(o Options) error {
	first := f.current.peek()
	switch {
	case first != '{' && first != '[':
		f.current.expected("an object or array")
	case o.Records != "":
		return f.documentAt(o.Records)
	case first == '[' && !f.isRow():
		for f.current.peek() == '[' {
			f.array()
		}
		if !f.current.ended() {
			f.current.expected("the end of the text")
		}
	case first == '[' || o.Lines:
		f.run(topLevel)
	default:
		return f.search()
	}
	return f.current.err
}

// isRow reports whether the array at the top is the header of further rows like it.
func (f *feed) isRow() bool {
	s := f.current.scanner
	if !s.enter(']') || s.peek() != '"' {
		return false
	}
	s = f.current.scanner
	s.skip()
	return !s.ended()
}

// search reads a document that starts with an object.
func (f *feed) search() error {
	s := f.current.scanner
	top := f.listMembers(&s)
	if s.err != nil {
		return s.err
	}
	if !s.ended() {
		f.run(topLevel)
		return f.current.err
	}
	all := f.candidates(nil, top)
	if len(all) > 1 {
		return nested.Ambiguous(choices(all))
	}
	found := all[0]
	f.walk(found.steps, 0, found.read, false)
	f.found = []string{pathOf(found.steps)}
	if len(found.steps) == 0 && found.read == asRecord {
		f.found = nil
	}
	return f.current.err
}

// reading is how an object holds records.
type reading uint8

const (
	byShape  reading = iota
	asRecord         // it is one
	asKeyed          // each member is one
)

// collection reads the records that the next value is or holds.
func (f *feed) collection(read reading) {
	r := f.current
	c := r.peek()
	if c == '{' && read == byShape {
		ahead := r.scanner // a copy, so that r stays where it is
		if allObjects(f.listMembers(&ahead)) {
			read = asKeyed
		}
	}
	switch {
	case c == '[':
		f.array()
	case c == 'n':
		r.skip()
	case c == '{' && read == asKeyed:
		seen := map[xxh3.Uint128]bool{}
		for more := r.enter('}'); more; more = r.more('}') {
			start := r.at
			key := r.record(true)
			if hash := xxh3.Hash128(key); !seen[hash] {
				seen[hash] = true
			} else if r.err == nil {
				r.at = start
				r.peek()
				r.fail(twice(string(key)))
			}
		}
	default:
		r.record(false)
	}
}

func (f *feed) array() {
	if f.current.enter(']') {
		f.run(']')
	}
}
