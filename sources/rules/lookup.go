package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// lookups are one stage. All see the row as it arrived, so their tables can be
// read at once; their results apply in the order written.
type lookups []*lookup

type lookup struct {
	Match
	when    *expression
	takes   []take
	missing ifMissing
	several string // "" fails the run
}

// take copies a column of the table to a column of the row.
type take struct{ into, from string }

func parseLookup(node *yamlfile.Node) (filter, error) {
	var stage lookups
	err := yamlfile.Each(func(node *yamlfile.Node) error {
		l := &lookup{}
		stage = append(stage, l)
		return l.parse(node, l.missing.fields(map[string]yamlfile.Reader{
			"when":       readCondition(&l.when),
			"take":       yamlfile.Each(l.readTake),
			"if_several": readChoice(&l.several, "abort", "reject", "first", "last", "all"),
		}))
	})(node)
	if err == nil && len(stage) == 0 {
		err = errors.New("nothing is looked up; write {table: fx, match: {code: currency}, take: [rate]}")
	}
	return stage, err
}

func (l *lookup) readTake(node *yamlfile.Node) error {
	if yamlfile.IsText(node) {
		return yamlfile.Text(func(name string) error {
			l.takes = append(l.takes, take{name, name})
			return nil
		})(node)
	}
	return yamlfile.Pairs(node, func(into, value *yamlfile.Node) error {
		return yamlfile.Text(func(from string) error {
			l.takes = append(l.takes, take{into.Value, from})
			return nil
		})(value)
	})
}

// search is a lookup that is bound to columns.
type search struct {
	*lookup
	*Finder
	step      Step
	condition *bound
	scope     []int
	// kept carries over the cells of a row that it leaves alone. Its targets are
	// where the taken cells go, and takenAs says how those are written.
	kept    []move
	takenAs []table.Reading
	// asTheyAre is set if the taken cells mean the same where they go.
	asTheyAre bool
	// keySlot has the whole key, or is -1. memo is then the search's place among a worker's memos.
	keySlot, memo int

	// joined has the matches of each row, if the table is large, and fields splits their cells.
	joined      *outcomes
	fields      *table.Projection
	asker, mark int
}

func (stage lookups) bind(b *binder) (link, error) {
	searches := make([]*search, len(stage))
	asker := b.newAsker()
	for i, l := range stage {
		searches[i] = &search{lookup: l, step: b.stage.Step, asker: asker, mark: b.newBookmark(), keySlot: -1}
		if err := searches[i].bindKeys(b); err != nil {
			return nil, yamlfile.At(&yamlfile.Node{Line: l.step.Line}, err)
		}
	}
	for _, s := range searches {
		s.bindTakes(b)
	}
	b.stage.prepare = func(step int) error { return prepareSearches(b, searches, step) }
	return each(func(w *worker) error {
		row := w.originAt(w.position(asker))
		for _, s := range searches {
			if err := s.apply(w, row); err != nil {
				return err
			}
		}
		return nil
	}), nil
}

func (s *search) bindKeys(b *binder) (err error) {
	if s.condition, err = b.compile(s.when); err != nil {
		return err
	}
	var keys []*expression
	for _, key := range s.Match.keys {
		keys = append(keys, key.value)
	}
	var scope formula.Scope
	scope, s.scope = b.scope(keys...)
	if s.Finder, err = s.bind(b.ctx, scope, b.env); err != nil {
		return err
	}
	b.references = append(b.references, s.source.Whole)
	for _, f := range s.formulas {
		b.needAll(&bound{f, s.scope})
	}
	if name, copies := s.formulas[0].Copies(); copies && len(s.formulas) == 1 {
		s.keySlot, s.memo = s.scope[name], b.memos
		b.memos++
	}
	for _, t := range s.takes {
		column, err := s.column(t.from)
		if err != nil {
			return err
		}
		s.taken = append(s.taken, column)
	}
	return nil
}

func (s *search) bindTakes(b *binder) {
	for i, t := range s.takes {
		types := table.TypeSet(0).With(table.Untyped)
		if s.source.Batched == nil {
			types |= s.source.Whole.Columns[s.taken[i]].Types
		}
		if s.several == "all" {
			types = types.With(table.TypeList)
		}
		old := b.slotOf(t.into)
		from := computed
		if s.when != nil || s.missing.action == "keep" {
			from = b.slots[old].from
			types |= b.types(old)
		}
		s.kept = append(s.kept, move{old, b.write(t.into, from, types)})
	}
}

