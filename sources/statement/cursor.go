package statement

import (
	"bytes"
	"context"
	"io"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// cursor goes through a file's text once. It counts progress and heeds the context.
type cursor struct {
	ctx  context.Context
	file File
	// at is how much has been read, and reported how much of that has been counted.
	at, reported int
	// line is that of what was read last, which the parser or nextLine keeps.
	line int
}

func newCursor(ctx context.Context, file File) *cursor {
	file.Progress.Expect(int64(len(file.Text)))
	return &cursor{ctx: ctx, file: file}
}

func (c *cursor) rest() []byte { return c.file.Text[c.at:] }

func (c *cursor) done() bool { return c.at == len(c.file.Text) }

// pass moves on by n bytes.
func (c *cursor) pass(n int) error {
	c.at += n
	if c.at-c.reported < table.BlockSize && !c.done() {
		return nil
	}
	c.file.Progress.Advance(int64(c.at - c.reported))
	if c.file.Release != nil {
		c.file.Release(c.file.Text[c.reported:c.at])
	}
	c.reported = c.at
	return c.ctx.Err()
}

// Read implements io.Reader.
func (c *cursor) Read(p []byte) (int, error) {
	if c.done() {
		return 0, io.EOF
	}
	n := copy(p, c.rest())
	return n, c.pass(n)
}

// nextLine returns a line without its end, which is LF, CR or both.
func (c *cursor) nextLine() ([]byte, error) {
	rest := c.rest()
	length := bytes.IndexAny(rest, "\r\n")
	if length < 0 {
		length = len(rest)
	}
	next := min(length+1, len(rest))
	if bytes.HasPrefix(rest[length:], []byte("\r\n")) {
		next++
	}
	c.line++
	if !utf8.Valid(rest[:length]) {
		return nil, input.ErrNotUTF8
	}
	return rest[:length], c.pass(next)
}

// eachLine visits the lines that are not blank. It leaves off the control
// characters with which some systems frame a message or end a file.
func (c *cursor) eachLine(visit func(line []byte) error) error {
	for !c.done() {
		line, err := c.nextLine()
		if err != nil {
			return err
		}
		line = bytes.Trim(line, framing)
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := visit(line); err != nil {
			return err
		}
	}
	return nil
}

// framing has NUL, SOH, STX, ETX and SUB, and the byte order mark of a file that was appended to another.
const framing = "\x00\x01\x02\x03\x1a" + input.BOM

// pieces are the lines of one field or record, within the limit for a cell.
type pieces struct {
	texts []string
	size  int
}

func (p *pieces) add(text []byte) error {
	const overhead = 16 // so that empty ones are bounded too
	p.size += len(text) + overhead
	if p.size > table.MaxCellBytes {
		return table.ErrCellTooLarge
	}
	p.texts = append(p.texts, string(text))
	return nil
}

func (p *pieces) reset() { p.texts, p.size = p.texts[:0], 0 }
