package compare

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/parquet"
)

// Of a row that is identical in all sources, under a key that no other has, a pass reads only
// the key, and counts it. Parquet files can find such rows without spelling them, so a pass is
// given only the others. All else that a comparison reads, it reads from the whole tables.

// sifting is the latest result of that, which holds for as long as the key is read in the same way.
type sifting struct {
	*parquet.Sifted
	columns  []int
	readings []table.Reading // of the key
	// kinds and sightings are what reading the keys showed, by their parts.
	kinds     []uint32
	sightings []keySighting
}

type keySighting struct {
	rounded  uint32
	instants bool
}

func (s *sifting) forget() {
	if s.Sifted != nil {
		s.Close()
	}
	*s = sifting{}
}

var errRetyped = errors.New("the cells of a column have other types than its file declares")

// runTyped is runKeyed, again if deferred rows turn out to have other types than were taken for granted.
func runTyped(ctx context.Context, sources []Source, options Options, progress *table.Progress) (*Result, error) {
	if slices.ContainsFunc(sources, func(s Source) bool { return !s.Table.Defers() }) {
		if err := loadAll(ctx, sources); err != nil {
			return nil, err
		}
		_ = confirmTypes(ctx, sources) // rows that are loaded have no fault
	}
	if anyUnloaded(sources) {
		// Their samples are read side by side. A fault shows again when those are used.
		stop := func(int, int, *table.Block) error { return table.ErrStop }
		_ = parallel.Each(len(sources), func(s int) error { return sources[s].Table.Scan(ctx, 1, stop) })
	}
	for {
		result, err := runKeyed(ctx, sources, options, progress)
		if !errors.Is(err, errRetyped) {
			// An error too may be due to the types, or come after one of a file's own.
			fault := confirmTypes(ctx, sources)
			if fault == nil {
				return result, err
			}
			if result != nil {
				result.Close()
			}
			if !errors.Is(fault, errRetyped) {
				return nil, fault
			}
		}
	}
}

// confirmTypes fails with errRetyped if it has changed the types of a column.
func confirmTypes(ctx context.Context, sources []Source) (outcome error) {
	for _, source := range sources {
		changed, err := source.Table.ConfirmTypes(ctx)
		if err != nil {
			return err
		}
		if changed {
			outcome = errRetyped
		}
	}
	return outcome
}

func anyUnloaded(sources []Source) bool {
	return slices.ContainsFunc(sources, func(s Source) bool { return s.Table.Unloaded() })
}

func loadAll(ctx context.Context, sources []Source) error {
	if !anyUnloaded(sources) {
		return nil
	}
	return parallel.Each(len(sources), func(s int) error { return sources[s].Table.Load(ctx) })
}

func (p *plan) tables() (tables []*table.Table) {
	for _, source := range p.sources {
		tables = append(tables, source.Table)
	}
	return tables
}

// rowsToAlign returns the rows that a pass must align, and how many identical ones those lack. They may be on the disk.
func (p *plan) rowsToAlign(
	ctx context.Context,
	disk *scratch.Disk,
	progress *table.Progress,
) ([]*table.Table, int, error) {
	tables := p.tables()
	if !anyUnloaded(p.sources) {
		if err := confirmTypes(ctx, p.sources); err != nil {
			return nil, 0, err
		}
		return p.withoutTwins(ctx, tables, disk, progress)
	}
	sifted, err := p.sift(ctx, tables)
	if err != nil {
		return nil, 0, err
	}
	if sifted == nil {
		if err := loadAll(ctx, p.sources); err != nil {
			return nil, 0, err
		}
		return tables, 0, confirmTypes(ctx, p.sources)
	}
	if err := confirmTypes(ctx, p.sources); err != nil {
		return nil, 0, err
	}
	// The discarded rows may differ in these, and the cells that a pass leaves out must be the same everywhere.
	ignored := p.columnsWhere(func(c int) bool {
		spelled := p.types(c).Has(table.TypeText) || p.types(c).Has(table.TypeList)
		return p.columns[c].Role == Ignored && spelled
	})
	return sifted.Tables, sifted.Discarded, p.survey(ctx, ignored, progress)
}

// sift returns nil if no row can be discarded.
func (p *plan) sift(ctx context.Context, tables []*table.Table) (*parquet.Sifted, error) {
	compared := p.columnsWhere(func(c int) bool { return p.columns[c].Role == Compared && p.columns[c].In.Len() > 1 })
	if !p.maySift(compared) {
		return nil, nil
	}
	columns := slices.Concat(p.key, compared)
	sieve := parquet.Sieve{Keys: len(p.key), NewHasher: p.newKeyHasher}
	var readings []table.Reading
	for _, c := range p.key {
		reading := p.readings[0][c]
		readings = append(readings, reading)
		sieve.Exact = append(sieve.Exact, reading == table.Reading{Text: reading.Text, EmptyText: reading.EmptyText})
	}
	latest := p.options.sifting
	if slices.Equal(columns, latest.columns) && slices.Equal(readings, latest.readings) {
		p.recallKeys(latest)
		return latest.Sifted, nil
	}
	latest.forget()
	for s := range p.sources {
		sieve.Columns = append(sieve.Columns, p.placesOf(s, columns))
	}
	sifted, err := parquet.Sift(ctx, tables, sieve)
	if sifted != nil {
		*latest = sifting{Sifted: sifted, columns: columns, readings: readings}
		p.rememberKeys(latest)
	}
	return sifted, err
}

// onlyCountsIdentical reports whether a pass does no more with a row that is identical in all sources.
func (p *plan) onlyCountsIdentical() bool {
	return len(p.sources) > 1 && len(p.key) > 0 && !p.wholeRows && p.matching == nil && !p.options.EveryRow
}

// maySift reports whether identical cells in the key and some columns are all that a pass asks of a row.
func (p *plan) maySift(compared []int) bool {
	if !p.onlyCountsIdentical() {
		return false
	}
	for s := range p.sources {
		if !p.readAlikeIn(slices.Concat(p.key, compared), 0, s) {
			return false
		}
	}
	return !slices.ContainsFunc(compared, func(c int) bool { return p.columns[c].In != p.all })
}

// newKeyHasher hashes keys by their values, and notes of them what a pass does.
func (p *plan) newKeyHasher() parquet.Hasher {
	w := newWorker(p, nil, 0)
	return func(source, part int, cells []table.Cell, hashes []uint64) {
		w.parser.Reset()
		reading := &p.readings[source][p.key[part]]
		var kinds kindSet
		for i := range cells {
			value := w.parser.Value(reading, cells[i])
			if !kinds.has(value.Kind) {
				kinds |= 1 << value.Kind
				w.seeKey(part, value.Kind)
			}
			if table.MayBeRounded(cells[i].Bytes) || reading.Serials {
				w.sightKey(source, p.key[part], cells[i], value)
			}
			hashes[i] = xxh3.HashSeed(value.Text, hashes[i])
		}
	}
}

func (p *plan) rememberKeys(s *sifting) {
	for part, c := range p.key {
		s.kinds = append(s.kinds, p.keyKinds[part].Load())
		s.sightings = append(s.sightings, keySighting{p.sightings[c].rounded.Load(), p.sightings[c].instants.Load()})
	}
}

func (p *plan) recallKeys(s *sifting) {
	for part, c := range p.key {
		p.keyKinds[part].Store(s.kinds[part])
		p.sightings[c].rounded.Store(s.sightings[part].rounded)
		p.sightings[c].instants.Store(s.sightings[part].instants)
	}
}
