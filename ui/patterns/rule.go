package patterns

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/patterns"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

func (s *Screen) openRule(at int) {
	p, set := &s.all[at], s.set
	s.host.Await("Working out a rule", func(ctx context.Context, progress *table.Progress) (func(), error) {
		remedies, err := p.Remedies(ctx, set, progress)
		return func() {
			switch {
			case err != nil:
				s.host.Say("No rule: " + err.Error() + "; t tags these.")
			case len(remedies) == 0:
				s.host.Say("No rule: it would also hide the next real fault like these; t tags them.")
			default:
				s.offer(p, p.Positions(), remedies)
			}
		}, ctx.Err()
	})
}

// termFields are the fields of a verdict rule.
type termFields struct {
	screen.NoteFields
	limit *dialog.Field
}

func newTermFields(r *review.Review, p *patterns.Spanning) termFields {
	f := termFields{NoteFields: screen.NewNoteFields(r, suppress.Note{Verdict: p.Verdict(), Reason: p.Name})}
	if r.Job.Allowed == nil {
		f.Verdict.Options = nil
	}
	f.limit = &dialog.Field{Label: "Cap", Hint: "none"}
	if limit := p.Cap(); limit > 0 {
		f.limit = f.limit.With(strconv.Itoa(limit))
	}
	return f
}

func (f termFields) all() []*dialog.Field {
	return []*dialog.Field{f.Reason, f.Verdict, f.limit, f.Expires}
}

// read returns the terms, as far as they are sound.
func (f termFields) read(r *review.Review) (terms patterns.Terms, err error) {
	terms.Reason = f.Reason.Value()
	if terms.Verdict, err = r.Job.Allowed.Parse(f.Verdict.Value()); err != nil {
		return terms, f.Verdict.Blame(err)
	}
	if terms.Cap, err = suppress.ParseOptionalCap(f.limit.Value()); err != nil {
		return terms, f.limit.Blame(err)
	}
	terms.Expires, err = f.ReadExpiry(r)
	return terms, err
}

// offer opens a form that writes one of some remedies for the differences at some positions, by table.
func (s *Screen) offer(p *patterns.Spanning, meant map[string][]int, remedies []patterns.Remedy) {
	var kinds []string
	for _, remedy := range remedies {
		kinds = append(kinds, remedy.Kind)
	}
	set, r := s.set, p.Parts[0].In(s.set)
	kind := (&dialog.Field{Label: "Write as", Options: kinds, Fixed: true}).With(kinds[0])
	fields := newTermFields(r, p)
	zone := (&dialog.Field{Label: "Zone"}).With(string(remedies[0].Zone))
	form := &dialog.Form{Title: p.Title(), Verb: "write to the job", Fields: slices.Insert(fields.all(), 0, kind, zone)}
	screen.ReviseSet(s.host, set, form, func() (*screen.Revision, error) {
		remedy := &remedies[slices.Index(kinds, kind.Value())]
		for _, field := range fields.all() {
			field.Hidden = !remedy.IsVerdict()
		}
		zone.Hidden = remedy.Zone == ""
		terms, err := fields.read(r)
		if err != nil && remedy.IsVerdict() {
			return nil, err
		}
		if terms.Zone, err = table.ParseZone(zone.Value()); err != nil && !zone.Hidden {
			return nil, zone.Blame(err)
		}
		edit := remedy.Edit(terms)
		lines, err := patterns.YAML(edit)
		form.About = yamlLines(lines)
		what := remedy.Kind + " rule"
		return &screen.Revision{
			What:   what,
			Did:    "Wrote the " + what,
			Edit:   edit,
			Tables: remedy.Tables,
			Weigh: func(after *tableset.Set) ([]draw.Line, bool) {
				line, alarming := weighed(patterns.WeighAcross(set, after, meant), p.Parts[0].Pairings != nil)
				return []draw.Line{line, effectOf(remedy, terms, r.Job.Allowed)}, alarming
			},
		}, err
	})
}

// effectOf tells what a remedy does from now on.
func effectOf(remedy *patterns.Remedy, terms patterns.Terms, allowed *suppress.Allowed) draw.Line {
	switch {
	case remedy.IsVerdict() && allowed.LeavesOpen(terms.Verdict):
		return draw.Text(theme.Warning, "Such differences stay open, since "+terms.Verdict+" explains nothing.")
	case remedy.IsVerdict() && terms.Cap > 0:
		return draw.Text(theme.Muted, remedy.Effect+" If there are more than the cap, all stay open.")
	}
	return draw.Text(theme.Muted, remedy.Effect)
}

// yamlLines draws what will be added to the job, with long lines folded under their own start.
func yamlLines(text []string) []draw.Line {
	const most, mostFolds = 60, 6
	var lines []draw.Line
	for _, line := range text[:min(most, len(text))] {
		rest := strings.TrimLeft(line, " ")
		margin := draw.Join(draw.Text(theme.Good, "+ "), draw.Space(len(line)-len(rest)))
		folded := draw.Hang(margin, draw.Whole(theme.Plain, rest), dialog.Width-draw.FrameWidth)
		// After a long list of columns, the end of a formula says most.
		if len(folded) > mostFolds {
			ellipsis := draw.Join(draw.Space(margin.Width()), draw.Text(theme.Muted, "…"))
			folded = slices.Replace(folded, 1, len(folded)-mostFolds+2, ellipsis)
		}
		lines = append(lines, folded...)
	}
	if len(text) > most {
		lines = append(lines, draw.Text(theme.Muted, "  and "+words.Count(len(text)-most, "more line")))
	}
	return lines
}

// weighed tells what an edit covers, and reports whether that is not just what it was meant for.
func weighed(c patterns.Coverage, pairs bool) (line draw.Line, alarming bool) {
	line = screen.Covers(c.Inside + c.Outside)
	warn := func(text string) {
		line = line.Add(theme.Warning, " ! "+text)
		alarming = true
	}
	if c.Failed > 0 {
		warn(words.Count(c.Failed, "table") + " could no longer be compared.")
	}
	if c.Outside > 0 {
		warn(fmt.Sprintf("%s of them %s not of this pattern.", words.Number(c.Outside), words.Pick(c.Outside, "is", "are")))
	}
	if left := c.Of - c.Inside; left > 0 {
		warn(fmt.Sprintf("It leaves %s of this pattern.", words.Number(left)))
	}
	switch {
	case c.Opened > 0 && pairs: // rows that are compared at last may well differ
		line = line.Add(theme.Warning, " ! Paired, they show "+words.Count(c.Opened, "new difference")+".")
	case c.Opened > 0:
		warn("It makes " + words.Count(c.Opened, "new difference") + ".")
	case c.Of == 0:
		warn("A rule explains this pattern already.")
	case !alarming:
		line = line.Add(theme.Good, " ✓ Just these, and no others.")
	}
	return line, alarming
}
