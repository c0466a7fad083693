package job

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// The kinds of report. A saved query is a kind too.
const (
	Differences  = "differences"
	Changes      = "changes"
	Arrivals     = "arrivals"
	Scorecard    = "scorecard"
	Ageing       = "ageing"
	Suppressions = "suppressions"
	Statement    = "statement"
)

// ReportKinds returns the names that the job's reports can have.
func (d *Daily) ReportKinds() []string {
	if d.IsStatement(Statement) {
		return append(d.takenKinds(), Statement)
	}
	return d.takenKinds()
}

// IsStatement reports whether a kind is the reconciliation statement.
// A query or report of the job's own may have its name.
func (d *Daily) IsStatement(kind string) bool {
	return kind == Statement && !slices.Contains(d.takenKinds(), kind)
}

// takenKinds are the names that a new query or report cannot have.
func (d *Daily) takenKinds() []string {
	kinds := []string{Differences, Changes, Arrivals, Scorecard, Ageing, Suppressions}
	for _, query := range d.Queries {
		kinds = append(kinds, query.Name)
	}
	for _, layout := range d.Layouts {
		kinds = append(kinds, layout.Name)
	}
	return kinds
}

// TellsOfFeeds reports whether a kind of report passes on what the feeds hold, and not how they compared.
func (d *Daily) TellsOfFeeds(kind string) bool {
	isQuery := slices.ContainsFunc(d.Queries, func(q Query) bool { return q.Name == kind })
	return isQuery || kind == Changes || kind == Arrivals
}

// Query is SQL over the history, saved as a report.
type Query struct {
	Name, SQL string
}

// Report is a file that each run writes.
type Report struct {
	// Line is where the job has it.
	Line int
	// Path may hold {date} and ${VAR}. Format is empty if its extension tells.
	Path, Format string
	Kind         string
	// Source limits a report of the history to one source.
	Source string
	// Raw leaves text in CSV as it is, even if a spreadsheet would run it.
	Raw bool
	// Full asks for the full listing, in the place of a PDF for signing.
	Full bool
}

// Output is a file or a database table that each run fills with rows.
type Output struct {
	Line int
	// Source is empty for the golden record.
	Source string
	// Explain lists where each value of the golden record came from.
	Explain bool
	// Columns are those to write, as a select takes them. With none, it has all.
	Columns []string
	// Nested writes repeating groups and dotted names as elements or objects.
	Nested       bool
	Path, Format string
	URL, Table   string
	Mode         output.Mode
	// Raw is as for a report, and is set unless the job says otherwise: programs read outputs.
	Raw bool
}

func (d *Daily) readQuery(name, value *yamlfile.Node) error {
	if slices.Contains(d.takenKinds(), name.Value) {
		return fmt.Errorf("%s is a report already; give the query another name", words.Quote(name.Value))
	}
	d.Queries = append(d.Queries, Query{Name: name.Value})
	return yamlfile.String(&d.Queries[len(d.Queries)-1].SQL)(value)
}

// pathOrFields reads a mapping, or a text that stands for its path alone.
func pathOrFields(node *yamlfile.Node, fields map[string]yamlfile.Reader) error {
	if yamlfile.IsText(node) {
		return fields["path"](node)
	}
	return yamlfile.Fields(node, fields)
}

func (d *Daily) readReport(node *yamlfile.Node) error {
	r := Report{Line: node.Line, Kind: Differences}
	layouts := len(d.Layouts)
	err := d.readLayout(node, &r, map[string]yamlfile.Reader{
		"path":   yamlfile.String(&r.Path),
		"format": yamlfile.String(&r.Format),
		"report": yamlfile.String(&r.Kind),
		"source": yamlfile.String(&r.Source),
		"raw":    yamlfile.Bool(&r.Raw),
		"full":   yamlfile.Bool(&r.Full),
	})
	if err == nil && r.Path == "" {
		if len(d.Layouts) > layouts {
			if r.Full {
				return errors.New("full is for a report with a path; ask for this one with --full")
			}
			return nil // it is written only when asked for
		}
		err = errors.New("a report needs a path, whose extension sets its format")
	}
	d.Reports = append(d.Reports, r)
	return err
}

func (d *Daily) readOutput(node *yamlfile.Node) error {
	o := Output{Line: node.Line, Raw: true}
	err := pathOrFields(node, map[string]yamlfile.Reader{
		"source":  yamlfile.String(&o.Source),
		"explain": yamlfile.Bool(&o.Explain),
		"columns": yamlfile.Strings(&o.Columns),
		"nested":  yamlfile.Bool(&o.Nested),
		"path":    yamlfile.String(&o.Path),
		"format":  yamlfile.String(&o.Format),
		"raw":     yamlfile.Bool(&o.Raw),
		"url":     yamlfile.String(&o.URL),
		"table":   yamlfile.String(&o.Table),
		"mode":    yamlfile.Parsed(&o.Mode, output.ParseMode),
	})
	d.Outputs = append(d.Outputs, o)
	switch {
	case err != nil:
		return err
	case (o.Path == "") == (o.URL == ""):
		return errors.New("an output needs either a path, or a url and a table")
	case o.URL != "" && (o.Table == "" || o.Mode == output.Create):
		return errors.New("an output to a database needs a table, " +
			"and mode: replace or mode: append to say what becomes of the rows that are there")
	case o.Path != "" && (o.Table != "" || o.Mode != output.Create):
		return errors.New("a file has no table or mode; remove them, or give a url in the place of the path")
	case o.Explain && o.Source != "":
		return errors.New("explain is for the golden record; remove explain or source")
	}
	return nil
}

// Destination returns the file that a report or an output has on a date.
func (j *Job) Destination(pattern string, date time.Time) (string, error) {
	path, err := j.Expand(pattern, date)
	if err != nil {
		return "", err
	}
	return j.Beside(path), checkPath(path, j.Beside(path))
}

// Database returns the URL and the table that an output has on a date.
func (j *Job) Database(o *Output, date time.Time) (url, table string, err error) {
	url, err = j.resolveURL(o.URL, date)
	if err != nil {
		return "", "", err
	}
	table, err = j.Expand(o.Table, date)
	return url, table, err
}
