package golden

import (
	"context"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	picking "github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/bitset"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/browse"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/grid"
	"github.com/tieout-dev/tieout/ui/keys"
	"github.com/tieout-dev/tieout/ui/picker"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Browser shows the golden record of every row. The rows of its list are positions in the aligned records.
type Browser struct {
	host   screen.Host
	review *review.Review
	// aligned is nil while the browser is closed.
	aligned *compare.Result
	golden  *choices.Golden

	text  string
	only  int
	panes screen.Panes
	// asked counts the searches, so that a late reply is dropped.
	asked int
	busy  bool
}

// tally counts a record's fields: those in which the sources disagree, and of those the flagged and the chosen.
type tally [3]int

// The positions in a tally.
const (
	contestedFields = iota
	flaggedFields
	chosenFields
)

var tallyNames = []string{"contested", "flagged", "chosen"}

const everyRecord = -1

// NewBrowser returns a closed browser.
func NewBrowser(host screen.Host) *Browser { return &Browser{host: host} }

// IsOpen reports whether the browser has the screen.
func (b *Browser) IsOpen() bool { return b.aligned != nil }

// Holds is as screen.Holder's.
func (b *Browser) Holds() *compare.Result { return b.aligned }

// Busy is as screen.Screen's.
func (b *Browser) Busy() bool { return b.busy }

// Mouse is as screen.Screen's.
func (b *Browser) Mouse(mouse screen.Mouse) { b.panes.Mouse(mouse) }

// Show is as screen.Screen's. A new result closes the browser.
func (b *Browser) Show(r *review.Review) {
	if b.IsOpen() && b.review.Result != r.Result {
		b.close()
	}
	b.review = r
	if b.IsOpen() {
		b.search()
	}
}

// Open reads the sources again, since a result keeps only the rows that differ.
func (b *Browser) Open() {
	r := b.review
	if !Possible(b.host, r) {
		return
	}
	b.host.Await("Aligning every row", func(ctx context.Context, progress *table.Progress) (func(), error) {
		aligned, err := r.Aligned(ctx, progress)
		if err != nil {
			return nil, err
		}
		g, err := choices.NewGolden(r.Job, aligned.Result)
		return func() {
			b.aligned = aligned.Result
			b.golden = g
			b.text = ""
			b.only = everyRecord
			b.panes = screen.Panes{}
			b.search()
		}, err
	})
}

func (b *Browser) close() {
	b.aligned, b.golden, b.busy = nil, nil, false
	b.asked++
}

func tallyOf(g *choices.Golden, in *compare.Inspector, record *compare.Record) (t tally) {
	for _, d := range record.Differences() {
		if d.Kind != compare.KindValue {
			continue
		}
		t[contestedFields]++
		if choice := g.Pick(in, record, d.Column); choice.Flagged {
			t[flaggedFields]++
		} else if choice.Rule == picking.ByAnalyst {
			t[chosenFields]++
		}
	}
	return t
}

// search lists the records that fit, under the choices as they are now.
func (b *Browser) search() {
	b.asked++
	b.busy = true
	asked := b.asked
	j := b.review.Job
	aligned := b.aligned
	g := b.golden
	text := strings.ToLower(b.text)
	only := b.only
	b.host.Go(func() func() {
		fresh, err := choices.NewGolden(j, aligned)
		if err == nil {
			g = fresh
		}
		var rows []int
		in := aligned.Inspect()
		for i, record := range aligned.Records {
			if record.Rejection == nil && (only == everyRecord || tallyOf(g, in, record)[only] > 0) &&
				(text == "" || strings.Contains(strings.ToLower(in.KeyText(record)), text)) {
				rows = append(rows, i)
			}
		}
		return func() {
			if asked != b.asked {
				return
			}
			if err != nil {
				b.host.Say(err.Error())
			}
			keep, _ := b.panes.List.Current()
			b.golden, b.busy = g, false
			b.panes.List.SetRows(rows, 0)
			b.panes.List.Select(keep)
		}
	})
}

// Keys is as screen.Screen's.
func (b *Browser) Keys() []keys.Group {
	groups := []keys.Group{{Title: "The golden record", Bindings: []keys.Binding{
		{
			Keys: "enter",
			Help: "Show the row's differences, where b chooses a value",
			Hint: "differences",
			Do:   b.withRecord(b.browse),
		},
		{Keys: "/", Help: "Find by key", Hint: "find", Do: b.openFind},
		{Keys: "f", Help: "Show only contested, flagged or chosen rows", Hint: "filter", Do: b.openFilter},
		{Keys: "i", Help: "Read all its fields", Do: b.withRecord(func(at int) { b.host.Open(b.details(at).Reader()) })},
		{Keys: "esc b", Help: "Back to the sources", Hint: "back", Do: b.close},
	}}, b.panes.List.Movement()}
	for i := range groups {
		groups[i].Off = !b.IsOpen()
		groups[i].Where = "in the golden record"
	}
	return groups
}

func (b *Browser) withRecord(do func(at int)) func() { return b.panes.With(b.host, "row", do) }

func (b *Browser) openFind() {
	find := &dialog.Find{
		Hint: "a key, or part of one",
		Move: b.panes.List.Move,
		Changed: func(text string) {
			b.text = text
			b.search()
		},
	}
	find.Input.Offer(b.text)
	b.host.Open(find)
}

func (b *Browser) openFilter() {
	var items []picker.Item
	for i, name := range append([]string{"all"}, tallyNames...) {
		only := everyRecord + i
		items = append(items, picker.Item{Label: name, On: b.only == only, Choose: func() {
			b.only = only
			b.search()
		}})
	}
	b.host.Open(picker.New("Filter", items))
}

func (b *Browser) browse(at int) {
	key := b.aligned.Inspect().Key(b.aligned.Records[at])
	var filter browse.Filter
	filter.Within.Label = "key " + compare.KeyText(key)
	if len(key) == len(b.review.Result.Key) {
		filter.Within.Set = bitset.Of(b.review.Result.Inspect().Find(key))
	}
	if filter.Within.Set.Len() == 0 {
		b.host.Say("The sources agree on this row.")
		return
	}
	b.host.Browse(filter)
}

// View is as screen.Screen's.
func (b *Browser) View(width, height int) []draw.Line {
	return b.panes.View(width, height, min(len(b.aligned.Records), height/4), 84, b.table, b.details)
}

func (b *Browser) table(int) grid.Table {
	title := "golden record"
	in := b.aligned.Inspect()
	if b.review.Run != nil {
		title += " of that day's files, as they are now"
	}
	if b.only != everyRecord {
		title += " · " + tallyNames[b.only]
	}
	if b.text != "" {
		title += " · with " + words.Quote(b.text)
	}
	table := grid.Table{
		Title:    draw.Text(theme.Strong, title),
		Headings: grid.Headings(append([]string{"key", "in"}, tallyNames...)...),
		Figures:  3,
	}
	if !b.busy {
		table.Empty = screen.Empty(theme.Strong, "Nothing here", "f and / change what is shown.")
	}
	table.Row = func(at int) (draw.Line, []draw.Line) {
		record := b.aligned.Records[at]
		symbol := draw.Space(1)
		t := tallyOf(b.golden, in, record)
		sources := "all"
		if t[flaggedFields] > 0 {
			symbol = draw.Text(theme.Warning, "!")
		}
		if record.In.Len() < len(b.aligned.Sources) {
			sources = strings.Join(b.aligned.Labels(record.In), ", ")
		}
		return symbol, []draw.Line{
			draw.Data(in.KeyText(record)),
			draw.Text(theme.Muted, sources),
			screen.Figure(theme.Plain, t[contestedFields]),
			screen.Figure(theme.Warning, t[flaggedFields]),
			screen.Figure(theme.Plain, t[chosenFields]),
		}
	}
	return table
}

// details draws each field's winning value, with its source and rule. The contested fields come first.
func (b *Browser) details(at int) screen.Details {
	r, g, record := b.aligned, b.golden, b.aligned.Records[at]
	in := r.Inspect()
	return screen.Details{Title: in.KeyText(record), Text: func(width int) []draw.Line {
		contested := map[int]bool{}
		for _, d := range record.Differences() {
			contested[d.Column] = contested[d.Column] || d.Kind == compare.KindValue
		}
		rows := [][]draw.Line{grid.Headings("  field", "value", "source", "rule")}
		for _, first := range []bool{true, false} {
			for c, column := range r.Columns {
				if contested[c] != first || column.Role == compare.KeyPart && !r.WholeRows {
					continue
				}
				choice := g.Pick(in, record, c)
				sign := draw.Space(2)
				if first {
					sign = draw.Text(theme.Bad, "≠ ")
				}
				rows = append(rows, []draw.Line{
					sign.Add(theme.Plain, column.Name),
					draw.Data(string(choice.Cell(in, record, c).Bytes)),
					draw.Text(theme.Plain, Source(r, choice)),
					Rule(choice),
				})
			}
		}
		return grid.Figures(rows, len(rows[0]), width)
	}}
}
