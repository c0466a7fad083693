package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

const repair = "get a fresh copy, or open it in a spreadsheet program and save it again"

var (
	errOLE = errors.New(
		"this is an old .xls workbook, or one that is encrypted; remove any password and save it as .xlsx",
	)
	errBinary = errors.New("this is a binary .xlsb workbook; save it as .xlsx")
	errODS    = errors.New("this is an OpenDocument file, such as .ods; save it as .xlsx")
	errNotZip = errors.New(
		"this is not an .xlsx workbook, whatever its name says; open it in a spreadsheet program and save it as .xlsx",
	)
	errNoWorkbook  = errors.New("this zip file holds no workbook; save the data as .xlsx")
	errTruncated   = errors.New("the workbook is truncated or damaged; " + repair)
	errZipPassword = errors.New("the workbook is encrypted; remove the password and save it as .xlsx")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("the workbook is damaged: %s; %s", fmt.Sprintf(format, args...), repair)
}

// archive is the zip file that holds a workbook's parts.
type archive struct {
	// parts are by partName. A name that the file has twice maps to nil.
	parts map[string]*zip.File
	// limit is how many bytes a part, or the cells of a sheet, may unpack to.
	limit int64
}

func openArchive(r io.ReaderAt, size int64) (*archive, error) {
	head := make([]byte, 8)
	if _, err := r.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(head) == "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" {
		return nil, errOLE
	}
	// Nothing is extracted, so an error about unsafe names, which comes with a reader, is harmless.
	zipped, _ := zip.NewReader(r, size)
	switch {
	case zipped == nil && bytes.HasPrefix(head, []byte("PK")):
		return nil, errTruncated
	case zipped == nil:
		return nil, errNotZip
	}
	zipped.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(r, 64<<10))
	})
	a := &archive{parts: map[string]*zip.File{}, limit: table.MaxUnpacked(size)}
	for _, file := range zipped.File {
		name := partName("", file.Name)
		if a.has(name) {
			file = nil
		}
		a.parts[name] = file
	}
	return a, nil
}

// partName resolves a target against a folder, and spells it the one way that
// parts are looked up.
func partName(folder, target string) string {
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	target = strings.ToLower(strings.ReplaceAll(target, `\`, "/"))
	if strings.HasPrefix(target, "/") {
		folder = ""
	}
	return path.Join("/", folder, target)
}

func (a *archive) has(name string) bool {
	_, found := a.parts[name]
	return found
}

func (a *archive) packedSize(name string) int64 {
	if file := a.parts[name]; file != nil {
		return int64(file.CompressedSize64)
	}
	return 0
}

// relationship leads from one part to another.
type relationship struct {
	id, target string
	// kind is the last word of its type, which strict and transitional files share.
	kind string
}

// relationships returns those of a part, or of the whole archive for "/".
func (a *archive) relationships(part string) ([]relationship, error) {
	folder, file := path.Split(part)
	name := path.Join(folder, "_rels", file+".rels")
	if !a.has(name) {
		return nil, nil
	}
	var all []relationship
	err := a.scan(context.Background(), name, nil, func(s *xmlscan.Scanner) error {
		for range children(s) {
			all = append(all, relationship{
				id:     string(s.Attr("Id")),
				target: partName(folder, string(s.Attr("Target"))),
				kind:   strings.ToLower(path.Base(string(s.Attr("Type")))),
			})
		}
		return nil
	})
	return all, err
}

// related returns the part of a kind, or its usual name if no relationship leads to one.
func (a *archive) related(all []relationship, kind, usual string) string {
	for _, r := range all {
		if r.kind == kind && a.has(r.target) {
			return r.target
		}
	}
	return usual
}

// scan calls read inside a part's root element. It then reads on to the end,
// where the checksum is tested.
func (a *archive) scan(
	ctx context.Context,
	name string,
	progress *table.Progress,
	read func(*xmlscan.Scanner) error,
) error {
	file := a.parts[name]
	switch {
	case !a.has(name):
		return damaged("its part %s is missing", name)
	case file == nil:
		return damaged("it has two parts named %s", name)
	case file.Flags&1 != 0:
		return errZipPassword
	case file.UncompressedSize64 > uint64(a.limit): // The zip reader holds a part to its stated size.
		return table.ErrUnpacksTooFar
	}
	unpacked := unpack(ctx, file, progress)
	defer unpacked.stop()
	s := xmlscan.New(asUTF8(unpacked))
	var err error
	if s.Next() == xmlscan.Start {
		err = read(s)
	}
	if err == nil {
		s.Leave(0)
		s.Next()
	}
	return cmp.Or(ctx.Err(), err, explain(s.Err(), name))
}

// explain words a scanner's error, if there is one, for someone who sees a
// workbook and not the XML in it.
func explain(err error, where string) error {
	cause := errors.Unwrap(err)
	if cause == nil || errors.Is(cause, table.ErrCellTooLarge) || errors.Is(cause, table.ErrTooDeep) {
		return cause
	}
	problem, _, _ := strings.Cut(cause.Error(), "; ")
	return damaged("in %s, %s", where, problem)
}

// children yields the name of each child of the element just started, and skips
// whatever the caller leaves unread. Of alternative content it gives the fallback.
func children(s *xmlscan.Scanner) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for parent := s.Depth(); s.Depth() >= parent && s.Err() == nil; {
			depth := s.Depth()
			if s.Next() != xmlscan.Start {
				continue
			}
			switch string(s.Name()) {
			case "AlternateContent", "Fallback":
				continue
			case "Choice":
			default:
				if !yield(s.Name()) {
					return
				}
			}
			s.Leave(depth)
		}
	}
}

// content returns the text of the element just started.
func content(s *xmlscan.Scanner) []byte {
	if text, ok := s.Leaf(); ok {
		return text
	}
	for s.Next() == xmlscan.Start {
		s.Leave(s.Depth() - 1)
	}
	return s.Text()
}
