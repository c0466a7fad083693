package xlsx

import (
	"bytes"
	"context"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/archive"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

func (b *Book) readStrings(ctx context.Context, part string, progress *table.Progress, all *workbook.Strings) error {
	return b.Scan(ctx, part, progress, func(s *xmlscan.Scanner) error {
		for name := range archive.Children(s) {
			if string(name) != "si" {
				continue
			}
			if err := all.Add(appendRichText(all.Room(), s)); err != nil {
				return err
			}
		}
		return nil
	})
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
