package job

import (
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

// SetSkipped leaves one of many tables out, or takes it in again. It is an edit of the whole job.
func SetSkipped(name string, skipped bool) Edit {
	return InTables([]string{name}, func(settings *yamlfile.Node) {
		if skipped {
			yamlfile.Set(settings, "skip", yamlfile.Bare("true"))
		} else {
			yamlfile.Set(settings, "skip", nil)
		}
	})
}

// SetNameIn says what a source calls one of many tables, or with an empty
// name no longer does. It is an edit of the whole job.
func SetNameIn(name, source, nameInSource string) Edit {
	return InTables([]string{name}, func(settings *yamlfile.Node) {
		var value *yamlfile.Node
		if nameInSource != "" {
			value = yamlfile.Scalar(nameInSource)
		}
		yamlfile.Set(fieldsOf(settings, source), "table", value)
	})
}

// InTables returns an edit of the job for all tables, which makes an edit under the name of each of
// some. Whatever that removes is taken back from those tables even if the top or a glob gives it.
func InTables(names []string, edit Edit) Edit {
	return func(top *yamlfile.Node) {
		all := yamlfile.Block(yamlfile.MapAt(top, perTableField))
		// positions are those of the names in all.
		var positions byTable[int]
		for at := 0; at < len(all.Content); at += 2 {
			positions.add(all.Content[at].Value, at)
		}
		fromTop := inheritanceFrom(top, edit)
		emptied := map[string]bool{}
		for _, name := range names {
			written := table.QuoteGlob(name)
			if at, found := positions.named(name); found {
				written = all.Content[at].Value
				yamlfile.Unshare(top, all.Content[at+1])
			}
			inherited := []inheritance{fromTop}
			for _, at := range positions.fitting(name) {
				inherited = append(inherited, inheritanceFrom(all.Content[at+1], edit))
			}
			emptied[written] = editEntry(all, written, edit, inherited)
		}
		for written, empty := range emptied {
			if empty {
				yamlfile.Set(all, written, nil)
			}
		}
		if len(all.Content) == 0 {
			yamlfile.Set(top, perTableField, yamlfile.Bare("")) // not {}, so that lines can be added below it
		}
	}
}

// editEntry edits what is under a name, and reports whether nothing is left there.
func editEntry(all *yamlfile.Node, name string, edit Edit, inherited []inheritance) (empty bool) {
	settings := yamlfile.MapAt(all, name)
	edit(settings)
	for _, i := range inherited {
		i.takeBack(settings)
	}
	tidy(settings, inherited)
	yamlfile.Fold(all, name)
	return len(settings.Content) == 0
}

// inheritance is what the top of a job or a glob gives its tables, and what an edit would leave of that.
type inheritance struct {
	given, left *yamlfile.Node
}

func inheritanceFrom(settings *yamlfile.Node, edit Edit) inheritance {
	own := yamlfile.Clone(yamlfile.Only(settings, "key", "ignore", "columns", "skip", "sources"))
	i := inheritance{given: own, left: yamlfile.Clone(own)}
	edit(i.left)
	return i
}

func (i inheritance) loses(path ...string) bool {
	return yamlfile.Has(i.given, path...) && !yamlfile.Has(i.left, path...)
}

// takeBack gives a table's settings the opposite of each inherited one that the edit removes.
func (i inheritance) takeBack(settings *yamlfile.Node) {
	if i.loses("skip") {
		yamlfile.Set(settings, "skip", yamlfile.Bare("false"))
	}
	stillIgnored := textsAt(i.left, "ignore")
	for _, column := range textsAt(i.given, "ignore") {
		if table.FindName(stillIgnored, column) < 0 {
			setListed(settings, "compare", column, true)
		}
	}
	for _, column := range namesAt(i.given, "columns") {
		i.takeBackFromColumn(settings, column)
	}
	for _, source := range namesAt(i.given, "sources") {
		for _, setting := range sources.Settings {
			if field := fieldName(setting); !PicksTables(setting.Name) && i.loses("sources", source, field) {
				setListed(fieldsOf(settings, source), "default", field, true)
			}
		}
	}
}

func (i inheritance) takeBackFromColumn(settings *yamlfile.Node, column string) {
	opposites := [][2]string{
		{"type", table.AsFound.String()},
		{"tolerance", noTolerance},
		{"ignore_case", "false"},
		{"ignore_order", "false"},
	}
	ignored := table.FindName(textsAt(settings, "ignore"), column) >= 0
	for _, opposite := range opposites {
		if i.loses("columns", column, opposite[0]) && !ignored {
			SetColumn(column, opposite[0], opposite[1])(settings)
		}
	}
}

// tidy removes from a table's settings those that say nothing, or that a later edit has undone.
func tidy(settings *yamlfile.Node, inherited []inheritance) {
	for _, column := range textsAt(settings, "ignore") {
		setListed(settings, "compare", column, false)
	}
	if all := yamlfile.Get(settings, "sources"); all != nil {
		for pair := range slices.Chunk(all.Content, 2) {
			for _, field := range textsAt(pair[1], "default") {
				if yamlfile.Has(pair[1], field) {
					setListed(pair[1], "default", field, false)
				}
			}
			yamlfile.RemoveEmpty(pair[1], "default", "rules")
		}
		yamlfile.RemoveEmpty(all, namesAt(settings, "sources")...)
	}
	yamlfile.RemoveEmpty(settings, "ignore", "compare", "columns", "sources")
	// An empty key has one found, in the place of the one that is inherited.
	if !slices.ContainsFunc(inherited, func(i inheritance) bool { return len(textsAt(i.given, "key")) > 0 }) {
		yamlfile.RemoveEmpty(settings, "key")
	}
}

// textsAt returns the list under a field. The job has been read, so it is sound.
func textsAt(mapping *yamlfile.Node, field string) (texts []string) {
	if list := yamlfile.Get(mapping, field); list != nil {
		_ = yamlfile.Strings(&texts)(list)
	}
	return texts
}

// namesAt returns the names in the mapping under a field.
func namesAt(mapping *yamlfile.Node, field string) (names []string) {
	if inner := yamlfile.Get(mapping, field); inner != nil {
		for pair := range slices.Chunk(inner.Content, 2) {
			names = append(names, pair[0].Value)
		}
	}
	return names
}
