package xmlscan

import (
	"errors"
	"fmt"
)

// Error is a fault in a document or in reading it, and the line where it showed.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// ErrEncoding is the cause when the bytes are not UTF-8 text.
var ErrEncoding = errors.New("the text is not valid UTF-8")

func (s *Scanner) fail(at int, err error) Token {
	if s.err == nil {
		s.err = &Error{Line: s.lineAt(at), Err: err}
	}
	return Done
}

func (s *Scanner) malformed(at int, format string, args ...any) Token {
	problem := fmt.Sprintf(format, args...)
	return s.fail(at, fmt.Errorf("the XML is malformed: %s; get a complete, sound copy of the file", problem))
}

// unexpected refuses the byte at a place, unless the window merely ends there.
func (s *Scanner) unexpected(at int, problem string) Token {
	if at >= s.end {
		return short
	}
	return s.malformed(at, "%s", problem)
}
