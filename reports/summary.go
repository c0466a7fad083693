package reports

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// SetSummary writes a set for a person at a terminal of the given width:
// the result, how it came about, and the first open differences.
func SetSummary(ctx context.Context, w io.Writer, s *tableset.Set, width int, colour bool) error {
	if width <= 0 {
		width = usualWidth
	}
	return output.Buffered(w, func(w *bufio.Writer) error {
		t := terminal{w, max(width, narrowest), colour}
		r := s.One()
		if r == nil {
			return newWhole(s, nil).summary(ctx, t)
		}
		c := newComparison(r, nil)
		t.headline(c.headline())
		t.facts(slices.Concat(c.sourceFacts(), c.facts(), c.groupFacts(), c.alone().ownerFacts()))
		c.preview(t)
		return nil
	})
}

const usualWidth, narrowest = 100, 30

// terminal writes lines that fit a width.
type terminal struct {
	*bufio.Writer
	width  int
	colour bool
}

// The ANSI codes in use. They take their shades from the terminal's own theme.
const (
	bold, faint        = "1", "2"
	red, green, yellow = "31", "32", "33"
)

func (t terminal) paint(code, text string) string {
	if !t.colour || code == "" || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// hang writes text after a label, wrapped so that it lines up under its own start.
func (t terminal) hang(label, code, text string) {
	indent := ansi.StringWidth(label)
	for line := range strings.SplitSeq(ansi.Wrap(visible(text), t.width-indent, ""), "\n") {
		// Wrap can leave a line too long when it ends in a hyphen.
		for part := range strings.SplitSeq(ansi.Hardwrap(strings.TrimRight(line, " "), t.width-indent, true), "\n") {
			fmt.Fprintln(t, label+t.paint(code, part))
			label = strings.Repeat(" ", indent)
		}
	}
}

func (t terminal) headline(h Headline) {
	code := green
	if h.Failed {
		code = red
	}
	t.hang(t.paint(bold+";"+code, h.badge())+"  ", bold, h.Text)
	t.WriteByte('\n')
}

func (t terminal) facts(facts []Fact) {
	width := min(labelWidth(facts), t.width/2)
	for _, fact := range facts {
		label := output.AppendPadded(nil, []byte(ansi.Truncate(visible(fact.Label), width, "…")), width, false)
		t.hang(t.paint(faint, string(label))+"  ", "", fact.Text)
	}
}

func (c *comparison) sourceFacts() []Fact {
	var facts []Fact
	for _, source := range c.Result.Sources {
		text := andCount(origins(source)+": "+words.Count(source.Rows, "row"), source.Carried, "carried")
		text = andCount(text, source.OnlyHere(), "only here")
		if len(c.Result.Sources) > 2 {
			text = andCount(text, source.MissingHere(), "missing here")
		}
		text = andDuplicates(text, source.Duplicates.Here)
		text = andCount(text, source.Rejected, "rejected")
		text = andCount(text, source.FilteredOut(), "filtered out")
		text = andCount(text, source.Grouped(), "grouped into others")
		facts = append(facts, Fact{source.Title(), text})
	}
	return facts
}

func (c *comparison) groupFacts() []Fact {
	if len(c.Result.Differences) == 0 {
		return nil
	}
	return []Fact{
		{"By column", groupList(c.columnGroups(), true)},
		{"By verdict", groupList(verdictGroups(c.Outcome.Verdicts, c.Job.Allowed), false)},
	}
}

// groupList counts some groups in one text. explain adds how much of each is open, unless all is.
func groupList(groups []group, explain bool) string {
	var parts []string
	for _, g := range capped(groups, mostGroups) {
		part := g.name + " " + words.Number(g.total())
		if explain && g.explained > 0 {
			part += " (" + words.Number(g.open) + " open)"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
