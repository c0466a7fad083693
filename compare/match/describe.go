package match

import (
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
)

// Describe says in a sentence what the rules go by, for some sources.
func (r *Rules) Describe(sources []string) string {
	var parts []string
	add := func(label string, describe func(*Roles) string) {
		var texts []string
		for _, source := range sources {
			roles := r.Of(source)
			if text := describe(&roles); text != "" {
				texts = append(texts, text)
			}
		}
		if texts != nil {
			parts = append(parts, label+" "+strings.Join(slices.Compact(texts), " against "))
		}
	}
	add("amount", (*Roles).DescribeAmount)
	add("date", func(roles *Roles) string { return quoted(roles.Date) })
	add("text", func(roles *Roles) string { return quoted(roles.Text...) })
	add("within", func(roles *Roles) string { return quoted(roles.Within...) })
	dated := !slices.ContainsFunc(sources, func(source string) bool { return r.Of(source).Date == "" })
	for i := range r.Passes {
		if pass := &r.Passes[i]; !r.ByAmount() || pass.Kind == Group || pass.Kind == SameAmount && dated {
			parts = append(parts, pass.Describe(sources))
		}
	}
	if r.ByAmount() && !dated {
		parts = append(parts, "no dates")
	}
	if !r.ByAmount() {
		add("with no regard to", func(roles *Roles) string { return quoted(roles.Own...) })
	}
	return "matched by " + strings.Join(slices.Compact(parts), "; ")
}

func quoted(names ...string) string {
	if len(names) == 0 || names[0] == "" {
		return ""
	}
	return words.QuoteAll(names)
}

// DescribeAmount says how a row's amount is worked out.
func (r *Roles) DescribeAmount() string {
	text := quoted(r.In...)
	switch {
	case len(r.In) == 0 && len(r.Out) > 0:
		text = quoted(r.Out...) + " reversed"
	case len(r.Out) > 0:
		text += " less " + quoted(r.Out...)
	}
	if r.Sign != "" {
		text += " (signed by " + quoted(r.Sign) + ")"
	}
	return text
}

// Describe says in a few words what the pass does among some sources.
func (p *Pass) Describe(sources []string) string {
	const fewColumns = 4
	var columns []string
	for _, source := range sources {
		switch own := p.ColumnsOf(source); {
		case len(own) > fewColumns:
			columns = append(columns, words.Count(len(own), "column"))
		case own != nil:
			columns = append(columns, quoted(own...))
		}
	}
	named := strings.Join(slices.Compact(columns), " against ")
	switch {
	case p.Kind == Group:
		return "lines grouped by " + named
	case p.Kind == Equal && p.Loosely:
		return named + " but for case, punctuation and zeros"
	case p.Kind == Equal:
		return "equal " + named
	case p.Kind.NeedsAmount():
		return "a window of " + words.Count(p.Days, "business day")
	}
	return "overall likeness"
}
