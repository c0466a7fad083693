//go:build unix

package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/jobs/store"
)

var kills = flag.Int("kills", 24, "how many runs TestKilledRuns kills")

// book is a folder with the job "book", whose feeds are a.csv and b.csv.
type book struct {
	*testing.T
	folder string
}

func newBook(t *testing.T, more string) *book {
	t.Parallel()
	b := &book{t, t.TempDir()}
	b.write("book.tieout.yaml", "key: id\nsources: {a: a.csv, b: b.csv}\n"+more)
	return b
}

func (b *book) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *book) path(name string) string { return filepath.Join(b.folder, name) }

func (b *book) write(name, text string) { b.must(os.WriteFile(b.path(name), []byte(text), 0o666)) }

// feed returns rows that no other seed shares, and that compress badly.
func feed(seed uint64, rows int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	text := []byte("id,amount,code\n")
	for i := range rows {
		text = fmt.Appendf(text, "%d,%d,X%x%x%x\n", i, i, random.Uint64(), random.Uint64(), random.Uint64())
	}
	return string(text)
}

func (b *book) deliver(seed uint64, rows int) {
	text := feed(seed, rows)
	b.write("a.csv", text)
	b.write("b.csv", text+"-1,0,only here\n")
}

func (b *book) command(args ...string) (*exec.Cmd, *bytes.Buffer) {
	command := exec.Command("tieout", args...)
	said := &bytes.Buffer{}
	command.Dir = b.folder
	command.Stdout = said
	command.Stderr = said
	return command, said
}

func (b *book) exits(status int, args ...string) string {
	b.Helper()
	command, said := b.command(args...)
	if got := exitStatus(command.Run()); got != status {
		b.Fatalf("tieout %s: exit status %d, want %d\n%s", args, got, status, said)
	}
	return said.String()
}

// recorded checks the history, and returns the numbers of its runs.
func (b *book) recorded() (numbers []string) {
	b.Helper()
	b.exits(0, "check", "book")
	var list struct{ Rows []struct{ Run string } }
	command, _ := b.command("history", "book", "--format", "json")
	command.Stdout = nil // to be read apart from the notes
	listed, err := command.Output()
	b.must(err)
	b.must(json.Unmarshal(listed, &list))
	for _, row := range list.Rows {
		numbers = append(numbers, row.Run)
	}
	return numbers
}

func (b *book) historySize() int64 {
	info, err := os.Stat(b.path(".tieout/book.history.db"))
	b.must(err)
	return info.Size()
}

func TestKilledRuns(t *testing.T) {
	const rows = 40_000 // more than SQLite's cache holds, so the file is written to before the commit
	t.Parallel()
	t.Run("one table", func(t *testing.T) {
		b := newBook(t, "")
		b.killRuns(func(seed uint64) { b.deliver(seed, rows) })
	})
	t.Run("many tables", func(t *testing.T) {
		const tables = store.PageTables + 1
		b := bookOfTables(t)
		b.killRuns(func(seed uint64) {
			for n := range tables {
				b.deliverTable(tableName(n), seed*tables+uint64(n), rows/tables)
			}
		})
		for _, number := range b.recorded() {
			count := fmt.Sprintf(`select count(*) from "tables@%s" where result = 'differ'`, number)
			if said := b.exits(0, "query", "book", count, "--format", "csv"); !strings.Contains(said, fmt.Sprint("\n", tables)) {
				t.Errorf("run %s is not whole: %s", number, said)
			}
		}
	})
}

