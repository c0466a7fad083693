//go:build unix

package main

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
)

// releasedBook returns a copy of a job, its lists, its feeds and its history as
// a release wrote them. A fixture is never written again.
func releasedBook(t *testing.T, fixture string) *book {
	t.Setenv("TZ", "UTC")
	t.Setenv("TIEOUT_AUTHOR", "tester")
	b := &book{t, t.TempDir()}
	b.must(os.CopyFS(b.folder, os.DirFS(fixture)))
	b.must(os.Rename(b.path("state"), b.path(".tieout")))
	return b
}

func TestReleasedFilesGiveTheSameAnswers(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/released/v*")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			b := releasedBook(t, fixture)
			b.exits(0, "check", "book")
			answers, err := txtar.ParseFile(b.path("answers.txtar"))
			b.must(err)
			for _, answer := range answers.Files {
				command, _ := b.command(strings.Fields(answer.Name)...)
				command.Stdout = nil // to be read apart from the notes
				got, _ := command.Output()
				if changes := diff.Diff("released", answer.Data, "now", got); changes != nil {
					t.Errorf("tieout %s:\n%s", answer.Name, changes)
				}
			}
		})
	}
}

func TestTheGateReadsTheJobOfAReleasedRun(t *testing.T) {
	b := releasedBook(t, "testdata/released/v1")
	text, err := os.ReadFile(b.path("book.tieout.yaml"))
	b.must(err)
	b.must(os.WriteFile(b.path("book.tieout.yaml"), append(text, "values_only: true\n"...), 0o600))
	b.exits(1, "run", "book", "--as-of", "2027-01-06")
	if got := b.exits(1, "gate", "book", "--as-of", "2027-01-06", "--format", "json"); !strings.Contains(got,
		`"loosened": "values_only is on"`) {
		t.Errorf("the gate does not tell of just that change:\n%s", got)
	}
}

// TestRunsAreStoredAsReleased records two of the fixture's days again. A summary
// names every other part of its run by a hash, so equal summaries mean equal bytes.
func TestRunsAreStoredAsReleased(t *testing.T) {
	b := releasedBook(t, "testdata/released/v1")
	released := b.summaries()
	b.must(os.RemoveAll(b.path(".tieout")))
	b.exits(1, "run", "book", "--as-of", "2027-01-04")
	b.exits(1, "run", "book", "--as-of", "2027-01-05")
	if again := b.summaries(); !reflect.DeepEqual(again, released[:2]) {
		t.Errorf("the runs are stored as\n%v\nand were released as\n%v", again, released[:2])
	}
}

// summaries returns the stored summary of each run, without its times, or the parts that are new since.
func (b *book) summaries() []map[string]any {
	db, err := sql.Open("sqlite", b.path(".tieout/book.history.db"))
	b.must(err)
	defer func() { b.must(db.Close()) }()
	var text []byte
	b.must(db.QueryRow("SELECT json_group_array(json(summary)) FROM runs").Scan(&text))
	var summaries []map[string]any
	b.must(json.Unmarshal(text, &summaries))
	for _, summary := range summaries {
		delete(summary, "Recorded")
		delete(summary, "Lists")
		for _, source := range summary["Sources"].([]any) {
			delete(source.(map[string]any), "Contents")
			delete(source.(map[string]any), "Traits")
		}
		for _, input := range summary["Inputs"].([]any) {
			delete(input.(map[string]any), "Modified")
		}
	}
	return summaries
}
