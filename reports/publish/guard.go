package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
	"github.com/tieout-dev/tieout/jobs/job"
)

// checkNotRead refuses to write to the history, or to a database table that the job reads.
func checkNotRead(j *job.Job, url, name string, date time.Time) error {
	file, isFile := sqldb.SQLitePath(url)
	if isFile && atomicfile.Same(file, j.HistoryPath()) {
		return fmt.Errorf("%s is the job's history; write to another database", file)
	}
	bare := func(name string) string {
		return strings.ToLower(strings.Trim(name[strings.LastIndex(name, ".")+1:], "\"`[] "))
	}
	for _, source := range slices.Concat(j.Sources, j.Tables) {
		paths, options, _ := j.Resolve(&source, date) // what cannot be found is not read
		for _, path := range paths {
			own, _ := sqldb.SQLitePath(path)
			same := sqldb.IsURL(path) && sqldb.Redact(path) == sqldb.Redact(url) ||
				isFile && atomicfile.Same(file, cmp.Or(own, path))
			if same && options.Query == "" && (options.Table == "" || bare(options.Table) == bare(name)) {
				return fmt.Errorf("the table %s is what %s reads, and writing would change it; choose another table",
					words.Quote(name), words.Quote(source.Name))
			}
		}
	}
	return nil
}
