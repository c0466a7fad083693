package differences

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// listCells draws the cells of the list. It keeps those drawn lately, because
// reading a record takes as long as the record is large.
type listCells struct {
	result *compare.Result
	in     *compare.Inspector
	drawn  map[int]*listRow
}

type listRow struct {
	key, column, gap draw.Line
	values           []draw.Line
}

func newListCells(r *compare.Result) *listCells {
	return &listCells{result: r, in: r.Inspect(), drawn: map[int]*listRow{}}
}

func (c *listCells) row(i int) *listRow {
	const kept = 1000
	if row := c.drawn[i]; row != nil {
		return row
	}
	if len(c.drawn) > kept {
		clear(c.drawn)
	}
	d := &c.result.Differences[i]
	row := &listRow{key: keyOf(c.result, c.in, d), column: draw.Text(theme.Muted, "("+d.Kind.String()+")")}
	if name := c.result.ColumnOf(d); name != "" {
		row.column = draw.Text(theme.Plain, name)
	}
	if d.Column >= 0 {
		row.column = draw.Text(theme.Plain, screen.ColumnName(&c.result.Columns[d.Column]))
	}
	for source := range c.result.Sources {
		row.values = append(row.values, c.value(d, source))
	}
	if mayBeNumbers(c.in, d) {
		if gap, found := c.in.Gap(d); found {
			signed, _ := gap.Signed()
			row.gap = draw.Text(theme.Muted, signed)
		}
	}
	c.drawn[i] = row
	return row
}

// Rows draws some differences as a table with headings: key, column, each source's value, and gap.
func Rows(r *compare.Result, positions []int) [][]draw.Line {
	cells := newListCells(r)
	headings := slices.Concat([]string{"key", "column"}, r.AllLabels(), []string{"gap"})
	rows := [][]draw.Line{grid.Headings(headings...)}
	for _, i := range positions {
		row := cells.row(i)
		rows = append(rows, slices.Concat([]draw.Line{row.key, row.column}, row.values, []draw.Line{row.gap}))
	}
	return rows
}

// Values draws what each source has of a difference, by the source's name.
func Values(r *compare.Result, position int) map[string]draw.Line {
	values := map[string]draw.Line{}
	for source, value := range newListCells(r).row(position).values {
		values[r.Sources[source].Name] = value
	}
	return values
}

func (c *listCells) value(d *compare.Difference, source int) draw.Line {
	switch {
	case d.Kind.OfAside() && d.In.Has(source):
		return draw.Value{Bytes: []byte(presence(c.result, d, source))}.Excerpt(theme.Changed, excerptSize)
	case d.Kind == compare.KindRejected:
		return draw.Text(theme.Warning, presence(c.result, d, source))
	case d.Duplicate && d.In.Has(source), !d.Duplicate && !d.Kind.OfCell() && !d.In.Has(source):
		return draw.Text(theme.Changed, presence(c.result, d, source))
	case !d.Kind.OfCell() || !d.In.Has(source):
		return draw.Text(theme.Muted, presence(c.result, d, source))
	}
	value := differingCell(c.in, d, source, theme.Changed, excerptSize)
	if d.Kind.OfStorage() {
		return draw.Join(value, storage(c.in, d, source, theme.Changed))
	}
	return value
}

// twoSides stands for many sources with two: one that most agree with, and one that stands out.
func (c *listCells) twoSides(i int) []draw.Line {
	d := &c.result.Differences[i]
	values := c.row(i).values
	baseline, odd := d.Baseline(), d.Outliers
	switch {
	case d.Kind.OfAside() && d.In.Len() > 1:
		odd = c.result.Missing(d) | unlike(c.result.Aside(d), d.In, baseline)
	case d.Kind == compare.KindRejected, d.Kind.OfAside():
		return []draw.Line{nil, values[baseline], draw.Text(theme.Muted, c.result.Sources[baseline].Label())}
	case !d.Kind.OfCell():
		odd = c.result.Missing(d)
	case odd == 0:
		odd = d.In &^ (1 << baseline)
	}
	name := c.result.Sources[odd.First()].Label()
	if odd.Len() > 1 {
		name += fmt.Sprintf(" and %d more", odd.Len()-1)
	}
	return []draw.Line{values[baseline], values[odd.First()], draw.Text(theme.Muted, name)}
}

// unlike returns the sources whose text is not the baseline's, or else all the others.
func unlike(aside *compare.Aside, among compare.SourceSet, baseline int) compare.SourceSet {
	var odd compare.SourceSet
	for source := range among.All() {
		if aside.Texts[source] != aside.Texts[baseline] {
			odd |= 1 << source
		}
	}
	return cmp.Or(odd, among&^(1<<baseline))
}

