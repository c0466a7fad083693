package tableset_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/sources"
)

// files are contents by name. One that starts with "create table" is made as a SQLite database.
type files map[string]string

// lay writes the files into a new current folder.
func (all files) lay(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range all {
		check(os.MkdirAll(filepath.Dir(name), 0o700))
		if !strings.HasPrefix(content, "create table") {
			check(os.WriteFile(name, []byte(content), 0o600))
			continue
		}
		db := must(sql.Open("sqlite", name+"?_pragma=synchronous(0)"))
		must(db.Exec(content))
		check(db.Close())
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	check(w.Close())
	return out.String()
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		must(io.WriteString(must(w.Create(member[0])), member[1]))
	}
	check(w.Close())
	return out.String()
}

// book takes the names and rows of sheets in turn. A name in brackets is hidden. There is an empty sheet besides.
func book(sheets ...string) string {
	b := excelize.NewFile()
	for sheet := range slices.Chunk(sheets, 2) {
		name := strings.Trim(sheet[0], "()")
		must(b.NewSheet(name))
		for i, line := range strings.Split(sheet[1], "\n") {
			row := strings.Split(line, ",")
			check(b.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
		check(b.SetSheetVisible(name, name == sheet[0]))
	}
	return must(b.WriteToBuffer()).String()
}

// requestOf takes a job's file or sources, and then settings as --name=value.
func requestOf(arguments ...string) reconcile.Request {
	flags := slices.IndexFunc(append(slices.Clip(arguments), "--"), func(a string) bool { return a[0] == '-' })
	var request reconcile.Request
	if job.IsFileName(arguments[0]) {
		request.Job = must(job.Load(arguments[0]))
	} else {
		var given []job.Argument
		for _, path := range arguments[:flags] {
			given = append(given, job.ParseArgument(path))
		}
		request.Job = must(job.FromFiles(given))
	}
	for _, flag := range arguments[flags:] {
		name, value, _ := strings.Cut(flag[2:], "=")
		setting := request.Job.ParseSetting(sources.SettingNamed(name), value)
		request.Overrides.Settings = append(request.Overrides.Settings, setting)
	}
	return request
}

// outcome tells in a line what comes of a request: each table with its result, and those that are skipped.
func outcome(t *testing.T, request reconcile.Request) string {
	session := new(review.Session)
	defer session.Close()
	s, err := tableset.Open(t.Context(), session, request, nil)
	if err != nil {
		return "error: " + err.Error()
	}
	if r := s.One(); r != nil {
		return "one: " + string(r.Status())
	}
	var told []string
	for _, table := range s.Tables {
		result := string(table.Status())
		if table.MissingFrom != nil && table.Err == nil {
			result = "not in " + strings.Join(table.MissingFrom, " ")
		}
		told = append(told, table.Name+": "+result)
	}
	for _, name := range s.Skipped {
		told = append(told, name+": skipped")
	}
	return strings.Join(told, ", ")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }
