package parquet

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
)

// Sieve says which rows of some tables are identical.
type Sieve struct {
	// Columns has, by table, those that count, in one order. The first Keys of them are the key.
	Columns [][]int
	Keys    int
	// Exact marks the parts of the key in which words, and typed integers, decimals and dates, equal only themselves.
	Exact []bool
	// NewHasher returns what one goroutine hashes keys with.
	NewHasher func() Hasher
}

// Hasher gives each of a table's cells in one part of the key a new hash: the XXH3 of the text of its value, with the
// old one for a seed. Of an exact part it may be shown only a few, for their kinds.
type Hasher func(source, part int, cells []table.Cell, hashes []uint64)

// Sifted is what is left of some tables without their identical rows.
type Sifted struct {
	// Tables have the columns, parts and lines of the whole ones, and are the caller's to close.
	Tables []*table.Table
	// Discarded counts the rows that each lacks.
	Discarded int
}

var errNotWorthwhile = errors.New("sifting would take too much memory, or leave too many rows")

// Sift discards each row that is in every table with identical cells, under a key that no other row has.
// It compares the values as they are stored, and spells only the rows that are left. Hashes only choose
// the rows to compare. It returns nil if the tables must be read whole: they are not all from Defer, their
// dictionaries do not fit in memory, they mostly differ, or one is damaged, which reading explains.
func Sift(ctx context.Context, tables []*table.Table, sieve Sieve) (*Sifted, error) {
	s := newSifter(tables, sieve)
	if s == nil {
		return nil, nil
	}
	defer s.dictionaries.Close()
	discarded, err := s.run(ctx)
	for tries := 1; errors.Is(err, errTooNarrow); tries++ {
		s.widen(tries > 1)
		discarded, err = s.run(ctx)
	}
	sifted := &Sifted{Discarded: discarded}
	for _, source := range s.sources {
		sifted.Tables = append(sifted.Tables, source.left())
	}
	if err != nil {
		sifted.Close()
		return nil, ctx.Err()
	}
	return sifted, nil
}

// sifter holds the records of the smallest source, and sets those of each other against them.
type sifter struct {
	Sieve
	sources []*siftedSource
	held    int
	// dictionaries is charged with the codes.
	dictionaries scratch.Region
	// mu guards the types of the parts.
	mu sync.Mutex
}

type siftedSource struct {
	table  *table.Table
	parts  []*siftedPart
	groups []*siftedGroup
	rows   int
}

type siftedPart struct {
	*deferred
	budget *budget
	// compared are the fields that count, and carried the others.
	compared, carried share
	types             []table.TypeSet
}

// siftedGroup is a row group, with those of its rows that are left.
type siftedGroup struct {
	source int
	part   *siftedPart
	number int
	left   table.Spool
}

// newSifter returns nil unless every part of the tables is deferred, and has the columns that count.
func newSifter(tables []*table.Table, sieve Sieve) *sifter {
	s := &sifter{Sieve: sieve}
	columns := make([][]leafOf, len(sieve.Columns[0]))
	compared := new(layout)
	for i, t := range tables {
		source := &siftedSource{table: t}
		for _, part := range t.Parts {
			rows, ok := part.Rows.(*deferred)
			if !ok {
				return nil
			}
			var fields []int
			for c, column := range sieve.Columns[i] {
				if part.Fields[column] < 0 {
					return nil
				}
				fields = append(fields, part.Fields[column])
				columns[c] = append(columns[c], leafOf{rows.file, part.Fields[column]})
			}
			source.add(i, rows, share{compared, fields})
		}
		s.sources = append(s.sources, source)
		if source.rows < s.sources[s.held].rows {
			s.held = i
		}
	}
	*compared = *newLayout(columns, sieve.Keys)
	return s
}

func (s *siftedSource) add(number int, rows *deferred, compared share) {
	f := rows.file
	part := &siftedPart{deferred: rows, budget: f.newBudget(), compared: compared}
	part.types = make([]table.TypeSet, len(f.leaves))
	counts := bitset.Of(compared.fields)
	part.carried.fields = f.fieldsWhere(func(at int) bool { return !counts.Has(at) })
	var columns [][]leafOf
	for _, field := range part.carried.fields {
		columns = append(columns, []leafOf{{f, field}})
	}
	part.carried.layout = newLayout(columns, 0)
	s.parts = append(s.parts, part)
	s.rows += f.rows
	for g := range f.groups {
		if f.groups[g].NumRows > 0 {
			s.groups = append(s.groups, &siftedGroup{source: number, part: part, number: g})
		}
	}
}

