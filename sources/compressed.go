package sources

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	zipMagic  = "PK\x03\x04"

	// mostWrappers allows a compressed file in a zip, and stops one that holds itself.
	mostWrappers = 2
)

// readFile adds the tables in a file, which may be compressed, and disposes of
// it. name is what the content would be called once unpacked so far.
func (r *reader) readFile(ctx context.Context, file *input.File, name string, wrappers int) error {
	head := string(file.Head(4))
	compressed := isCompressed(head)
	var archive *zip.Reader
	if head == zipMagic || strings.EqualFold(path.Ext(name), ".zip") {
		var err error
		if archive, err = openArchive(file, name); err != nil {
			file.Close()
			return err
		}
	}
	switch {
	case !compressed && archive == nil:
		return r.readTable(ctx, file, name)
	case wrappers == mostWrappers:
		file.Close()
		return errTooWrapped(file.Name)
	case archive != nil:
		defer file.Close()
		err := r.readMembers(ctx, file, archive, wrappers+1)
		if changed := file.Verify(); changed != nil {
			return changed
		}
		return err
	}
	unpacked, err := r.decompress(ctx, file, head)
	if err != nil {
		return err
	}
	return r.readFile(ctx, unpacked, UnpackedName(name), wrappers+1)
}

func errTooWrapped(name string) error {
	return fmt.Errorf("%s: it is compressed more than %d times over; unpack it first", name, mostWrappers)
}

// UnpackedName returns what the content of a compressed file is called.
func UnpackedName(name string) string {
	if slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd"}, strings.ToLower(path.Ext(name))) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

func isCompressed(head string) bool {
	return strings.HasPrefix(head, gzipMagic) || strings.HasPrefix(head, zstdMagic)
}

func (r *reader) decompress(ctx context.Context, file *input.File, head string) (*input.File, error) {
	stream, done, err := decompressor(r.counted(io.NewSectionReader(file, 0, file.Size())), head)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name, damaged(err))
	}
	defer done()
	return file.Through(ctx, &unpacker{stream, table.MaxUnpacked(file.Size())})
}

// decompressor unpacks a stream that starts with head. Call done afterwards.
func decompressor(packed io.Reader, head string) (stream io.Reader, done func(), err error) {
	if !strings.HasPrefix(head, zstdMagic) {
		stream, err = gzip.NewReader(packed)
		return stream, func() {}, err
	}
	// With goroutines of its own, it could read on after the file is closed.
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, nil, err
	}
	return decoder, decoder.Close, nil
}

func damaged(err error) error {
	return fmt.Errorf("the compressed data is cut short or damaged (%w); copy the file again", err)
}

// unpacker reads compressed data, up to a limit.
type unpacker struct {
	stream io.Reader
	left   int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.stream.Read(p)
	u.left -= int64(n)
	if u.left < 0 {
		return n, table.ErrUnpacksTooFar
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a Reader's end is exactly io.EOF
		err = damaged(err)
	}
	return n, err
}

// openArchive returns nil if the zip is a document, for the workbook reader to read or refuse.
func openArchive(file *input.File, name string) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, file.Size())
	if archive == nil && strings.EqualFold(path.Ext(name), ".zip") {
		return nil, fmt.Errorf("%s: %w", file.Name, damaged(err))
	}
	if archive == nil || slices.ContainsFunc(archive.File, marksDocument) {
		return nil, nil
	}
	return archive, nil
}

// marksDocument reports whether a member is one that Office and OpenDocument files are known by.
func marksDocument(member *zip.File) bool {
	marks := []string{"[content_types].xml", "_rels/.rels", "xl/workbook.xml", "mimetype", iWorkPart}
	return slices.Contains(marks, partName(member))
}

