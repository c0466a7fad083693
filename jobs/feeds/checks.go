package feeds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/table"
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
func checkDistinct(opened []*Source) error {
	same := func(a, b *table.Part) bool {
		x, y := a.Origin, b.Origin
		return x.Sheet == y.Sheet && (x.File == y.File || atomicfile.Same(x.File, y.File))
	}
	for i, source := range opened {
		for _, other := range opened[:i] {
			if !source.definition.ReadsAlike(other.definition) {
				continue
			}
			for _, part := range source.Table.Parts {
				if slices.ContainsFunc(other.Table.Parts, func(p *table.Part) bool { return same(p, part) }) {
					return fmt.Errorf("%s: sources %s and %s are the same file or table, so they would always match; "+
						"give two, or two sheets with --sheet SOURCE=NAME",
						part.Origin, words.Quote(other.Name), words.Quote(source.Name))
				}
			}
		}
	}
	return nil
}

// SheetChoice is the error of workbooks that each have several filled sheets.
// Comparing only the first would look like a verdict on the whole workbooks.
type SheetChoice struct {
	// Source is the first of them, with its file and its filled sheets.
	Source, File string
	Sheets       []string
	// Others are the rest of them.
	Others []SheetChoice
}

func (e *SheetChoice) Error() string {
	return fmt.Sprintf("%s: this workbook has the sheets %s, and another source has several too; "+
		"choose with --sheet NAME, or --sheet SOURCE=NAME", e.File, words.QuoteAll(e.Sheets))
}

func checkSheets(opened []*Source) error {
	var all []SheetChoice
	for _, source := range opened {
		if source.sheets != nil {
			all = append(all, SheetChoice{Source: source.Name, File: source.Table.Parts[0].Origin.File, Sheets: source.sheets})
		}
	}
	if len(all) < 2 {
		return nil
	}
	all[0].Others = all[1:]
	return &all[0]
}
