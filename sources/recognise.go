package sources

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/sources/input"
)

// A file's format is the first of these that tells: its magic bytes, the options,
// a mark in its text, its name, and how its text starts.

// headSize is how much of a text is searched for a mark. A page's styles may come first.
const headSize = 32 << 10

func findFormat(test func(f *format) bool) *format {
	for i := range formats {
		if test(&formats[i]) {
			return &formats[i]
		}
	}
	return nil
}

func formatOfName(name string) *format {
	extension := strings.ToLower(path.Ext(name))
	return findFormat(func(f *format) bool { return slices.Contains(f.extensions, extension) })
}

// NamesTable reports whether a file's name is that of a format, compressed or not.
func NamesTable(name string) bool {
	return formatOfName(name) != nil || formatOfName(strings.TrimSuffix(name, path.Ext(name))) != nil
}

// knownFormat returns the format that a file has before its text is looked at, or nil.
// The error says what the file is, if that is no table at all.
func (o *Options) knownFormat(file *input.File, name string) (*format, error) {
	head := file.Head(1024)
	parts := partsOf(file)
	if what := foreignKind(head, parts); what != "" {
		return nil, errors.New("this is " + what)
	}
	if f := findFormat(func(f *format) bool { return slices.Contains(parts, f.part) }); f != nil {
		return f, nil
	}
	// A header may well start with a column called PAR1; no text has control bytes so soon.
	if f := formatOfMagic(head); f != nil && hasControls(head[:min(16, len(head))]) {
		return f, nil
	}
	if f := o.statedFormat(); f != nil {
		return f, nil
	}
	// Text is often sent under a workbook's name. Anything else is for that format's reader to refuse.
	named := formatOfName(name)
	if named != nil && named.binary() && (named.book == nil || o.Encoding == "" && !mayBeText(head)) {
		return named, nil
	}
	return nil, nil
}

// statedFormat returns the format that the options give, or nil.
func (o *Options) statedFormat() *format {
	stated := o.Format
	if len(o.Fields) > 0 {
		stated = "fixed"
	}
	return findFormat(func(f *format) bool { return f.name == stated })
}

func formatOfMagic(head []byte) *format {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	return findFormat(func(f *format) bool { return slices.ContainsFunc(f.magic, starts) })
}

// textFormat returns the format of UTF-8 text that starts with head.
func (o *Options) textFormat(head []byte, name string) *format {
	head = bytes.TrimPrefix(head, []byte(input.BOM))
	if f := findFormat(func(f *format) bool { return f.mark != nil && f.mark(head) }); f != nil {
		if (o.Records != "" || o.LeaveXML) && startsWithTag(head) {
			return findFormat(func(f *format) bool { return f.name == "xml" })
		}
		return f
	}
	if f := formatOfName(name); f != nil && !f.binary() {
		return f
	}
	head = head[:min(1024, len(head))]
	if f := findFormat(func(f *format) bool { return f.start != nil && f.start().Match(head) }); f != nil {
		return f
	}
	return &formats[0]
}

func startsWithTag(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) }

func hasControls(head []byte) bool {
	return slices.ContainsFunc(head, func(c byte) bool { return c < '\t' || c > '\r' && c < ' ' })
}

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

func mayBeText(head []byte) bool { return isUTF16(head) || !hasControls(head[:min(16, len(head))]) }

// partsOf returns the names of a zip file's members, as partName spells them.
func partsOf(file *input.File) []string {
	if string(file.Head(len(zipMagic))) != zipMagic {
		return nil
	}
	archive, _ := zip.NewReader(file, file.Size()) // The format's reader says what is wrong.
	if archive == nil {
		return nil
	}
	var names []string
	for _, member := range archive.File {
		if name := partName(member); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func partName(member *zip.File) string {
	return strings.ToLower(strings.TrimLeft(strings.ReplaceAll(member.Name, `\`, "/"), "/"))
}
