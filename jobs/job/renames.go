package job

import (
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// AddRenames appends a rule that renames some of a source's columns, if there are any.
func AddRenames(source string, matches []mapping.Match) Edit {
	return func(top *yamlfile.Node) {
		step, names := yamlfile.Map(), yamlfile.Map()
		for _, m := range matches {
			yamlfile.Set(names, m.From, yamlfile.Scalar(m.To))
		}
		yamlfile.Set(step, "rename", names)
		if len(matches) > 0 {
			AddRule(source, step)(top)
		}
	}
}

// guessesComment lists the matches of a new source that are too weak to be made, if there are any.
// of may say which source that is.
func (d Draft) guessesComment(source int, of string) string {
	if d.Renames == nil {
		return ""
	}
	_, weak := mapping.ByStrength(d.Renames[source])
	if len(weak) == 0 {
		return ""
	}
	comment := "# These columns" + of + " may be the same too. Put those that are in a rename rule:"
	for _, m := range weak {
		comment += "\n#   " + words.Printable(m.From+": "+m.To) + " # " + m.Evidence()
	}
	return comment
}
