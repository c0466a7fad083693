package publish_test

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/database"
)

// rowsOf returns a table of plain texts, whose last row is followed by an error on the given pass.
func rowsOf(failOnPass int, rows ...[]string) output.Table {
	pass := 0
	return output.Table{
		Columns: []string{`it's "odd"`, "Amount", "day", "at"},
		Rows: func(yield func([]output.Cell) error) error {
			for _, texts := range rows {
				var row []output.Cell
				for _, text := range texts {
					value := new(table.Parser).Value(&table.Reading{}, table.Cell{Bytes: []byte(text)})
					row = append(row, output.Cell{Text: []byte(text), Value: value})
				}
				if err := yield(row); err != nil {
					return err
				}
			}
			pass++
			if pass == failOnPass {
				return errors.New("the feed broke off")
			}
			return nil
		},
	}
}

func TestDatabaseTables(t *testing.T) {
	for _, variable := range []string{"", "TIEOUT_TEST_POSTGRES", "TIEOUT_TEST_MYSQL"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			url := os.Getenv(variable)
			switch {
			case variable == "":
				url = "sqlite:" + filepath.Join(t.TempDir(), "own.db")
			case url == "" && os.Getenv("CI") == "true":
				t.Fatal(variable + " is not set")
			case url == "":
				t.Skip(variable + " is not set; .ci/databases starts the servers")
			}
			testDatabase(t, url)
		})
	}
}

func testDatabase(t *testing.T, url string) {
	name := "written_" + strings.ToLower(rand.Text())
	file := filepath.Join(t.TempDir(), "beside.txt")
	publish := func(mode output.Mode, tables map[string]output.Table) error {
		var batch output.Batch
		batch.AddFile(file, func(io.Writer) error { return nil })
		for _, suffix := range []string{"", "_b"} {
			if rows, given := tables[suffix]; given {
				batch.AddTable(output.Destination{URL: url, Table: name + suffix, Mode: mode}, rows)
			}
		}
		_, err := batch.Publish(t.Context())
		return err
	}
	read := func(suffix string) (rows []string, err error) {
		got, err := database.Read(t.Context(), database.Options{URL: url, Table: name + suffix})
		if err != nil {
			return nil, err
		}
		return rows, got.EachRow(t.Context(), func(_ table.Place, cells []table.Cell) error {
			var texts []string
			for _, cell := range cells {
				texts = append(texts, string(new(table.Parser).Value(&table.Reading{}, cell).Text))
			}
			rows = append(rows, strings.Join(texts, "|"))
			return nil
		})
	}
	holds := func(why string, want ...string) {
		if got, err := read(""); err != nil || strings.Join(got, "\n") != strings.Join(want, "\n") {
			t.Fatalf("%s: %v\n got %q\nwant %q", why, err, got, want)
		}
	}
	first := []string{
		"'); DROP TABLE x; -- é\\😀",
		"12345678901234567890.123456789",
		"2027-01-04",
		"2027-01-04T01:02:03.5Z",
	}
	second := []string{"007", "", "", ""}
	if err := publish(output.Create, map[string]output.Table{"": rowsOf(0, first, second)}); err != nil {
		t.Fatal(err)
	}
	kept := []string{strings.Join(first, "|"), strings.Join(second, "|")}
	holds("every value comes back exactly", kept...)

	_ = os.Remove(file)
	many := make([][]string, 600) // several statements' worth
	for i := range many {
		many[i] = second
	}
	if publish(output.Replace, map[string]output.Table{"": rowsOf(0, second), "_b": rowsOf(2, many...)}) == nil {
		t.Fatal("a table that broke off was published")
	}
	holds("a failure in one table undoes the other", kept...)
	if _, err := read("_b"); err == nil {
		t.Error("the table that failed was left behind")
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) > 0 {
		t.Errorf("files were published or left behind: %v", entries)
	}
	if !strings.HasPrefix(url, "sqlite") {
		err := publish(output.Append, map[string]output.Table{"": rowsOf(0, []string{"x", "1", "2027-01-04T10:00:00", ""})})
		if err == nil || !strings.Contains(err.Error(), "too coarse") {
			t.Errorf("a time went into a column of dates: %v", err)
		}
	}
	if err := publish(output.Replace, map[string]output.Table{"": rowsOf(0, second)}); err != nil {
		t.Fatal(err)
	}
	if err := publish(output.Append, map[string]output.Table{"": rowsOf(0, first)}); err != nil {
		t.Fatal(err)
	}
	holds("replace, and then append", kept[1], kept[0])
}
