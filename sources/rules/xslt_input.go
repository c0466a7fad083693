package rules

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

func appendEscaped(dst, text []byte) []byte {
	buffer := bytes.NewBuffer(dst)
	_ = xml.EscapeText(buffer, hideControls(text)) // a buffer takes everything
	return buffer.Bytes()
}

// rowForm writes rows as simple XML.
type rowForm struct {
	start, end, row string
	names           []string
	attributes      bool
}

func (s *stylesheet) rowForm(columns []string) *rowForm {
	root := xmlName(s.root)
	form := &rowForm{start: "<" + root + ">", end: "</" + root + ">", row: xmlName(s.row), attributes: s.attributes}
	taken := map[string]bool{"xmlns": true}
	for i, column := range columns {
		name := xmlName(column)
		for taken[name] {
			name += "_" + strconv.Itoa(i+1)
		}
		taken[name] = true
		form.names = append(form.names, name)
	}
	return form
}

func xmlName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && (r < 0x80 || r >= 0xc0) || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.TrimSpace(name))
	if name == "" || name[0] < 'A' {
		return "_" + name
	}
	return name
}

func (f *rowForm) append(dst []byte, cells []table.Cell) []byte {
	dst = append(append(dst, '<'), f.row...)
	if f.attributes {
		for i, cell := range cells {
			dst = appendAttribute(dst, []byte(f.names[i]), cell.Bytes)
		}
		return append(dst, "/>"...)
	}
	dst = append(dst, '>')
	for i, cell := range cells {
		items := cells[i : i+1]
		if cell.Type == table.TypeList {
			items = formula.Items(cell)
		}
		for _, item := range items {
			dst = appendStartTag(dst, f.names[i])
			dst = appendEscaped(dst, item.Bytes)
			dst = appendEndTag(dst, f.names[i])
		}
	}
	return appendEndTag(dst, f.row)
}

func appendAttribute(dst, name, value []byte) []byte {
	dst = append(append(dst, ' '), name...)
	dst = append(dst, `="`...)
	return append(appendEscaped(dst, value), '"')
}

func appendStartTag(dst []byte, name string) []byte {
	dst = append(dst, '<')
	dst = append(dst, name...)
	return append(dst, '>')
}

func appendEndTag(dst []byte, name string) []byte {
	dst = append(dst, "</"...)
	dst = append(dst, name...)
	return append(dst, '>')
}

// element is all the elements at one path of a document.
type element struct {
	path         string
	depth        int
	count, bytes int
	children     map[string]*element
}

// outline returns the paths of a document in the order in which they first appear.
func outline(ctx context.Context, document io.Reader) ([]*element, error) {
	var all []*element
	scanner := xmlscan.New(document)
	open := []*element{{}}
	starts, size := []int{0}, 0
	for token := scanner.Next(); token != xmlscan.Done && ctx.Err() == nil; token = scanner.Next() {
		size += len(scanner.Text())
		parent := open[len(open)-1]
		if token == xmlscan.End {
			parent.bytes += size - starts[len(starts)-1]
			open, starts = open[:len(open)-1], starts[:len(starts)-1]
			continue
		}
		e := parent.children[string(scanner.Name())]
		if e == nil {
			if len(all) > 5*table.MaxColumns {
				return nil, table.ErrTooManyColumns
			}
			if parent.children == nil {
				parent.children = map[string]*element{}
			}
			e = &element{path: parent.path + "/" + string(scanner.Name()), depth: len(open)}
			parent.children[string(scanner.Name())] = e
			all = append(all, e)
		}
		e.count++
		open = append(open, e)
		starts = append(starts, size)
		size += 2 * len(scanner.FullName())
		for _, attr := range scanner.Attrs() {
			size += len(attr.Name) + len(attr.Value)
		}
	}
	return all, errors.Join(scanner.Err(), ctx.Err())
}

