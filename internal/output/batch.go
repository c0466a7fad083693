package output

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/tieout-dev/tieout/internal/atomicfile"
	"github.com/tieout-dev/tieout/internal/exit"
	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/words"
)

// Batch is several outputs, none of which is published until all are prepared.
type Batch struct {
	// Repeated are the tables that Publish left as they were, because their rows had been appended before.
	Repeated []Destination

	files     []batchFile
	databases []batchDatabase
}

type batchFile struct {
	path  string
	write func(io.Writer) error
}

// batchDatabase is the tables of one database, which share a transaction.
type batchDatabase struct {
	url    string
	tables []batchTable
}

type batchTable struct {
	Destination
	rows Table
}

// AddFile adds a file with what write produces.
func (b *Batch) AddFile(path string, write func(io.Writer) error) {
	b.files = append(b.files, batchFile{path, write})
}

// AddTable adds a table of a database.
func (b *Batch) AddTable(to Destination, rows Table) {
	at := slices.IndexFunc(b.databases, func(d batchDatabase) bool { return d.url == to.URL })
	if at < 0 {
		at = len(b.databases)
		b.databases = append(b.databases, batchDatabase{url: to.URL})
	}
	b.databases[at].tables = append(b.databases[at].tables, batchTable{to, rows})
}

// Publish writes every file beside its place, and every table in an open
// transaction. Only then does it commit the transactions and rename the files.
// It returns the names of what was published.
func (b *Batch) Publish(ctx context.Context) (published []string, err error) {
	var drafts []*atomicfile.Draft
	taken := map[string]bool{}
	for _, file := range b.files {
		place := atomicfile.Resolve(file.path)
		if taken[place] {
			return nil, fmt.Errorf("%s: two outputs have this name; rename one", file.path)
		}
		d, err := atomicfile.Prepare(file.path, file.write)
		if err != nil {
			return nil, err
		}
		defer d.Discard()
		taken[place] = true
		drafts = append(drafts, d)
	}
	var transactions []*sqldb.Transaction
	for _, database := range b.databases {
		t, err := database.prepare(ctx)
		if err != nil {
			return nil, err
		}
		defer t.Close()
		transactions = append(transactions, t)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer exit.Hold()()
	// A commit is likelier to fail than a rename, so the databases go first.
	for i, t := range transactions {
		if err := t.Commit(context.WithoutCancel(ctx)); err != nil {
			return published, partly(err, published)
		}
		for _, table := range b.databases[i].tables {
			if slices.Contains(t.Repeated, table.Table) {
				b.Repeated = append(b.Repeated, table.Destination)
			} else {
				published = append(published, table.String())
			}
		}
	}
	for i, d := range drafts {
		if err := d.Publish(); err != nil {
			return published, partly(err, published)
		}
		published = append(published, b.files[i].path)
	}
	return published, nil
}

func partly(err error, published []string) error {
	if published == nil {
		return err
	}
	return fmt.Errorf("%w (only %s %s published)", err, words.List(published), words.Pick(len(published), "was", "were"))
}
