package tableset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

// checkJob sets the job against the tables that were found. One that it names and no
// source has is missing from them all, unless that looks like a misspelling.
func (p *Plan) checkJob() error {
	names := slices.Concat(p.Skipped, p.names())
	strays, unnamed := p.Job.Strays(names)
	for _, stray := range strays {
		switch {
		case stray.Glob && stray.Skips:
			continue // it is for tables that come and go
		case picksTables(p.Request) && (stray.Glob || p.LeavesOut(stray.Name)):
			continue
		}
		fault := fmt.Sprintf("%s: %s under per_table fits no table", stray.Place, words.Quote(stray.Name))
		nearest, misspelt := words.Misspelt(stray.Name, unnamed)
		switch {
		case misspelt && withoutDigits(nearest) != withoutDigits(stray.Name):
			return fmt.Errorf("%s; did you mean %s? If it is gone for good, remove it", fault, words.Quote(nearest))
		case stray.Glob:
			return fmt.Errorf("%s; correct it or remove it, since there are only %s", fault, words.QuoteAll(names))
		case p.LeavesOut(stray.Name):
			p.Notes = append(p.Notes, note.Inform("stray-name", "%s, and would be left out if it did", fault))
		default:
			p.Notes = append(p.Notes, note.Warn("stray-name", "%s; if it is gone for good, remove it", fault))
			p.Pairs = append(p.Pairs, &job.Pair{Name: stray.Name})
		}
	}
	slices.SortFunc(p.Pairs, func(a, b *job.Pair) int { return ByName(a.Name, b.Name) })
	return nil
}

// withoutDigits is the same for the tables of a series, such as events_01 and events_02, which come and go.
func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}
