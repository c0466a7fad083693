package job

import (
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/sources"
)

// Confined returns the job as it may be run when its author is not trusted. It reads only the
// files that overrides give it: no path or URL of its own. It runs no query and no
// stylesheet, and sees no variable of the environment.
func (j *Job) Confined() *Job {
	next := *j
	next.confined = true
	next.Pushdown = PushNever
	return &next
}

// CheckRules fails if a source's rules would start a program, and the job may not.
func (j *Job) CheckRules(source *Source) error {
	if j.confined && source.Rules.RunProgram() {
		return fmt.Errorf("source %s has a stylesheet, which is not run here", words.Quote(source.Name))
	}
	return nil
}

// checkConfined fails if reading a source would go beyond the files that it was given, and the job may not.
func (j *Job) checkConfined(source *Source) error {
	options := source.Options
	if source.location != nil {
		options = options.At(source.location)
	}
	switch {
	case !j.confined:
		return nil
	case len(source.Given) == 0 && source.Merge == nil || slices.ContainsFunc(source.Given, sources.IsURL):
		return fmt.Errorf("source %s is a database, or its files are not here", words.Quote(source.Name))
	case options.Query != "":
		return fmt.Errorf("source %s has a query, which is not run here", words.Quote(source.Name))
	}
	return nil
}
