package htmltable

import (
	"bytes"

	"github.com/tieout-dev/tieout/internal/words"
)

var (
	pageStart = words.Pattern(`(?is)^(\s|<\?.*?>|<!--.*?-->)*<(!doctype\s+html|html)[\s>]`)
	// XML may have a root called table, so a part of a page must also have a row and a cell.
	partStart = words.Pattern(`(?is)^(\s|<\?.*?>|<!--.*?-->)*<(table|div|span|p|br?|h[1-6]|center|font|form|img|link|` +
		`meta|style|script|title|head|body|strong|section)[\s/>].*<tr[\s>].*<t[dh][\s>]`)
	archiveStart = words.Pattern(`(?i)^([\w-]+:.*\n([ \t].*\n)*)*content-type:\s*multipart/related`)
	charset      = words.Pattern(`(?i)<meta\s[^>]*charset\s*=\s*["']?([\w.:-]+)`)

	// Start matches text that is likely to be a part of a page, perhaps after a bare title.
	Start = words.Pattern(`(?is)^\s*<(h[1-6]|br|meta|script|style|center|body|div|p)[\s/>]|` +
		`^[^<>,;\t"{\[]*<(br\b.*<)?table[\s>].*<tr[\s>]`)
)

// Marks reports whether the start of a text is surely that of a page or a web archive.
func Marks(head []byte) bool {
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) {
		return mayBePage(head) && (pageStart().Match(head) || partStart().Match(head))
	}
	return isArchive(head)
}

// mayBePage spares most XML the patterns.
func mayBePage(head []byte) bool {
	lower := bytes.ToLower(head)
	return bytes.Contains(lower, []byte("html")) || bytes.Contains(lower, []byte("<table"))
}

func isArchive(head []byte) bool {
	return bytes.Contains(head, []byte("multipart/related")) && archiveStart().Match(head)
}

// Charset returns the encoding that the start of a page declares, or "".
func Charset(head []byte) string {
	if !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) || !mayBePage(head) {
		return ""
	}
	match := charset().FindSubmatch(head)
	if match == nil {
		return ""
	}
	// A declaration that can be read as it stands is not in UTF-16, whatever it says.
	if name := bytes.ToLower(match[1]); !bytes.HasPrefix(name, []byte("utf")) && string(name) != "unicode" {
		return string(name)
	}
	return ""
}
