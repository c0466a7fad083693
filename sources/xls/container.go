package xls

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// containerMagic starts an OLE file, which is a small file system.
const containerMagic = "\xd0\xcf\x11\xe0"

// Magic are the first bytes of the files that Open reads, or knows well enough to say what they are.
var Magic = []string{
	containerMagic,
	"\x09\x08\x10\x00", "\x09\x08\x08\x00", "\x09\x08\x06\x00", // records with no container
	"\x09\x00\x04\x00", "\x09\x02\x06\x00", "\x09\x04\x06\x00", // Excel 2, 3 and 4
}

var errContainer = workbook.Damaged("it is cut short, or its list of contents is wrong")

// otherContents are the streams that other kinds of OLE file are known by.
var otherContents = map[string]error{
	"encryptedpackage":        workbook.ErrEncrypted,
	"worddocument":            errors.New("this is a Word document, not a workbook; copy its table into a spreadsheet"),
	"powerpoint document":     errors.New("this is a PowerPoint file, not a workbook; copy its table into a spreadsheet"),
	"__properties_version1.0": errors.New("this is an Outlook message, not a workbook; save its attachment and give that"),
}

// recordsOf returns the records of the workbook in a file.
func (b *Book) recordsOf(ctx context.Context, file []byte) ([]byte, error) {
	if !bytes.HasPrefix(file, []byte(containerMagic)) {
		return file, nil
	}
	// The library panics if this count, of the sectors that index the table of sectors, overflows.
	const headerSize, indexCount = 512, 72
	if len(file) < headerSize || int(binary.LittleEndian.Uint32(file[indexCount:])) > len(file)/headerSize {
		return nil, errContainer
	}
	container, err := mscfb.New(newMetered(file))
	if err != nil {
		return nil, errContainer
	}
	streams := map[string]*mscfb.File{}
	for _, entry := range container.File {
		if len(entry.Path) == 0 { // Deeper ones are embedded objects.
			streams[strings.ToLower(entry.Name)] = entry
		}
	}
	// A file saved for both Excel 97 and 95 has both.
	for _, name := range []string{"workbook", "book"} {
		if stream := streams[name]; stream != nil {
			return b.readStream(ctx, stream, len(file))
		}
	}
	for _, entry := range container.File {
		if err := otherContents[strings.ToLower(entry.Name)]; err != nil && len(entry.Path) == 0 {
			return nil, err
		}
	}
	return nil, errors.New("this is an OLE file, as old Office programs write, but it holds no workbook; " +
		"check that it is the right file")
}

func (b *Book) readStream(ctx context.Context, stream *mscfb.File, most int) ([]byte, error) {
	if stream.Size > int64(most) {
		return nil, errContainer
	}
	// The library's time for one read grows with the square of its length.
	const step = 16 << 10
	content, err := b.room(int(stream.Size))
	if err != nil {
		return nil, err
	}
	for at := 0; at < len(content); at += step {
		if _, err := io.ReadFull(stream, content[at:min(at+step, len(content))]); err != nil {
			return nil, errContainer
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return content, nil
}

// room returns bytes that last as long as the book. They are on disk if they would take much of the budget.
func (b *Book) room(size int) ([]byte, error) {
	if scratch.Shares(8*int64(size)) == 1 {
		return make([]byte, size), nil
	}
	return scratch.Make[byte](scratch.StoreOf(b), size)
}

// metered limits how much of a file's list of contents the library reads. Its memory
// grows with the square of that list's depth, and its stack with the length.
type metered struct {
	*bytes.Reader
	file []byte
	left int
}

func newMetered(file []byte) *metered {
	const mostEntries, entrySize = 4096, 128
	// The index to the table of sectors comes by the same way, and is a 16,000th of the file.
	return &metered{bytes.NewReader(file), file, mostEntries*entrySize + len(file)/16000}
}

// Slice is how the library reads the header and the list, given the choice.
func (m *metered) Slice(offset int64, length int) ([]byte, error) {
	m.left -= length
	if m.left < 0 || offset > int64(len(m.file)-length) {
		return nil, io.ErrUnexpectedEOF
	}
	return m.file[offset:][:length], nil
}
