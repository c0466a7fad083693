package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tieout-dev/tieout/internal/quietterm"
)

var update = flag.Bool("update", false, "rewrite the expected files in the scripts")

func TestMain(m *testing.M) {
	quietterm.Restore()
	// Under the race detector each command would otherwise linger for a second.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"tieout": main})
}

func TestScripts(t *testing.T) {
	cases, err := filepath.Abs("testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TIEOUT_AUTHOR", "tester")
			env.Setenv("CASES", cases)
			env.Setenv("TIEOUT_ONLY", filepath.SplitList(env.Getenv("PATH"))[0])
			return nil
		},
		Condition: func(name string) (bool, error) { return name == "ci" && os.Getenv("CI") != "", nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"replace":  replace,
			"findtext": findText,
			"exits":    exits,
			"findid":   findID,
		},
	})
}

// exits STATUS ARGS... runs tieout, and checks its exact exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(exitStatus(ts.Exec("tieout", args[1:]...))); got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func exitStatus(err error) int {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.ExitCode()
	}
	return -1
}

// replace FILE OLD NEW edits a file as a person would. \n in either text is a line end.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.NewReplacer(`\n`, "\n")
	text, old := ts.ReadFile(args[0]), lines.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s lacks %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, lines.Replace(args[2]))), 0o666))
}

// findtext NAME PATTERN sets a variable to the group of a pattern in the last output.
func findText(ts *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if found == nil {
		ts.Fatalf("the output lacks %q", args[1])
	}
	ts.Setenv(args[0], found[1])
}

// findid NAME TEXT... sets a variable to the id of the first difference in the
// last JSON result that holds all the texts. Of many tables, the first text is table=NAME.
func findID(ts *testscript.TestScript, _ bool, args []string) {
	var result struct {
		Differences []json.RawMessage
		Tables      []struct {
			Name        string
			Differences []json.RawMessage
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	differences, texts := result.Differences, args[1:]
	for _, table := range result.Tables {
		if args[1] == "table="+table.Name {
			differences, texts = table.Differences, args[2:]
		}
	}
next:
	for _, raw := range differences {
		for _, text := range texts {
			if !bytes.Contains(raw, []byte(text)) {
				continue next
			}
		}
		var difference struct{ ID string }
		ts.Check(json.Unmarshal(raw, &difference))
		ts.Setenv(args[0], difference.ID)
		return
	}
	ts.Fatalf("no difference has %q", args[1:])
}

// TestCases runs each folder of testdata/cases: two files and their right answer.
func TestCases(t *testing.T) {
	type counts struct {
		Exit, Paired   int
		OnlyLeft       int `json:"only_left"`
		OnlyRight      int `json:"only_right"`
		DifferentCells int `json:"different_cells"`
	}
	paths, _ := filepath.Glob("testdata/cases/*/*/case.json")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			var c struct {
				About  string
				Args   []string
				Expect struct {
					counts
					StderrHas []string `json:"stderr_has"`
				}
			}
			text, err := os.ReadFile(path)
			err = errors.Join(err, json.Unmarshal(text, &c))
			if err != nil {
				t.Fatal(err)
			}
			files, _ := filepath.Glob(filepath.Join(folder, "[lr]*"))
			var stderr strings.Builder
			command := exec.Command("tieout", append(append([]string{"compare", "--format", "json"}, files...), c.Args...)...)
			command.Stderr = &stderr
			stdout, err := command.Output()

			got := counts{Exit: exitStatus(err)}
			var result struct {
				Rows    struct{ Paired int }
				Cells   struct{ Different int }
				Sources [2]struct{ Only int }
			}
			if len(stdout) > 0 || got.Exit != 2 {
				if err := json.Unmarshal(stdout, &result); err != nil {
					t.Fatalf("%v: %s", err, &stderr)
				}
				got = counts{got.Exit, result.Rows.Paired, result.Sources[0].Only, result.Sources[1].Only, result.Cells.Different}
			}
			if got != c.Expect.counts {
				t.Errorf("%s\n got %+v\nwant %+v\n%s", c.About, got, c.Expect.counts, &stderr)
			}
			for _, word := range c.Expect.StderrHas {
				if !strings.Contains(stderr.String(), word) {
					t.Errorf("the message lacks %q: %s", word, &stderr)
				}
			}
		})
	}
}
