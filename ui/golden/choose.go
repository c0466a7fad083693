// Package golden shows the best value of each field, and takes the analyst's own choice.
package golden

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tieout-dev/tieout/compare"
	picking "github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/choices"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
	"github.com/tieout-dev/tieout/ui/dialog"
	"github.com/tieout-dev/tieout/ui/draw"
	"github.com/tieout-dev/tieout/ui/screen"
	"github.com/tieout-dev/tieout/ui/theme"
)

// Sign stands beside a value that wins.
const Sign = "★"

// The winners that are no source. A source's label has no space.
const ownValue, byRules = "own value", "the rules"

// Possible reports whether a review can have a golden record. If not, it says why.
func Possible(host screen.Host, r *review.Review) bool {
	possible := choices.CheckJob(r.Job) == nil
	if !possible {
		host.Say("One of many tables has no golden record; give it a job of its own.")
	}
	return possible
}

// Rule says how a value won.
func Rule(choice picking.Choice) draw.Line {
	if choice.Flagged {
		return draw.Text(theme.Warning, "! preferred, as nothing decided")
	}
	names := map[string]string{
		picking.ByPrecedence: "preferred",
		picking.ByMajority:   "majority",
		picking.ByRecency:    "latest",
		picking.ByAnalyst:    "chosen",
	}
	return draw.Text(theme.Muted, names[choice.Rule])
}

// Source names where a winning value is from.
func Source(r *compare.Result, choice picking.Choice) string {
	switch {
	case choice.Source >= 0:
		return r.Sources[choice.Source].Label()
	case choice.Rule == picking.ByAnalyst:
		return "an analyst"
	}
	return "no source"
}

// Story tells which value wins at a difference between values, and what an analyst said of it.
func Story(g *choices.Golden, r *compare.Result, at int) draw.Line {
	d, in := &r.Differences[at], r.Inspect()
	choice := g.Pick(in, d.Record, d.Column)
	line := draw.Join(
		draw.Text(theme.Plain, "Golden "),
		draw.Data(string(choice.Cell(in, d.Record, d.Column).Bytes)).Cut(40),
		draw.Text(theme.Plain, " from "+Source(r, choice)).Add(theme.Muted, ", "),
		Rule(choice),
	)
	note := func(c *choices.Choice) draw.Line {
		return draw.Text(theme.Plain, c.Reason).
			Add(theme.Muted, "  "+screen.Signature(suppress.Note{Author: c.By(), Date: c.Date}))
	}
	if own := g.Chosen[at]; own != nil {
		return draw.Join(line.Add(theme.Muted, ": "), note(own))
	}
	if held := g.Held[at]; held != nil {
		return draw.Join(line.Add(theme.Warning, "; a choice "+held.Standing().Describe()+": "), note(held))
	}
	if old := g.Lapsed[at]; old != nil {
		return draw.Join(line.Add(theme.Warning, "; ↺ the values changed since a choice: "), note(old))
	}
	return line
}

// Choose asks which value should win at a difference between values.
func Choose(host screen.Host, r *review.Review, g *choices.Golden, at int) {
	d := &r.Result.Differences[at]
	in := r.Result.Inspect()
	old := cmp.Or(g.Chosen[at], g.Held[at])
	winner := &dialog.Field{Label: "Winner", Options: append(r.Result.Labels(d.In), ownValue), Fixed: true}
	value := &dialog.Field{Label: "Value", Hint: "empty"}
	reason := &dialog.Field{Label: "Reason", Hint: "why is this the right value?"}
	if choice := g.Pick(in, d.Record, d.Column); choice.Source >= 0 {
		winner.With(r.Result.Sources[choice.Source].Label())
	} else {
		winner.With(ownValue)
	}
	if old != nil {
		value.With(old.Value)
		reason.With(old.Reason)
	}
	if old != nil || g.Lapsed[at] != nil {
		winner.Options = append(winner.Options, byRules)
	}
	form := &dialog.Form{
		Title:  "The golden " + r.Result.Columns[d.Column].Name + " of " + in.KeyText(d.Record),
		Verb:   "save",
		Fields: []*dialog.Field{winner, value, reason},
	}
	for source := range d.In.All() {
		name := draw.Text(theme.Muted, "  "+r.Result.Sources[source].Label()).Fit(16)
		text := draw.Data(in.Plain(d.Record, source, d.Column))
		form.About = append(form.About, draw.Join(name, draw.Space(1), text))
	}
	form.Changed = func(*dialog.Field) {
		value.Hidden = winner.Value() != ownValue
		reason.Hidden = winner.Value() == byRules
		preview := "It holds until a source's value changes, and explains no difference."
		if reason.Hidden {
			preview = "The choice is removed, and the job's rules decide again."
		}
		form.Preview = []draw.Line{draw.Text(theme.Muted, preview)}
	}
	form.Submit = func() error {
		field, err := choices.Field(r.Result, at)
		if err != nil {
			return err
		}
		change := field.Forget()
		did := "The rules choose the golden value of "
		if source := winner.Value(); source != byRules {
			own := ""
			if source == ownValue {
				source, own = "", value.Value()
			} else {
				source = r.Result.Sources[slices.Index(r.Result.AllLabels(), source)].Name
			}
			if change, err = field.Choose(source, own, reason.Value()); err != nil {
				return reason.Blame(err)
			}
			did = "Chose the golden value of "
		}
		save(host, form, change, did+words.Quote(field.Column)+".")
		return nil
	}
	form.Changed(winner)
	host.Open(form)
}

func save(host screen.Host, form *dialog.Form, change choices.Change, message string) {
	host.Edit(screen.Edit{
		Apply: func(r *review.Review) (*review.Review, string, error) {
			next, err := r.Commit(review.Edit{What: "choice of a golden value", Choices: change})
			if err != nil {
				return nil, "", fmt.Errorf("the choice was not saved: %w", err)
			}
			return next, message, nil
		},
		Done: screen.ReopenOnFailure(host, form),
	})
}
