package job

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources"
)

// Save writes a job that was made from files, with the key that its result
// used, and returns it as saved. With no path, it takes a free name in the
// current folder. It never replaces a job, or adopts another's suppressions.
func (j *Job) Save(path string, result *compare.Result) (*Job, error) {
	if path == "" {
		path = j.freePath()
	} else if taken(path) {
		return nil, fmt.Errorf("%s: a job or a suppression list of this name exists; choose another with -o", path)
	}
	saved, text, err := j.draft(path, result)
	if err != nil {
		return nil, err
	}
	return saved, Revision{path: path, after: text, fresh: true}.Commit()
}

// draft returns the job as it would be saved at path, and the text of its file.
func (j *Job) draft(path string, result *compare.Result) (*Job, []byte, error) {
	saved := &Job{Path: path, Sources: slices.Clone(j.Sources), Compare: j.Compare}
	saved.Compare.Key = result.KeyNames()
	if err := saved.setPatterns(); err != nil {
		return nil, nil, err
	}
	text, err := yamlfile.Format(saved.document())
	return saved, text, err
}

func (j *Job) freePath() string {
	n := 1
	for taken(j.numberedPath(n)) {
		n++
	}
	return j.numberedPath(n)
}

func taken(path string) bool {
	_, errJob := os.Lstat(path)
	_, errList := os.Lstat(stem(path) + listSuffix)
	return errJob == nil || errList == nil
}

// document returns the job's file, with a comment on each part.
func (j *Job) document() *yamlfile.Node {
	document, _ := yamlfile.Parse([]byte("# A tieout job. Open it with `tieout NAME`, or print its result with `tieout compare NAME`.\n\nversion: " + formatVersion))
	top := document.Content[0]
	add := func(name string, value *yamlfile.Node, comment ...string) {
		yamlfile.Set(top, name, value).HeadComment = "\n# " + strings.Join(comment, "\n# ")
	}
	add("key", yamlfile.InlineList(j.Compare.Key), "The columns that identify a row. With none, tieout looks for them in each run.")
	add("sources", j.sourcesNode(),
		"Paths are relative to this file. {date} is the as-of date, and all the files",
		"that match * or ? form one table. Each reading flag of `tieout compare` is a",
		"field here too, such as sheet, separator, date_order or skip_footer.")
	add("ignore", yamlfile.InlineList(j.Compare.Ignore), "Columns that are not compared.")
	add("columns", j.columnsNode(),
		"Settings of single columns, such as:",
		"  amount: {tolerance: 0.01}   or 0.5%",
		"  code: {type: text}   so that 1.10 is not 1.1",
		"  name: {ignore_case: true}")
	if j.Compare.Tolerance != nil {
		add("tolerance", yamlfile.Bare(j.Compare.Tolerance.String()), "How far apart numbers may be, in columns with no tolerance of their own.")
	}
	if j.Compare.Strict {
		add("strict", yamlfile.Bare("true"), "Equal values that are written differently are differences.")
	}
	if j.Compare.ValuesOnly {
		add("values_only", yamlfile.Bare("true"), "The types and number formats of workbook cells are not compared.")
	}
	return document
}

func (j *Job) sourcesNode() *yamlfile.Node {
	all := yamlfile.Map()
	for _, source := range j.Sources {
		node := yamlfile.Map()
		if source.URL != "" {
			yamlfile.Set(node, "url", yamlfile.Scalar(source.URL))
		} else {
			yamlfile.Set(node, "path", yamlfile.Scalar(source.Patterns[0]))
		}
		for _, setting := range sources.Settings {
			switch values := setting.Get(&source.Options); {
			case len(values) == 0:
			case setting.Many:
				yamlfile.Set(node, fieldName(setting), yamlfile.InlineList(values))
			default:
				yamlfile.Set(node, fieldName(setting), yamlfile.Bare(values[0]))
			}
		}
		yamlfile.Set(node, "rules", firstRules(source))
		yamlfile.Set(all, source.Name, node)
	}
	return all
}

// firstRules returns the rules that rename and select a new source's columns, or nil if there are none.
func firstRules(source Source) *yamlfile.Node {
	var steps []*yamlfile.Node
	add := func(name string, body *yamlfile.Node) {
		if step := yamlfile.Map(); len(body.Content) > 0 {
			yamlfile.Set(step, name, body)
			steps = append(steps, step)
		}
	}
	add("rename", renamesNode(source.Renames))
	add("select", yamlfile.InlineList(source.Selected))
	if steps == nil {
		return nil
	}
	return yamlfile.List(steps...)
}

// renamesNode gives each new name its evidence.
func renamesNode(matches []mapping.Match) *yamlfile.Node {
	names := yamlfile.Map()
	for _, m := range matches {
		to := yamlfile.Scalar(m.To)
		to.LineComment = "# " + m.Evidence()
		yamlfile.Set(names, m.From, to)
	}
	return names
}

func (j *Job) columnsNode() *yamlfile.Node {
	all := yamlfile.Map()
	for _, column := range j.Compare.Columns {
		node := yamlfile.Get(all, column.Name)
		if node == nil {
			node = yamlfile.Inline(yamlfile.Map())
			yamlfile.Set(all, column.Name, node)
		}
		if column.Text {
			yamlfile.Set(node, "type", yamlfile.Scalar("text"))
		}
		if column.FoldCase {
			yamlfile.Set(node, "ignore_case", yamlfile.Bare("true"))
		}
		if column.Tolerance != nil {
			yamlfile.Set(node, "tolerance", yamlfile.Bare(column.Tolerance.String()))
		}
	}
	if len(all.Content) == 0 {
		return yamlfile.Bare("") // not {}, so that lines can be added below it
	}
	return all
}