// bulk returns the repeated element that makes up most of a document, or nil.
// A very large one is taken for a group of records.
func bulk(all []*element) *element {
	const largestRecord = 4 << 20
	var most *element
	for _, e := range all {
		if e.count > 1 && e.bytes/e.count <= largestRecord && (most == nil || e.bytes > most.bytes) {
			most = e
		}
	}
	return most
}

// dissect writes a feed anew, with no DTD. It returns the frame, which is all but
// the records, and passes each record to visit with its offset in that frame.
func dissect(
	ctx context.Context,
	feed Feed,
	record *element,
	visit func(offset, line int, text []byte) error,
) (frame []byte, err error) {
	document, err := feed.Open()
	if err != nil {
		return nil, err
	}
	var open []string
	var text []byte
	into := &frame
	line := 0
	scanner := xmlscan.New(document)
	for token := scanner.Next(); token != xmlscan.Done && err == nil; token = scanner.Next() {
		between := scanner.Text()
		if token == xmlscan.Start && record != nil && len(open)+1 == record.depth &&
			string(scanner.Name()) == path.Base(record.path) {
			if len(bytes.TrimSpace(between)) > 0 {
				frame = appendEscaped(frame, between)
				between = nil
			}
			into = &text
			line = scanner.Line()
			text = text[:0]
		}
		if len(open) > 0 {
			*into = appendEscaped(*into, between)
		}
		if token == xmlscan.Start {
			open = append(open, string(scanner.FullName()))
			*into = append(append(*into, '<'), scanner.FullName()...)
			for _, attr := range scanner.Attrs() {
				*into = appendAttribute(*into, attr.Name, attr.Value)
			}
			*into = append(*into, '>')
			continue
		}
		*into = appendEndTag(*into, open[len(open)-1])
		open = open[:len(open)-1]
		if into == &text && len(open) < record.depth {
			into = &frame
			err = errors.Join(visit(len(frame), line, text), ctx.Err())
		}
	}
	return frame, errors.Join(err, scanner.Err())
}

// transformFeed shows the stylesheet a feed's own records. Each batch is the
// whole document, header and trailer included, less the other batches' records.
func (t *transformation) transformFeed(feed Feed, counted *count) error {
	record, frame, err := t.frameOf(feed)
	var fault *xmlscan.Error
	if errors.As(err, &fault) {
		return fmt.Errorf("%s: %w", feed.Origin.At(fault.Line), fault.Err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", feed.Origin, err)
	}
	b := &batch{origin: feed.Origin}
	written := 0
	batches := 0
	send := func() error {
		full := b
		full.xml = append(full.xml, frame[written:]...)
		b = &batch{origin: feed.Origin}
		written = 0
		batches++
		return t.add(full)
	}
	_, err = dissect(t.ctx, feed, record, func(offset, line int, text []byte) error {
		if offset > len(frame) {
			return fmt.Errorf("%s: the file changed while it was being read; run again", feed.Origin)
		}
		if t.full(b) {
			if err := send(); err != nil {
				return err
			}
		}
		b.xml = append(b.xml, frame[written:offset]...)
		b.xml = append(b.xml, text...)
		written = offset
		b.entries = append(b.entries, entry{origin: feed.Origin, line: line})
		b.records++
		counted.in++
		return nil
	})
	if err == nil {
		err = send()
	}
	if err != nil {
		return err
	}
	return t.finish(batches, frame)
}

func (t *transformation) frameOf(feed Feed) (record *element, frame []byte, err error) {
	document, err := feed.Open()
	if err != nil {
		return nil, nil, err
	}
	all, err := outline(t.ctx, document)
	if err != nil {
		return nil, nil, err
	}
	record = bulk(all)
	t.alone = record != nil && treatsRecordsAlone(t.collector.sheet, record.path)
	if len(all) > 0 {
		if err := t.admit(all[0].bytes); err != nil {
			return nil, nil, err
		}
	}
	frame, err = dissect(t.ctx, feed, record, func(int, int, []byte) error { return nil })
	return record, frame, err
}
