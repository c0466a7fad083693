package job

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tieout-dev/tieout/compare/golden"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/internal/yamlfile"
)

// Daily is the part of a job that is about running it day after day.
type Daily struct {
	Golden golden.Policy
	// Expires is the column that holds the date on which a row ends.
	Expires string
	Gate    Gate
	Watch   Watch
	Queries []Query
	Reports []Report
	Layouts []Layout
	Outputs []Output
}

// Gate says what streak of clean days a cut-over needs.
type Gate struct {
	// Days is 0 for the default.
	Days int
	// AllowUnchanged counts a day whose inputs are those of the day before.
	AllowUnchanged bool
}

// Needed is how many clean days in a row pass the gate.
func (g Gate) Needed() int {
	const usual = 10
	return cmp.Or(g.Days, usual)
}

func (d *Daily) fields() map[string]yamlfile.Reader {
	group := func(fields map[string]yamlfile.Reader) yamlfile.Reader {
		return func(node *yamlfile.Node) error { return yamlfile.Fields(node, fields) }
	}
	return map[string]yamlfile.Reader{
		"golden":  group(policyFields(&d.Golden)),
		"expires": yamlfile.String(&d.Expires),
		"gate": group(map[string]yamlfile.Reader{
			"days":            yamlfile.Parsed(&d.Gate.Days, daysFrom(1)),
			"allow_unchanged": yamlfile.Bool(&d.Gate.AllowUnchanged),
		}),
		"schedule": yamlfile.Parsed(&d.Watch.Schedule, parseSchedule),
		"watch":    group(d.Watch.fields()),
		"queries":  func(node *yamlfile.Node) error { return yamlfile.Pairs(node, d.readQuery) },
		"reports":  yamlfile.Each(d.readReport),
		"outputs":  yamlfile.Each(d.readOutput),
	}
}

func daysFrom(least int) func(string) (int, error) {
	const most = 3660
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%s is not a number of days from %d to %s", words.Quote(text), least, words.Number(most))
		}
		return n, nil
	}
}

const choicesSuffix = ".choices.yaml"

// ChoicesPath is the file of the analysts' choices for the golden record.
func (j *Job) ChoicesPath() string { return stem(j.Path) + choicesSuffix }
