package xls

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/transform"

	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/workbook/biff"
)

var errShortText = workbook.Damaged("some text is cut short")

// continued reads the rest of a record, and on through the CONTINUE records that follow it.
type continued struct {
	rest      []byte
	following records
	short     bool
}

// more moves on if this record is spent, and reports whether any bytes are left.
func (c *continued) more() bool {
	for len(c.rest) == 0 && !c.short {
		kind, body, _ := c.following.next()
		c.short = kind != recordContinue
		c.rest = body
	}
	return !c.short
}

// take returns up to size bytes, from one record.
func (c *continued) take(size int) []byte {
	if !c.more() {
		return nil
	}
	taken := c.rest[:min(size, len(c.rest))]
	c.rest = c.rest[len(taken):]
	return taken
}

func (c *continued) skip(size int) {
	for size > 0 && !c.short {
		size -= len(c.take(size))
	}
}

func (c *continued) int(size int) int {
	n := 0
	for i := 0; i < size && c.more(); i++ {
		n |= int(c.rest[0]) << (8 * i)
		c.rest = c.rest[1:]
	}
	return n
}

// appendUnicode appends a string of Excel 97 that has count characters,
// without its fonts and its hints to pronunciation.
func (c *continued) appendUnicode(dst []byte, count int) []byte {
	const hasHints, hasFonts = 0x04, 0x08
	flags := c.int(1)
	after := 0
	if flags&hasFonts != 0 {
		after += 4 * c.int(2)
	}
	if flags&hasHints != 0 {
		after += c.int(4)
	}
	switch width := 1 + flags&1; {
	case count*width > len(c.rest):
		dst = biff.AppendUTF16(dst, c.splitText(count, width))
	case width == 2:
		dst = biff.AppendUTF16(dst, c.rest[:2*count])
		c.rest = c.rest[2*count:]
	default:
		dst = biff.AppendLatin1(dst, c.rest[:count])
		c.rest = c.rest[count:]
	}
	c.skip(after)
	return dst
}

// splitText gathers a string from several records as UTF-16. Each record says anew how
// wide its characters are, and may end between the halves of a pair.
func (c *continued) splitText(count, width int) (text []byte) {
	for len(text) < 2*count && !c.short {
		switch {
		case len(c.rest) == 0:
			width = 1 + c.int(1)&1
		case width == 1:
			text = append(text, c.rest[0], 0)
			c.rest = c.rest[1:]
		case len(c.rest) == 1:
			c.short = true
		default:
			text = append(text, c.take(2)...)
		}
	}
	return text
}

// appendString appends the string that starts rest, with its length in countSize bytes.
func (b *Book) appendString(dst, rest []byte, following records, countSize int) ([]byte, error) {
	c := continued{rest: rest, following: following}
	count := c.int(countSize)
	var err error
	switch {
	case count == 0: // Some writers leave out the flags too.
	case b.Version == biff.Version8:
		dst = c.appendUnicode(dst, count)
	default:
		text := slices.Clip(c.take(count))
		for len(text) < count && !c.short {
			text = append(text, c.take(count-len(text))...)
		}
		dst, err = b.Decode(dst, text)
	}
	if c.short {
		return dst, errShortText
	}
	return dst, err
}

// readStrings reads the shared strings that are there, since writers miscount them.
// A cell that refers to one which is missing or cut short is refused.
func (b *Book) readStrings(ctx context.Context, body []byte, following records) error {
	c := continued{rest: body, following: following}
	c.skip(8)
	for n := 0; c.more(); n++ {
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		count := c.int(2)
		text := c.appendUnicode(b.strings.Room(), count)
		if c.short {
			break
		}
		if err := b.strings.Add(text); err != nil {
			return err
		}
	}
	return nil
}

// decoderOf returns what appends the text of Excel 5 and 95, given its encoding.
func decoderOf(from encoding.Encoding, invalid error) func(dst, text []byte) ([]byte, error) {
	return func(dst, text []byte) ([]byte, error) {
		decoded, _, err := transform.Append(from.NewDecoder(), dst, text)
		// Decoders put one character for every invalid byte, which would make different text equal.
		if err != nil || bytes.ContainsRune(decoded[len(dst):], utf8.RuneError) {
			return dst, invalid
		}
		return decoded, nil
	}
}

var (
	errNoCodePage = errors.New("the workbook does not say what encoding its text is in, and it is not UTF-8 " +
		"or the one given; name it, as in --encoding windows-1252")
	errCodePage = workbook.Damaged("some text is not in the code page that the workbook names")
)

// codePage returns the encoding that Windows knows by a number, or nil.
func codePage(number int) encoding.Encoding {
	return map[int]encoding.Encoding{
		437: charmap.CodePage437, 850: charmap.CodePage850, 852: charmap.CodePage852, 866: charmap.CodePage866,
		874: charmap.Windows874, 932: japanese.ShiftJIS, 936: simplifiedchinese.GBK, 949: korean.EUCKR,
		950: traditionalchinese.Big5, 1250: charmap.Windows1250, 1251: charmap.Windows1251,
		1252: charmap.Windows1252, 1253: charmap.Windows1253, 1254: charmap.Windows1254, 1255: charmap.Windows1255,
		1256: charmap.Windows1256, 1257: charmap.Windows1257, 1258: charmap.Windows1258,
		10000: charmap.Macintosh, 10007: charmap.MacintoshCyrillic, 32768: charmap.Macintosh, 32769: charmap.Windows1252,
	}[number]
}
