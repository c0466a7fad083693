package sources

import (
	"bytes"
	"slices"
)

const (
	askForData = ", not a table; ask for the data as CSV or as a workbook"
	picture    = "a picture" + askForData

	// iWorkPart is in every document of Numbers, Pages and Keynote.
	iWorkPart = "index/document.iwa"
)

// foreign lists the files that people take for tables, by their first bytes or a part of their zip.
var foreign = []struct{ magic, part, what string }{
	{magic: "%PDF-", what: "a PDF" + askForData},
	{magic: `{\rtf1`, what: "a word processor's document" + askForData},
	{magic: "\x89PNG\r\n", what: picture},
	{magic: "\xff\xd8\xff", what: picture},
	{magic: "GIF87a", what: picture},
	{magic: "GIF89a", what: picture},
	{magic: "II*\x00", what: picture},
	{magic: "MM\x00*", what: picture},
	{part: "word/document.xml", what: "a Word document" + askForData},
	{part: "ppt/presentation.xml", what: "a PowerPoint presentation" + askForData},
	{part: iWorkPart, what: "a document of Apple's Numbers or Pages; export it from there as Excel or CSV"},
}

// foreignKind says what a file is and what to do about it, or nothing if it may be a table.
func foreignKind(head []byte, parts []string) string {
	// A server's script may send blank lines before the file.
	start := bytes.TrimLeft(head, "\r\n \ufeff")
	for _, kind := range foreign {
		if kind.magic != "" && bytes.HasPrefix(start, []byte(kind.magic)) || slices.Contains(parts, kind.part) {
			return kind.what
		}
	}
	// WebP and HEIC name themselves after a length.
	if len(head) > 12 && hasControls(head[:12]) && (string(head[8:12]) == "WEBP" || string(head[4:11]) == "ftyphei") {
		return picture
	}
	return ""
}
