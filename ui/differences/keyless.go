package differences

import (
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// keylessStory draws a difference that belongs to no row.
func (sub subject) keylessStory(width int) []draw.Line {
	if sub.Kind.OfAside() {
		return sub.asideStory(width)
	}
	return sub.columnStory(width)
}

func (sub subject) asideStory(width int) []draw.Line {
	r := sub.review.Result
	aside := r.Aside(sub.Difference)
	about := words.Quote(aside.Name) + " lies outside the table."
	switch sub.Kind {
	case compare.KindTable:
		about = "This table is " + aside.Name + ". If that is as it should be, t explains it."
	case compare.KindCheck:
		about = "A check failed: " + aside.Name + "."
		if compare.IsUsualRowsName(aside.Name) {
			about = "This source has under half the rows of its previous run."
		}
		about += " The job's outputs wait until that is explained."
	}
	if sub.Kind == compare.KindLayout {
		about = compare.TopicOf(aside.Name).Describe() + ", which can break what depends on this table."
	}
	facts := screen.Facts{Width: width}
	for source := range (sub.In | aside.Missing).All() {
		text := draw.Text(theme.Bad, "✗ missing")
		if sub.In.Has(source) {
			text = draw.Whole(theme.Changed, aside.Texts[source])
		}
		if place := aside.Places[source]; place.Line > 0 {
			text = text.Add(theme.Muted, "  "+place.String())
		}
		facts.Add(r.Sources[source].Label(), text)
	}
	return slices.Concat(draw.Text(theme.Plain, about).Wrap(width), facts.Lines, []draw.Line{nil}, sub.story(width))
}

// columnStory tells of a column that some source lacks, which has no record to show.
func (sub subject) columnStory(width int) []draw.Line {
	r := sub.review.Result
	const about = "Not every source has this column. If it has another name there, m on Columns maps it."
	facts := screen.Facts{Width: width, Lines: draw.Text(theme.Plain, about).Wrap(width)}
	for s, source := range r.Sources {
		line := draw.Text(theme.Good, "✓ present ")
		if !sub.In.Has(s) {
			line = draw.Text(theme.Bad, "✗ missing ")
		}
		for _, origin := range source.Origins[:min(3, len(source.Origins))] {
			line = line.Add(theme.Muted, " "+origin.String())
		}
		facts.Add(source.Label(), line)
	}
	return slices.Concat(facts.Lines, []draw.Line{nil}, sub.story(width))
}
