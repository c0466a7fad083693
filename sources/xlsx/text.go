package xlsx

import (
	"bytes"
	"context"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// sharedStrings is the table of text that cells refer to by number.
type sharedStrings struct {
	text []byte
	// String i lies between bounds i and i+1.
	bounds []int
}

func (b *Book) sharedStrings(ctx context.Context, progress *table.Progress) (*sharedStrings, error) {
	b.stringsLock.Lock()
	defer b.stringsLock.Unlock()
	if b.strings != nil {
		return b.strings, nil
	}
	all := &sharedStrings{bounds: []int{0}}
	if b.archive.Has(b.stringsPart) {
		progress.Expect(b.archive.PackedSize(b.stringsPart))
		if err := b.archive.Scan(ctx, b.stringsPart, progress, all.read); err != nil {
			return nil, err
		}
	}
	b.strings = all
	return all, nil
}

func (t *sharedStrings) read(s *xmlscan.Scanner) error {
	for name := range archive.Children(s) {
		if string(name) == "si" {
			t.text = appendRichText(t.text, s)
			t.bounds = append(t.bounds, len(t.text))
		}
	}
	return nil
}

// appendRichText appends the text of a string item or one of its runs. Phonetic
// runs are hints to pronunciation, and no part of it.
func appendRichText(dst []byte, s *xmlscan.Scanner) []byte {
	for name := range archive.Children(s) {
		switch string(name) {
		case "t":
			dst = appendUnescaped(dst, archive.Content(s))
		case "r":
			dst = appendRichText(dst, s)
		}
	}
	return dst
}

const escapeLength = len("_x000D_")

// appendUnescaped appends text with each _xHHHH_ replaced by its character.
func appendUnescaped(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '_')
		if at < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:at]...)
		text = text[at:]
		r, length := escaped(text), escapeLength
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, escaped(text[length:]))
			length = 2 * length
			if r == utf8.RuneError {
				r = -1
			}
		}
		if r < 0 {
			r, length = '_', 1
		}
		dst = utf8.AppendRune(dst, r)
		text = text[length:]
	}
}

// escaped returns the code of the escape that starts text, or -1.
func escaped(text []byte) rune {
	if len(text) < escapeLength || string(text[:2]) != "_x" || text[escapeLength-1] != '_' {
		return -1
	}
	code, err := strconv.ParseUint(string(text[2:escapeLength-1]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(code)
}
