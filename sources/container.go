package sources

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/klauspost/compress/zip"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/workbook"
)

// stored is a file on disk, or in a zip.
type stored struct {
	// name is its path, or that of its zip and then its own.
	name string
	size int64
	// zip and member are set if it is in one.
	zip    *stored
	member string
	// folders are those between the top of its source and it. A zip counts as one with no name.
	folders []string
}

// onDisk returns the path of the file itself, or of the outermost zip around it.
func (f *stored) onDisk() string {
	if f.zip != nil {
		return f.zip.onDisk()
	}
	return f.name
}

// wrappers counts the zips around it.
func (f *stored) wrappers() int {
	if f.zip == nil {
		return 0
	}
	return 1 + f.zip.wrappers()
}

// container is an open zip or workbook.
type container struct {
	file   *input.File
	onDisk string

	archive *zip.Reader
	// members are the files in the zip, without its litter.
	members map[string]*zip.File

	book   workbook.Book
	format *format
}

// containerKey has the options on which it depends how a workbook is opened.
type containerKey struct {
	name, encoding, format string
	asXML                  bool
}

func (o *Options) keyOf(name string) containerKey {
	return containerKey{name: name, encoding: o.Encoding, format: o.Format, asXML: o.Records != "" || o.LeaveXML}
}

// opener opens the files of a source by way of a shelf.
type opener struct {
	shelf   *Shelf
	options *Options
}

// container takes a zip or a workbook off the shelf.
func (o opener) container(ctx context.Context, f *stored) *shelved {
	return o.shelf.take(o.options.keyOf(f.name), func() (c *container, err error) {
		err = parallel.Guard(func() (err error) {
			c, err = o.load(ctx, f)
			return err
		})
		return c, err
	})
}

func (o opener) load(ctx context.Context, f *stored) (*container, error) {
	if f.zip == nil {
		o.shelf.stamp(f.name)
	}
	file, err := o.open(ctx, f)
	if err != nil {
		return nil, err
	}
	r := reader{options: *o.options}
	name := f.name
	if head := string(file.Head(4)); isCompressed(head) {
		if file, err = r.decompress(ctx, file, head); err != nil {
			return nil, err
		}
		name = UnpackedName(name)
	}
	c := &container{file: file, onDisk: f.onDisk()}
	c.archive, err = openArchive(file, name)
	if c.archive != nil {
		c.members, err = membersOf(c.archive, file)
	}
	switch {
	case err != nil:
		file.Close()
		return nil, err
	case c.archive != nil:
		return c, nil
	}
	if c.format, c.file, err = r.recognise(ctx, file, name); err != nil {
		return nil, err
	}
	if c.format.book == nil {
		return c, nil
	}
	if c.book, err = c.format.book(ctx, c.file, o.options); err != nil {
		c.file.Close()
		return nil, fmt.Errorf("%s: %w", f.name, err)
	}
	return c, nil
}

// membersOf returns the files of a zip by name.
func membersOf(archive *zip.Reader, file *input.File) (map[string]*zip.File, error) {
	members := map[string]*zip.File{}
	// The zip's reader holds each member to its stated size.
	left := uint64(table.MaxUnpacked(file.Size()))
	for _, member := range archive.File {
		switch {
		case member.Mode()&fs.ModeDir != 0 || isLitter(member.Name, int64(member.UncompressedSize64)):
			continue
		case members[member.Name] != nil:
			return nil, fmt.Errorf("%s: it holds two files called %s; make the zip again", file.Name, words.Quote(member.Name))
		case member.UncompressedSize64 > left:
			return nil, fmt.Errorf("%s: %w", file.Name, table.ErrUnpacksTooFar)
		}
		left -= member.UncompressedSize64
		members[member.Name] = member
	}
	return members, nil
}

// open returns the bytes of a file, as they are stored.
func (o opener) open(ctx context.Context, f *stored) (file *input.File, err error) {
	if f.zip == nil {
		return input.Open(ctx, f.name)
	}
	err = o.stream(ctx, f, func(content io.Reader) (err error) {
		file, err = input.Copy(ctx, f.name, content)
		return err
	})
	if err != nil && file != nil {
		file.Close()
	}
	return file, err
}

// stream calls read with the bytes of a file, as they are stored.
func (o opener) stream(ctx context.Context, f *stored, read func(io.Reader) error) error {
	if f.zip == nil {
		file, err := os.Open(f.name)
		if err != nil {
			return input.Describe(f.name, err)
		}
		defer file.Close() //nolint:errcheck // nothing was written
		return read(file)
	}
	item := o.container(ctx, f.zip)
	defer o.shelf.putBack(item, 0)
	c, err := item.load()
	if err != nil {
		return err
	}
	if c.members[f.member] == nil {
		return input.Changed(c.onDisk)
	}
	content, err := openMember(c.members[f.member], f.name)
	if err == nil {
		err = read(&unpacker{content, table.MaxUnpacked(c.file.Size())})
		_ = content.Close() // a fault would have shown in reading
	}
	if changed := o.shelf.verify(c.onDisk); changed != nil {
		return changed
	}
	return err
}

// baseName returns the last part of its name.
func (f *stored) baseName() string { return path.Base(slashed(f.name)) }
