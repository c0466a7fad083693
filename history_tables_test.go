//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/store"
)

// bookOfTables is a book whose feeds are the folders a and b.
func bookOfTables(t *testing.T) *book {
	b := newBook(t, "")
	b.write("book.tieout.yaml", "key: id\nsources: {a: a, b: b}\nper_table: {}\n")
	b.must(os.Mkdir(b.path("a"), 0o777))
	b.must(os.Mkdir(b.path("b"), 0o777))
	return b
}

// tableName has no digits, which would make the files parts of one table.
func tableName(n int) string { return fmt.Sprintf("%c%c", 'a'+n/26, 'a'+n%26) }

func (b *book) deliverTable(name string, seed uint64, rows int) {
	text := feed(seed, rows)
	b.write("a/"+name+".csv", text)
	b.write("b/"+name+".csv", text+"-1,0,only here\n")
}

func (b *book) blobs() (count int) {
	db, err := sql.Open("sqlite", b.path(".tieout/book.history.db"))
	b.must(err)
	b.must(db.QueryRow("SELECT count(*) FROM blobs").Scan(&count))
	b.must(db.Close())
	return count
}

func TestCheckMissesNoPartOfAnyTable(t *testing.T) {
	b := bookOfTables(t)
	b.deliverTable("orders", 1, 2)
	b.deliverTable("stock", 2, 2)
	b.exits(1, "run", "book")
	sound, err := os.ReadFile(b.path(".tieout/book.history.db"))
	b.must(err)
	for id := range b.blobs() {
		b.write(".tieout/book.history.db", string(sound))
		b.alter(fmt.Sprint("DELETE FROM blobs WHERE id = ", id+1))
		if said := b.exits(2, "check", "book"); !strings.Contains(said, "prune --run 1") {
			t.Errorf("without blob %d: %s", id+1, said)
		}
	}
}

func TestPruningFreesTheRowsOfEveryTable(t *testing.T) {
	const tables = store.PageTables + 1
	b := bookOfTables(t)
	var sizes []int64
	for day := range 2 {
		for n := range tables {
			b.deliverTable(tableName(n), uint64(day*tables+n), 500)
		}
		b.exits(1, "run", "book", "--as-of", fmt.Sprint("2027-01-0", day+4))
		sizes = append(sizes, b.historySize())
	}
	b.exits(0, "prune", "book", "--keep", "1")
	if size := b.historySize(); size > (sizes[0]+sizes[1])/2 {
		t.Errorf("one run took %d bytes, two %d, and the one that is left %d", sizes[0], sizes[1], size)
	}
	b.recorded()
	last := fmt.Sprintf(`select count(*) from "b.%s"`, tableName(tables-1))
	if said := b.exits(0, "query", "book", last, "--format", "csv"); !strings.Contains(said, "\n501") {
		t.Errorf("the last table has: %s", said)
	}
}
