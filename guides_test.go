package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	// fenced is a block, with the name of a file if the text before it ends in one.
	fenced    = regexp.MustCompile("(?s)(?:`([^`\\s]+)`:\n\n)?```(\\w+)\n(.*?)```")
	prompt    = regexp.MustCompile(`(?m)^\$ `)
	shellWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
)

// TestGuides follows each guide from an empty folder. A block that comes after
// "`name`:" is added to that file. In a console block, a command must exit with 0
// or as its comment says, and print the lines under it; "…" stands for any text.
func TestGuides(t *testing.T) {
	pages := []string{"tour", "guide-replica", "guide-vendors", "guide-feed", "guide-migration", "guide-bank"}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			reader := &guideReader{T: t, folder: t.TempDir()}
			for _, block := range blocksOf(t, page) {
				name, language, body := block[1], block[2], block[3]
				switch {
				case language == "console":
					reader.runAll(body)
				case name != "":
					reader.add(name, body)
				default:
					t.Errorf("this block is neither a file nor a console, so nothing tests it:\n%s", body)
				}
			}
		})
	}
}

// TestExamples runs the console blocks of the reference pages, on the files in testdata/manual.
func TestExamples(t *testing.T) {
	pages := []string{
		"sources", "statements", "tables", "pipelines", "equality", "keys",
		"matching", "reconciliation-statement", "job", "rules", "formulas",
	}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			reader := &guideReader{T: t, folder: t.TempDir(), mayDiffer: true}
			if err := os.CopyFS(reader.folder, os.DirFS("testdata/manual")); err != nil {
				t.Fatal(err)
			}
			for _, block := range blocksOf(t, page) {
				if block[2] == "console" {
					reader.runAll(block[3])
				}
			}
		})
	}
}

func blocksOf(t *testing.T, page string) [][]string {
	text, err := os.ReadFile("docs/" + page + ".md")
	if err != nil {
		t.Fatal(err)
	}
	return fenced.FindAllStringSubmatch(string(text), -1)
}

type guideReader struct {
	*testing.T
	folder string
	// mayDiffer lets a command exit with 1 although no comment says so.
	mayDiffer bool
	// status is that of the last command.
	status string
}

func (r *guideReader) runAll(console string) {
	for _, step := range prompt.Split(console, -1)[1:] {
		r.run(step)
	}
}

func (r *guideReader) add(name, text string) {
	path := filepath.Join(r.folder, name)
	before, _ := os.ReadFile(path) // most are new
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, append(before, text...), 0o666))
	if err != nil {
		r.Fatal(err)
	}
}

func (r *guideReader) run(step string) {
	typed, shown, _ := strings.Cut(strings.ReplaceAll(step, "\\\n", ""), "\n")
	typed, comment, _ := strings.Cut(typed, " # ")
	_, status, _ := strings.Cut(comment, "exits with ")
	var args []string
	for _, word := range shellWord.FindAllStringSubmatch(typed, -1) {
		args = append(args, word[1]+word[2]+word[3])
	}
	if args[0] == "cd" {
		r.folder = filepath.Join(r.folder, args[1])
		return
	}
	if typed == "echo $?" {
		if want := strings.TrimSpace(shown); r.status != want {
			r.Errorf("the page shows the exit status %s, but it is %s", want, r.status)
		}
		return
	}
	command := exec.Command(args[0], args[1:]...)
	command.Dir = r.folder
	command.Env = append(os.Environ(), "TIEOUT_AUTHOR=analyst")
	printed, err := command.CombinedOutput()
	r.status = strconv.Itoa(exitStatus(err))
	want := cmp.Or(status, "0")
	if r.status != want && (!r.mayDiffer || r.status != "1") {
		r.Fatalf("%s\nexits with %s, not %s:\n%s", typed, r.status, want, printed)
	}
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		line = strings.TrimSuffix(line, "\n")
		if line != "…" {
			pattern.WriteString(`(?m:^` + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + `\r?$)(?s:.*)`)
		}
	}
	if !regexp.MustCompile(pattern.String()).Match(printed) {
		r.Errorf("%s\nthe page shows:\n%s\nbut it prints:\n%s", typed, shown, printed)
	}
}
