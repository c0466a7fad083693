package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/typed"
)

// column reads one leaf of a row group. It decodes a page at a time, and a cell
// that it returns is valid until the next.
type column struct {
	*leaf
	budget *budget
	codec  format.CompressionCodec

	pages    pageCursor
	left     int64 // the entries in the pages after this one
	unpacked []byte

	// An entry is a value or a null. The page has so many, and entry is the next.
	entries, entry           int
	definitions, repetitions []uint32
	// dense is set if the page has neither lists nor nulls. Its levels are then not decoded.
	dense bool

	// The page's values are either indexes into the dictionary, or plain.
	indexed    bool
	indexes    indexes
	dictionary []table.Cell
	plain      []byte
	// takeDictionary, if set, is given the plain values of a dictionary, which are then not spelled.
	takeDictionary func(plain []byte, count int) error
	// These hold what other encodings unpack to.
	decoded, prefixes, lengths []byte

	text []byte

	// row has the entries of a row with lists, whose values are in kept.
	row  []entry
	kept []byte
	list typed.List
	// format is that of the latest list, in which repeats repeated.
	format  table.Format
	repeats uint64
}

// start goes to the leaf's pages in a row group.
func (c *column) start(f *file, b *budget, l *leaf, chunk *chunk) error {
	pages := &chunk.Pages
	offset := pages.DataOffset
	if dictionary := pages.DictionaryOffset; dictionary > 0 && (dictionary < offset || offset == 0) {
		offset = dictionary
	}
	switch {
	case chunk.FilePath != "":
		return errors.New("this file only describes others; give the data files beside it")
	case pages.Type != l.physical:
		return damaged("a row group does not fit the schema")
	case offset < 0 || offset > f.size || pages.PackedSize < 0 || pages.PackedSize > f.size-offset:
		return damaged("its pages lie outside the file")
	}
	c.leaf = l
	c.budget = b
	c.codec = pages.Codec
	c.pages = pageCursor{file: f.source, unread: f.source.Bytes[offset : offset+pages.PackedSize]}
	c.left = pages.NumValues
	c.entries, c.entry = 0, 0
	c.dictionary, c.takeDictionary = c.dictionary[:0], nil
	c.format = table.General
	return nil
}

func (c *column) finished() bool { return c.entry == c.entries && c.left == 0 }

// finish follows the last row of a group.
func (c *column) finish() error {
	c.pages.release()
	if !c.finished() {
		return damaged("it has more values than rows")
	}
	return nil
}

// read sets cell to the next row's, or gathers the entries for listCell.
func (c *column) read(cell *table.Cell) error {
	if c.entry == c.entries {
		if err := c.nextPage(); err != nil {
			return err
		}
	}
	if len(c.lists) > 0 {
		return c.gather()
	}
	return c.readEntry(cell)
}

func (c *column) readEntry(cell *table.Cell) error {
	c.entry++
	switch {
	case !c.dense && c.definitions[c.entry-1] != c.present:
		*cell = table.Cell{}
		return nil
	case c.indexed:
		index := c.indexes.take(1)[0]
		if int(index) >= len(c.dictionary) {
			return damaged("an index points outside its dictionary")
		}
		*cell = c.dictionary[index]
	default:
		c.text, cell.Type = c.spell(c.text[:0], c.cut(&c.plain))
		cell.Bytes = c.text
	}
	if cell.Type == table.Untyped {
		return errInvalid
	}
	return nil
}
