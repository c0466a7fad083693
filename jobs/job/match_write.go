package job

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// matchNode writes rules for some sources, with a comment on each pass.
func matchNode(rules *match.Rules, sources []string) *yamlfile.Node {
	node, roles, passes := yamlfile.Map(), yamlfile.Map(), yamlfile.List()
	for _, source := range sources {
		if own := rolesNode(rules.Of(source)); len(own.Content) > 0 {
			yamlfile.Set(roles, source, own)
		}
	}
	if len(roles.Content) > 0 {
		yamlfile.Set(node, "sources", roles)
	}
	for _, pass := range rules.Passes {
		passes.Content = append(passes.Content, passNode(&pass))
	}
	yamlfile.Set(node, "passes", passes)
	if rules.NoCarry {
		yamlfile.Set(node, "carry", yamlfile.Bare("false"))
	}
	return node
}

func rolesNode(r match.Roles) *yamlfile.Node {
	node := yamlfile.Map()
	list := func(field string, names []string) {
		if len(names) > 0 {
			yamlfile.Set(node, field, yamlfile.InlineList(names))
		}
	}
	one := func(field string, names ...string) {
		if len(names) == 1 && names[0] != "" {
			yamlfile.Set(node, field, yamlfile.Scalar(names[0]))
		} else if len(names) > 1 {
			list(field, names)
		}
	}
	if len(r.Out) == 0 {
		one("amount", r.In...)
	} else {
		one("in", r.In...)
		one("out", r.Out...)
	}
	if r.Sign != "" {
		sign := yamlfile.Inline(yamlfile.Map())
		yamlfile.Set(sign, "column", yamlfile.Scalar(r.Sign))
		yamlfile.Set(sign, "negative", yamlfile.InlineList(r.Negative))
		yamlfile.Set(node, "sign", sign)
	}
	one("date", r.Date)
	if r.Lag != 0 {
		yamlfile.Set(node, "lag", yamlfile.Bare(strconv.Itoa(r.Lag)))
	}
	list("text", r.Text)
	list("compare", r.Compare)
	list("within", r.Within)
	for _, own := range slices.Sorted(maps.Keys(r.Codes)) {
		yamlfile.Set(yamlfile.MapAt(node, "codes"), own, yamlfile.Scalar(r.Codes[own]))
	}
	one("balance", r.Balance)
	list("own", r.Own)
	return node
}

func passNode(pass *match.Pass) *yamlfile.Node {
	settings := yamlfile.Inline(yamlfile.Map())
	if every := pass.Columns[match.Every]; every != nil {
		yamlfile.Set(settings, columnsField(pass.Kind), yamlfile.InlineList(every))
	} else if pass.Columns != nil {
		bySource := yamlfile.Inline(yamlfile.Map())
		for _, source := range slices.Sorted(maps.Keys(pass.Columns)) {
			yamlfile.Set(bySource, source, yamlfile.InlineList(pass.Columns[source]))
		}
		yamlfile.Set(settings, columnsField(pass.Kind), bySource)
	}
	if pass.Loosely {
		yamlfile.Set(settings, "loosely", yamlfile.Bare("true"))
	}
	if pass.AtMost != nil {
		yamlfile.Set(settings, "at_most", yamlfile.Bare(pass.AtMost.String()))
	}
	if pass.Kind.NeedsAmount() {
		yamlfile.Set(settings, "days", yamlfile.Bare(strconv.Itoa(pass.Days)))
	}
	if pass.Suggest {
		yamlfile.Set(settings, "suggest", yamlfile.Bare("true"))
	}
	settings.LineComment = "# " + pass.Kind.Meaning()
	node := yamlfile.Map()
	yamlfile.Set(node, pass.Kind.String(), settings)
	return node
}

// SetMatch returns the edit that gives a job, or one of its tables, some roles and passes.
func SetMatch(rules *match.Rules, sources []string) Edit {
	return func(top *yamlfile.Node) { yamlfile.Set(top, matchField, matchNode(rules, sources)) }
}

// AddPass returns the edit that adds a pass to the rules that a job, or one of its tables, is matched by.
// Equal columns are the surest evidence, so they go first.
func AddPass(rules *match.Rules, sources []string, pass match.Pass) Edit {
	return func(top *yamlfile.Node) {
		whole := matchNode(rules, sources)
		if !yamlfile.Has(top, matchField) {
			yamlfile.Set(top, matchField, whole)
		}
		own := yamlfile.MapAt(top, matchField)
		if !yamlfile.Has(own, "passes") {
			yamlfile.Set(own, "passes", yamlfile.Get(whole, "passes"))
		}
		passes := yamlfile.Block(yamlfile.ListAt(own, "passes"))
		at := len(passes.Content)
		if pass.Kind == match.Equal {
			at = 0
		}
		passes.Content = slices.Insert(passes.Content, at, passNode(&pass))
	}
}
