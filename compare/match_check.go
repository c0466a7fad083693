package compare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/words"
)

func (p *plan) checkSourceName(name, place string) error {
	var names []string
	for _, source := range p.sources {
		names = append(names, source.Name)
	}
	if name == match.Every || slices.Contains(names, name) || slices.Contains(p.options.Lacking, name) {
		return nil
	}
	return fmt.Errorf("%s: there is no source %s; %s", place, words.Quote(name), words.Suggest(name, names))
}

func (p *plan) checkRules(rules *match.Rules) error {
	names := slices.Collect(maps.Keys(rules.Roles))
	for _, pass := range rules.Passes {
		names = slices.AppendSeq(names, maps.Keys(pass.Columns))
		if pass.Kind.NeedsAmount() && !rules.ByAmount() {
			return fmt.Errorf("match: the pass %s goes by amounts, and no source has one; give each its amount", pass.Kind)
		}
		if pass.Kind == match.Likeness && rules.ByAmount() {
			return errors.New("match: the pass likeness is for rows that have no amount; remove the one or the other")
		}
		if err := p.checkPassColumns(&pass); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if err := p.checkSourceName(name, "match"); err != nil {
			return err
		}
	}
	first := rules.Of(p.sources[0].Name)
	for _, source := range p.sources[1:] {
		const unlike = "match: %s has %s, and %s does not; give it to both, or to neither"
		switch own := rules.Of(source.Name); {
		case own.HasAmount() != first.HasAmount():
			return fmt.Errorf(unlike, "one source", "an amount", "another")
		case (own.Date == "") != (first.Date == ""):
			return fmt.Errorf(unlike, "one source", "a date", "another")
		case len(own.Within) != len(first.Within):
			return errors.New("match: the sources have different numbers of columns under within; list them pair by pair")
		case own.HasAmount() && len(p.sources) > 2:
			return errors.New("match: amounts are matched between two sources; make a job for each pair")
		}
	}
	return nil
}

// checkPassColumns refuses a pass whose columns too few sources have for it ever to apply.
func (p *plan) checkPassColumns(pass *match.Pass) error {
	holders, widths := 0, map[int]bool{}
	var missing error
	for s, source := range p.sources {
		names := pass.ColumnsOf(source.Name)
		has := len(names) > 0
		for _, name := range names {
			c, err := p.find(name, "for the pass "+pass.Kind.String())
			if err != nil {
				missing = err
			}
			has = has && err == nil && p.columns[c].In.Has(s)
		}
		if has || source.Table.Size() == 0 {
			holders++
			widths[len(names)] = true
		}
	}
	switch {
	case !pass.Kind.TakesColumns() || pass.Kind == match.Group && holders > 0 || holders > 1 && len(widths) == 1:
		return nil
	case missing != nil:
		return fmt.Errorf("match: %w", missing)
	}
	return fmt.Errorf("match: the pass %s needs as many columns in one source as in another; "+
		"name them for each, as in columns: {%s: [...], %s: [...]}", pass.Kind, p.sources[0].Name, p.sources[1].Name)
}
