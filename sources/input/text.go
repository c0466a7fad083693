package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark of UTF-8.
const BOM = "\ufeff"

// ErrNotUTF8 is a reader's error for invalid text. The reader adds the file and the line.
var ErrNotUTF8 = errors.New(
	"this is not UTF-8 text; name the file's encoding, as in --encoding windows-1252 " +
		"(for one source alone, SOURCE=windows-1252), or save it as UTF-8",
)

// Encoding returns the encoding with the given name. No name means UTF-8.
func Encoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	if found, err := htmlindex.Get(name); err == nil {
		return found, nil
	}
	if found, err := ianaindex.IANA.Encoding(name); err == nil && found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("unknown encoding %q; use a name such as windows-1252, latin1, utf-16 or shift_jis", name)
}

// Decoded returns the file as UTF-8, by its byte order mark or else the given
// encoding. UTF-8 is returned as it is, for its reader to validate; otherwise f
// is closed.
func (f *File) Decoded(ctx context.Context, from encoding.Encoding) (*File, error) {
	head := f.Head(len(BOM))
	utf16 := bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff})
	if string(head) == BOM || from == unicode.UTF8 && !utf16 {
		return f, nil
	}
	// UTF-16 can itself hold the character that stands for a fault.
	holdsMark := utf16 && (bytes.Contains(f.Bytes, []byte{0xfd, 0xff}) || bytes.Contains(f.Bytes, []byte{0xff, 0xfd}))
	decoded, err := f.Through(ctx, transform.NewReader(f.Reader(), unicode.BOMOverride(from.NewDecoder())))
	if err != nil || holdsMark {
		return decoded, err
	}
	// Decoders put one character for every invalid byte, which would make different text equal.
	if at := bytes.Index(decoded.Bytes, []byte("\ufffd")); at >= 0 {
		defer decoded.Close()
		line := 1 + bytes.Count(decoded.Bytes[:at], []byte("\n"))
		return nil, fmt.Errorf(
			"%s:%d: this is not text in the encoding given; correct --encoding, or get a sound copy of the file",
			f.Name, line)
	}
	return decoded, nil
}

// GarbledBy reports whether the file is UTF-8 with more than ASCII in it, and would be decoded as something else.
// Text in another encoding is hardly ever valid UTF-8.
func (f *File) GarbledBy(from encoding.Encoding) bool {
	if from == unicode.UTF8 || string(f.Head(len(BOM))) == BOM {
		return false
	}
	return utf8.Valid(f.Bytes) && utf8.RuneCount(f.Bytes) < len(f.Bytes)
}

// Through returns what r yields, where r reads f, and closes f.
func (f *File) Through(ctx context.Context, r io.Reader) (*File, error) {
	defer f.Close()
	copied, err := Copy(ctx, f.Name, r)
	if changed := f.Verify(); changed != nil {
		if err == nil {
			copied.Close()
		}
		return nil, changed
	}
	return copied, err
}
