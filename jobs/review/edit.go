package review

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/suppress"
)

// DefaultVerdict is the verdict of a tag that names none.
const DefaultVerdict = "KNOWN"

// Verdicts returns the verdicts to offer: the default, the one that keeps a
// difference open, those in the list by how often they are used, and common ones.
func (r *Review) Verdicts() []string {
	verdicts, uses := []string{DefaultVerdict, suppress.Investigating}, map[string]int{}
	var listed []string
	for _, entry := range r.Entries {
		if uses[entry.Verdict]++; uses[entry.Verdict] == 1 {
			listed = append(listed, entry.Verdict)
		}
	}
	slices.SortStableFunc(listed, func(a, b string) int { return cmp.Compare(uses[b], uses[a]) })
	for _, verdict := range append(listed, "THEIR_BUG", "OUR_BUG", "TIMING", "ROUNDING") {
		if !slices.Contains(verdicts, verdict) {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts
}

var period = words.Pattern(`^(\d{1,4}) ?(d|days?|w|weeks?|m|months?|y|years?)$`)

// ParseExpiry reads a date, a period from today such as "30d", or "never".
func (r *Request) ParseExpiry(text string) (time.Time, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || text == "never" {
		return time.Time{}, nil
	}
	if parts := period().FindStringSubmatch(text); parts != nil {
		n, _ := strconv.Atoi(parts[1]) // four digits at most
		unit := map[byte][3]int{'d': {0, 0, 1}, 'w': {0, 0, 7}, 'm': {0, 1, 0}, 'y': {1, 0, 0}}[parts[2][0]]
		text = r.Today.AddDate(n*unit[0], n*unit[1], n*unit[2]).Format(time.DateOnly)
	}
	date, err := words.ParseDate(text)
	if err != nil {
		err = fmt.Errorf("%w, or give a period such as 30d, 6w or 3m", err)
	}
	return date, err
}

// Effect is what the entries that a change adds or replaces would do.
type Effect struct {
	// Covered counts the differences that they would cover, and OverCap those
	// that they would match but leave, because of a cap.
	Covered, OverCap int
	// Failures tell of differences on which their formulas fail.
	Failures []string
}

// Effect works out what a change would do, without making it.
func (r *Review) Effect(change suppress.Change) (Effect, error) {
	var effect Effect
	entries, err := change.Preview(r.Entries)
	if err != nil {
		return effect, err
	}
	old := make(map[*suppress.Entry]bool, len(r.Entries))
	for _, entry := range r.Entries {
		old[entry] = true
	}
	for i, use := range suppress.Apply(r.Result, r.Findings, entries, r.Calendar()).Uses {
		switch {
		case old[entries[i]]:
		case use.Fault != nil:
			return effect, use.Fault
		case use.State == suppress.OverCap:
			effect.OverCap += use.Hits
		default:
			if effect.Covered += use.Hits; use.Failure != "" {
				effect.Failures = append(effect.Failures, use.Failure)
			}
		}
	}
	return effect, nil
}

// Concerning returns the differences that an entry matches, or used to cover.
func (r *Review) Concerning(entry *suppress.Entry) Set {
	set := SetOf(suppress.Covers(r.Result, &entry.Target, r.Calendar()))
	for i, ruling := range r.Outcome.Rulings {
		if ruling.Lapsed == entry {
			set.Put(i, true)
		}
	}
	return set
}

// Repeatable fails if a source cannot be read again, as a reload or a saved job would need to.
func (r *Request) Repeatable() error {
	for _, source := range r.Job.Sources {
		for _, path := range source.Given {
			if info, err := os.Stat(path); path == input.Stdin || err == nil && !info.Mode().IsRegular() {
				return fmt.Errorf("source %s came through a pipe, which cannot be read again; save it to a file first", words.Quote(source.Name))
			}
		}
	}
	return nil
}

// Reload compares the sources, by the job, as they are now. Earlier edits can still be undone.
func (r *Review) Reload(ctx context.Context, progress *table.Progress) (*Review, error) {
	if err := r.Repeatable(); err != nil {
		return nil, err
	}
	load := r.Job.Reload
	if r.Job.Path == "" {
		load = func() (*job.Job, error) { return r.Job, nil }
	}
	next, err := r.under(ctx, load, progress)
	if err == nil {
		next.undo = r.undo
	}
	return next, err
}
