package rules

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// effect is what a step can do to the differences that are found.
type effect uint8

const (
	// alters can hide a difference by coming, and by going: what it computed is then not compared.
	alters effect = iota
	// narrows only leaves rows or columns out.
	narrows
	// guards only raises faults.
	guards
	// renames gives columns other names, which hides nothing by itself.
	renames
)

// deed is a step, or the part of one that can come and go by itself.
type deed struct {
	text   string
	effect effect
	// selects are the columns of a select that applies to every row.
	selects []string
}

// LooserThan says how some rules can pass what earlier ones would not, in phrases such as
// `gains the rule "drop: fee"`. Either may be nil. What cannot be shown to be harmless counts.
// lenient reports whether a column is ignored or has settings, so that a rename to it can hide something.
func (r *Rules) LooserThan(before *Rules, lenient func(column string) bool) (phrases []string) {
	was, now := before.deeds(lenient), r.deeds(lenient)
	gained, stayed := beyond(now, was)
	lost, kept := beyond(was, now)
	for _, d := range gained {
		if d.effect == alters || d.effect == narrows && !slices.ContainsFunc(lost, d.selectsAllOf) {
			phrases = append(phrases, "gains the rule "+words.Quote(d.text))
		}
	}
	for _, d := range lost {
		if d.effect == alters || d.effect == guards {
			phrases = append(phrases, "loses the rule "+words.Quote(d.text))
		}
	}
	if !slices.Equal(sequence(stayed), sequence(kept)) {
		phrases = append(phrases, "runs its rules in another order")
	}
	return phrases
}

// Gist returns what the rules, which may be nil, say: a text for each step.
func (r *Rules) Gist() (texts []string) {
	if r == nil {
		return nil
	}
	for _, s := range r.steps {
		texts = append(texts, s.text(s.gist()))
	}
	return texts
}

// beyond parts some deeds into those that others lack, and those that they have too.
func beyond(deeds, others []deed) (extra, shared []deed) {
	left := map[string]int{}
	for _, other := range others {
		left[other.text]++
	}
	for _, d := range deeds {
		if left[d.text] == 0 {
			extra = append(extra, d)
			continue
		}
		left[d.text]--
		shared = append(shared, d)
	}
	return extra, shared
}

// sequence returns the texts of some deeds, the same for any order of neighbours that only narrow.
func sequence(deeds []deed) []string {
	var texts []string
	start := 0
	for _, d := range deeds {
		texts = append(texts, d.text)
		if d.effect != narrows {
			start = len(texts)
		}
		slices.Sort(texts[start:])
	}
	return texts
}

// selectsAllOf reports whether both are selects, and this one keeps all that the other did.
func (d deed) selectsAllOf(other deed) bool {
	dropped := func(name string) bool { return table.FindName(d.selects, name) < 0 }
	return other.selects != nil && !slices.ContainsFunc(other.selects, dropped)
}

func (r *Rules) deeds(lenient func(string) bool) (deeds []deed) {
	if r == nil {
		return nil
	}
	for i, s := range r.steps {
		whole := deed{text: s.text(s.gist())}
		switch f := s.filter.(type) {
		case drop:
			for _, column := range f {
				deeds = append(deeds, deed{text: s.text(column), effect: narrows})
			}
			continue
		case selection:
			whole.effect = narrows
			if s.isForEveryRow() {
				whole.selects = f
			}
		case rename:
			if s.isForEveryRow() && f.isPlain(lenient) && !slices.ContainsFunc(r.steps[i:], step.goesByNames) {
				whole.effect = renames
			}
		case reject, abort:
			whole.effect = guards
		default:
			if slices.Contains([]string{"where", "keys", "distinct", "select"}, s.Name) {
				whole.effect = narrows
			}
		}
		deeds = append(deeds, whole)
	}
	return deeds
}

func (s step) isForEveryRow() bool { return s.when == nil && s.within == nil }

// goesByNames reports whether an earlier rename can turn the step on another column, and so hide that.
func (s step) goesByNames() bool {
	return s.Name != "rename" && s.Name != "reject" && s.Name != "abort"
}

// isPlain reports whether no column takes the place of another, or gets more leeway by its new name.
func (r rename) isPlain(lenient func(string) bool) bool {
	return !slices.ContainsFunc(r, func(one renaming) bool {
		displaces := func(other renaming) bool { return other != one && table.SameName(other.old, one.new) }
		return lenient(one.new) || slices.ContainsFunc(r, displaces)
	})
}

// gist returns what the step is given.
func (s step) gist() string {
	switch f := s.filter.(type) {
	case *flaggedWhere:
		return f.condition.String() + " (a flag)"
	case flaggedSelection:
		return yamlfile.Gist(yamlfile.InlineList(f.selection)) + " (a flag)"
	case *gate:
		return "a ruleset" // its name makes no difference, and its steps follow
	case set:
		return yamlfile.GistInOrder(s.body)
	}
	return yamlfile.Gist(s.body)
}

func (s step) text(given string) string {
	text := s.Name + ": " + given
	if s.when != nil {
		text += ", when " + s.when.String()
	}
	if s.within != nil {
		text += ", in a ruleset that is used on a condition"
	}
	return text
}
