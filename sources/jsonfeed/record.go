package jsonfeed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested"
)

// addedSpace is the Space of the columns that a record does not name itself.
const addedSpace = " added"

// emptyObject is the value of an object with no members, which is not an absent one.
const emptyObject = "{}"

// reader spools the records in one stretch of the text.
type reader struct {
	scanner
	ctx     context.Context
	options *Options
	rows    *nested.Builder

	// header names the items of records that are arrays.
	header []*nested.Field
	labels *[]label
	// spooled counts its records.
	spooled int
	// lines counts the line ends from the start of the stretch up to counted.
	lines, counted int
	reported       int
}

func (f *feed) newReader(at, depth int) *reader {
	return &reader{
		scanner:  scanner{text: f.text, at: at, depth: depth},
		ctx:      f.ctx,
		options:  &f.options,
		labels:   &f.labels,
		rows:     nested.NewBuilder(),
		counted:  at,
		reported: at,
	}
}

// check turns an error into the scanner's fault, and reports whether there was none.
func (r *reader) check(err error) bool {
	if err != nil {
		r.fail(err)
	}
	return err == nil
}

// countLines returns the number of line ends between the start of the stretch and here.
func (r *reader) countLines() int {
	r.lines += bytes.Count(r.text[r.counted:r.at], []byte{'\n'})
	r.counted = r.at
	return r.lines
}

func (r *reader) report() {
	r.options.Progress.Advance(int64(r.at - r.reported))
	if r.options.Release != nil && r.reported < r.at {
		r.options.Release(r.text[r.reported:r.at])
	}
	r.reported = r.at
	r.check(r.ctx.Err())
}

// record spools the next value as a row. With keyed set, it is a member with its name.
func (r *reader) record(keyed bool) (key []byte) {
	r.peek()
	start, line := r.at, r.countLines()
	r.decoded = r.decoded[:0]
	r.rows.Begin()
	r.spooled++
	r.addLabels()
	if keyed {
		key = r.name()
		place, f := r.added("key")
		if f != nil {
			r.rows.Set(place, key, table.TypeText)
		}
	}
	switch c := r.peek(); {
	case c == '{':
		r.members(nested.Record, r.rows.Root)
	case c == '[' && r.header != nil:
		r.items()
	case c == 'n':
		r.scalar(c)
	default:
		place, f := r.added("value")
		if f != nil {
			r.member(place, f)
		}
	}
	if r.err == nil {
		if err := r.rows.End(line); err != nil {
			r.at = start
			r.fail(err)
		}
	}
	if r.at-r.reported > table.BlockSize {
		r.report()
	}
	return key
}

// added enters a column that the record does not name itself.
func (r *reader) added(name string) (nested.Place, *nested.Field) {
	f, err := r.rows.Root.Child([]byte(name), addedSpace)
	if !r.check(err) {
		return nested.Record, nil
	}
	if f.Count == 0 {
		f.Alias, f.Added = "_"+name, true
	}
	place, err := r.rows.Enter(nested.Record, f)
	if !r.check(err) {
		return nested.Record, nil
	}
	return place, f
}

// members adds those of the object that starts here.
func (r *reader) members(within nested.Place, parent *nested.Field) (some bool) {
	for more := r.enter('}'); more; more = r.more('}') {
		f := parent.Expected()
		if f != nil && r.pass(f.Written) {
			parent.Confirm()
		} else if f = r.child(parent); f == nil {
			break
		}
		place, err := r.rows.Enter(within, f)
		if f.Again() {
			err = twice(f.Name)
		}
		if !r.check(err) {
			break
		}
		r.member(place, f)
		some = true
	}
	return some
}

// child reads a member's name, and notes how it was written, since the next record will likely do the same.
func (r *reader) child(parent *nested.Field) *nested.Field {
	const longest = 128
	start := r.at
	f, err := parent.Child(r.name(), "")
	if !r.check(err) {
		return nil
	}
	if r.peek(); r.err == nil && r.at-start <= longest {
		f.Written = append(f.Written[:0], r.text[start:r.at]...)
	}
	return f
}

func twice(name string) error {
	return fmt.Errorf("an object has two members named %.80q; remove or rename one", name)
}

// member adds a value that is no item of an array. Here feeds write "" and null for the same thing.
func (r *reader) member(place nested.Place, f *nested.Field) {
	if r.peek() != '"' {
		r.value(place, f)
		return
	}
	text, kind := r.quoted(), table.TypeText
	if (len(text) == 0 || text[0]-'!' > '~'-'!') && (table.Cell{Bytes: text}).Blank() {
		kind = table.Untyped
	}
	r.rows.Set(place, text, kind)
}

func (r *reader) value(place nested.Place, f *nested.Field) {
	switch c := r.peek(); c {
	case '{':
		if !r.members(place, f) {
			r.rows.Set(place, []byte(emptyObject), table.TypeText)
		}
	case '[':
		count := 0
		for more := r.enter(']'); more; more = r.more(']') {
			item, err := r.rows.Item(place, count)
			if !r.check(err) {
				return
			}
			r.value(item, f)
			count++
		}
		r.rows.EndArray(place, count)
	default:
		text, kind := r.scalar(c)
		r.rows.Set(place, text, kind)
	}
}

// readHeader takes the array that starts here as the names of the columns.
func (r *reader) readHeader() {
	uses := map[string]int{}
	r.header = []*nested.Field{}
	r.rows.Begin()
	for more := r.enter(']'); more; more = r.more(']') {
		if r.peek() != '"' {
			r.fail(errors.New("the records are arrays, so the first must name the columns, in text; add a header row"))
			return
		}
		// A name may be used twice, as in any other header.
		name := r.quoted()
		f, err := r.rows.Root.Child(name, " "+strconv.Itoa(uses[string(name)]))
		if !r.check(err) {
			return
		}
		uses[f.Name]++
		r.header = append(r.header, f)
		place, err := r.rows.Enter(nested.Record, f)
		if r.check(err) {
			r.rows.Set(place, nil, table.Untyped)
		}
	}
}

// items adds those of the array that starts here, under the header's names.
func (r *reader) items() {
	i := 0
	for more := r.enter(']'); more; more = r.more(']') {
		if i == len(r.header) {
			r.fail(fmt.Errorf("a row has more than the header's %d values; name the extra column in the header", i))
			return
		}
		place, err := r.rows.Enter(nested.Record, r.header[i])
		if r.check(err) {
			r.member(place, r.header[i])
		}
		i++
	}
}
