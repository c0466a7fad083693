package reports

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// mostFiles keeps a summary to one page.
const mostFiles = 5

// sources accounts for each source's rows, and names the bytes that they came from.
func (c *comparison) sources() []Breakdown {
	if c.Result.Lone() {
		return nil // nothing was read
	}
	b := Breakdown{Name: "Sources", Columns: []string{"Source", "Read from", "Rows", "Only here", "Missing here"}}
	hasDuplicates := c.duplicates.total() > 0
	if hasDuplicates {
		b.Columns = append(b.Columns, "Duplicates")
	}
	lostRows := func(s compare.SourceSummary) bool { return s.Rejected+s.Filtered() > 0 }
	if slices.ContainsFunc(c.Result.Sources, lostRows) {
		b.Columns = append(b.Columns, "Filtered out", "Rejected")
	}
	if c.groupsRows() {
		b.Columns = append(b.Columns, "Grouped")
	}
	for _, source := range c.Result.Sources {
		row := []output.Cell{
			output.TextCell(source.Title()),
			output.TextCell(origins(source)),
			countCell(source.Rows),
			countCell(source.OnlyHere()),
			countCell(source.MissingHere()),
		}
		if hasDuplicates {
			row = append(row, countCell(source.Duplicates.Here))
		}
		row = append(row, countCell(source.FilteredOut()), countCell(source.Rejected), countCell(source.Grouped()))
		b.Rows = append(b.Rows, row[:len(b.Columns)])
	}
	files := c.hashedFiles()
	if len(files) > mostFiles {
		b.Footnotes = []string{"The section Files has the SHA-256 of all " + words.Count(len(files), "file") + "."}
		return []Breakdown{b}
	}
	for _, file := range files {
		name := filepath.Base(file.path)
		if c.tableName != "" {
			name += " (" + file.source + ")" // the files of a pair mostly have one name
		}
		b.Footnotes = append(b.Footnotes, fmt.Sprintf("SHA-256 of %s: %s", name, file.sum))
	}
	return []Breakdown{b}
}

func (c *comparison) groupsRows() bool {
	return slices.ContainsFunc(c.Result.Sources, func(s compare.SourceSummary) bool { return s.Grouped() > 0 })
}

func hasRules(source compare.SourceSummary) bool { return len(source.Steps)+source.Rejected > 0 }

func origins(source compare.SourceSummary) string {
	if n := len(source.Origins); n > mostFiles {
		return source.Origins[0].String() + " and " + words.Count(n-1, "other")
	}
	names := make([]string, len(source.Origins))
	for i, origin := range source.Origins {
		names[i] = origin.String()
	}
	return words.List(names)
}

type hashedFile struct {
	source, path, sum string
}

func (c *comparison) hashedFiles() []hashedFile {
	var files []hashedFile
	for s, sums := range c.Hashes {
		source := &c.Result.Sources[s]
		for i, sum := range sums {
			if sum != "" {
				files = append(files, hashedFile{source.Label(), source.Origins[i].OnDisk(), sum})
			}
		}
	}
	return slices.Compact(files) // the members of one zip
}

// sourceSections list the steps of the sources' rules, and the files if the summary cannot.
func (c *comparison) sourceSections() []Section {
	var sections []Section
	if steps := c.stepRows(); steps != nil {
		sections = append(sections, Section{Table: output.TableOf("Rule steps", stepColumns, steps), Lead: 1})
	}
	if files := c.fileRows(); len(files) > mostFiles {
		sections = append(sections, Section{Table: output.TableOf("Files", fileColumns, files), Lead: 1})
	}
	return sections
}

var (
	stepColumns = []string{"Source", "Step", "Written at", "Rows in", "Filtered out", "Grouped", "Rejected", "Rows out"}
	fileColumns = []string{"Source", "File", "SHA-256"}
)

func (c *comparison) stepRows() (rows [][]output.Cell) {
	text := output.TextCell
	for _, source := range c.Result.Sources {
		for _, step := range source.Steps {
			rows = append(rows, []output.Cell{
				text(source.Label()), text(step.Name), text(yamlfile.Place(filepath.Base(step.File), step.Line)),
				countCell(step.In), countCell(step.FilteredOut()), countCell(step.Grouped()),
				countCell(step.Rejected), countCell(step.Out),
			})
		}
	}
	return rows
}

func (c *comparison) fileRows() (rows [][]output.Cell) {
	text := output.TextCell
	for _, file := range c.hashedFiles() {
		rows = append(rows, []output.Cell{text(file.source), text(file.path), text(file.sum)})
	}
	return rows
}

var rejectionField = textField("Rejected because", (*cursor).rejection)

// rejectedFields show a row that a source's rules found faulty, as it was then.
func (s *shape) rejectedFields() []field {
	return slices.Concat(s.idFields(), []field{
		textField("Source", func(at *cursor) string { return at.labels(at.In) }).as(filterRole),
		cellField("Line", func(at *cursor) output.Cell { return at.line(at.In.First()) }).as(referenceRole),
		rejectionField,
		verdictField,
		textField("Reason", (*cursor).note),
	}, s.followUpFields(), []field{
		textField("Row", func(at *cursor) string {
			var parts []string
			for i, cell := range at.Record.Rejection.Cells() {
				if !cell.Blank() {
					parts = append(parts, at.Record.Rejection.Columns[i]+"="+string(cell.Bytes))
				}
			}
			return strings.Join(parts, ", ")
		}).as(dataRole),
	})
}
