package job

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/compare/match"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/jobs/expect"
	"github.com/tieout-dev/tieout/sources"
)

// Draft is what comparing some files has shown, for saving them as a job.
type Draft struct {
	Key []string
	// Match is set if rows are to be matched.
	Match *match.Rules
	// Renames and Selected go with the sources, if they are set, and become their rules.
	Renames  [][]mapping.Match
	Selected [][]string
	// Checks go with the sources too, if they are set.
	Checks [][]expect.Proposal
	// FollowFeed saves two files of one feed, a business day apart, as each day against the day before.
	FollowFeed bool
	// Tables are set for sources that hold many, and then take the place of the key, renames and selections.
	Tables []TableDraft
}

// Save writes a job that was made from files, and returns it as saved. It never
// replaces a job, or adopts another's suppressions.
func (j *Job) Save(path string, draft Draft) (*Job, error) {
	if taken(path) {
		return nil, fmt.Errorf("%s: a job or a suppression list of this name exists; choose another with -o", path)
	}
	text, err := j.draft(path, draft)
	if err != nil {
		return nil, err
	}
	revision := Revision{path: path, after: text, fresh: true}
	saved, err := revision.Job()
	if err != nil {
		return nil, err
	}
	return saved, revision.Commit()
}

// draft returns the text of the job as it would be saved at path.
func (j *Job) draft(path string, draft Draft) ([]byte, error) {
	if j.Pair != nil && draft.Tables == nil {
		draft = Draft{Tables: []TableDraft{{Name: j.Pair.Name, Sources: j.SourceNames(), Draft: draft}}}
	}
	j = j.Whole()
	if err := j.CheckLasting(); err != nil {
		return nil, err
	}
	saved := &Job{Path: path, Sources: slices.Clone(j.Sources), Compare: j.Compare}
	if draft.Tables == nil {
		saved.Compare.Key = draft.Key
	}
	previous := -1
	if draft.FollowFeed {
		previous = j.dayBefore()
	}
	if err := saved.setPatterns(previous); err != nil {
		return nil, err
	}
	return yamlfile.Format(saved.document(draft))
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
	_, errApproved := os.Lstat(stem(path) + approvedSuffix)
	return errJob == nil || errList == nil || errApproved == nil
}

// document returns the job's file, with a comment on each part.
func (j *Job) document(draft Draft) *yamlfile.Node {
	const heading = "# A tieout job. Open it with `tieout NAME`, or print its result with `tieout compare NAME`."
	document, _ := yamlfile.Parse([]byte(heading + "\n\nversion: " + formatVersion))
	top := document.Content[0]
	add := func(name string, value *yamlfile.Node, comment ...string) {
		yamlfile.Set(top, name, value).HeadComment = "\n# " + strings.Join(comment, "\n# ")
	}
	switch {
	case draft.Match != nil && len(j.Compare.Key) == 0:
	case draft.Tables == nil:
		add("key", yamlfile.InlineList(j.Compare.Key),
			"The columns that identify a row. With none, tieout looks for them in each run.")
	case len(j.Compare.Key) > 0:
		add("key", yamlfile.InlineList(j.Compare.Key), "The columns that identify a row, in the tables that have them.")
	}
	add("sources", j.sourcesNode(draft),
		"Paths are relative to this file. {date} is the as-of date, and all the files",
		"that match * or ? form one table. Each reading flag of `tieout compare` is a",
		"field here too, such as sheet, separator, date_order or skip_footer.")
	if draft.Match != nil {
		add(matchField, matchNode(draft.Match, j.SourceNames()),
			"How rows that share no key are matched: what each source's columns mean, and the passes in",
			"order. Windows are in business days. With suggest: true, a pass confirms nothing.")
	}
	add("ignore", yamlfile.InlineList(j.Compare.Ignore), "Columns that are not compared.")
	add("columns", j.columnsNode(),
		"Settings of single columns, such as:",
		"  amount: {tolerance: 0.01}   or 0.5%",
		"  code: {type: text}   so that 1.10 is not 1.1",
		"  name: {ignore_case: true}")
	if j.Compare.Tolerance != nil {
		add("tolerance", yamlfile.Bare(j.Compare.Tolerance.String()),
			"How far apart numbers may be, in columns with no tolerance of their own.")
	}
	if j.Compare.Strict {
		add(
			"strict",
			yamlfile.Bare("true"),
			"How values and keys are written, headers, column types and formulas are compared too.",
		)
	}
	if j.Compare.ValuesOnly {
		add("values_only", yamlfile.Bare("true"), "The types and number formats of workbook cells are not compared.")
	}
	if draft.Tables != nil {
		add(perTableField, j.perTableNode(draft.Tables),
			"Every table is compared, by the settings above as far as it has their columns.",
			"These are for some, by name or glob. A table with no key takes its primary key,",
			"or one is found in each run. For example:",
			"  orders: {key: [id], ignore: [loaded_at], columns: {net: {tolerance: 0.01}}}",
			"  customers: {sources: {"+j.Sources[len(j.Sources)-1].Name+": {table: clients}}}",
			`  "tmp_*": {skip: true}`)
	}
	return document
}

func (j *Job) sourcesNode(draft Draft) *yamlfile.Node {
	all := yamlfile.Map()
	for i, source := range j.Sources {
		node := yamlfile.Map()
		if source.URL != "" {
			yamlfile.Set(node, "url", yamlfile.Scalar(source.URL))
		} else {
			yamlfile.Set(node, "path", yamlfile.Scalar(source.Patterns[0]))
		}
		for _, setting := range sources.Settings {
			writeSetting(node, setting, setting.Get(&source.Options))
		}
		yamlfile.Set(node, "rules", draft.rules(i, source.narrowing.steps()))
		if draft.Checks != nil {
			writeChecks(node, &source, draft.Checks[i])
		}
		yamlfile.Set(all, source.Name, node).HeadComment = draft.guessesComment(i, "")
	}
	return all
}

func writeSetting(source *yamlfile.Node, setting sources.Setting, values []string) {
	switch {
	case len(values) == 0:
		yamlfile.Set(source, fieldName(setting), nil)
	case len(values) > 1 || setting.Many && !setting.Selects:
		yamlfile.Set(source, fieldName(setting), yamlfile.InlineList(values))
	default:
		yamlfile.Set(source, fieldName(setting), yamlfile.Bare(values[0]))
	}
}

// rules returns some steps and then those that rename and select a new source's columns, or nil if there are none.
func (d Draft) rules(source int, steps []*yamlfile.Node) *yamlfile.Node {
	add := func(name string, body *yamlfile.Node) {
		step := yamlfile.Map()
		if len(body.Content) > 0 {
			yamlfile.Set(step, name, body)
			steps = append(steps, step)
		}
	}
	if d.Renames != nil {
		strong, _ := mapping.ByStrength(d.Renames[source])
		add("rename", renamesNode(strong))
	}
	if d.Selected != nil {
		add("select", yamlfile.InlineList(d.Selected[source]))
	}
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
		if column.Type() != "" {
			yamlfile.Set(node, "type", yamlfile.Scalar(column.Type()))
		}
		if column.AnyOrder {
			yamlfile.Set(node, "ignore_order", yamlfile.Bare("true"))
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