// killRuns kills runs of ever new deliveries, and checks the history that they leave.
func (b *book) killRuns(deliver func(seed uint64)) {
	random := rand.New(rand.NewPCG(1, 2))
	// The moments of the kills spread around the time that a run takes, however fast the machine.
	wait := 20 * time.Millisecond
	killed, midWrite := 0, 0
	var finished []string
	for seed := uint64(0); killed < *kills; seed++ {
		deliver(seed)
		command, said := b.command("run", "book")
		b.must(command.Start())
		timer := time.AfterFunc(time.Duration((0.3+random.Float64())*float64(wait)), func() { _ = command.Process.Kill() })
		status := exitStatus(command.Wait())
		switch status {
		case 1:
			wait = wait * 3 / 4
		case -1:
			killed++
			wait = wait * 9 / 8
		default:
			b.Fatalf("exit status %d: %s", status, said)
		}
		timer.Stop()
		if found := regexp.MustCompile(`recorded run (\d+)`).FindStringSubmatch(said.String()); found != nil {
			finished = append(finished, found[1])
		}
		if _, err := os.Stat(b.path(".tieout/book.history.db-journal")); err == nil {
			midWrite++
		}
		if seed%2 == 0 { // otherwise the next run finds the debris
			b.exits(0, "check", "book")
		}
	}
	recorded := b.recorded()
	for _, number := range finished {
		if !slices.Contains(recorded, number) {
			b.Errorf("run %s finished, and is not among %v", number, recorded)
		}
	}
	b.Logf("%d killed, %d of them while writing; %d finished; %d recorded", killed, midWrite, len(finished), len(recorded))
}

func TestFullDisk(t *testing.T) {
	b := newBook(t, "")
	b.deliver(1, 1000)
	b.exits(1, "run", "book")
	b.deliver(2, 50_000)
	// sh counts in blocks of 512 bytes. The first limit stops the journal, and the second the rows.
	for _, blocks := range []int64{8, b.historySize()/512 + 1000} {
		command := exec.Command("sh", "-c", fmt.Sprintf("trap '' XFSZ; ulimit -f %d; exec tieout run book", blocks))
		command.Dir = b.folder
		said, err := command.CombinedOutput()
		if exitStatus(err) != 2 || !bytes.Contains(said, []byte("book.history.db: cannot use the history")) {
			t.Fatalf("%v: %s", err, said)
		}
		if got := b.recorded(); len(got) != 1 {
			t.Fatalf("the history has the runs %v", got)
		}
	}
	b.exits(1, "run", "book")
}

func TestRunsAtOnce(t *testing.T) {
	b := newBook(t, "")
	b.deliver(1, 20_000)
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			command, said := b.command("run", "book", "--as-of", fmt.Sprint("2027-01-0", i+1))
			err := command.Run()
			if exitStatus(err) != 1 {
				t.Error(said)
			}
		})
	}
	group.Wait()
	if got := b.recorded(); len(got) != 4 {
		t.Errorf("the history has the runs %v", got)
	}
	size := b.historySize()
	one := len(feed(1, 20_000))
	if size > int64(one) {
		t.Errorf("the same feeds four times take %d bytes, and one feed is %d", size, one)
	}
}

func (b *book) alter(statement string) {
	histories, _ := filepath.Glob(b.path(".tieout/*.history.db"))
	db, err := sql.Open("sqlite", histories[0])
	b.must(err)
	_, err = db.Exec(statement)
	b.must(err)
	b.must(db.Close())
}

func TestDamageIsNeverServed(t *testing.T) {
	const largest = "(SELECT id FROM blobs JOIN uses ON blob = id WHERE run = 1 ORDER BY length(data) DESC LIMIT 1)"
	for name, statement := range map[string]string{
		"a changed byte": "UPDATE blobs SET data = unhex(substr(hex(data), 1, 2000) || " +
			"iif(substr(hex(data), 2001, 1) = '0', '1', '0') || substr(hex(data), 2002)) WHERE id = " + largest,
		"a lost block": "DELETE FROM blobs WHERE id = " + largest,
		"another's rows": "UPDATE blobs SET data = (SELECT data FROM blobs WHERE id <> " + largest +
			" ORDER BY length(data) DESC) WHERE id = " + largest,
		"a summary": `DROP TRIGGER runs_never_change; ` +
			`UPDATE runs SET summary = replace(summary, '"Open":1', '"Open":0') WHERE id = 1`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(t, "")
			for day := range uint64(2) {
				b.deliver(day, 1000)
				b.exits(1, "run", "book", "--as-of", fmt.Sprint("2027-01-0", day+4))
			}
			b.alter(statement)
			for _, args := range [][]string{
				{"check", "book"},
				{"report", "book", "changes"},
				{"query", "book", `select * from "a@1", "b@1" limit 1`},
			} {
				if said := b.exits(2, args...); !strings.Contains(said, "damaged") {
					t.Errorf("tieout %s: %s", args, said)
				}
			}
			b.exits(1, "gate", "book", "--days", "1", "--as-of", "2027-01-04")
			b.exits(1, "review", "book")
			b.exits(1, "run", "book", "--as-of", "2027-01-06")
			b.exits(0, "prune", "book", "--run", "1")
			b.recorded()
		})
	}
}

