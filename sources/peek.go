package sources

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout-dev/tieout/sources/input"
)

// start is the beginning of a file's content.
type start struct {
	// name is what the file is called once it is unpacked.
	name       string
	head       []byte
	compressed bool
}

// peek returns the start of a file, unpacked. If there is a fault it has less, or nothing, and reading tells of that.
func (o opener) peek(ctx context.Context, f *stored) start {
	s := start{name: f.baseName()}
	_ = o.stream(ctx, f, func(content io.Reader) error {
		s.head = firstBytes(content, min(f.size, headSize))
		if s.compressed = isCompressed(string(s.head[:min(4, len(s.head))])); !s.compressed {
			return nil
		}
		s.name = UnpackedName(s.name)
		unpacked, done, err := decompressor(io.MultiReader(bytes.NewReader(s.head), content), string(s.head))
		s.head = nil
		if err == nil {
			defer done()
			s.head = firstBytes(unpacked, headSize)
		}
		return err
	})
	return s
}

func firstBytes(r io.Reader, n int64) []byte {
	head := make([]byte, n)
	read, _ := io.ReadFull(r, head)
	return head[:read]
}

// text returns the head as UTF-8, if it is in UTF-16.
func (s start) text() []byte {
	if isUTF16(s.head) {
		text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(s.head) // it replaces faults
		return text
	}
	return bytes.TrimPrefix(s.head, []byte(input.BOM))
}

// shape returns what the file is, as far as its start tells. Zips and most workbooks start alike.
func (s start) shape(o *Options) Shape {
	named := formatOfName(s.name)
	switch {
	case bytes.HasPrefix(s.head, []byte(sqliteMagic)) && !s.compressed:
		return Database
	case bytes.HasPrefix(s.head, []byte(zipMagic)) && (named == nil || named.book == nil):
		return Zip
	case strings.EqualFold(path.Ext(s.name), ".zip"):
		return Zip
	case !mayBeText(s.head):
		if f := formatOfMagic(s.head); f != nil && f.book != nil {
			return Workbook
		}
		return Plain
	case o.Format != "" || len(o.Fields) > 0 || o.Records != "" || o.LeaveXML:
		return Plain
	}
	text := s.text()
	if findFormat(func(f *format) bool { return f.book != nil && f.mark != nil && f.mark(text) }) != nil {
		return Workbook
	}
	return Plain
}

// The names of files that are no tables, whatever their text looks like.
var (
	documentNames      = []string{"readme", "read_me", "license", "licence", "notice", "manifest", "changelog"}
	documentExtensions = strings.Fields(".md .rst .log .sql .ddl .py .r .sh .bat .ps1 .js .css .svg .xsd .xsl .xslt " +
		".yaml .yml .toml .ini .cfg .conf .properties .md5 .sha1 .sha256 .sha512 .sig .asc .eml .ipynb")
)

// format returns that of a plain file among others, or nil if it is no table. A file
// with the name of a table counts as one, so that it is refused if it is something else.
func (s start) format(o *Options) *format {
	name := strings.ToLower(s.name)
	named := formatOfName(name)
	text := s.text()
	if f := formatOfMagic(s.head); f != nil && !mayBeText(s.head) {
		return f
	}
	stem, _, _ := strings.Cut(name, ".")
	isDocument := slices.Contains(documentNames, stem) || slices.Contains(documentExtensions, path.Ext(name))
	if named == nil && (isDocument || !mayBeText(s.head) || foreignKind(s.head, nil) != "") {
		return nil
	}
	if stated := o.statedFormat(); stated != nil {
		return stated
	}
	switch f := o.textFormat(text, name); {
	case isDocument && slices.Contains(nestedKinds, f.name):
		return nil
	case f.name == "html" && (named == nil || named == f) && !bytes.Contains(bytes.ToLower(text), []byte("<table")):
		return nil
	case f.name == "csv" && named == nil && o.Separator == "" && isProse(text):
		return nil
	default:
		return f
	}
}

// isProse reports whether the lines of a text have spaces, and are not cut into fields alike.
func isProse(text []byte) bool {
	const most = 50
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
		if len(lines) == most {
			break
		}
	}
	if isCutAlike(lines, ",") || isCutAlike(lines, ";") || isCutAlike(lines, " ") {
		return false
	}
	for i, line := range lines {
		// In a sentence, a space follows a comma.
		lines[i] = strings.ReplaceAll(strings.ReplaceAll(line, ", ", " "), "; ", " ")
	}
	for _, separator := range ",;\t|~^" {
		byFields := map[int]int{}
		for _, line := range lines {
			n := strings.Count(line, string(separator))
			byFields[n]++
			if n > 0 && 2*byFields[n] > len(lines) {
				return false
			}
		}
	}
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, " ") })
}

// isCutAlike reports whether several lines all have a separator equally often, as sentences do not.
func isCutAlike(lines []string, separator string) bool {
	const least = 3
	if len(lines) < least {
		return false
	}
	n := strings.Count(lines[0], separator)
	return n > 0 && !slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, separator) != n })
}

// wrapExtensions are those of no format that the name of a table may end in.
var wrapExtensions = strings.Fields(
	".gz .gzip .zst .zstd .snappy .zip .txt .dat .out .del .unl .tbl .prn .db .sqlite .sqlite3",
)

// Stem returns the name of a file without the extensions that say how it is written.
func Stem(name string) string {
	for {
		extension := path.Ext(name)
		known := formatOfName(name) != nil || slices.Contains(wrapExtensions, strings.ToLower(extension))
		if !known || extension == name {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}
