package query

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/history"
	"github.com/tieout-dev/tieout/jobs/store"
)

// snapshotRows says how the rows of a snapshot become those of a relation.
type snapshotRows struct {
	// readings and places go with the snapshot's columns, of which only the wanted are read.
	readings       []table.Reading
	places, wanted []int
	// A row of the relation has width values, and starts with first.
	width int
	first []table.Value
}

func (s *session) addSnapshot(ctx context.Context, r *relation, run *history.Run, source string, dated bool) error {
	snapshot, err := s.history.Snapshot(ctx, run, source)
	if err != nil {
		return err
	}
	names := snapshot.Names()
	rows := snapshotRows{readings: snapshot.Readings(), places: table.MatchNames(r.columns, names)}
	for c, place := range rows.places {
		if place < 0 || dated && place < 2 {
			rows.places[c] = len(r.columns)
			r.columns = append(r.columns, names[c])
		}
		if s.mentions.has(r.columns[rows.places[c]]) {
			rows.wanted = append(rows.wanted, c)
			rows.width = max(rows.width, rows.places[c]+1)
		}
		rows.readings[c].FoldCase = false
		rows.readings[c].Conversion = table.Conversion{}
	}
	if dated {
		rows.first = []table.Value{
			{Kind: table.Number, Text: []byte(strconv.Itoa(run.ID))},
			{Kind: table.Date, Text: []byte(run.Day())},
		}
		rows.width = max(rows.width, len(rows.first))
	}
	if err := rows.addAll(ctx, r, snapshot, s.history.Progress()); err != nil {
		return fmt.Errorf("%s: %w", run, err)
	}
	return nil
}

// addAll adds a segment for each block, in order. All cores read a few blocks at a time.
func (s *snapshotRows) addAll(ctx context.Context, r *relation, from *store.Snapshot, progress *table.Progress) error {
	blocks, err := from.Blocks(ctx)
	if err != nil || len(blocks) == 0 {
		return err
	}
	share := from.Bytes() / int64(len(blocks))
	progress.Expect(share * int64(len(blocks)))
	readers := make([]blockReader, parallel.Workers())
	for some := range slices.Chunk(blocks, 8*len(readers)) {
		segments := make([]*segment, len(some))
		err := parallel.Share(ctx, len(some), func(ctx context.Context, worker, i int) (err error) {
			segments[i], err = readers[worker].read(ctx, s, some[i])
			progress.Advance(share)
			return err
		})
		for i := 0; i < len(segments) && err == nil; i++ {
			err = r.addSegment(segments[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blockReader is one goroutine's means to read blocks.
type blockReader struct {
	columns  store.ColumnReader
	splitter table.Splitter
	parser   table.Parser
	arena    scratch.Arena
	// entries and refs are buffers.
	entries []byte
	refs    []uint32
}

func (b *blockReader) read(ctx context.Context, s *snapshotRows, block store.StoredBlock) (*segment, error) {
	made := &segment{rows: block.Rows, vectors: make([]vector, s.width)}
	for c, value := range s.first {
		v := &made.vectors[c]
		v.refs = slices.Repeat([]uint32{v.enter(value)}, block.Rows)
	}
	if len(s.wanted) == 0 {
		return made, nil
	}
	return made, b.columns.Read(ctx, block, s.wanted, func(i int, strip *table.Strip, codes []uint32) {
		c := s.wanted[i]
		b.extend(&made.vectors[s.places[c]], &s.readings[c], strip, codes)
	})
}

// extend adds rows to a vector. With codes, each distinct cell is read once.
func (b *blockReader) extend(v *vector, reading *table.Reading, strip *table.Strip, codes []uint32) {
	v.entries = append(b.entries[:0], v.entries...)
	b.refs = b.refs[:0]
	for i := range strip.Len() {
		b.parser.Reset()
		b.refs = append(b.refs, v.enter(b.parser.Value(reading, b.splitter.Cell(strip, i))))
	}
	b.entries, v.entries = v.entries, b.arena.Copy(v.entries)
	if codes == nil {
		v.refs = append(v.refs, b.refs...)
		return
	}
	v.refs = slices.Grow(v.refs, len(codes))
	for _, code := range codes {
		v.refs = append(v.refs, b.refs[code])
	}
}
