package parquet

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/parallel"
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
// the rows to compare. It returns nil if the tables must be read whole: they are not all from Defer, do not
// fit in memory or mostly differ, or one is damaged, which reading explains.
func Sift(ctx context.Context, tables []*table.Table, sieve Sieve) (*Sifted, error) {
	s := newSifter(tables, sieve)
	if s == nil {
		return nil, nil
	}
	defer func() { go s.region.Close() }() // which takes as long as comparing the rest
	sifted, err := s.run(ctx)
	for tries := 1; errors.Is(err, errTooNarrow); tries++ {
		s.widen(tries > 1)
		sifted, err = s.run(ctx)
	}
	if err != nil {
		return nil, ctx.Err()
	}
	return sifted, nil
}

// sifter holds the records of the smallest source, and sets those of each other against them.
type sifter struct {
	Sieve
	sources []*siftedSource
	held    int
	classes *classes

	mu sync.Mutex
	// allocated are all chunks of records, and chunks those of the held source, which need no lock.
	allocated, chunks [][]byte
	chunksTaken       atomic.Int32
	// allHeld is closed once that source has been read.
	allHeld chan struct{}
	// region is charged with all that it holds.
	region scratch.Region
	// streamed counts the rows that were set against the held ones, and unlike those that found no identical one.
	streamed, unlike atomic.Int64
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

// siftedGroup is what is kept of a row group until it is known which rows are left.
type siftedGroup struct {
	part    *siftedPart
	number  int
	batches []siftedBatch
	// unlike are the rows for which the first held record of their class does not stand, in order.
	unlike []unlikeRow
	left   table.Spool
}

type siftedBatch struct {
	classes []uint32 // by row
	carried records
}

type unlikeRow struct {
	row    int
	class  uint32
	record []byte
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
			source.add(rows, share{compared, fields})
		}
		s.sources = append(s.sources, source)
		if source.rows < s.sources[s.held].rows {
			s.held = i
		}
	}
	*compared = *newLayout(columns, sieve.Keys)
	return s
}

func (s *siftedSource) add(rows *deferred, compared share) {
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
			s.groups = append(s.groups, &siftedGroup{part: part, number: g})
		}
	}
}

// widen forgets what has been read, and gives codes and lengths more room.
func (s *sifter) widen(all bool) {
	s.region.Close()
	s.allocated, s.chunks = nil, nil
	s.chunksTaken.Store(0)
	s.streamed.Store(0)
	s.unlike.Store(0)
	for _, source := range s.sources {
		for _, part := range source.parts {
			part.budget = part.file.newBudget()
			part.compared.widen(all)
			part.carried.widen(all)
		}
		for _, group := range source.groups {
			group.batches, group.unlike = nil, nil
		}
	}
}

func (s *sifter) run(ctx context.Context) (*Sifted, error) {
	rows := s.sources[s.held].rows
	if rows == 0 || slotsFor(rows) > math.MaxInt32 || scratch.Shares(2*s.leastMemory()) > 1 {
		return nil, errNotWorthwhile
	}
	if err := s.readAll(ctx); err != nil {
		return nil, err
	}
	identical, err := s.identicalClasses(ctx)
	if err != nil {
		return nil, err
	}
	var groups []*siftedGroup
	for _, source := range s.sources {
		groups = append(groups, source.groups...)
	}
	err = parallel.Share(ctx, len(groups), func(ctx context.Context, _, g int) error {
		return s.spellLeft(ctx, groups[g], identical)
	})
	sifted := &Sifted{Discarded: identical.Len()}
	for _, source := range s.sources {
		sifted.Tables = append(sifted.Tables, source.left())
	}
	if err != nil {
		sifted.Close()
	}
	return sifted, err
}

// Close frees the temporary files that the rows may be in.
func (s *Sifted) Close() {
	for _, t := range s.Tables {
		_ = t.Close() // nothing else can fail
	}
}

// leastMemory is what the classes and the heads of the records will take.
func (s *sifter) leastMemory() (bytes int64) {
	for i, source := range s.sources {
		for _, part := range source.parts {
			perRow := classSize + part.carried.head
			if i == s.held {
				perRow += part.compared.head
				bytes += slotSize * int64(slotsFor(part.file.rows))
			}
			bytes += int64(perRow) * int64(part.file.rows)
		}
	}
	return bytes
}

