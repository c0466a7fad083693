package feeds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/input"
)

func checkOnePipe(j *job.Job) error {
	piped := 0
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		if slices.Contains(source.Given, input.Stdin) {
			piped++
		}
	}
	if piped > 1 {
		return errors.New("only one source can be standard input; give the others as files")
	}
	return nil
}

// checkSettings refuses the settings that have no effect, as far as that is known once a source is read.
func (f *Feeds) checkSettings(read string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.kinds[read] = f.kindsSoFar[read]
	return f.job.CheckSettings(f.kinds)
}

// checkDistinct refuses two sources that are the same table, which would always match.
// Of many tables, some may be one file under two names, as in snapshots made of hard links.
func (f *Feeds) checkDistinct(opened []*Source) error {
	type place struct {
		sheet, path string
		file        input.Identity
	}
	readers := map[place][]*Source{}
	for _, source := range opened {
		for _, part := range source.Table.Parts {
			at := place{sheet: part.Origin.Sheet, path: part.Origin.File}
			// A database or a member goes by its name.
			if file, found := input.IdentityOf(at.path); found && f.job.Pair == nil {
				at = place{sheet: at.sheet, file: file}
			}
			if slices.Contains(readers[at], source) {
				continue
			}
			for _, other := range readers[at] {
				if source.definition.ReadsAlike(other.definition) {
					return fmt.Errorf("%s: sources %s and %s are the same file or table, so they would always match; "+
						"give two, or two sheets with --sheet SOURCE=NAME",
						part.Origin, words.Quote(other.Name), words.Quote(source.Name))
				}
			}
			readers[at] = append(readers[at], source)
		}
	}
	return nil
}

// checkSeveral refuses two sources that may each hold many tables. Comparing only
// their first sheets, or their files as one, would look like a verdict on each table.
func checkSeveral(opened []*Source) error {
	several := slices.DeleteFunc(slices.Clone(opened), func(s *Source) bool { return s.several == nil })
	if len(several) < 2 {
		return nil
	}
	return ReadError{several[0].Name, several[0].several}
}
