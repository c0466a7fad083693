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
		return openFolder(name)
	}
	if IsFileName(name) {
		return Load(name)
	}
	return Load(name + Suffix)
}

// openFolder loads the one job in a folder, unless a job of many tables has the folder's name.
func openFolder(folder string) (*Job, error) {
	inside := In(folder)
	namesake := filepath.Clean(folder) + Suffix
	if _, err := os.Stat(namesake); err == nil {
		if j, err := Load(namesake); len(inside) != 1 || err == nil && j.ComparesMany() {
			return j, err
		}
	}
	switch len(inside) {
	case 0:
		return nil, fmt.Errorf("%s: this folder has no job, and there is nothing to compare it with; give a second source",
			folder)
	case 1:
		return Load(inside[0])
	}
	return nil, fmt.Errorf("%s: this folder has the jobs %s; name one", folder, words.List(inside))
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

// Load reads the job's file at path. If that has a change that waits for approval, it returns the job in force.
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
	j, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	return j.inForce()
}

func parse(path string, text []byte) (*Job, error) {
	document, err := yamlfile.Parse(text)
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	j := &Job{Path: path, texts: [][]byte{text}}
	if err := j.readWhole(document.Content[0]); err != nil {
		return nil, err
	}
	return j, nil
}

// readWhole reads the top of a job's file, and checks its parts against each other.
func (j *Job) readWhole(top *yamlfile.Node) error {
	if err := j.read(top); err != nil {
		return j.withoutQuotedSecrets(yamlfile.In(j.Path, err))
	}
	if len(j.Sources) == 0 {
		return fmt.Errorf("%s: the job has no sources; list them under sources:, each with its path", j.Path)
	}
	for _, step := range []func() error{j.parseRules, j.checkScenarios, j.checkVerdicts, j.checkPerTable} {
		if err := step(); err != nil {
			return j.withoutQuotedSecrets(err)
		}
	}
	return nil
}

func (j *Job) read(top *yamlfile.Node) error {
	var off daysOff
	fields := map[string]yamlfile.Reader{
		"version":     yamlfile.Version(formatVersion),
		"pushdown":    j.Pushdown.read,
		perTableField: j.readPerTable,
		"sources":     j.readSources(&j.Sources),
		"tables":      j.readSources(&j.Tables),
		"rulesets":    j.readRulesets(j.Path),
		"include":     j.readIncludes(j.Path),
		"verdicts":    readVerdicts(j.Path, &j.Verdicts),
		"scenarios":   yamlfile.Each(j.readScenario),
		"weekend":     off.readWeekend,
		"holidays":    yamlfile.Each(yamlfile.Text(off.readHoliday)),
	}
	fields["allowed_verdicts"] = j.readAllowed
	maps.Copy(fields, comparingFields(&j.Compare))
	maps.Copy(fields, j.fields())
	maps.Copy(fields, j.Approval.fields())
	err := yamlfile.Fields(top, fields)
	j.Calendar = calendar.New(off.weekend, off.holidays)
	return err
}

// comparingFields are those that the top of a job and each of its many tables have alike.
func comparingFields(o *compare.Options) map[string]yamlfile.Reader {
	pairs := func(read func(o *compare.Options, name, settings *yamlfile.Node) error) yamlfile.Reader {
		return func(node *yamlfile.Node) error {
			return yamlfile.Pairs(node, func(name, settings *yamlfile.Node) error { return read(o, name, settings) })
		}
	}
	return map[string]yamlfile.Reader{
		"key":         yamlfile.Strings(&o.Key),
		matchField:    readMatch(&o.Match),
		"ignore":      yamlfile.Strings(&o.Ignore),
		"tolerance":   yamlfile.Parsed(&o.Tolerance, parseTolerance),
		"strict":      yamlfile.Bool(&o.Strict),
		"values_only": yamlfile.Bool(&o.ValuesOnly),
		"columns":     pairs(readColumn),
		"groups":      pairs(readGroup),
	}
}

// noTolerance takes back one that a table would inherit.
const noTolerance = "none"

func parseTolerance(text string) (*table.Tolerance, error) {
	if text == noTolerance {
		return nil, nil
	}
	return table.ParseTolerance(text)
}

func readColumn(o *compare.Options, name, settings *yamlfile.Node) error {
	column := compare.ColumnOptions{Name: name.Value}
	err := yamlfile.Fields(settings, map[string]yamlfile.Reader{
		"tolerance":   yamlfile.Parsed(&column.Tolerance, parseTolerance),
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
	o.Columns = append(o.Columns, column)
	return err
}

func readGroup(o *compare.Options, name, settings *yamlfile.Node) error {
	group := compare.GroupOptions{Name: name.Value}
	err := yamlfile.Fields(settings, map[string]yamlfile.Reader{"by": yamlfile.String(&group.By)})
	o.Groups = append(o.Groups, group)
	return err
}
