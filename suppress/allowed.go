package suppress

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Allowed is the verdicts that a job lists. Nil allows any, and goes by its words.
type Allowed struct {
	// Explained close a difference, and Open keep it open.
	Explained, Open []string
}

// ParseAllowed reads the lists explained and open, or one list whose names speak for themselves.
func ParseAllowed(node *yamlfile.Node) (*Allowed, error) {
	a := &Allowed{}
	names := func(open func(name string) bool) yamlfile.Reader {
		return yamlfile.Each(yamlfile.Text(func(text string) error { return a.add(text, open) }))
	}
	var err error
	if yamlfile.IsList(node) || yamlfile.IsText(node) {
		err = names(Unsettled)(node)
	} else {
		err = yamlfile.Fields(node, map[string]yamlfile.Reader{
			"explained": names(func(string) bool { return false }),
			"open":      names(func(string) bool { return true }),
		})
	}
	if err == nil && len(a.Names()) == 0 {
		err = errors.New("no verdict is listed; name some under explained and open, or remove the field")
	}
	return a, err
}

func (a *Allowed) add(text string, open func(name string) bool) error {
	name, err := ParseVerdict(text)
	switch {
	case err != nil:
		return err
	case a.Has(name):
		return fmt.Errorf("the verdict %s is listed twice; keep one", name)
	case open(name):
		a.Open = append(a.Open, name)
	default:
		a.Explained = append(a.Explained, name)
	}
	return nil
}

// Names returns the listed verdicts, those that explain first.
func (a *Allowed) Names() []string { return slices.Concat(a.Explained, a.Open) }

// Has reports whether a verdict may be given.
func (a *Allowed) Has(verdict string) bool {
	return a == nil || slices.Contains(a.Explained, verdict) || slices.Contains(a.Open, verdict)
}

// Check fails, with the choices, if a verdict may not be given.
func (a *Allowed) Check(verdict string) error {
	if a.Has(verdict) {
		return nil
	}
	return fmt.Errorf("the job does not allow the verdict %s; choose from %s",
		words.Quote(verdict), strings.Join(a.Names(), ", "))
}

// CheckList fails at the first entry whose verdict may not be given.
func (a *Allowed) CheckList(entries []*Entry) error {
	for _, entry := range entries {
		if err := a.Check(entry.Verdict); err != nil && !entry.FollowsUp() {
			return fmt.Errorf("suppression %s: %w", entry.ID, err)
		}
	}
	return nil
}

// Parse is ParseVerdict for a verdict that must be allowed.
func (a *Allowed) Parse(text string) (string, error) {
	if err := a.Check(VerdictName(text)); err != nil {
		return "", err
	}
	return ParseVerdict(text)
}

// LeavesOpen reports whether a difference with a verdict still needs attention.
func (a *Allowed) LeavesOpen(verdict string) bool {
	if a == nil {
		return Unsettled(verdict)
	}
	return !slices.Contains(a.Explained, verdict)
}

// Nearest returns a verdict if it is allowed, and otherwise the first that is.
func (a *Allowed) Nearest(verdict string) string {
	if a.Has(verdict) {
		return verdict
	}
	return a.Names()[0]
}

// Undecided returns the verdict for a reason that comes without one. It never explains anything.
func (a *Allowed) Undecided() string {
	if a == nil || len(a.Open) == 0 || slices.Contains(a.Open, Investigating) {
		return Investigating
	}
	return a.Open[0]
}