// widen follows errTooNarrow, which comes before any row is left.
func (s *sifter) widen(all bool) {
	for _, source := range s.sources {
		for _, part := range source.parts {
			part.budget = part.file.newBudget()
			part.compared.widen(all)
			part.carried.widen(all)
		}
	}
}

// run spools the rows that are left, and returns how many each source has lost.
func (s *sifter) run(ctx context.Context) (discarded int, err error) {
	rows := s.sources[s.held].rows
	if rows == 0 {
		return 0, errNotWorthwhile
	}
	var files []*file
	var size int64
	for _, source := range s.sources {
		for _, part := range source.parts {
			files = append(files, part.file)
			size += part.file.packed
		}
	}
	reading := newTask(files[0].progress, size)
	defer reading.finish()
	readers := newSiftReaders(s, readersFor(files...), reading)
	if n := scratch.Shares(roomToSpare * s.memory()); n > 1 {
		discarded, err = s.siftPartitions(ctx, readers, n, newTask(files[0].progress, size))
	} else {
		discarded, err = s.siftWhole(ctx, readers)
	}
	if err != nil {
		return 0, err
	}
	for _, source := range s.sources {
		for _, part := range source.parts {
			part.setTypes(part.types)
		}
	}
	return discarded, nil
}

// task is some work that counts as so many bytes towards the progress, however it ends.
type task struct {
	progress *table.Progress
	size     int64
	done     atomic.Int64
}

func newTask(progress *table.Progress, size int64) *task {
	progress.Expect(size)
	return &task{progress: progress, size: size}
}

func (t *task) advance(bytes int64) {
	t.done.Add(bytes)
	t.progress.Advance(bytes)
}

func (t *task) finish() { t.advance(t.size - t.done.Load()) }

// groups returns those of the held source, and then the others'.
func (s *sifter) groups() (groups []*siftedGroup) {
	for turn := range s.sources {
		groups = append(groups, s.sources[(s.held+turn)%len(s.sources)].groups...)
	}
	return groups
}

func (s *sifter) siftWhole(ctx context.Context, readers []*siftReader) (discarded int, err error) {
	r := newRound(s, s.groups(), s.memory())
	defer func() { go r.region.Close() }() // which takes as long as comparing the rest
	return r.sift(ctx, s.sources[s.held].rows, len(readers), func(ctx context.Context, w *classifier, n int) error {
		reader, group := readers[w.number], &r.groups[n]
		return reader.read(ctx, group.siftedGroup, func() error { return w.classify(ctx, group, reader) })
	})
}

// Close frees the temporary files that the rows may be in.
func (s *Sifted) Close() {
	for _, t := range s.Tables {
		_ = t.Close() // nothing else can fail
	}
}

// roomToSpare is how many times their likely memory the budget must be, for rows to be sifted in one round.
const roomToSpare = 3

// memory is about what sifting all rows at once takes.
func (s *sifter) memory() (bytes int64) {
	for i, source := range s.sources {
		for _, part := range source.parts {
			bytes += classSize*int64(part.file.rows) + part.carried.sizeIn(part.file)
			if i == s.held {
				bytes += slotSize*int64(slotsFor(part.file.rows)) + part.compared.sizeIn(part.file)
			}
		}
	}
	return bytes
}

// left returns the table of the rows that were not discarded.
func (s *siftedSource) left() *table.Table {
	t := *s.table
	t.Parts = slices.Clone(t.Parts)
	groups := s.groups
	for p, part := range s.parts {
		rows := new(table.Spool)
		for ; len(groups) > 0 && groups[0].part == part; groups = groups[1:] {
			rows.Extend(&groups[0].left, part.file.firstRows[groups[0].number])
		}
		own := *t.Parts[p]
		own.Rows = rows
		t.Parts[p] = &own
	}
	return &t
}
