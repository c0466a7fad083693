package suppress

import (
	"context"
	"fmt"

	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/rules"
)

// Optional returns a rule for many tables as it is for one, which may lack the columns that it
// names. With no log, it returns the rule as it is.
func (r *Rule) Optional(log *optional.Log) *Rule {
	if log == nil {
		return r
	}
	marked := *r
	marked.log = log
	return &marked
}

func (r *Rule) label() string {
	return fmt.Sprintf("%s: rule %s", yamlfile.Place(r.file, r.node.Line), r.Name)
}

// scope is what the rule's condition sees. If the rule is for many tables,
// it may quote a column or a source that only others have.
func (r *Rule) scope(v *vocabulary) formula.Scope {
	scope := v.scope()
	if r.log == nil {
		return scope
	}
	scope.Respell = func(name, text string) (string, error) {
		respelt, miss := v.respell(name, text)
		if len(v.absent) > 0 {
			miss = optional.NoColumn(text, v.Result.ColumnNames())
			v.absent = nil
		}
		r.log.OfJob(r.label() + " for " + words.Quote(text)).Tried(miss)
		if miss != nil {
			return text, nil //nolint:nilerr // it is logged, and matches nothing here
		}
		return respelt, nil
	}
	return scope
}

// tryOptional logs which rules for many tables would apply to one that has no rows today.
func tryOptional(ctx context.Context, s Subject, all []*Rule, env rules.Env) {
	for _, rule := range all {
		if rule.log != nil {
			_, err := rule.bind(ctx, s, env)
			rule.log.OfJob(rule.label()).Tried(err)
		}
	}
}
