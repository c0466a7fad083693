package expect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tieout-dev/tieout/internal/parallel"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources/spelling"
)

// Measure takes from the source's table what its checks need. ignored are columns that
// do not keep it from being stale. It returns the rows, if it was told to count them.
func (d *Delivery) Measure(
	ctx context.Context,
	t *table.Table,
	ignored []string,
	count bool,
	progress *table.Progress,
) (int, error) {
	survey, err := spelling.Sample(ctx, t, progress)
	if err != nil {
		return 0, err
	}
	p := &pass{table: t}
	outer := margins{lines: t.Outside, spell: survey.Beside()}
	d.values = map[string]value{string(files): plainValue(strconv.Itoa(filesOf(t)))}
	for _, c := range d.Checks {
		for _, f := range c.figures {
			if _, known := d.values[f.key()]; known {
				continue
			}
			switch f.kind {
			case outside:
				d.values[f.key()] = outer.value(f)
			case total:
				if d.values[f.key()], err = p.plan(ctx, survey, f, d.Source, progress); err != nil {
					return 0, err
				}
			}
		}
	}
	if LooksFarBack(d.Checks) {
		p.hashed = comparedColumns(t.Names(), ignored)
	}
	if p.sums == nil && p.hashed == nil && !count {
		return 0, nil
	}
	found, err := p.run(ctx, progress)
	if err != nil {
		return 0, err
	}
	for i, sum := range p.sums {
		d.values[sum.key()] = plainValue(string(found.totals[i].Value().Text))
		if n := found.others[i]; n > 0 {
			d.values[sum.key()] = lacking("column %s has %s that cannot be added up",
				words.Quote(sum.of), words.Count(n, "value"))
		}
	}
	if p.hashed != nil {
		d.digest = fmt.Sprintf("%016x%016x", found.digest.Hi, found.digest.Lo)
	}
	return found.rows, nil
}

func filesOf(t *table.Table) int {
	files := map[string]bool{}
	for _, part := range t.Parts {
		files[part.Origin.File] = true
	}
	return len(files)
}

// comparedColumns returns those that are not ignored, in an order that the source's own does not affect.
func comparedColumns(names, ignored []string) []int {
	columns := []int{}
	for c, name := range names {
		if table.FindName(ignored, name) < 0 {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	return columns
}

// pass reads a table once, for its totals and for a digest of its rows.
type pass struct {
	table *table.Table
	sums  []summed
	// hashed are the columns of the digest, if one is wanted.
	hashed []int
}

type summed struct {
	figure
	column  int
	reading table.Reading
}

// plan has a column added up, or returns why it cannot be.
func (p *pass) plan(
	ctx context.Context,
	survey *spelling.Survey,
	f figure,
	source string,
	progress *table.Progress,
) (value, error) {
	column := table.FindName(p.table.Names(), f.of)
	if column < 0 {
		return lacking("there is no column %s", words.Quote(f.of)), nil
	}
	if err := survey.Complete(ctx, []int{column}, progress); err != nil {
		return value{}, err
	}
	reading, err := survey.Reading(ctx, column, source)
	if errors.As(err, new(*spelling.UndecidedError)) {
		return lacking("column %s can be read in two ways; give the source a decimal_comma or a negative",
			words.Quote(f.of)), nil
	}
	p.sums = append(p.sums, summed{f, column, reading})
	return value{}, err
}

// tally is what one worker has found.
type tally struct {
	_        table.Pad
	rows     int
	totals   []table.Sum
	others   []int
	splitter table.Splitter
	parser   table.Parser
	// digest is the sum of the rows' hashes, so that their order makes no difference.
	digest xxh3.Uint128
	text   []byte
}

func (p *pass) run(ctx context.Context, progress *table.Progress) (*tally, error) {
	tallies := make([]tally, parallel.Workers())
	for i := range tallies {
		tallies[i].totals = table.Apart[table.Sum](len(p.sums))
		tallies[i].others = table.Apart[int](len(p.sums))
	}
	progress.Expect(p.table.Size())
	err := p.table.Scan(ctx, len(tallies), func(worker, at int, block *table.Block) error {
		part, own := p.table.Parts[at], &tallies[worker]
		own.rows += len(block.Rows)
		if p.sums != nil {
			own.add(p.sums, part, block)
		}
		if p.hashed != nil {
			own.hash(part.Project(p.hashed), block)
		}
		progress.Advance(int64(len(block.Data)))
		part.Rows.Release(block)
		return nil
	})
	all := &tallies[0]
	for i := range tallies[1:] {
		all.include(&tallies[1+i])
	}
	return all, err
}

func (t *tally) add(sums []summed, part *table.Part, block *table.Block) {
	columns := make([]int, len(sums))
	for i := range sums {
		columns[i] = sums[i].column
	}
	projection := part.Project(columns)
	for _, span := range block.Rows {
		t.parser.Reset()
		for i, cell := range t.splitter.Split(projection, block.Row(span)) {
			value := t.parser.Value(&sums[i].reading, cell)
			if len(value.Text) > 0 && !t.totals[i].Add(value) {
				t.others[i]++
			}
		}
	}
}

func (t *tally) hash(projection *table.Projection, block *table.Block) {
	for _, span := range block.Rows {
		t.text = t.text[:0]
		for _, cell := range t.splitter.Split(projection, block.Row(span)) {
			t.text = append(append(t.text, bytes.TrimSpace(cell.Bytes)...), 0)
		}
		t.addToDigest(xxh3.Hash128(t.text))
	}
}

func (t *tally) addToDigest(hash xxh3.Uint128) {
	t.digest.Hi += hash.Hi
	t.digest.Lo += hash.Lo
}

func (t *tally) include(other *tally) {
	t.rows += other.rows
	t.addToDigest(other.digest)
	for i := range t.totals {
		t.totals[i].AddSum(&other.totals[i])
		t.others[i] += other.others[i]
	}
}