// readAll gives every row its class.
func (s *sifter) readAll(ctx context.Context) (err error) {
	var files []*file
	var size int64
	var read atomic.Int64
	progress := s.sources[0].parts[0].file.progress
	for _, source := range s.sources {
		for _, part := range source.parts {
			files = append(files, part.file)
			size += part.file.packed
		}
	}
	progress.Expect(size)
	defer func() { progress.Advance(size - read.Load()) }()

	if s.classes, err = newClasses(ctx, &s.region, s.sources[s.held].rows); err != nil {
		return err
	}
	s.region.Charge(slotSize * int64(len(s.classes.slots)))
	err = s.readGroups(ctx, newSiftWorkers(s, readersFor(files...)), func(bytes int64) {
		read.Add(bytes)
		progress.Advance(bytes)
	})
	if err != nil {
		return err
	}
	for _, source := range s.sources {
		for _, part := range source.parts {
			part.setTypes(part.types)
		}
	}
	return nil
}

// readGroups reads those of the held source, and then the others'.
func (s *sifter) readGroups(ctx context.Context, workers []*siftWorker, advance func(int64)) error {
	type task struct {
		source int
		group  *siftedGroup
	}
	var tasks []task
	for turn := range s.sources {
		source := (s.held + turn) % len(s.sources)
		for _, group := range s.sources[source].groups {
			tasks = append(tasks, task{source, group})
		}
	}
	s.allHeld = make(chan struct{})
	var taken, held atomic.Int64
	return parallel.Together(ctx, len(workers), func(ctx context.Context, worker int) error {
		for n := taken.Add(1); n <= int64(len(tasks)); n = taken.Add(1) {
			t := tasks[n-1]
			if err := guard(func() error { return workers[worker].readGroup(ctx, t.source, t.group, advance) }); err != nil {
				return err
			}
			if t.source == s.held && held.Add(1) == int64(len(s.sources[s.held].groups)) {
				s.mu.Lock()
				s.chunks = s.allocated
				s.mu.Unlock()
				close(s.allHeld)
			}
		}
		return nil
	})
}

// record returns the held bytes from the start of a slot's record.
func (s *sifter) record(slot uint64) []byte {
	return s.chunks[slot>>offsetBits%(1<<chunkBits)][slot%(1<<offsetBits):]
}

// identicalClasses returns those that have one row of each source, all with the same record.
func (s *sifter) identicalClasses(ctx context.Context) (bitset.Set, error) {
	words := len(s.classes.slots)/64 + 1
	once := make([]bitset.Set, len(s.sources))
	err := parallel.Share(ctx, len(once), func(ctx context.Context, _, i int) error {
		seen, spoiled := scratch.Prefault(make(bitset.Set, words)), scratch.Prefault(make(bitset.Set, words))
		for _, group := range s.sources[i].groups {
			for b := range group.batches {
				tally(group.batches[b].classes, seen, spoiled)
			}
			for _, unlike := range group.unlike {
				spoiled.Put(int(unlike.class), true)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		for word := range seen {
			seen[word] &^= spoiled[word]
		}
		once[i] = seen
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, other := range once[1:] {
		for word := range other {
			once[0][word] &= other[word]
		}
	}
	return once[0], nil
}

func tally(classes []uint32, seen, again bitset.Set) {
	for _, class := range classes {
		word, bit := class/64, uint64(1)<<(class%64)
		if seen[word]&bit != 0 {
			again[word] |= bit
		}
		seen[word] |= bit
	}
}

// spellLeft spools the rows of a group that are not discarded.
func (s *sifter) spellLeft(ctx context.Context, g *siftedGroup, identical bitset.Set) error {
	part, f := g.part, g.part.file
	cells := table.Apart[table.Cell](len(f.leaves))
	texts := table.Apart[[]byte](len(f.leaves))
	unlike, first := g.unlike, 0
	for b := range g.batches {
		batch := &g.batches[b]
		for i, class := range batch.classes {
			if identical.Has(int(class)) {
				continue
			}
			var record []byte
			if len(unlike) > 0 && unlike[0].row == first+i {
				record, unlike = unlike[0].record, unlike[1:]
			} else {
				record = s.record(s.classes.slots[class])
			}
			part.compared.spell(record, f, part.compared.fields, cells, texts)
			if len(part.carried.fields) > 0 {
				part.carried.spell(batch.carried.at(i), f, part.carried.fields, cells, texts)
			}
			if err := g.left.Add(first+i+1, cells); err != nil {
				return err
			}
		}
		first += len(batch.classes)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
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
