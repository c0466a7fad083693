package parquet

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
)

// pageCursor goes through the pages of a column of a row group, where they lie in the file.
type pageCursor struct {
	file         *input.File
	last, unread []byte
}

// next returns a page, and lets go of the one before, since the group may be larger than memory.
func (p *pageCursor) next() (header format.PageHeader, page []byte, _ error) {
	p.release()
	rest, err := unmarshal(p.unread, &header)
	if err != nil {
		return header, nil, damaged("a page's header cannot be read")
	}
	page = take(&rest, int(header.CompressedPageSize))
	p.last = p.unread[:len(p.unread)-len(rest)]
	p.unread = rest
	return header, page, nil
}

func (p *pageCursor) release() {
	if len(p.last) > 0 {
		p.file.Release(p.last)
	}
}

// nextPage decodes pages until it has one with entries.
func (c *column) nextPage() error {
	c.entries, c.entry = 0, 0
	for c.entries == 0 {
		if c.left <= 0 {
			return damaged("it has fewer values than rows")
		}
		header, page, err := c.pages.next()
		if err != nil {
			return err
		}
		if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(page) {
			return damaged("a page fails its checksum")
		}
		size := int(header.UncompressedPageSize)
		switch header.Type {
		case format.DictionaryPage:
			err = c.readDictionary(page, size, int(header.DictionaryPageHeader.V.NumValues))
		case format.DataPage:
			err = c.readPageV1(page, size, &header.DataPageHeader.V)
		case format.DataPageV2:
			err = c.readPageV2(page, size, &header.DataPageHeaderV2.V)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take cuts n bytes from the start of data. Unlike slicing, it never reaches
// into spare capacity, where an earlier page may linger.
func take(data *[]byte, n int) []byte {
	all := *data
	if uint(n) > uint(len(all)) {
		panic(overrun{})
	}
	*data = all[n:]
	return all[:n:n]
}

// takeCounted cuts bytes that follow their length.
func takeCounted(data *[]byte) []byte {
	return take(data, int(binary.LittleEndian.Uint32(take(data, 4))))
}

// cut takes the first of some plain values.
func (l *leaf) cut(plain *[]byte) []byte {
	if l.width > 0 {
		return take(plain, l.width)
	}
	return takeCounted(plain)
}

// readDictionary spells each value once, however many rows have it.
func (c *column) readDictionary(page []byte, size, count int) error {
	plain, err := c.unpack(page, size)
	if err != nil {
		return err
	}
	if c.takeDictionary != nil {
		return c.takeDictionary(plain, count)
	}
	const cellSize = 32
	if err := c.budget.spend(int64(max(0, count-cap(c.dictionary))) * cellSize); err != nil {
		return err
	}
	c.dictionary = c.dictionary[:0]
	var texts []byte
	for range count {
		var kind table.Type
		c.text, kind = c.spell(c.text[:0], c.cut(&plain))
		if len(c.text) > cap(texts)-len(texts) {
			texts = make([]byte, 0, max(len(c.text), min(2*size, table.BlockSize)))
		}
		texts = append(texts, c.text...)
		c.dictionary = append(c.dictionary, table.Cell{Bytes: texts[len(texts)-len(c.text):], Type: kind})
	}
	return nil
}

func (c *column) readPageV1(page []byte, size int, header *format.DataPageHeader) error {
	data, err := c.unpack(page, size)
	if err != nil {
		return err
	}
	var repetitions, definitions []byte
	if len(c.lists) > 0 {
		repetitions = takeCounted(&data)
	}
	if c.present > 0 {
		if header.DefinitionLevelEncoding != format.RLE {
			return unknownEncoding(header.DefinitionLevelEncoding)
		}
		definitions = takeCounted(&data)
	}
	return c.decodePage(int(header.NumValues), repetitions, definitions, data, header.Encoding)
}

func (c *column) readPageV2(page []byte, size int, header *format.DataPageHeaderV2) (err error) {
	repetitions := take(&page, int(header.RepetitionLevelsByteLength))
	definitions := take(&page, int(header.DefinitionLevelsByteLength))
	if header.IsCompressed.V || !header.IsCompressed.Valid {
		if page, err = c.unpack(page, size-len(repetitions)-len(definitions)); err != nil {
			return err
		}
	}
	return c.decodePage(int(header.NumValues), repetitions, definitions, page, header.Encoding)
}

func (c *column) decodePage(entries int, repetitions, definitions, data []byte, encoding format.Encoding) error {
	c.left -= int64(entries)
	if entries < 0 || c.left < 0 {
		return damaged("a page has more values than its column")
	}
	if len(c.lists) > 0 {
		if err := c.decodeRuns(&c.repetitions, entries, repetitions, bits.Len(uint(len(c.lists)))); err != nil {
			return err
		}
	}
	values := entries
	c.dense = c.present == 0 || len(c.lists) == 0 && isOneRun(definitions, entries, c.present)
	if !c.dense {
		if err := c.decodeRuns(&c.definitions, entries, definitions, bits.Len32(c.present)); err != nil {
			return err
		}
		var tooHigh uint32
		present := c.present
		for _, level := range c.definitions {
			tooHigh |= present - level
			values -= int((level - present) >> 31)
		}
		if tooHigh>>31 != 0 {
			return damaged("a definition level is too high")
		}
	}
	c.entries = entries
	if values == 0 {
		return nil
	}
	return c.decodeValues(values, data, encoding)
}

func unknownEncoding(encoding format.Encoding) error {
	return fmt.Errorf("the encoding %s cannot be read; export the file again with a current writer", encoding)
}