func (s *Screen) listView(width, height int) []draw.Line {
	const keyAndColumn, perSource, gapWidth = 28, 13, 14
	r := s.review.Result
	spare := width - draw.FrameWidth - grid.Margin - keyAndColumn - perSource*len(r.Sources)
	abridged := spare < 0 && len(r.Sources) > 2
	withGap := spare >= gapWidth || s.order == browse.GapOrder
	withVerdict := s.filter.Wanted[browse.ByState] != browse.StateOpen

	names := []string{"key", "column"}
	if r.Itemised() {
		names[0] = "item"
	}
	if abridged {
		names = append(names, "value", "other value", "in")
	} else {
		names = append(names, s.review.Result.AllLabels()...)
	}
	table := grid.Table{
		Title:    s.listTitle(),
		Headings: grid.Headings(append(names, "age", "owner", "gap", "verdict")...),
		Optional: 4,
	}
	table.Row = func(i int) (draw.Line, []draw.Line) {
		row, ruling := s.cells.row(i), s.ruling(i)
		values := row.values
		if abridged {
			values = s.cells.twoSides(i)
		}
		var gap, verdict draw.Line
		if withGap {
			gap = row.gap
		}
		if withVerdict && ruling.Verdict() == suppress.NoProof {
			verdict = draw.Text(theme.Muted, ruling.Finding.Rule+"?")
		} else if withVerdict && ruling.Verdict() != suppress.Divergent {
			verdict = draw.Text(theme.Muted, ruling.Verdict())
		}
		return symbolOf(ruling), slices.Concat([]draw.Line{row.key, row.column}, values,
			[]draw.Line{s.ageCell(i), ownerCell(ruling), gap, verdict})
	}
	if len(s.list.Rows) == 0 {
		table.Empty = s.emptyList()
	}
	return s.list.View(table, width, height)
}

// terms says which differences are listed.
func (s *Screen) terms() string {
	terms := s.filter.Terms()
	if s.where.text != "" {
		terms = append(terms, s.where.text)
	}
	switch {
	case s.find.text != "" && s.find.fuzzy:
		terms = append(terms, "like "+words.Quote(s.find.text))
	case s.find.text != "":
		terms = append(terms, "with "+words.Quote(s.find.text))
	}
	return strings.Join(terms, " · ")
}

func (s *Screen) listTitle() draw.Line {
	title := draw.Text(theme.Strong, s.terms())
	if s.order != browse.KeyOrder {
		title = title.Add(theme.Muted, " · by "+browse.OrderNames[s.order])
	}
	if s.where.failure != nil {
		title = title.Add(theme.Warning, " ! it fails on some; = says why")
	}
	if s.find.running {
		title = title.Add(theme.Muted, " …")
	}
	return title
}

// emptyList says why nothing is listed.
func (s *Screen) emptyList() []draw.Line {
	r := s.review.Result
	rates := fmt.Sprintf("paired %s, overall %s", r.Cells.Paired(), r.Cells.Overall())
	switch {
	case s.find.running:
		return screen.Empty(theme.Muted, "Looking…")
	case r.Empty() && (len(r.Differences) == 0 || !s.narrowed()):
		return screen.Empty(theme.Warning, "! The result is empty",
			"No source has a row, so nothing was compared. That is not a match.",
			"Check the files, then press r to read them again.")
	case len(r.Differences) == 0:
		return screen.Empty(theme.Good, "✓ Everything ties out", agreement(r), rates)
	case !s.narrowed():
		n := len(r.Differences)
		explained := words.Count(n, "difference") + " explained; press f to see " + words.Pick(n, "it.", "them.")
		return screen.Empty(theme.Good, "✓ Nothing is open", explained, rates)
	case s.find.text != "" && len(s.find.hits) > 0:
		hidden := words.Count(len(s.find.hits), "hit")
		return screen.Empty(theme.Strong, "Nothing here", "The filter hides "+hidden+"; f changes it.")
	}
	return screen.Empty(theme.Strong, "Nothing here", "No difference fits: "+s.terms(), "esc goes back.")
}

// narrowed reports whether the list is anything but all that is open.
func (s *Screen) narrowed() bool { return s.terms() != browse.StateOpen }

func agreement(r *compare.Result) string {
	text := fmt.Sprintf("%s and %s agree in %s", words.Count(r.Rows.Paired, "row"),
		words.Count(r.Cells.Compared, "cell"), words.Count(len(r.Sources), "source"))
	if r.Cells.Respelled > 0 {
		text += "; " + words.Number(r.Cells.Respelled) + " written differently"
	}
	if r.Cells.Tolerated > 0 {
		text += "; " + words.Number(r.Cells.Tolerated) + " within tolerance"
	}
	return text + "."
}
