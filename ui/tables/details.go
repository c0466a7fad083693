package tables

import (
	"context"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) details(r row) screen.Details {
	symbol, result := r.result()
	details := screen.Details{Title: r.Name, Corner: draw.Join(symbol, draw.Space(1), result)}
	details.Text = func(width int) []draw.Line {
		facts := screen.Facts{Width: width}
		switch {
		case r.skipped:
			facts.Lines = draw.Text(theme.Plain, "It is left out, and counts in no figure; x compares it again.").Wrap(width)
		case r.Pending():
			facts.Lines = draw.Text(theme.Muted, "It has yet to be compared.").Wrap(width)
		case r.Err != nil:
			facts.Lines = draw.Whole(theme.Bad, r.Err.Error()).Wrap(width)
		default:
			s.addLacking(&facts, r)
			s.addCauses(&facts, r)
			addSources(&facts, r)
			for _, n := range r.Review.AllNotes() {
				facts.Add("note", draw.Text(theme.Warning, "! ").Add(theme.Plain, n.String()))
			}
		}
		return facts.Lines
	}
	return details
}

func (s *Screen) addLacking(facts *screen.Facts, r row) {
	if r.MissingFrom == nil {
		return
	}
	having := slices.DeleteFunc(s.set.Job.SourceNames(), func(name string) bool {
		return slices.Contains(r.MissingFrom, name)
	})
	facts.Add("not in", draw.Text(theme.Bad, words.List(r.MissingFrom)))
	if !r.Compared() {
		facts.Add("only in", draw.Text(theme.Plain, words.List(having)))
	}
	for _, rename := range s.renames(r) {
		suggestion := draw.Text(theme.Plain, rename.Source+" calls ").Add(theme.Strong, rename.Table).
			Add(theme.Plain, " by the name ").Add(theme.Strong, rename.Other)
		facts.Add("maybe", suggestion.Add(theme.Accent, "  m").Add(theme.Muted, " pairs them"))
	}
	if entry := r.Review.Outcome.Rulings.At(0).Entry; entry != nil {
		facts.Add("verdict", draw.Text(theme.Good, entry.Verdict+" ").Add(theme.Plain, entry.Reason))
	}
}

func addSources(facts *screen.Facts, r row) {
	const least = 24
	if !r.Compared() {
		return
	}
	for _, source := range r.Review.Result.Sources {
		line := draw.Text(theme.Plain, words.Count(source.Rows, "row"))
		if n := source.OnlyHere(); n > 0 {
			line = line.Add(theme.Plain, ", "+words.Number(n)+" only here")
		}
		line = line.Add(theme.Plain, "  ")
		// The end of a path or a URL says most.
		facts.Add(source.Name, draw.Join(line, place(source.Origins).Tail(max(least, facts.Room(source.Name)-line.Width()))))
	}
}

func place(origins []table.Origin) draw.Line {
	switch len(origins) {
	case 0:
		return nil
	case 1:
		return draw.Text(theme.Muted, origins[0].String())
	}
	return draw.Text(theme.Muted, origins[0].String()+" and "+words.Number(len(origins)-1)+" more")
}

// addCauses adds the patterns that have most open.
func (s *Screen) addCauses(facts *screen.Facts, r row) {
	const most = 5
	if !r.Compared() || r.Review.Outcome.Open == 0 {
		return
	}
	all, ready := s.causes.of(s.host, r.Review.Result)
	if !ready {
		facts.Add("causes", draw.Text(theme.Muted, "Looking…"))
		return
	}
	type cause struct {
		title string
		open  int
	}
	var causes []cause
	for i := range all {
		if open := all[i].OpenCount(r.Review); open > 0 {
			causes = append(causes, cause{all[i].Title(), open})
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return b.open - a.open })
	label := "causes"
	for _, c := range causes[:min(most, len(causes))] {
		count := draw.Spread(nil, draw.Text(theme.Strong, words.Number(c.open)), len(words.Number(causes[0].open)))
		facts.Add(label, count.Add(theme.Plain, "  "+c.title))
		label = ""
	}
	if more := len(causes) - most; more > 0 {
		facts.Add("", draw.Text(theme.Muted, "and "+words.Number(more)+" more"))
	}
}

// causeFinder finds the patterns of the selected table, and gives up when the cursor moves on.
type causeFinder struct {
	result *compare.Result
	stop   context.CancelFunc
	all    []patterns.Pattern
	ready  bool
}

func (f *causeFinder) of(host screen.Host, r *compare.Result) (all []patterns.Pattern, ready bool) {
	if f.result == r {
		return f.all, f.ready
	}
	if f.stop != nil {
		f.stop()
	}
	ctx, stop := context.WithCancel(context.Background())
	*f = causeFinder{result: r, stop: stop}
	host.Go(func() func() {
		all, _ := patterns.Find(ctx, r) // it fails only if it is cancelled
		return func() {
			if ctx.Err() == nil {
				f.all, f.ready = all, true
			}
		}
	})
	return nil, false
}
