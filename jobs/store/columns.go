package store

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/store/columnar"
)

// StoredBlock is some rows of a snapshot, which a ColumnReader reads.
type StoredBlock struct {
	Rows int

	snapshot *Snapshot
	part     *part
	hash     Hash
}

// Blocks returns those of the snapshot in order, without reading them.
func (s *Snapshot) Blocks(ctx context.Context) (blocks []StoredBlock, err error) {
	err = s.eachPage(ctx, func(p int, entries []entry) error {
		for _, e := range entries {
			blocks = append(blocks, StoredBlock{Rows: len(e.keys) / 2, snapshot: s, part: &s.manifest.Parts[p], hash: e.block})
		}
		return nil
	})
	return blocks, err
}

// Bytes is the size of the rows as their source had them.
func (s *Snapshot) Bytes() int64 { return s.manifest.Bytes }

// ColumnReader reads some columns of blocks, and spares itself the others where it can. The zero value is ready.
type ColumnReader struct {
	decoder columnar.Decoder
	cutter  table.Cutter
	field   columnar.Field
}

// ColumnVisit is given the next cells of the i-th of the columns that are read. A strip has one
// for each row, unless there are codes, which pick one for each. Both are valid during the call.
type ColumnVisit func(i int, strip *table.Strip, codes []uint32)

// Read visits some columns of a block, but for those that its part lacks.
func (r *ColumnReader) Read(ctx context.Context, block StoredBlock, columns []int, visit ColumnVisit) error {
	reader := block.snapshot.reader
	data, err := reader.packed(ctx, block.hash)
	if err != nil {
		return err
	}
	if !isByColumns(data) {
		contents, sound := unpack(data, block.hash)
		if !sound {
			return reader.altered()
		}
		r.cut(decodeBlock(contents, 0), block.part, columns, visit)
		return nil
	}
	rows, trailer, sound := openColumns(&r.decoder, data, block.hash)
	if !sound || rows != block.Rows {
		return reader.altered()
	}
	formats := formatsIn(trailer, rows)
	for i, c := range columns {
		field := block.part.Fields[c]
		if field < 0 {
			continue
		}
		if r.decoder.Field(field, &r.field) != nil {
			return reader.altered()
		}
		strip := r.field.Strip
		strip.Separator, strip.First, strip.Formats = block.part.Separator, field == 0, formats
		visit(i, &strip, r.field.Codes)
	}
	return nil
}

func (r *ColumnReader) cut(block table.Block, p *part, columns []int, visit ColumnVisit) {
	fields := table.FieldsFor(p.Fields, columns)
	for rows := range slices.Chunk(block.Rows, table.RowsPerCut(fields)) {
		strips := r.cutter.Cut(p.Separator, fields, block.Data, rows)
		for i, c := range columns {
			if field := p.Fields[c]; field >= 0 {
				visit(i, &strips[field], nil)
			}
		}
	}
}
