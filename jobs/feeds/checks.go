package feeds

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	type likeness struct {
		sheet, path   string
		size, changed int64
	}
	type seen struct {
		source *Source
		info   fs.FileInfo
	}
	earlier := map[likeness][]seen{}
	for _, source := range opened {
		for _, part := range source.Table.Parts {
			like := likeness{sheet: part.Origin.Sheet, path: part.Origin.File}
			info, _ := os.Stat(part.Origin.File) // a database or a member goes by its name
			if info != nil && f.job.Pair == nil {
				like = likeness{sheet: like.sheet, size: info.Size(), changed: info.ModTime().UnixNano()}
			}
			for _, other := range earlier[like] {
				same := like.path != "" || info == nil || os.SameFile(info, other.info)
				if same && other.source != source && source.definition.ReadsAlike(other.source.definition) {
					return fmt.Errorf("%s: sources %s and %s are the same file or table, so they would always match; "+
						"give two, or two sheets with --sheet SOURCE=NAME",
						part.Origin, words.Quote(other.source.Name), words.Quote(source.Name))
				}
			}
			earlier[like] = append(earlier[like], seen{source, info})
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
