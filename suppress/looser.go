package suppress

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Loosened says how some verdict rules can explain what earlier ones left open, in sentences.
// Their reasons, and which cause they name, make no difference.
func Loosened(before, now []*Rule) (sentences []string) {
	for i, rule := range now {
		if !rule.explains() {
			continue
		}
		at := slices.IndexFunc(before, rule.isWithin)
		if at < 0 {
			sentences = append(sentences, "verdict rule "+rule.Name+" is new, or can explain more")
			continue
		}
		// The first rule that matches decides, even if it leaves the difference open.
		for _, blocker := range before[:at] {
			if blocker.mayLeaveOpen() && !slices.ContainsFunc(now[:i], blocker.blocksLike) {
				sentences = append(sentences, "verdict rule "+rule.Name+" no longer comes after "+blocker.Name)
			}
		}
	}
	return sentences
}

func (r *Rule) explains() bool { return !r.allowed.LeavesOpen(r.Name) }

func (r *Rule) mayLeaveOpen() bool { return !r.explains() || r.proof != nil }

// isWithin reports whether the rule explains nothing that another did not.
func (r *Rule) isWithin(other *Rule) bool {
	capped := other.cap == 0 || r.cap != 0 && r.cap <= other.cap
	ends := other.expires.IsZero() || !r.expires.IsZero() && !r.expires.After(other.expires)
	return other.explains() && capped && ends && r.matchesLike(other)
}

func (r *Rule) blocksLike(other *Rule) bool { return other.mayLeaveOpen() && r.matchesLike(other) }

func (r *Rule) matchesLike(other *Rule) bool {
	return r.when.syntax.String() == other.when.syntax.String() && r.proofGist() == other.proofGist()
}

func (r *Rule) proofGist() string {
	if r.proof == nil {
		return ""
	}
	return yamlfile.Gist(r.proof.node)
}

// LooserThan says how more verdicts can explain a difference than could before, in sentences.
func (a *Allowed) LooserThan(before *Allowed) (sentences []string) {
	switch {
	case a == nil && before != nil:
		return []string{"any verdict is allowed"}
	case a == nil:
		return nil
	}
	for _, verdict := range a.Explained {
		if before.LeavesOpen(verdict) {
			sentences = append(sentences, "the verdict "+verdict+" can explain a difference")
		}
	}
	return sentences
}
