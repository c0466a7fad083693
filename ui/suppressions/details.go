package suppressions

import (
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// adder adds a fact, unless its text is empty.
type adder func(label string, style theme.Style, text string)

// details describes a row. line draws its texts, whole or cut.
func (s *Screen) details(r *row, line func(theme.Style, string) draw.Line) screen.Details {
	sign, state := r.state()
	return screen.Details{
		Title:  r.covers,
		Corner: draw.Join(sign, draw.Space(1), state),
		Text:   func(width int) []draw.Line { return s.facts(r, width, line) },
	}
}

func (s *Screen) openDetails(r *row) { s.host.Open(s.details(r, draw.Whole).Reader()) }

func (s *Screen) facts(r *row, width int, line func(theme.Style, string) draw.Line) []draw.Line {
	e := r.entries[0]
	facts := screen.Facts{Width: width}
	add := func(label string, style theme.Style, text string) { facts.Add(label, line(style, text)) }
	add("verdict", theme.Strong, e.Verdict)
	add("reason", theme.Plain, e.Reason)
	add("owner", theme.Strong, e.Owner)
	add("comment", theme.Plain, e.Comment)
	if r.several() {
		addTag(add, r)
	} else {
		addEntry(add, e, r.use)
	}
	add("tag", theme.Plain, r.rest())
	add("list", theme.Muted, s.review.Job.ListPath())
	if r.several() {
		facts.Block(firstEntries(r.entries, width)...)
	}
	return facts.Lines
}

// rest tells of the entries of a row's tag that are not in the row.
func (r *row) rest() string {
	var parts []string
	if n := r.here - len(r.entries); n > 0 {
		parts = append(parts, "this is "+words.Number(len(r.entries))+" of its "+words.Count(r.here, "entry"))
	}
	if r.elsewhere > 0 {
		parts = append(parts, "it has "+words.Count(r.elsewhere, "entry")+" in other tables too")
	}
	return strings.Join(parts, "; ")
}

var scopeMeanings = [...]string{
	suppress.Pinned:   "each applies while its values stay the same",
	suppress.AnyValue: "each applies at any value",
}

func addTag(add adder, r *row) {
	e := r.entries[0]
	signed := e.Note
	signed.Author = e.By()
	add("by", theme.Plain, screen.Signature(signed))
	var counts []string
	for _, state := range telling {
		if n := r.states[state]; n > 0 {
			counts = append(counts, words.Number(n)+" "+state.String())
		}
	}
	add("entries", theme.Plain, strings.Join(counts, ", "))
	add("scope", theme.Plain, e.Scope.String()+": "+scopeMeanings[e.Scope])
}

func firstEntries(entries []*suppress.Entry, width int) (lines []draw.Line) {
	const most = 30
	for _, e := range entries[:min(most, len(entries))] {
		lines = append(lines, draw.Text(theme.Plain, e.DescribeInTable()).Add(theme.Muted, "  "+e.DescribePin()).Cut(width))
	}
	if more := len(entries) - most; more > 0 {
		lines = append(lines, draw.Text(theme.Muted, "and "+words.Number(more)+" more; → lists them all"))
	}
	return lines
}

func addEntry(add adder, e *suppress.Entry, use suppress.Use) {
	add("by", theme.Plain, screen.SignatureOf(e))
	meaning := states[use.State].meaning
	if use.State == suppress.Changed && e.OfTable() {
		meaning = "the sources that have the table changed, so the difference is open again"
	}
	if meaning == "" && e.Held() {
		meaning = e.Standing().Describe()
	}
	add("state", states[use.State].style, meaning)
	add("scope", theme.Plain, e.Scope.String()+": applies "+e.DescribePin())
	if e.Cap > 0 {
		add("cap", theme.Plain, e.DescribeCap())
	}
	hits := words.Count(use.Hits, "difference")
	if e.ForSeveral() {
		add("tables", theme.Warning, e.TablesText())
		hits += " in this table"
	}
	if use.State == suppress.Active {
		add("covers", theme.Plain, hits)
	}
	var key []string
	for _, part := range e.Key {
		key = append(key, part.Name+" = "+part.Text)
	}
	add("key", theme.Plain, strings.Join(key, ", "))
	add("column", theme.Plain, e.Column)
	add("kind", theme.Plain, e.Kind)
	add("formula", theme.Plain, e.When)
	if use.Fault != nil && use.State == suppress.Idle {
		add("here", theme.Muted, use.Fault.Error())
	} else if use.Fault != nil {
		add("fault", theme.Bad, use.Fault.Error())
	}
	if e.Duplicate {
		add("row", theme.Plain, "a duplicate")
	} else {
		add("not in", theme.Plain, words.List(e.MissingFrom))
	}
	add("id", theme.Muted, e.ID)
}