// prepareSearches learns which keys the rows will ask for, and gets them from all the tables at once.
func prepareSearches(b *binder, searches []*search, step int) error {
	for _, s := range searches {
		if err := s.readColumns(b); err != nil {
			return err
		}
		if s.large() {
			join := func(g *partitioning) error { return s.join(b, g, step) }
			if err := b.partition(b.ctx, s.source.Whole.Size(), join); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(searches, func(s *search) bool { return s.source.Batched != nil }) {
		err := b.survey(b.ctx, step, func(w *worker) error {
			for _, s := range searches {
				if applies, _ := w.test(s.condition); applies {
					w.scope = s.scope
					_ = s.Want(&w.Probe, w) // a scan fails the same way, and rejects the row
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return parallel.Together(b.ctx, len(searches), func(ctx context.Context, i int) error {
		if searches[i].joined != nil {
			return nil
		}
		return searches[i].Fetch(ctx)
	})
}

func (s *search) readColumns(b *binder) error {
	s.takenAs = make([]table.Reading, len(s.taken))
	if s.source.Batched != nil {
		return nil
	}
	err := s.read(b.env)
	for i := 0; i < len(s.taken) && err == nil; i++ {
		s.takenAs[i], err = b.env.reading(s.source.Whole, s.taken[i])
	}
	s.asTheyAre = !slices.ContainsFunc(s.takenAs, func(r table.Reading) bool { return r != plain }) &&
		!slices.ContainsFunc(s.kept, func(m move) bool { return b.readings[m.to] != nil })
	// What the source says of its own key column holds for the table's too.
	for i, f := range s.formulas {
		r := &s.readings[i]
		r.Booleans = r.Booleans || b.result(&bound{f, s.scope}).types.Has(table.TypeBool)
		if name, copies := f.Copies(); copies {
			own := b.readings[s.scope[name]].OrPlain()
			r.Text = r.Text || own.Text
			r.FoldCase = r.FoldCase || own.FoldCase
		}
	}
	return err
}

func (s *search) apply(w *worker, row origin) error {
	if applies, err := w.test(s.condition); !applies {
		w.move(s.kept)
		return err
	}
	w.scope = s.scope
	found, count, err := s.find(w, row)
	switch {
	case err != nil:
		return err
	case count == 0:
		return s.miss(w)
	case count == 1 || s.several == "first":
	case s.several == "last":
		found = found[len(found)-1:]
	case s.several == "all":
		s.takeAll(w, found)
		return nil
	default:
		return s.ambiguous(w, found, count)
	}
	if s.asTheyAre && s.joined == nil {
		for i, m := range s.kept {
			w.cells[m.to] = found[0].Cells[i]
		}
		return nil
	}
	for i, m := range s.kept {
		w.put(m.to, found[0].Cells[i], &s.takenAs[i])
	}
	return nil
}

// find returns at least the matches that the lookup needs of a row's, and how many it has in all.
func (s *search) find(w *worker, row origin) (found []Found, count int, err error) {
	if s.joined != nil {
		return s.findJoined(w, row)
	}
	var entry *memoEntry
	if s.keySlot >= 0 {
		entry = w.memos[s.memo].entry(&w.cells[s.keySlot])
	}
	if entry != nil && entry.found != nil {
		return entry.found, len(entry.found), nil
	}
	found, err = s.Find(&w.Probe, w)
	if entry != nil {
		entry.found = found
	}
	return found, len(found), err
}

func (s *search) miss(w *worker) error {
	for _, m := range s.kept {
		w.cells[m.to] = table.Cell{}
		if s.missing.action == "keep" {
			w.cells[m.to] = w.cells[m.from]
		}
	}
	return s.missing.outcome(w, s.step, func() string {
		return fmt.Sprintf("table %s has no row with %s", words.Quote(s.table), s.describe(&w.Probe, w))
	})
}

func (s *search) takeAll(w *worker, found []Found) {
	items := make([]table.Cell, len(found))
	for i, m := range s.kept {
		for row := range found {
			items[row] = asItem(&w.parser, &s.takenAs[i], found[row].Cells[i])
		}
		w.put(m.to, formula.List(items), nil)
	}
}

func (s *search) ambiguous(w *worker, found []Found, count int) error {
	several := fmt.Sprintf("table %s has %s with %s",
		words.Quote(s.table), words.Count(count, "row"), s.describe(&w.Probe, w))
	if s.several == "reject" {
		return errors.New(several)
	}
	cause := fmt.Errorf("%s, first %s and %s; match more columns, or set if_several to first, last or all",
		several, found[0].Place, found[1].Place)
	return w.abort(s.step, cause)
}
