// Package archive reads the parts of a workbook that is a zip file.
package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/workbook"
	"github.com/tieout-dev/tieout/sources/xmlscan"
)

var (
	// ErrNoWorkbook is for a sound zip file of something else.
	ErrNoWorkbook = errors.New("this zip file holds no workbook; save the data as .xlsx")
	errTruncated  = errors.New("the workbook is truncated or damaged; " + workbook.Repair)
)

// Archive is the zip file that holds a workbook's parts.
type Archive struct {
	// parts are by partName. A name that the file has twice maps to nil.
	parts map[string]*zip.File
	// Limit is how many bytes a part, or the cells of a sheet, may unpack to.
	Limit int64
}

// Open reads the list of parts.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	head := make([]byte, 8)
	if _, err := r.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// Nothing is extracted, so an error about unsafe names, which comes with a reader, is harmless.
	zipped, _ := zip.NewReader(r, size)
	switch {
	case zipped == nil && bytes.HasPrefix(head, []byte("PK")):
		return nil, errTruncated
	case zipped == nil:
		return nil, workbook.ErrMisnamed
	}
	zipped.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(r, 64<<10))
	})
	a := &Archive{parts: map[string]*zip.File{}, Limit: table.MaxUnpacked(size)}
	for _, file := range zipped.File {
		name := partName("", file.Name)
		if a.Has(name) {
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

// Has reports whether there is a part of that name, in lower case and from /.
func (a *Archive) Has(name string) bool {
	_, found := a.parts[name]
	return found
}

// PackedSize is the size by which reading a part counts its progress.
func (a *Archive) PackedSize(name string) int64 {
	if file := a.parts[name]; file != nil {
		return int64(file.CompressedSize64)
	}
	return 0
}

// Relationship leads from one part to another.
type Relationship struct {
	ID, Target string
	// Kind is the last word of its type, which strict and transitional files share.
	Kind string
}

// Relationships returns those of a part, or of the whole archive for "/".
func (a *Archive) Relationships(part string) ([]Relationship, error) {
	folder, file := path.Split(part)
	name := path.Join(folder, "_rels", file+".rels")
	if !a.Has(name) {
		return nil, nil
	}
	var all []Relationship
	err := a.Scan(context.Background(), name, nil, func(s *xmlscan.Scanner) error {
		for range Children(s) {
			all = append(all, Relationship{
				ID:     string(s.Attr("Id")),
				Target: partName(folder, string(s.Attr("Target"))),
				Kind:   strings.ToLower(path.Base(string(s.Attr("Type")))),
			})
		}
		return nil
	})
	return all, err
}

// Related returns the part of a kind, or its usual name if no relationship leads to one.
func (a *Archive) Related(all []Relationship, kind, usual string) string {
	for _, r := range all {
		if r.Kind == kind && a.Has(r.Target) {
			return r.Target
		}
	}
	return usual
}

// Scan calls read inside a part's root element. It then reads on to the end,
// where the checksum is tested.
func (a *Archive) Scan(
	ctx context.Context,
	name string,
	progress *table.Progress,
	read func(*xmlscan.Scanner) error,
) error {
	return a.Stream(ctx, name, progress, func(part io.Reader) error {
		s := xmlscan.New(asUTF8(part))
		if s.Next() == xmlscan.Start {
			if err := read(s); err != nil {
				return err
			}
		}
		s.Leave(0)
		s.Next()
		return Explain(s.Err(), name)
	})
}

// Stream calls read with the bytes of a part. The checksum is tested at their end.
func (a *Archive) Stream(ctx context.Context, name string, progress *table.Progress, read func(io.Reader) error) error {
	file := a.parts[name]
	switch {
	case !a.Has(name):
		return workbook.Damaged("its part %s is missing", name)
	case file == nil:
		return workbook.Damaged("it has two parts named %s", name)
	case file.Flags&1 != 0:
		return workbook.ErrEncrypted
	case file.UncompressedSize64 > uint64(a.Limit): // The zip reader holds a part to its stated size.
		return table.ErrUnpacksTooFar
	}
	unpacked := unpack(ctx, file, progress)
	defer unpacked.stop()
	err := read(unpacked)
	return cmp.Or(ctx.Err(), err)
}
