package job

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/calendar"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

const formatVersion = "1"

// Open loads the job that the user named: by its file, or by its name without the ending.
func Open(name string) (*Job, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		if paths := In(name); len(paths) == 1 {
			return Load(paths[0])
		}
	}
	if IsFileName(name) {
		return Load(name)
	}
	return Load(name + Suffix)
}

// IsFileName reports whether a path is that of a job's file.
func IsFileName(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

// In returns the files of the jobs in a folder.
func In(folder string) []string {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers no job
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), Suffix) && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// Load reads the job's file at path.
func Load(path string) (*Job, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		remedy := "write one with tieout init"
		if others := In(filepath.Dir(path)); len(others) > 0 {
			remedy = words.Suggest(path, others)
		}
		return nil, fmt.Errorf("%s: there is no such job; %s", path, remedy)
	}
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

func parse(path string, text []byte) (*Job, error) {
	document, err := yamlfile.Parse(text)
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	j := &Job{Path: path, texts: [][]byte{text}}
	if err := j.read(document.Content[0]); err != nil {
		return nil, j.withoutQuotedSecrets(yamlfile.In(path, err))
	}
	if len(j.Sources) == 0 {
		return nil, fmt.Errorf("%s: the job has no sources; list them under sources:, each with its path", path)
	}
	for _, step := range []func() error{j.parseRules, j.checkScenarios, j.checkProofs} {
		if err := step(); err != nil {
			return nil, j.withoutQuotedSecrets(err)
		}
	}
	return j, nil
}

func (j *Job) read(top *yamlfile.Node) error {
	var off daysOff
	fields := map[string]yamlfile.Reader{
		"version":     yamlfile.Version(formatVersion),
		"key":         yamlfile.Strings(&j.Compare.Key),
		"ignore":      yamlfile.Strings(&j.Compare.Ignore),
		"tolerance":   yamlfile.Parsed(&j.Compare.Tolerance, table.ParseTolerance),
		"strict":      yamlfile.Bool(&j.Compare.Strict),
		"pushdown":    j.Pushdown.read,
		"values_only": yamlfile.Bool(&j.Compare.ValuesOnly),
		"columns":     func(node *yamlfile.Node) error { return yamlfile.Pairs(node, j.readColumn) },
		"groups":      func(node *yamlfile.Node) error { return yamlfile.Pairs(node, j.readGroup) },
		"sources":     j.readSources(&j.Sources),
		"tables":      j.readSources(&j.Tables),
		"rulesets":    j.readRulesets(j.Path),
		"include":     j.readIncludes(j.Path),
		"verdicts":    yamlfile.Each(j.readVerdict),
		"scenarios":   yamlfile.Each(j.readScenario),
		"weekend":     off.readWeekend,
		"holidays":    yamlfile.Each(yamlfile.Text(off.readHoliday)),
	}
	maps.Copy(fields, j.fields())
	err := yamlfile.Fields(top, fields)
	j.Calendar = calendar.New(off.weekend, off.holidays)
	return err
}

func (j *Job) readColumn(name, settings *yamlfile.Node) error {
	column := compare.ColumnOptions{Name: name.Value}
	err := yamlfile.Fields(settings, map[string]yamlfile.Reader{
		"tolerance":   yamlfile.Parsed(&column.Tolerance, table.ParseTolerance),
		"ignore_case": yamlfile.Bool(&column.FoldCase),
		"total": func(node *yamlfile.Node) error {
			column.Total = new(bool)
			return yamlfile.Bool(column.Total)(node)
		},
		"type":         yamlfile.Text(column.SetType),
		"ignore_order": yamlfile.Bool(&column.AnyOrder),
	})
	if err == nil && !column.TakesTolerance() && column.Tolerance != nil {
		err = fmt.Errorf("a %s column cannot have a tolerance; remove the type or the tolerance", column.Type())
	}
	if err == nil && column.Text && column.Total != nil && *column.Total {
		err = errors.New("a text column cannot have a total; remove the type or the total")
	}
	j.Compare.Columns = append(j.Compare.Columns, column)
	return err
}

func (j *Job) readGroup(name, settings *yamlfile.Node) error {
	group := compare.GroupOptions{Name: name.Value}
	err := yamlfile.Fields(settings, map[string]yamlfile.Reader{"by": yamlfile.String(&group.By)})
	j.Compare.Groups = append(j.Compare.Groups, group)
	return err
}
