package store

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// manifest is the top of a snapshot: all of a table but its rows.
type manifest struct {
	Workbook, KeepsNull bool
	// Tells is kept for XML, where an empty element's name can be a value that changes.
	Tells   table.Tells `json:",omitempty"`
	Columns []column
	// Key holds the positions of the columns by which the pages mark the rows.
	Key   []int
	Parts []part
	Bytes int64
}

type column struct {
	Name  string
	Types table.TypeSet `json:",omitzero"`
	// Stated is what the job said about the column, and Read how the run read it.
	Stated table.Reading `json:",omitzero"`
	Read   table.Reading `json:",omitzero"`
}

type part struct {
	Origin    table.Origin
	Separator string
	Fields    []int
	Pages     []Hash
}

func (m *manifest) contents() Hash {
	var text []byte
	for _, c := range m.Columns {
		text = fmt.Appendf(text, "%q", c.Name)
	}
	for _, p := range m.Parts {
		text = fmt.Append(text, p.Separator, p.Fields, p.Pages)
	}
	return hashOf(text)
}

// Snapshot is the rows that one source had in a run, after its rules.
type Snapshot struct {
	reader   Reader
	manifest manifest
}

// Snapshot opens a snapshot, without reading its rows.
func (r Reader) Snapshot(ctx context.Context, hash Hash) (*Snapshot, error) {
	s := &Snapshot{reader: r}
	return s, r.Value(ctx, hash, &s.manifest)
}

// Names returns the names of the columns.
func (s *Snapshot) Names() []string {
	t, _ := s.empty()
	return t.Names()
}

// Readings returns how the run read each column.
func (s *Snapshot) Readings() []table.Reading {
	readings := make([]table.Reading, len(s.manifest.Columns))
	for c, column := range s.manifest.Columns {
		readings[c] = column.Read
	}
	return readings
}

// empty returns the table without rows, with the spool of each part.
func (s *Snapshot) empty() (*table.Table, []*storedRows) {
	t := &table.Table{Workbook: s.manifest.Workbook, KeepsNull: s.manifest.KeepsNull}
	t.Tells = s.manifest.Tells
	for _, c := range s.manifest.Columns {
		t.Columns = append(t.Columns, table.Column{Name: c.Name, Types: c.Types, Reading: c.Stated})
	}
	rows := make([]*storedRows, len(s.manifest.Parts))
	for i, p := range s.manifest.Parts {
		rows[i] = &storedRows{}
		t.Parts = append(t.Parts, &table.Part{Origin: p.Origin, Separator: p.Separator, Fields: p.Fields, Rows: rows[i]})
	}
	return t, rows
}

// storedRows are unpacked blocks, in memory or in a temporary file.
type storedRows struct {
	table.Spool
	disk *scratch.Disk
}

func (r *storedRows) Close() error {
	r.disk.Close()
	return r.Spool.Close()
}

func (r *storedRows) add(block table.Block, onDisk bool) error {
	if onDisk {
		if r.disk == nil {
			r.disk = new(scratch.Disk)
			r.disk.DropPagesPeriodically()
		}
		block = block.CopyTo(r.disk)
	}
	r.AddBlock(block)
	return r.disk.Err()
}

func (s *Snapshot) eachPage(ctx context.Context, visit func(part int, entries []entry) error) error {
	for p, part := range s.manifest.Parts {
		for _, hash := range part.Pages {
			page, err := s.reader.Blob(ctx, hash)
			if err == nil {
				err = visit(p, decodePage(page))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Snapshot) block(ctx context.Context, e *entry) (table.Block, error) {
	stored, err := s.reader.Blob(ctx, e.block)
	if err != nil {
		return table.Block{}, err
	}
	return decodeBlock(stored, e.line), nil
}

// Table returns all the rows, as the run scanned them. Close it when done.
func (s *Snapshot) Table(ctx context.Context) (*table.Table, error) {
	// Two snapshots are often open at once, and comparing them needs as much again.
	onDisk := scratch.Shares(8*s.manifest.Bytes) > 1
	t, rows := s.empty()
	err := s.eachPage(ctx, func(part int, entries []entry) error {
		blocks := make([]table.Block, len(entries))
		err := parallel.Share(ctx, len(entries), func(ctx context.Context, _, i int) (err error) {
			blocks[i], err = s.block(ctx, &entries[i])
			return err
		})
		for i := 0; i < len(blocks) && err == nil; i++ {
			err = rows[part].add(blocks[i], onDisk)
		}
		return err
	})
	if err != nil {
		_ = t.Close()
		return nil, err
	}
	return t, nil
}

// Rows returns the table with only the rows that have the given plain texts in
// the named columns. That is quick if those were the run's key.
func (s *Snapshot) Rows(ctx context.Context, names, texts []string) (*table.Table, error) {
	t, rows := s.empty()
	f := finder{readings: s.Readings()}
	for i, name := range names {
		c := table.FindName(t.Names(), name)
		f.columns = append(f.columns, c)
		if c < 0 {
			return t, nil
		}
		plain := f.readings[c].Plain()
		f.wanted = appendKeyPart(f.wanted, f.parser.Value(&plain, table.Cell{Bytes: []byte(texts[i])}))
	}
	indexed := slices.Equal(f.columns, s.manifest.Key)
	mark := keyMark(f.wanted)
	return t, s.eachPage(ctx, func(part int, entries []entry) error {
		for i := range entries {
			marked := entries[i].rowsMarked(mark)
			if indexed && marked == nil {
				continue
			}
			block, err := s.block(ctx, &entries[i])
			if err != nil {
				return err
			}
			if indexed {
				for to, from := range marked {
					block.Rows[to] = block.Rows[from]
				}
				block.Rows = block.Rows[:len(marked)]
			}
			if found := f.filter(t.Parts[part], &block); len(found.Rows) > 0 {
				rows[part].AddBlock(found)
			}
		}
		return nil
	})
}

// finder picks out the rows of one key.
type finder struct {
	readings    []table.Reading
	columns     []int
	wanted, key []byte
	splitter    table.Splitter
	parser      table.Parser
}

func (f *finder) filter(part *table.Part, block *table.Block) table.Block {
	found := table.Block{Line: block.Line}
	projection := part.Project(f.columns)
	for _, span := range block.Rows {
		f.parser.Reset()
		f.key = f.key[:0]
		for i, cell := range f.splitter.Split(projection, block.Row(span)) {
			f.key = appendKeyPart(f.key, f.parser.Value(&f.readings[f.columns[i]], cell))
		}
		if bytes.Equal(f.key, f.wanted) {
			start := uint32(len(found.Data))
			found.Data = append(found.Data, block.Row(span)...)
			found.Rows = append(found.Rows, table.Span{Start: start, End: uint32(len(found.Data)), Line: span.Line})
		}
	}
	return found
}
