package xmlscan

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

const (
	windowSize = 64 << 10
	// padding is the number of zero bytes after a window's text. XML has none of
	// its own, so they stop every loop, and let it read a word at a time.
	padding = 16
)

// window is the part of a document that is in memory. It always holds a whole
// tag with the text before it, as valid UTF-8 with every line end made a line
// feed. Checking a window at once is far cheaper than checking each token.
type window struct {
	source   io.Reader
	buf      []byte
	pos, end int    // the unread text
	plainEnd int    // text from pos to here has no reference and is within the limit
	held     []byte // the start of a character or line end that the last read cut
	begun    bool
	stopped  error // why nothing follows end

	line, counted int // the line of the byte at counted
}

// slide drops what has been read and fills the window, growing it if one token
// takes up most of it.
func (w *window) slide() {
	w.lineAt(w.pos)
	unread := w.buf[w.pos:w.end]
	if len(unread) > table.MaxRowBytes {
		w.stopped = table.ErrCellTooLarge
		return
	}
	if size := len(w.buf) - padding; len(unread)+utf8.UTFMax > size/2 {
		w.buf = make([]byte, 2*size+utf8.UTFMax+padding)
	}
	w.pos, w.counted = 0, 0
	w.end = copy(w.buf, unread)
	w.end += len(w.checked(w.read(w.buf[w.end : len(w.buf)-padding])))
	clear(w.buf[w.end : w.end+padding])
	if mark := "\uFEFF"; !w.begun && bytes.HasPrefix(w.buf, []byte(mark)) {
		w.pos = len(mark)
	}
	w.begun = w.begun || w.end > 0
	w.findPlainEnd(w.pos)
}

// read fills space, holding back an end that the next bytes may complete.
func (w *window) read(space []byte) []byte {
	n := copy(space, w.held)
	for n < len(space) && w.stopped == nil {
		var more int
		more, w.stopped = w.source.Read(space[n:])
		n += more
	}
	whole := n
	if w.stopped == nil {
		last := n - 1
		for last > max(0, n-utf8.UTFMax) && !utf8.RuneStart(space[last]) {
			last--
		}
		if !utf8.FullRune(space[last:n]) || space[last] == '\r' {
			whole = last
		}
	}
	w.held = append(w.held[:0], space[whole:n]...)
	return space[:whole]
}

// checked returns text up to its first invalid byte, with plain line ends.
func (w *window) checked(text []byte) []byte {
	if !simd.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		valid := 0
		for {
			r, size := utf8.DecodeRune(text[valid:])
			if r == 0 || r == utf8.RuneError && size <= 1 {
				break
			}
			valid += size
		}
		// A failed read may stop inside a character, and is then the real cause.
		if w.stopped == nil || w.stopped == io.EOF { //nolint:errorlint // Readers return io.EOF itself.
			w.stopped = ErrEncoding
		}
		text = text[:valid]
	}
	return plainLineEnds(text)
}

// plainLineEnds turns CRLF and CR into LF, in place.
func plainLineEnds(text []byte) []byte {
	kept := bytes.IndexByte(text, '\r')
	if kept < 0 {
		return text
	}
	for rest := text[kept:]; len(rest) > 0; {
		rest = rest[1:]
		if len(rest) == 0 || rest[0] != '\n' {
			text[kept] = '\n'
			kept++
		}
		n := bytes.IndexByte(rest, '\r')
		if n < 0 {
			n = len(rest)
		}
		kept += copy(text[kept:], rest[:n])
		rest = rest[n:]
	}
	return text[:kept]
}

func (w *window) findPlainEnd(from int) {
	w.plainEnd = min(w.end, from+windowSize)
	if n := bytes.IndexByte(w.buf[from:w.plainEnd], '&'); n >= 0 {
		w.plainEnd = from + n
	}
}

// lineAt returns the line of a byte. It counts on from the last byte asked about.
func (w *window) lineAt(at int) int {
	if at > w.counted {
		w.line += bytes.Count(w.buf[w.counted:at], []byte{'\n'})
		w.counted = at
	}
	return w.line
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// tagAt returns the place of the first "<" in text, or its length. Text is short,
// so eight bytes at a time beats a call to IndexByte. It may read up to seven
// bytes beyond the length.
func tagAt(text []byte) int {
	for at := 0; at < len(text); at += 8 {
		if hits := tagBits(text[at : at+8]); hits != 0 {
			return at + bits.TrailingZeros64(hits)/8
		}
	}
	return len(text)
}

// TagAmong16 returns the place of the first "<" in text, or 16. It has no
// branch, since values of about eight bytes would make one a toss-up.
func TagAmong16(text *[16]byte) int {
	first, second := bits.TrailingZeros64(tagBits(text[:])), bits.TrailingZeros64(tagBits(text[8:]))
	return (first + second&-(first>>6)) >> 3
}

// tagBits has its lowest bit in the first "<" among eight bytes.
func tagBits(eight []byte) uint64 {
	word := binary.LittleEndian.Uint64(eight) ^ ones*'<'
	return (word - ones) &^ word & highs
}

// nextTag returns the place of the next "<", or the end of the window.
func (w *window) nextTag(at int) int { return at + tagAt(w.buf[at:w.end]) }
