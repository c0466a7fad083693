package statement

import (
	"bytes"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

// Each test looks for plain bytes first, so that other files compile no pattern.
var (
	// Lines of a bank's own may come first, but not those of a table that has messages in its cells.
	mt940Start = words.Pattern(
		`\A(?:[^,;"\t|<]*(?:[\r\n\x01]|\{4:))?:20:[^\r\n]*[\r\n]+(?:[^\r\n]*[\r\n]+){0,3}:(?:25P?|28C?|60[FM]):`)
	bai2Start = words.Pattern(
		`\A\s*01,[^,\r\n]*,[^,\r\n]*,\d{6},[^\r\n]*?(?:/\s*(?:02,|88,|99,|\z)|[\r\n]\s*(?:02|88|99),)`)
	ofxStart   = words.Pattern(`\A\s*(?:OFXHEADER\s*:|(?:<[?!][^>]*>\s*)*<OFX[\s>])`)
	ofxCharset = words.Pattern(`\A\s*OFXHEADER\s*:[^<]*?ENCODING\s*:\s*USASCII[^<]*?CHARSET\s*:[ \t]*([\w-]*\d)\b`)
)

// IsCamt reports whether a text starts as XML that holds a camt.052, 053 or 054 message.
func IsCamt(head []byte) bool {
	if !bytes.Contains(head, []byte("BkToCstmr")) {
		return false
	}
	s := xmlscan.New(bytes.NewReader(bytes.ToValidUTF8(head, nil)))
	for token := s.Next(); token != xmlscan.Done; token = s.Next() {
		if token == xmlscan.Start && isCamtMessage(string(s.Name())) {
			return true
		}
	}
	return false
}

// IsMT940 reports whether a text starts as an MT940 or MT942 message.
func IsMT940(head []byte) bool {
	hasTags := bytes.Contains(head, []byte("\n:")) || bytes.Contains(head, []byte("\r:"))
	return hasTags && mt940Start().Match(head)
}

// IsBAI2 reports whether a text starts as a BAI2 file.
func IsBAI2(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("01,")) && bai2Start().Match(head)
}

// IsOFX reports whether a text starts as an OFX file.
func IsOFX(head []byte) bool { return bytes.Contains(head, []byte("OFX")) && ofxStart().Match(head) }

// DeclaredEncoding returns the name of the legacy encoding that the header of an OFX file gives, or "".
func DeclaredEncoding(head []byte) string {
	if !bytes.Contains(head, []byte("OFXHEADER")) {
		return ""
	}
	match := ofxCharset().FindSubmatch(head)
	if match == nil {
		return ""
	}
	switch name := string(match[1]); {
	case name == "437" || name == "850":
		return "ibm" + name
	case allDigits(name):
		return "windows-" + name
	case strings.HasPrefix(name, "8859"):
		return "iso-" + name
	default:
		return name
	}
}