func TestANewerHistoryIsRefused(t *testing.T) {
	b := newBook(t, "")
	b.deliver(1, 1)
	b.exits(1, "run", "book")
	b.alter("PRAGMA user_version = 99")
	for _, command := range []string{"run", "review", "gate", "check"} {
		if said := b.exits(2, command, "book"); !strings.Contains(said, "upgrade tieout") {
			t.Errorf("tieout %s: %s", command, said)
		}
	}
}

// TestOldHistories opens the history that each schema version wrote. A fixture is never written again.
func TestOldHistories(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/history/v*")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			b := &book{t, t.TempDir()}
			b.must(os.CopyFS(b.folder, os.DirFS(fixture)))
			b.must(os.Rename(b.path("state"), b.path(".tieout")))
			b.recorded()
			const releasedColumns = `run, date, last, id, kind, key, "column", state, since, outliers, missing_from, ` +
				"verdict, open, reason, author, a, b, c, d"
			for name, args := range map[string][]string{
				"differences.csv": {"query", "book", "select " + releasedColumns + " from differences"},
				"changes.csv":     {"report", "book", "changes"},
				"one-key.csv":     {"report", "book", "changes", "--key", "2"},
				"scorecard.csv":   {"report", "book", "scorecard"},
			} {
				want, err := os.ReadFile(b.path(name))
				if got := b.exits(0, append(args, "--format", "csv")...); err != nil || got != string(want) {
					t.Errorf("%s: %v\n%s", name, err, got)
				}
			}
			review := b.exits(1, "review", "book", "--format", "json")
			if !strings.Contains(review, `0.000"`) || !strings.Contains(review, "ticket-7") {
				t.Errorf("a number format or the evidence is lost:\n%s", review)
			}
		})
	}
}

func TestWatchRunsASlowDeliveryOnce(t *testing.T) {
	b := newBook(t, "reports: out/book-{date}.csv\nwatch: {settle: 1s, then: [sh, -c, 'echo $TIEOUT_RESULT >> called']}\n")
	text := feed(1, 1000)
	b.write("a.csv", text)
	command, log := b.command("watch", "book")
	b.must(command.Start())
	defer command.Process.Kill() //nolint:errcheck // it has ended, unless the test failed
	file, err := os.Create(b.path("b.csv"))
	b.must(err)
	// Every piece ends on a row, so each would pass for a whole feed. All take longer than the feed needs to settle.
	for piece := range slices.Chunk(strings.SplitAfter(text, "\n"), 34) {
		_, err = file.WriteString(strings.Join(piece, ""))
		b.must(err)
		time.Sleep(50 * time.Millisecond)
	}
	b.must(file.Close())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		state, _ := os.ReadFile(b.path(".tieout/book.watch.json"))
		if len(state) > 0 && !bytes.Contains(state, []byte("Started")) {
			break
		}
	}
	b.must(command.Process.Signal(syscall.SIGTERM))
	b.must(command.Wait())
	b.exits(0, "watch", "book", "--once")
	called, _ := os.ReadFile(b.path("called"))
	reports, _ := os.ReadDir(b.path("out"))
	runs := b.recorded()
	if len(runs) != 1 || len(reports) != 1 || string(called) != "match\n" || strings.Count(log.String(), "wrote ") != 1 {
		t.Errorf("runs %v, reports %v, command %q\n%s", runs, reports, called, log)
	}
}
