package suppress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Rule is one of a job's verdict rules.
type Rule struct {
	// Name is the verdict that it gives.
	Name string

	reason string
	when   condition
	proof  *proof
	// cap is the most differences that it may cover, or 0. Past it, it covers none.
	cap int
	// expires is the last day on which it applies, or zero.
	expires time.Time

	// allowed is what its job lists.
	allowed *Allowed

	file string
	node *yamlfile.Node
	// log is set if it is for many tables.
	log *optional.Log
}

// condition is a formula, and the place where it is written. One that is left out always holds.
type condition struct {
	syntax *formula.Syntax
	node   *yamlfile.Node
}

func always() condition {
	syntax, _ := formula.ParseCondition("true") // it is sound
	return condition{syntax: syntax}
}

func (c *condition) read(node *yamlfile.Node) error {
	c.node = node
	return ReadFormula(func(text string) (err error) {
		c.syntax, err = formula.ParseCondition(text)
		return err
	})(node)
}

// ParseRule reads a rule from a job's file. Its names are checked by Judge, once the columns are known.
func ParseRule(file string, node *yamlfile.Node) (*Rule, error) {
	r := &Rule{file: file, node: node, when: always()}
	err := yamlfile.Fields(node, map[string]yamlfile.Reader{
		"name":    yamlfile.Parsed(&r.Name, ParseVerdict),
		"reason":  yamlfile.String(&r.reason),
		"when":    r.when.read,
		"cap":     yamlfile.Parsed(&r.cap, ParseCap),
		"expires": yamlfile.Parsed(&r.expires, optionalDate),
		"proof": func(node *yamlfile.Node) (err error) {
			r.proof, err = parseProof(file, node)
			return err
		},
	})
	switch {
	case err != nil:
	case r.Name == "":
		err = errors.New("a verdict rule needs a name, as in name: THEIR_BUG")
	case r.when.node == nil && r.proof == nil:
		err = fmt.Errorf("rule %s would explain every difference; give it a when or a proof", r.Name)
	}
	return r, err
}

// Under gives a rule that was just read the verdicts of its job, and fails if its own is not among them.
func (r *Rule) Under(allowed *Allowed) error {
	r.allowed = allowed
	return allowed.Check(r.Name)
}

// Fault gives an error the rule's file, and its line if it has no better one.
func (r *Rule) Fault(err error) error { return yamlfile.In(r.file, yamlfile.At(r.node, err)) }

func (r *Rule) String() string { return fmt.Sprintf("rule %s at %s:%d", r.Name, r.file, r.node.Line) }

// DescribeRules says what those of some rules cover that have a name and a reason.
func DescribeRules(all []*Rule, name, reason string) string {
	var terms []string
	for _, r := range all {
		if r.Name != name || r.reason != reason {
			continue
		}
		term := "when " + r.when.syntax.String()
		if r.proof != nil {
			term += ", with evidence in " + r.proof.table
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, "; or ")
}

// ProofTable names the table that the rule takes its evidence from, if it needs any.
func (r *Rule) ProofTable() string {
	if r.proof == nil {
		return ""
	}
	return r.proof.table
}

// boundRule is a rule made ready for one result.
type boundRule struct {
	*Rule
	test   *Test
	prover *prover
}

// Judge gives each difference the finding of the first rule that matches it, and
// returns notes for the analyst. A difference on which a formula fails gets no
// finding, since nobody can tell whether a later rule would have been reached.
func Judge(
	ctx context.Context,
	result *compare.Result,
	all []*Rule,
	env rules.Env,
) (findings []*Finding, notes []note.Note, err error) {
	subject := Subject{Result: result, Calendar: env.Calendar}
	if result.Empty() {
		tryOptional(ctx, subject, all, env)
		return nil, nil, nil // its columns may be unknown
	}
	bound, notes, err := bindAll(ctx, subject, all, env)
	if len(bound) == 0 {
		return nil, nil, err
	}
	findings = make([]*Finding, len(result.Differences))
	left := bound[0].test.vocabulary.everyPosition()
	failed := make([]bool, len(findings))
	for _, rule := range bound {
		if (Note{Expires: rule.expires}).Expired(env.Calendar.Today) {
			notes = append(notes, note.Warn("expired-rule", "%s expired on %s", rule, dayText(rule.expires)))
			continue
		}
		trouble, err := rule.judge(ctx, slices.Clone(left), findings)
		if err != nil {
			return nil, nil, rule.Fault(err)
		}
		notes = append(notes, rule.keepToCap(trouble.Positions, findings)...)
		if len(trouble.Failed) > 0 {
			notes = append(notes, trouble.note(rule.String()))
		}
		for _, i := range trouble.Failed {
			failed[i] = true
		}
		left = slices.DeleteFunc(left, func(i int) bool { return findings[i] != nil || failed[i] })
	}
	return findings, notes, nil
}

// bindAll passes over the rules for many tables that name what this one lacks.
func bindAll(
	ctx context.Context,
	s Subject,
	all []*Rule,
	env rules.Env,
) (bound []boundRule, notes []note.Note, _ error) {
	for _, rule := range all {
		b, err := rule.bind(ctx, s, env)
		rule.log.OfJob(rule.label()).Tried(err)
		if rule.log != nil && optional.IsLack(err) {
			continue
		}
		if err != nil {
			return nil, nil, rule.Fault(err)
		}
		bound = append(bound, b)
		for _, name := range b.test.vocabulary.absent {
			absent := note.Warn("absent-column", "%s names the column %s, which no source has", rule, words.Quote(name))
			notes = append(notes, absent)
		}
	}
	return bound, notes, nil
}

func (r *Rule) bind(ctx context.Context, s Subject, env rules.Env) (boundRule, error) {
	v := newVocabulary(s, r.when.syntax.Names())
	b := boundRule{Rule: r, test: &Test{vocabulary: v}}
	var err error
	if b.test.formula, err = r.when.syntax.Compile(r.scope(v)); err != nil {
		return b, yamlfile.At(r.when.node, err)
	}
	if r.proof != nil {
		b.test.proved = true
		b.prover, err = r.proof.bind(ctx, s, env)
	}
	return b, err
}

// judge sets the findings of those of some differences that the rule matches, and returns
// those with its failures.
func (r boundRule) judge(ctx context.Context, positions []int, findings []*Finding) (Selection, error) {
	matched, err := r.test.Select(ctx, r.test.narrow(positions, &Target{}))
	if err != nil || len(matched.Positions) == 0 {
		return matched, err
	}
	claim := &Finding{Rule: r.Name, Verdict: r.Name, Reason: r.reason}
	if r.prover == nil {
		for _, i := range matched.Positions {
			findings[i] = claim
		}
		return matched, nil
	}
	proved, err := r.prover.prove(ctx, matched.Positions, claim, findings)
	matched.Failed = append(matched.Failed, proved.Failed...)
	if matched.Failure == nil {
		matched.Failure = proved.Failure
	}
	return matched, err
}

// keepToCap takes back the verdicts that the rule gave among some differences, if they are too many.
func (r *Rule) keepToCap(matched []int, findings []*Finding) []note.Note {
	if r.cap == 0 {
		return nil
	}
	covered := slices.DeleteFunc(matched, func(i int) bool { return findings[i] == nil || findings[i].Verdict == NoProof })
	if len(covered) <= r.cap {
		return nil
	}
	for _, i := range covered {
		findings[i] = nil
	}
	return []note.Note{overCap(r.String(), len(covered), r.cap)}
}
