package sources

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/fixed"
	"github.com/tieout-dev/tieout/sources/htmltable"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/jsonfeed"
	"github.com/tieout-dev/tieout/sources/parquet"
	"github.com/tieout-dev/tieout/sources/statement"
	"github.com/tieout-dev/tieout/sources/xls"
	"github.com/tieout-dev/tieout/sources/xmlfeed"
)

// format is a kind of file that holds a table.
type format struct {
	name       string
	extensions []string
	// A binary format has magic bytes that its files start with, or a part that
	// tells it from other zip files, in lower case. The others are given UTF-8 text.
	magic []string
	part  string
	// mark reports whether the start of a text proves the format, whatever the file
	// is called. Every text is put to it, so it looks at a few bytes before any pattern.
	mark func(head []byte) bool
	// start is what its text is guessed by, if the name says nothing.
	start func() *regexp.Regexp
	read  func(r *reader, ctx context.Context, file *input.File) (*table.Table, error)
	// book is set instead of read for a format of workbook.
	book bookOpener
	// keepsFile is set when the table goes on using the file, and closes it.
	keepsFile bool
}

func (f *format) binary() bool { return f.magic != nil || f.part != "" }

// formats lists every format. The first is that of text which is known as no other.
var formats = []format{
	{name: "csv", extensions: []string{".csv", ".tsv", ".tab", ".psv"}, read: (*reader).readDelimited, keepsFile: true},
	{name: "fixed", read: (*reader).readFixed},
	{name: "xlsx", extensions: []string{".xlsx", ".xlsm"}, magic: []string{zipMagic}, book: openXLSX},
	{name: "xlsb", extensions: []string{".xlsb"}, part: "xl/workbook.bin", book: openXLSB},
	{name: "xls", extensions: []string{".xls"}, magic: xls.Magic, book: openXLS},
	{name: "ods", extensions: []string{".ods"}, part: "content.xml", book: openODS},
	{name: "fods", extensions: []string{".fods"}, mark: marksFlatODS, book: openFlatODS},
	{name: "spreadsheetml", mark: marksSpreadsheetML, book: openSpreadsheetML},
	{
		name:       "html",
		extensions: []string{".html", ".htm", ".mht", ".mhtml"},
		mark:       htmltable.Marks,
		start:      htmltable.Start,
		read:       (*reader).readHTML,
	},
	{
		name:       "xml",
		extensions: []string{".xml"},
		start:      words.Pattern(`^\s*<([?!]|[\pL_][^<>]*>\s*<)`),
		read:       (*reader).readXML,
	},
	{
		name:       "json",
		extensions: []string{".json"},
		start:      words.Pattern(`^\s*(\{\s*["}]|\[\s*[][{])`),
		read:       (*reader).readJSON,
	},
	{name: "jsonl", extensions: []string{".jsonl", ".ndjson"}, read: (*reader).readJSONLines},
	{name: "parquet", extensions: []string{".parquet"}, magic: []string{"PAR1", "PARE"}, read: (*reader).readParquet},
	{name: "camt", mark: statement.IsCamt, read: statementsIn(statement.Camt)},
	{
		name:       "mt940",
		extensions: []string{".sta", ".mt940", ".mt942"},
		mark:       statement.IsMT940,
		read:       statementsIn(statement.MT940),
	},
	{name: "bai2", extensions: []string{".bai", ".bai2"}, mark: statement.IsBAI2, read: statementsIn(statement.BAI2)},
	{name: "ofx", extensions: []string{".ofx", ".qfx"}, mark: statement.IsOFX, read: statementsIn(statement.OFX)},
}

