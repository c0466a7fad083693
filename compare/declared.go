package compare

import (
	"context"
	"errors"
	"slices"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// A primary key is the key of a comparison that is given none. But it is a key
// only within its own table: each system may have numbered the rows for itself.

// takeDeclaredKey takes the first declared key whose columns all sources have, and reports whether there was one.
func (p *plan) takeDeclaredKey() bool {
	for s, source := range p.sources {
		var key []int
		for _, at := range source.Table.DeclaredKey() {
			key = append(key, slices.Index(p.at[s], at))
		}
		if key == nil || slices.ContainsFunc(key, func(c int) bool { return !p.mayAlign(c) || p.ownTolerance(c) }) {
			continue
		}
		for _, c := range key {
			p.addToKey(c)
		}
		p.declaredBy = 1 << s
		return true
	}
	return false
}

var errStaleKey = errors.New("the declared key does not identify the rows of its source")

// confirmDeclared fails if rules, or the union of several tables, have made a source repeat the key that it declares.
func (p *plan) confirmDeclared(found *tally) error {
	if p.declaredBy == 0 {
		return nil
	}
	s := p.declaredBy.First()
	if rows, _ := p.rowsOf(found); found.surplus[s] > rows[s]/100 {
		return errStaleKey
	}
	return nil
}

// runKeyed compares the sources on the given key, or else the declared one if that holds up, or else a found one.
func runKeyed(ctx context.Context, sources []Source, options Options, progress *table.Progress) (*Result, error) {
	declared, err := run(ctx, sources, options, keying{declared: true, guess: true}, progress)
	stale := errors.Is(err, errStaleKey)
	if !stale && (err != nil || !declared.KeyDeclared || !declared.doubtfulKey()) {
		return declared, err
	}
	if options.Discarded != nil {
		if !stale {
			declared.Close()
		}
		return nil, Unproven("few rows agree under the primary key, and only all rows can show a better one")
	}
	how := keying{guess: true}
	if stale {
		return run(ctx, sources, options, how, progress)
	}
	if len(declared.Key) == 1 {
		how.without = declared.Key
	}
	found, err := run(ctx, sources, options, how, progress)
	if err != nil {
		declared.Close()
		return nil, err
	}
	return betterOf(declared, found), nil
}

// doubtfulKey reports whether the key pairs few rows or, being one column, mostly pairs rows that differ.
func (r *Result) doubtfulKey() bool {
	if !r.pairsHalf() {
		return true
	}
	// One column that differs throughout is no reason for doubt, unless there is little else.
	widely := r.Cells.Different > r.Rows.Paired || 2*r.Cells.Different > r.Cells.Compared
	return len(r.Key) == 1 && widely && 2*r.Rows.Different > r.Rows.Paired
}

// pairsHalf reports whether each source pairs half as many rows as the smallest has.
func (r *Result) pairsHalf() bool {
	smallest := slices.MinFunc(r.Sources, func(a, b SourceSummary) int { return a.Rows - b.Rows })
	return !slices.ContainsFunc(r.Sources, func(s SourceSummary) bool { return 2*(s.Rows-s.Only) < smallest.Rows })
}

// agreement counts the cells that agree, those of the key among them.
func (r *Result) agreement() int { return r.Cells.Equal() + r.Rows.Paired*len(r.Key) }

// betterOf returns the result with the declared key, unless clearly more agrees
// under the found one. It closes the other.
func betterOf(declared, found *Result) *Result {
	gain := found.agreement() - declared.agreement()
	// Half a cell more in each row is no accident.
	if found.WholeRows || !found.pairsHalf() || 2*gain < found.Rows.Paired || gain <= 0 {
		found.Close()
		return declared
	}
	const text = "the primary key %s is not used, because far more agrees on %s; %s"
	remedy := "--key chooses either"
	if len(declared.Key) == 1 {
		remedy = "if each source numbers its rows for itself, add --ignore " + words.Quote(declared.KeyNames()[0])
	}
	found.Notes = append(found.Notes,
		note.Warn("declared-key", text, words.QuoteAll(declared.KeyNames()), words.QuoteAll(found.KeyNames()), remedy))
	declared.Close()
	return found
}
