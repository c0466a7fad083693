package history

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/store"
)

// Stale is a source that brought nothing new.
type Stale struct {
	Source string
	// Since is the first day that had the same rows.
	Since *Run
}

func (s Stale) String() string {
	return words.Quote(s.Source) + " is stale: its rows are those of " + s.Since.Day()
}

// feedPast is what one source has delivered so far.
type feedPast struct {
	// first has the first day with each of the signs of a delivery.
	first map[string]*Run
	// last are the signs of the latest, which has stood for spell days. spells are the lengths of those before it, sorted.
	last   []string
	spell  int
	spells []int
}

// staleIn returns the stale sources of each of some days, which are in order.
func staleIn(days []*Run) map[*Run][]Stale {
	stale := map[*Run][]Stale{}
	feeds := map[string]*feedPast{}
	for _, run := range days {
		for _, source := range run.Sources {
			if source.Rows == 0 {
				continue
			}
			if feeds[source.Name] == nil {
				feeds[source.Name] = &feedPast{first: map[string]*Run{}}
			}
			if since := feeds[source.Name].take(run, signsOf(run, &source)); since != nil {
				stale[run] = append(stale[run], Stale{Source: source.Name, Since: since})
			}
		}
	}
	return stale
}

// signsOf returns texts of which any that two runs share shows that a source delivered the same.
func signsOf(run *Run, source *store.Source) (signs []string) {
	if source.Contents != (store.Hash{}) {
		signs = append(signs, string(source.Contents[:]))
	}
	if files := filesOf(run.Inputs, source.Name); files != nil {
		signs = append(signs, strings.Join(files, " "))
	}
	return signs
}

// take adds a day, and returns the first with the same rows if the source is stale on it. A feed that
// rarely changes is not, for as long as its rows usually stay the same.
func (p *feedPast) take(run *Run, signs []string) (since *Run) {
	stays := false
	for _, sign := range signs {
		first := p.first[sign]
		if first == nil {
			p.first[sign] = run
		} else if since == nil || first.Date.Before(since.Date) {
			since = first
		}
		stays = stays || slices.Contains(p.last, sign)
	}
	p.last = signs
	if !stays && p.spell > 0 {
		at, _ := slices.BinarySearch(p.spells, p.spell)
		p.spells = slices.Insert(p.spells, at, p.spell)
		p.spell = 0
	}
	p.spell++
	if stays && len(p.spells) > 0 && p.spell <= p.spells[(len(p.spells)-1)/2] {
		return nil
	}
	return since
}

// staleNotes tell of the sources that are stale in a run, which need not be recorded yet.
func (h *History) staleNotes(run *Run) (notes []note.Note) {
	days := slices.DeleteFunc(h.Days(), func(day *Run) bool { return !day.Date.Before(run.Date) })
	for _, stale := range staleIn(append(days, run))[run] {
		// A run from before rows had a hash said nothing of the kind on its day, and reads as it did.
		if run.Source(stale.Source).Contents != (store.Hash{}) {
			notes = append(notes, note.Warn("stale", "source %s", stale).About(stale.Source))
		}
	}
	return notes
}

// contentsOfTables names the rows that a source had in all of many tables, so one that moves shows it to be alive.
func contentsOfTables(tables []*Run, name string) (contents store.Hash) {
	sum := sha256.New()
	for _, t := range tables {
		switch source := t.Source(name); {
		case source == nil:
		case source.Contents == store.Hash{}:
			return contents
		default:
			fmt.Fprintln(sum, table.FoldName(t.Table), source.Contents)
		}
	}
	copy(contents[:], sum.Sum(nil))
	return contents
}
