package job

import (
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/suppress"
)

const expectField = "expect"

func readChecks(into *[]expect.Check) yamlfile.Reader {
	return yamlfile.Each(suppress.ReadFormula(func(text string) error {
		check, err := expect.Parse(text)
		if err == nil {
			*into = withCheck(*into, check)
		}
		return err
	}))
}

// withCheck adds a check, in the place of the same one if that is there: the two would fail under one id.
func withCheck(checks []expect.Check, check expect.Check) []expect.Check {
	checks = slices.Clone(checks)
	at := slices.IndexFunc(checks, func(other expect.Check) bool { return other.String() == check.String() })
	if at < 0 {
		return append(checks, check)
	}
	checks[at].Optional.Outranked()
	checks[at] = check
	return checks
}

// addChecks lays some more on a source of one of many tables.
func (l layer) addChecks(source *Source, checks []expect.Check) {
	for _, check := range checks {
		if check.Columns() != nil {
			check.Optional = l.setting(expectField, check.String())
		}
		source.Expect = withCheck(source.Expect, check)
	}
}

// HasChecks reports whether something is expected of any source or reference table.
func (j *Job) HasChecks() bool {
	expects := func(s Source) bool { return len(s.Expect) > 0 }
	return slices.ContainsFunc(j.Sources, expects) || slices.ContainsFunc(j.Tables, expects)
}

// checks is about what is no longer expected of a source.
func (c *change) checks(name string, was, now *Source) {
	for _, check := range was.Expect {
		if !slices.ContainsFunc(now.Expect, func(other expect.Check) bool { return other.Implies(check) }) {
			c.say("%s no longer expects %s", name, check)
		}
	}
}

// DateInName returns the date in the name of the file or folder that a source was given, or zero.
func (s *Source) DateInName() time.Time {
	if len(s.Given) == 0 {
		return time.Time{}
	}
	_, day := undated(s.Given[0])
	return day
}

// writeChecks gives a new source the checks that suit it, and offers the others in a comment.
func writeChecks(node *yamlfile.Node, source *Source, proposals []expect.Proposal) {
	list, offered := checksNode(source, proposals)
	yamlfile.Set(node, expectField, list)
	node.Content[0].HeadComment = strings.Join(offered, "\n")
}

// writeTableChecks gives one of many tables the checks that suit each of its sources.
func (j *Job) writeTableChecks(settings *yamlfile.Node, t TableDraft) {
	for i, proposals := range t.Checks {
		source, _ := j.Source(t.Sources[i]) // the draft is of this job
		if list, _ := checksNode(source, proposals); list != nil {
			yamlfile.Set(fieldsOf(settings, source.Name), expectField, list)
		}
	}
}

// checksNode returns the list of the proposals that suit a source, or nil, and comments on those that may.
func checksNode(source *Source, proposals []expect.Proposal) (list *yamlfile.Node, offered []string) {
	daily := source.Dated() && !strings.Contains(source.Patterns[0], previousMark)
	var items []*yamlfile.Node
	for _, proposal := range proposals {
		switch {
		case daily || !proposal.Daily:
			item := yamlfile.Scalar(proposal.Formula)
			item.LineComment = "# " + proposal.Why
			items = append(items, item)
		case !source.Dated() && proposal != expect.Growth:
			offered = append(offered, "# If this file is renewed each day, also expect: "+proposal.Formula)
		}
	}
	if items == nil {
		return nil, offered
	}
	return yamlfile.List(items...), offered
}
