package compare

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Usual is how many rows a source had when it was last recorded whole.
type Usual struct {
	Rows int
	// In names that run.
	In string
}

// FailedCheck is something that was expected of a source, and is not so.
type FailedCheck struct {
	Source int
	// Name says what was expected, and Saw what there was instead.
	Name, Saw string
	// Place is where, if that is one line.
	Place table.Place
}

const usualRowsPrefix = "rows of "

// UsualRowsName names the difference of a source that has under half its usual rows.
func UsualRowsName(source string) string { return usualRowsPrefix + source }

// IsUsualRowsName tells such a check from those that a job asks for.
func IsUsualRowsName(name string) bool { return strings.HasPrefix(name, usualRowsPrefix) }

// checkRows adds a difference for each check that a source fails.
func (p *plan) checkRows(r *Result) {
	p.checkUsualRows(r)
	if p.options.Check == nil {
		return
	}
	for _, failed := range p.options.Check(r.Sources) {
		r.addCheck(failed)
	}
}

func (r *Result) addCheck(failed FailedCheck) {
	aside := r.newAside(failed.Name)
	aside.Texts[failed.Source], aside.Places[failed.Source] = failed.Saw, failed.Place
	r.addAside(KindCheck, 1<<failed.Source, aside)
}

// checkUsualRows is for a source that has under half its usual rows.
// Feeds that are cut short alike would otherwise match.
func (p *plan) checkUsualRows(r *Result) {
	if p.matchesAmounts() {
		return // an account's days vary widely
	}
	for s, source := range r.Sources {
		usual := p.options.Usual[source.Name]
		if 2*source.Rows >= usual.Rows {
			continue
		}
		// A tag is pinned to the text, so that names no run.
		aside := r.newAside(UsualRowsName(source.Name))
		aside.Texts[s] = words.Count(source.Rows, "row") + ", down from " + words.Number(usual.Rows)
		r.addAside(KindCheck, 1<<s, aside)
		fell := note.Warn("few-rows", "source %s has %s, under half of the %s in %s",
			source.Name, words.Count(source.Rows, "row"), words.Number(usual.Rows), usual.In)
		r.Notes = append(r.Notes, fell.About(source.Name))
	}
}