// FormatNames returns the names of the formats that files are read in.
func FormatNames() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// recognise returns the format of a file that is not compressed, and the file as that format
// takes it. If there is an error, the file is closed.
func (r *reader) recognise(ctx context.Context, file *input.File, name string) (*format, *input.File, error) {
	f, err := r.options.knownFormat(file, name)
	if err != nil {
		file.Close()
		return nil, nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	if f == nil || !f.binary() {
		if file, err = r.decode(ctx, file); err != nil {
			return nil, nil, err
		}
	}
	if f == nil {
		f = r.options.textFormat(file.Head(headSize), name)
	}
	return f, file, nil
}

// readTable adds the table in a file that is not compressed, and disposes of the file.
func (r *reader) readTable(ctx context.Context, file *input.File, name string) error {
	if r.amongMany && isBlank(file) {
		r.all.Unite(emptyTable(table.Origin{File: file.Name}))
		file.Close()
		return nil
	}
	f, file, err := r.recognise(ctx, file, name)
	if err != nil {
		return err
	}
	var t *table.Table
	err = parallel.Guard(func() (err error) {
		if f.book != nil {
			t, err = r.readWorkbook(ctx, file, f.book)
		} else {
			t, err = f.read(r, ctx, file)
		}
		return err
	})
	if changed := file.Verify(); changed != nil {
		err = changed
	}
	kept := f.keepsFile || f.name == "xml" && r.options.LeaveXML || f.name == "parquet" && r.defersRows()
	if err != nil || !kept {
		file.Close()
	}
	if err != nil {
		return err
	}
	return r.add(ctx, t, f.name)
}

var xmlEncoding = words.Pattern(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

func (r *reader) decode(ctx context.Context, file *input.File) (*input.File, error) {
	name := r.options.Encoding
	if head := file.Head(200); name == "" && bytes.Contains(head, []byte("<?xml")) {
		// A declaration that can be read as it stands is not in UTF-16, whatever it says.
		match := xmlEncoding().FindSubmatch(head)
		if match != nil && !strings.HasPrefix(strings.ToLower(string(match[1])), "utf") {
			name = string(match[1])
		}
	}
	if name == "" {
		name = statement.DeclaredEncoding(file.Head(1024))
	}
	if name == "" {
		name = htmltable.Charset(file.Head(headSize))
	}
	encoding, err := input.Encoding(name)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	if r.options.Encoding != "" && file.GarbledBy(encoding) {
		garbled := note.Warn("looks-like-utf-8",
			"this looks like UTF-8, but is read as %s, which garbles its accents; use %s",
			name, r.options.Layout.Advice("encoding", "utf-8"))
		r.all.Notes = append(r.all.Notes, garbled.Offering("encoding", "utf-8").At(file.Name))
	}
	return file.Decoded(ctx, encoding)
}

func (r *reader) readDelimited(ctx context.Context, file *input.File) (*table.Table, error) {
	dialect := r.options.Dialect
	return dialect.Open(ctx, file, r.options.Layout)
}

func (r *reader) readFixed(ctx context.Context, file *input.File) (*table.Table, error) {
	return fixed.Read(ctx, r.text(file), table.Origin{File: file.Name}, r.options.Fields, r.options.Layout)
}

func (r *reader) readParquet(ctx context.Context, file *input.File) (*table.Table, error) {
	if r.options.CountOnly {
		return parquet.Count(file)
	}
	if r.defersRows() {
		return parquet.Defer(ctx, file, r.progress)
	}
	return parquet.Read(ctx, file, r.progress)
}

// defersRows reports whether the rows of a Parquet file are left in it for now.
func (r *reader) defersRows() bool {
	const mostOpen = 200
	return r.options.Defer && !r.options.CountOnly && len(r.all.Parts) < mostOpen && len(folderColumns(r.folders)) == 0
}

func (r *reader) readXML(ctx context.Context, file *input.File) (*table.Table, error) {
	open := func() (io.Reader, error) { return r.text(file), nil }
	origin := table.Origin{File: file.Name}
	if !r.options.LeaveXML {
		return namingFile(xmlfeed.Read(ctx, open, origin, xmlfeed.Options{Records: r.options.Records}))
	}
	r.all.Documents = append(r.all.Documents, r.document(origin, open))
	return &table.Table{Parts: []*table.Part{{Origin: origin, Rows: &unread{file: file}}}}, nil
}

// unread is a part with no rows that keeps its file open.
type unread struct {
	table.Spool
	file *input.File
}

func (u *unread) Verify() error { return u.file.Verify() }

func (u *unread) Close() error {
	u.file.Close()
	return nil
}

func (r *reader) readJSON(ctx context.Context, file *input.File) (*table.Table, error) {
	return r.readJSONAs(ctx, file, false)
}

func (r *reader) readJSONLines(ctx context.Context, file *input.File) (*table.Table, error) {
	return r.readJSONAs(ctx, file, true)
}

func (r *reader) readJSONAs(ctx context.Context, file *input.File, lines bool) (*table.Table, error) {
	options := jsonfeed.Options{Records: r.options.Records, Lines: lines, Progress: r.progress, Release: file.Release}
	text := bytes.TrimPrefix(file.Bytes, []byte(input.BOM))
	return namingFile(jsonfeed.Read(ctx, text, table.Origin{File: file.Name}, options))
}

// namingFile gives each of a feed's notes its file.
func namingFile(t *table.Table, err error) (*table.Table, error) {
	if err != nil {
		return t, err
	}
	for i := range t.Notes {
		t.Notes[i].Place = t.Parts[0].Origin.File
	}
	return t, nil
}

// text streams a file without its byte order mark, counting progress.
func (r *reader) text(file *input.File) io.Reader {
	var skip int64
	if string(file.Head(len(input.BOM))) == input.BOM {
		skip = int64(len(input.BOM))
	}
	return r.counted(io.NewSectionReader(file, skip, file.Size()-skip))
}

func (r *reader) counted(section *io.SectionReader) io.Reader {
	return &countedReader{section: section, progress: r.progress}
}

// countedReader announces its size only once it is read beyond a first look.
type countedReader struct {
	section  *io.SectionReader
	progress *table.Progress
	read     int64
}

func (c *countedReader) Read(p []byte) (int, error) {
	const firstLook = 4 << 20
	n, err := c.section.Read(p)
	before := c.read
	c.read += int64(n)
	switch {
	case before > firstLook:
		c.progress.Advance(int64(n))
	case c.read > firstLook:
		c.progress.Expect(c.section.Size() - c.read)
	}
	return n, err
}
