package compare

import (
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/words"
)

// Usual is how many rows a source had when it was last recorded whole.
type Usual struct {
	Rows int
	// In names that run.
	In string
}

// checkRows adds a difference for each source that has under half its usual rows.
// Feeds that are cut short alike would otherwise match.
func (p *plan) checkRows(r *Result) {
	for s, source := range r.Sources {
		usual := p.options.Usual[source.Name]
		if 2*source.Rows >= usual.Rows {
			continue
		}
		// A tag is pinned to the text, so that names no run.
		aside := r.newAside("rows of " + source.Name)
		aside.Texts[s] = words.Count(source.Rows, "row") + ", down from " + words.Number(usual.Rows)
		r.addAside(KindCheck, 1<<s, aside)
		fell := note.Warn("few-rows", "source %s has %s, under half of the %s in %s",
			source.Name, words.Count(source.Rows, "row"), words.Number(usual.Rows), usual.In)
		r.Notes = append(r.Notes, fell.About(source.Name))
	}
}
