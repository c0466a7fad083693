package job

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

// Edit is a change to the top mapping of a job's file.
type Edit func(top *yamlfile.Node)

// Revision is a job's file before and after an edit.
type Revision struct {
	path          string
	before, after []byte
	// fresh is set if the job has no file yet.
	fresh bool
}

// Reversed returns the revision that undoes this one. A job that it saved stays saved.
func (r Revision) Reversed() Revision {
	return Revision{path: r.path, before: r.after, after: r.before}
}

// Revise returns what an edit would make of the job's file, comments kept. It
// writes nothing. A job that has no file is taken as Save would write it.
// The edit of one of many tables is made under that table's name.
func (j *Job) Revise(edit Edit, draft Draft) (r Revision, err error) {
	if j.Pair != nil {
		edit = InTables([]string{j.Pair.Name}, edit)
	}
	r = Revision{path: j.Path, fresh: j.Path == ""}
	if r.fresh {
		r.path = j.freePath()
		r.before, err = j.draft(r.path, draft)
	} else {
		r.before, err = os.ReadFile(j.Path)
	}
	if err != nil {
		return r, err
	}
	document, err := yamlfile.Parse(r.before)
	if err != nil {
		return r, yamlfile.In(r.path, err)
	}
	yamlfile.KeepBlankLines(document, r.before)
	edit(document.Content[0])
	r.after, err = yamlfile.Format(document)
	return r, err
}

// Fresh reports whether the revision is the job's first file.
func (r Revision) Fresh() bool { return r.fresh }

// Job returns the job as it is after the revision.
func (r Revision) Job() (*Job, error) { return parse(r.path, r.after) }

// Commit writes the revision, unless someone has changed the file since it was made.
func (r Revision) Commit() error {
	return atomicfile.Locked(r.path, func() error {
		now, err := os.ReadFile(r.path)
		if err != nil && !r.fresh {
			return err
		}
		if r.fresh && taken(r.path) || !r.fresh && !bytes.Equal(now, r.before) {
			return fmt.Errorf("%s: the job was changed meanwhile, so it is left as it is; reload, and try again", r.path)
		}
		return atomicfile.WriteBytes(r.path, r.after)
	})
}

// SetKey sets the job's key.
func SetKey(columns []string) Edit {
	return func(top *yamlfile.Node) { yamlfile.Set(top, "key", yamlfile.InlineList(columns)) }
}

// RemoveKey is the edit that leaves a job without a key.
func RemoveKey(top *yamlfile.Node) { yamlfile.Set(top, "key", nil) }

// SetIgnored adds a column to those that are ignored, or takes it off them.
func SetIgnored(column string, ignored bool) Edit {
	return func(top *yamlfile.Node) {
		setListed(top, "ignore", column, ignored)
		if ignored && yamlfile.Get(top, "columns") != nil {
			SetColumn(column, "tolerance", "")(top) // an ignored column may have none
		}
	}
}

// setListed adds a name to the list under a field, or takes it off.
func setListed(mapping *yamlfile.Node, field, name string, listed bool) {
	list := yamlfile.ListAt(mapping, field)
	isNamed := func(item *yamlfile.Node) bool { return table.SameName(item.Value, name) }
	list.Content = slices.DeleteFunc(list.Content, isNamed)
	if len(list.Content) == 0 {
		yamlfile.Inline(list)
	}
	if listed {
		list.Content = append(list.Content, yamlfile.Scalar(name))
	}
}

// SetColumn sets one setting of a column, such as its tolerance. An empty value removes it.
func SetColumn(column, setting, value string) Edit {
	return func(top *yamlfile.Node) {
		columns := yamlfile.MapAt(top, "columns")
		for pair := range slices.Chunk(columns.Content, 2) {
			if table.SameName(pair[0].Value, column) {
				column = pair[0].Value
			}
		}
		settings := yamlfile.MapAt(columns, column)
		if len(settings.Content) == 0 {
			yamlfile.Inline(settings)
		}
		if value != "" {
			yamlfile.Set(settings, setting, yamlfile.Bare(value))
			return
		}
		yamlfile.Set(settings, setting, nil)
		if len(settings.Content) == 0 {
			yamlfile.Set(columns, column, nil)
		}
	}
}

// AddRule appends a step to a source's rules.
func AddRule(source string, step *yamlfile.Node) Edit {
	return func(top *yamlfile.Node) {
		steps := yamlfile.ListAt(fieldsOf(top, source), "rules")
		steps.Content = append(steps.Content, step)
	}
}

// fieldsOf returns the mapping of a source, which it makes of a bare path.
func fieldsOf(top *yamlfile.Node, source string) *yamlfile.Node {
	all := yamlfile.MapAt(top, "sources")
	if path := yamlfile.Get(all, source); path != nil && yamlfile.IsText(path) {
		settings := yamlfile.Map()
		bare := yamlfile.Clone(path)
		path.LineComment = ""
		yamlfile.Set(settings, "path", bare)
		yamlfile.Set(all, source, settings)
	}
	return yamlfile.MapAt(all, source)
}

// Values are those of some reading settings, by name. A setting with none is to be left out.
type Values = map[string][]string

// SetReading sets how some sources are read.
func SetReading(names []string, values Values) Edit {
	return func(top *yamlfile.Node) {
		for _, name := range names {
			for _, setting := range sources.Settings {
				if own, given := values[setting.Name]; given {
					writeSetting(fieldsOf(top, name), setting, own)
				}
			}
		}
	}
}

// AddVerdict appends a verdict rule.
func AddVerdict(rule *yamlfile.Node) Edit {
	return func(top *yamlfile.Node) {
		list := yamlfile.ListAt(top, "verdicts")
		list.Content = append(list.Content, rule)
	}
}