func (r *reader) readMembers(ctx context.Context, file *input.File, archive *zip.Reader, wrappers int) error {
	members, skipped, err := chooseMembers(archive, r.options.Member)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	r.addSkippedMembers(file.Name, members[0].Name, skipped)
	r.all.Kinds = r.all.Kinds.With(zipKind)
	outer := r.folders
	defer func() { r.folders = outer }()
	limit := &unpacker{left: table.MaxUnpacked(file.Size())}
	first := len(r.all.Parts)
	for _, member := range members {
		r.folders = slices.Concat(outer, memberFolders(member.Name, r.options.Member))
		if err := r.readMember(ctx, member, file.Name+"/"+member.Name, limit, wrappers); err != nil {
			return err
		}
	}
	for _, part := range r.all.Parts[first:] {
		part.Origin.Container = file.Name
	}
	return nil
}

func (r *reader) readMember(ctx context.Context, member *zip.File, name string, limit *unpacker, wrappers int) error {
	if item := r.shelvedBook(name); item != nil {
		return r.readShelved(ctx, item)
	}
	stream, err := openMember(member, name)
	if err != nil {
		return err
	}
	limit.stream = stream
	unpacked, err := input.Copy(ctx, name, limit)
	_ = stream.Close() // a fault would have shown in reading
	if err != nil {
		return err
	}
	return r.readFile(ctx, unpacked, member.Name, wrappers)
}

func openMember(member *zip.File, name string) (io.ReadCloser, error) {
	if member.Flags&1 != 0 {
		return nil, fmt.Errorf("%s: it has a password; unpack it first", name)
	}
	stream, err := member.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; unpack it first", name, err)
	}
	return stream, nil
}

// addSkippedMembers accounts for the filled files of a zip that are not read.
func (r *reader) addSkippedMembers(file, read string, skipped []string) {
	if r.options.Member != "" || len(skipped) == 0 {
		r.all.Notes = append(r.all.Notes, leftOutNotes(file, "member", r.options.Member, skipped)...)
		return
	}
	for _, name := range skipped {
		origin := table.Origin{File: file + "/" + name, Container: file}
		r.all.Outside = append(r.all.Outside, unreadPart(table.Members, name, origin))
	}
	unread := note.Warn("unread-members", "read %s and not %s; --member chooses one and leaves out the others",
		words.Quote(read), words.QuoteAll(skipped))
	r.all.Notes = append(r.all.Notes, unread.Offering("member", read).At(file))
}

// chooseMembers returns the files of a zip that match a glob, or else its one table,
// and the names of the other filled ones.
func chooseMembers(archive *zip.Reader, glob string) (chosen []*zip.File, skipped []string, err error) {
	var names []string
	var files []*zip.File
	for _, member := range archive.File {
		if member.Mode()&fs.ModeType == 0 && !isLitter(member.Name, int64(member.UncompressedSize64)) {
			names = append(names, member.Name)
			files = append(files, member)
		}
	}
	for _, member := range files {
		switch {
		case isChosen(member.Name, glob, len(files) == 1):
			chosen = append(chosen, member)
		case member.UncompressedSize64 > 0:
			skipped = append(skipped, member.Name)
		}
	}
	switch {
	case len(files) == 0:
		return nil, nil, errors.New("there is no file in this zip")
	case len(chosen) == 0 && glob != "":
		return nil, nil, fmt.Errorf("no file in it matches %s; %s", words.Quote(glob), words.Suggest(glob, names))
	case len(chosen) != 1 && glob == "":
		return nil, nil, severalMembers(names)
	}
	return chosen, skipped, nil
}

// severalMembers is the error of a zip in which no one file is the table.
type severalMembers []string

func (names severalMembers) Error() string { return holdsMany(Zip, names) }

// isChosen reports whether a glob means a member. Without one, any is meant that may be a table.
func isChosen(name, glob string, alone bool) bool {
	hidden := strings.HasPrefix(path.Base(name), ".")
	if glob == "" {
		return alone || !hidden && !documentation().MatchString(name)
	}
	whole, _ := path.Match(glob, name)
	base, _ := path.Match(glob, path.Base(name))
	return glob == name || !hidden && (whole || base)
}

var documentation = words.Pattern(
	`(?i)(^|/)(read_?me|licen[cs]e|notice|manifest)[^/]*$|\.(pdf|md|docx?|html?|xsd|md5|sha\d*|sig)$`,
)
