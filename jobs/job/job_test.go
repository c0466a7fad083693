package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/yamlfile"
)

func create(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSavedJobsMatchTheirFiles(t *testing.T) {
	for _, c := range []struct {
		why, name             string
		files, saved, another []string
	}{
		{
			"dates become patterns",
			"pipeline",
			[]string{"old pipeline 2027-01-04.xlsx", "out/new_pipeline_20270104.xlsx"},
			[]string{"old pipeline {date}.xlsx", "out/new_pipeline_{date:YYYYMMDD}.xlsx"},
			[]string{"old pipeline 2027-02-01.xlsx", "out/new_pipeline_20270201.xlsx"},
		},
		{
			"unless only the dates tell the sources apart",
			"2027-01-04-vs-2027-01-05",
			[]string{"2027-01-04.csv", "2027-01-05.csv"},
			[]string{"2027-01-04.csv", "2027-01-05.csv"},
			nil,
		},
		{
			"other long numbers and brackets stay",
			"a-12345678-vs-b-1",
			[]string{"a-12345678.csv", "b [1].csv"},
			[]string{"a-12345678.csv", "b [1].csv"},
			nil,
		},
		{"a password is never saved", "x-vs-b", []string{"postgres://me:hunter2@db/x", "b.csv"},
			[]string{"postgres://me:${LEFT_PASSWORD}@db/x", "b.csv"}, []string{"postgres://me:changed@db/x", "b.csv"}},
	} {
		t.Chdir(t.TempDir())
		arguments := func(files []string) []Argument { return []Argument{{Path: files[0]}, {Path: files[1]}} }
		for _, file := range c.files {
			if !strings.Contains(file, "://") {
				create(t, map[string]string{file: ""})
			}
		}
		j, err := FromFiles(arguments(c.files))
		if err == nil {
			j, err = j.SaveOrJoin(Draft{})
		}
		if err == nil {
			j, err = Load(j.Path)
		}
		if err != nil {
			t.Fatalf("%s: %v", c.why, err)
		}
		var saved []string
		for _, source := range j.Sources {
			saved = append(saved, source.URL+strings.Join(source.Patterns, ""))
		}
		if j.Name() != c.name || !slices.Equal(saved, c.saved) {
			t.Errorf("%s: saved %s with %q", c.why, j.Name(), saved)
		}
		for i, files := range [][]string{{c.files[0], "unrelated.csv"}, c.files, c.another} {
			if files == nil {
				continue
			}
			noFlags := func(*Job) []Setting { return nil }
			if match, _, err := Matching(".", arguments(files), noFlags); err != nil || (match != nil) != (i > 0) {
				t.Errorf("%s: %q matched %v, error %v", c.why, files, match, err)
			}
		}
	}
}

func TestANewJobDoesNotAdoptAnotherList(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, map[string]string{"a.csv": "", "b.csv": "", "a-vs-b.suppressions.yaml": ""})
	j, _ := FromFiles([]Argument{{Path: "a.csv"}, {Path: "b.csv"}})
	if saved, err := j.SaveOrJoin(Draft{}); err != nil || saved.Path != "a-vs-b-2.tieout.yaml" {
		t.Errorf("saved %+v, error %v", saved, err)
	}
}

func TestEditsKeepComments(t *testing.T) {
	t.Chdir(t.TempDir())
	const before = `# Agreed with finance.

key: [id] # never the name

# Feeds.
sources:
  a: a.csv # from the vendor
  b:
    path: b.csv

ignore: loaded # a timestamp

columns:
`
	create(t, map[string]string{"j.tieout.yaml": before})
	j, err := Open("j")
	if err != nil {
		t.Fatal(err)
	}
	step := yamlfile.Map()
	yamlfile.Set(step, "drop", yamlfile.InlineList([]string{"x"}))
	revision, err := j.Revise(func(top *yamlfile.Node) {
		edits := []Edit{
			SetKey([]string{"id", "day"}),
			SetIgnored("007", true),
			SetColumn("Net", "tolerance", "0.10"),
			AddRule("a", step),
		}
		for _, edit := range edits {
			edit(top)
		}
	}, Draft{})
	if err == nil {
		err = revision.Commit()
	}
	const want = `# Agreed with finance.

key: [id, day] # never the name

# Feeds.
sources:
  a:
    path: a.csv # from the vendor
    rules:
      - drop: [x]
  b:
    path: b.csv

ignore: # a timestamp
  - loaded
  - "007"

columns:
  Net: {tolerance: 0.10}
`
	if text, _ := os.ReadFile(j.Path); err != nil || string(text) != want {
		t.Fatalf("error %v, job:\n%s", err, text)
	}
	if err := revision.Commit(); err == nil {
		t.Error("a stale revision was written")
	}
	err = revision.Reversed().Commit()
	if text, _ := os.ReadFile(j.Path); err != nil || string(text) != before {
		t.Errorf("error %v, job:\n%s", err, text)
	}
}
