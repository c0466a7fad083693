package rules

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
)

// XML cannot hold most control characters, nor U+FFFE and U+FFFF. A stylesheet sees
// a private-use character for each, which becomes the original again in its output.
const (
	firstStandIn = '\U0010FF00' // for U+0000, and so on
	standInFFFE  = firstStandIn + ' '
	standInFFFF  = standInFFFE + 1
	// standInQuote comes before a character of the text itself that looks like a stand-in.
	standInQuote = standInFFFF + 1
	// standInStart is how every stand-in starts in UTF-8.
	standInStart = "\xf4\x8f\xbc"
)

func needsStandIn(r rune) bool {
	if r < ' ' {
		return r != '\t' && r != '\n' && r != '\r'
	}
	return r == '\uFFFE' || r == '\uFFFF' || firstStandIn <= r && r <= standInQuote
}

func hideControls(text []byte) []byte {
	if !bytes.ContainsFunc(text, needsStandIn) {
		return text
	}
	var hidden []byte
	for _, r := range string(text) {
		switch {
		case !needsStandIn(r):
		case r < ' ':
			r += firstStandIn
		case r < firstStandIn:
			r += standInFFFE - '\uFFFE'
		default:
			hidden = utf8.AppendRune(hidden, standInQuote)
		}
		hidden = utf8.AppendRune(hidden, r)
	}
	return hidden
}

func restoreControls(cell table.Cell) []byte {
	if !bytes.Contains(cell.Bytes, []byte(standInStart)) {
		return cell.Bytes
	}
	var restored []byte
	quoted := false
	for _, r := range string(cell.Bytes) {
		switch {
		case quoted || r < firstStandIn || r > standInQuote:
			quoted = false
			restored = utf8.AppendRune(restored, r)
		case r == standInQuote:
			quoted = true
		case r >= standInFFFE:
			restored = utf8.AppendRune(restored, r-standInFFFE+'\uFFFE')
		case cell.Type == table.TypeList:
			restored = fmt.Appendf(restored, `\u%04x`, r-firstStandIn)
		default:
			restored = append(restored, byte(r-firstStandIn))
		}
	}
	return restored
}
