package guard

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources"
)

// Table fails if a database table is one that the job reads on a date.
func Table(ctx context.Context, j *job.Job, url, name string, date time.Time) error {
	file, isFile := sqldb.SQLitePath(url)
	if isFile {
		if err := databaseFile(ctx, j, file); err != nil {
			return err
		}
	}
	written := sqldb.Selection{URL: url, Table: name}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		given, own := databases(j, source, name, file, date)
		for _, read := range slices.Concat(given, own) {
			overlaps, err := sqldb.Overlap(ctx, written, read)
			if overlaps {
				return fmt.Errorf("the table %s is what %s reads, and writing would change it; choose another table",
					words.Quote(name), words.Quote(source.Name))
			}
			// A database may have been overridden because it is down.
			if err != nil && (len(source.Given) == 0 || slices.Contains(given, read)) {
				return fmt.Errorf("cannot tell whether %s reads the table %s: %w", words.Quote(source.Name), words.Quote(name), err)
			}
		}
	}
	return nil
}

// databaseFile is File for SQLite, which can add a table to a database that is
// read, and itself refuses any other file with something in it.
func databaseFile(ctx context.Context, j *job.Job, path string) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return notKept(j, path)
	}
	return File(ctx, j, path)
}

// databases returns what a source reads as the command line has it, and as the
// job does. name is the table of the output, and file its file, if it has one.
func databases(j *job.Job, source job.Source, name, file string, date time.Time) (given, own []sqldb.Selection) {
	selections := func() (all []sqldb.Selection) {
		paths, options, _ := j.Resolve(&source, date) // what cannot be found is not read
		urls := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !sqldb.IsURL(path) })
		if file != "" && j.Reads(&source, file) {
			urls = []string{"sqlite:" + file} // on this date or another
		}
		for _, url := range urls {
			for _, read := range tablesRead(&options, name) {
				all = append(all, sqldb.Selection{URL: url, Table: read, Query: options.Query})
			}
		}
		return all
	}
	if len(source.Given) > 0 {
		given = selections()
		source.Given = nil
	}
	return given, selections()
}

// tablesRead returns the names by which a source may read a table that is to be written.
func tablesRead(options *sources.Options, written string) (names []string) {
	switch {
	case options.Query != "":
		return []string{""}
	case options.Table == "":
		return []string{written} // it reads them all
	}
	for _, text := range options.Tables() {
		for name := range strings.SplitSeq(text, ",") {
			if table.IsGlob(name) {
				name = written // it may be written in many ways, so any glob is taken to fit
			}
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}
