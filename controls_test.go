//go:build unix

package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/signature/signaturetest"
)

func (b *book) read(name string) string {
	text, err := os.ReadFile(b.path(name))
	b.must(err)
	return string(text)
}

// says checks that a command exits with a status, and says something.
func (b *book) says(status int, want string, args ...string) {
	b.Helper()
	if said := b.exits(status, args...); !strings.Contains(said, want) {
		b.Errorf("tieout %s lacks %q:\n%s", args, want, said)
	}
}

// differing delivers feeds with so many differences, and returns their ids.
func (b *book) differing(n int) (ids []string) {
	left, right := "id,v\n", "id,v\n"
	for i := range n {
		left, right = left+fmt.Sprintln(i, ",5"), right+fmt.Sprintln(i, ",6")
	}
	b.write("a.csv", strings.ReplaceAll(left, " ", ""))
	b.write("b.csv", strings.ReplaceAll(right, " ", ""))
	result := b.exits(1, "compare", "book", "--format", "json")
	for _, found := range regexp.MustCompile(`\{"id": "(\w{16})"`).FindAllStringSubmatch(result, -1) {
		ids = append(ids, found[1])
	}
	return ids
}

func tagging(id, author string) []string {
	return []string{"suppress", "add", "book", id, "--verdict", "KNOWN", "--reason", "timing", "--author", author}
}

func TestOnlyAListedKeyApprovesAndOnlyWhatItSigned(t *testing.T) {
	checker, head, stranger := signaturetest.NewKey(t), signaturetest.NewKey(t), signaturetest.NewKey(t)
	maker := signaturetest.NewKey(t)
	roster := "approvers:\n  checker: " + checker.Public + "\n  head: " + head.Public + "\n  maker: " + maker.Public + "\n"
	submit := func(name, id, author string, key signaturetest.Key) []string {
		return []string{"submit", name, id, "--author", author, "--ssh-key", key.File}
	}
	b := newBook(t, roster)
	ids := b.differing(2)
	approve := func(id, name string, key signaturetest.Key) []string {
		return []string{"approve", "book", id, "--author", name, "--ssh-key", key.File}
	}
	b.exits(0, tagging(ids[0], "maker")...)
	b.exits(0, tagging(ids[1], "checker")...)
	b.exits(0, submit("book", ids[0], "maker", maker)...)
	b.exits(0, submit("book", ids[1], "checker", checker)...)
	b.says(2, "does not list this key", approve(ids[0], "checker", stranger)...)
	b.says(2, "not among the job's approvers", approve(ids[0], "stranger", stranger)...)
	b.says(2, "needs a second person", approve(ids[1], "checker", checker)...)
	b.says(2, "does not list this key", approve(ids[1], "head", checker)...)

	// The same list, approved where the job names another key, or has another name.
	waiting := b.read("book.suppressions.yaml")
	elsewhere := func(name, roster string, key signaturetest.Key) string {
		other := &book{t, t.TempDir()}
		other.write(name+".tieout.yaml", "key: id\nsources: {a: a.csv, b: b.csv}\n"+roster)
		other.write(name+".suppressions.yaml", waiting)
		other.exits(0, submit(name, ids[0], "maker", maker)...)
		other.exits(0, "approve", name, ids[0], "--author", "checker", "--ssh-key", key.File)
		submitted := regexp.MustCompile(`submitted: \{by: maker.*`)
		text := submitted.ReplaceAllLiteralString(other.read(name+".suppressions.yaml"), submitted.FindString(waiting))
		return strings.Replace(text, "job: "+name, "job: book", 1)
	}
	b.exits(0, approve(ids[0], "checker", checker)...)
	b.exits(0, approve(ids[1], "head", head)...)
	approved := b.read("book.suppressions.yaml")
	signatures := approvalSignatures(approved)
	b.write("book.suppressions.yaml", waiting)
	b.exits(0, approve(ids[1], "head", head)...)
	b.exits(0, approve(ids[0], "head", head)...)
	byHead := b.read("book.suppressions.yaml")
	ofFirst := approvalSignatures(byHead)[0]
	for _, c := range []struct{ list, why string }{
		{
			elsewhere("book", strings.Replace(roster, checker.Public, stranger.Public, 1), stranger),
			"a key that is not listed",
		},
		{elsewhere("other", roster, checker), "the signature is of something else"},
		{strings.Replace(byHead, ofFirst, signatures[1], 1), "the signature is of something else"},
		{strings.Replace(approved, "approved: {by: checker", "approved: {by: head", 1), "a key that is not listed"},
		{strings.Replace(approved, signatures[0], "", 1), "there is no signature"},
	} {
		b.write("book.suppressions.yaml", c.list)
		b.says(0, c.why, "approvals", "book")
		b.exits(1, "compare", "book")
	}
	b.write("book.suppressions.yaml", approved)
	b.says(0, `"signed": true`, "compare", "book", "--format", "json")
	b.verifyWithOpenSSH(4)

	// Nobody lists themselves, be it in the job alone or in its record too.
	usurped := strings.Replace(b.read("book.tieout.yaml"), head.Public, stranger.Public, 1)
	b.write("book.tieout.yaml", usurped)
	b.exits(0, submit("book", "job", "maker", maker)...)
	b.says(2, "does not list this key", approve("job", "head", stranger)...)
	b.write("book.approved.yaml", strings.Replace(b.read("book.approved.yaml"), head.Public, stranger.Public, 1))
	b.says(0, "does not follow from its copy", "approvals", "book")
	b.exits(0, submit("book", "job", "maker", maker)...)
	b.exits(0, approve("job", "checker", checker)...)
	b.says(1, "1 suppression waits", "compare", "book")
}

func approvalSignatures(list string) (signatures []string) {
	for _, found := range regexp.MustCompile(`approved: .*(, signature: [^}]+)`).FindAllStringSubmatch(list, -1) {
		signatures = append(signatures, found[1])
	}
	return signatures
}

func TestOneKeyDecidesNothingAlone(t *testing.T) {
	d := newDesk(t, withApprovers)
	approve := []string{"approve", "j", "--author", "checker", "--ssh-key", d.checker.File}
	submit := []string{"submit", "j", "--all", "--author", "checker", "--ssh-key", d.checker.File}
	tag := func(author, key string) string {
		t.Setenv("TIEOUT_SSH_KEY", key)
		d.write("j.suppressions.yaml", "suppressions: []")
		return d.exits(0, "suppress", "add", "j", "--column", "v", "--verdict", "KNOWN", "--reason", "x", "--author", author)
	}
	for _, alias := range []string{"maker", "someone"} {
		if said := tag(alias, d.checker.File); !strings.Contains(said, "this is not signed") {
			t.Errorf("tagging as %s says %s", alias, said)
		}
		id := regexp.MustCompile(`id: (\w+)`).FindStringSubmatch(d.read("j.suppressions.yaml"))[1]
		d.says(2, "no approver has signed as its preparer", append(approve, id)...)
		d.exits(0, submit...)
		d.says(2, "needs a second person", append(approve, id)...)
	}

	// A tag is signed as it is made, and an edit by hand undoes that.
	tag("maker", d.maker.File)
	signed := d.read("j.suppressions.yaml")
	d.write("j.suppressions.yaml", strings.Replace(signed, "KNOWN", "FINE", 1))
	d.says(0, "Nothing waits", append(approve, "--all")...)
	d.exits(1, "compare", "j")
	d.write("j.suppressions.yaml", signed)
	d.exits(0, append(approve, "--all")...)
	d.exits(0, "compare", "j")
	d.write(
		"j.suppressions.yaml",
		regexp.MustCompile(` +submitted: .*\n`).ReplaceAllString(d.read("j.suppressions.yaml"), ""),
	)
	d.exits(1, "compare", "j")

	d.write("j.tieout.yaml", d.read("j.tieout.yaml")+"ignore: [v]\n")
	d.says(2, "does not list this key", "submit", "j", "job", "--author", "maker", "--ssh-key", d.checker.File)
	d.exits(0, submit...)
	d.says(2, "needs a second person", append(approve, "job")...)

	newDesk(t, "approvers: {checker: CHECKER}").says(2, "it takes two approvers", "compare", "j")
}

// verifyWithOpenSSH checks the job's signatures as an auditor would.
func (b *book) verifyWithOpenSSH(want int) {
	b.exits(0, "approvals", "book", "--signatures", "proofs")
	statements, _ := filepath.Glob(b.path("proofs/*.txt"))
	if len(statements) != want {
		b.Fatalf("the statements are %q", statements)
	}
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		return
	}
	for _, path := range statements {
		text := b.read("proofs/" + filepath.Base(path))
		verify := exec.Command("ssh-keygen", "-Y", "verify", "-n", "tieout-approval", "-f", b.path("proofs/allowed_signers"),
			"-I", strings.Split(text, `"`)[1], "-s", path+".sig")
		verify.Stdin = strings.NewReader(text)
		if said, err := verify.CombinedOutput(); err != nil {
			b.Errorf("%s: %s", text, said)
		}
	}
}

func TestPeopleTaggingAndApprovingAtOnceLoseNothing(t *testing.T) {
	const each = 6
	b := newBook(t, "approval: required\n")
	ids := b.differing(3 * each)
	var group sync.WaitGroup
	for n := range 3 {
		group.Go(func() {
			for _, id := range ids[n*each : (n+1)*each] {
				approving := []string{"approve", "book", id, "--author", fmt.Sprint("checker", n)}
				for _, args := range [][]string{tagging(id, fmt.Sprint("maker", n)), approving} {
					if command, said := b.command(args...); command.Run() != nil {
						t.Error(said)
					}
				}
			}
		})
	}
	group.Go(func() {
		for range each {
			if command, said := b.command("run", "book"); exitStatus(command.Run()) == 2 {
				t.Error(said)
			}
		}
	})
	group.Wait()
	b.says(0, fmt.Sprint(3*each, " approved, 0 waiting"), "compare", "book")
	var log struct {
		Rows []struct {
			Action string
			ByHand string `json:"by_hand"`
		}
	}
	b.must(json.Unmarshal([]byte(b.exits(0, "log", "book", "--format", "json")), &log))
	counts := map[string]int{}
	for _, row := range log.Rows {
		counts[row.Action+" "+row.ByHand]++
	}
	const want = "map[approve false:18 found false:2 run false:6 tag false:18]"
	if fmt.Sprint(counts) != want {
		t.Errorf("the log has %v", counts)
	}
}

func TestCheckAndLogFindAnEntryThatWasChangedOrRemoved(t *testing.T) {
	for statement, want := range map[string]string{
		"UPDATE log SET entry = replace(entry, 'maker', 'other')": "entry 2 of the log is not as it was written",
		"DELETE FROM log WHERE id = 2":                            "entry 2 of the log is missing",
		"DELETE FROM log WHERE id = 3":                            "entry 3 of the log is missing",
	} {
		t.Run(statement, func(t *testing.T) {
			b := newBook(t, "")
			b.exits(0, tagging(b.differing(1)[0], "maker")...)
			b.exits(0, "run", "book")
			b.alter("DROP TRIGGER log_never_changes; DROP TRIGGER log_never_shrinks; " + statement)
			b.says(2, want, "check", "book")
			b.says(2, want, "log", "book")
		})
	}
}

func TestTheLogIsNoMoreReadableThanWhatItRepeats(t *testing.T) {
	for _, private := range []string{"book.tieout.yaml", "book.choices.yaml", "a.csv"} {
		t.Run(private, func(t *testing.T) {
			b := newBook(t, "")
			id := b.differing(1)[0]
			b.write("book.choices.yaml", "")
			b.must(os.Chmod(b.path(private), 0o600))
			b.exits(0, tagging(id, "maker")...)
			info, err := os.Stat(b.path(".tieout/book.history.db"))
			if err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("the history is %v (%v)", info, err)
			}
		})
	}
}

func TestAFolderThatCannotBeWrittenIsStillRead(t *testing.T) {
	b := newBook(t, "approval: required\n")
	b.differing(1)
	// A dead link in the folder's place stops even the superuser.
	b.must(os.RemoveAll(b.path(".tieout")))
	b.must(os.Remove(b.path("book.approved.yaml")))
	b.must(os.Symlink("nowhere", b.path(".tieout")))
	b.write("book.suppressions.yaml", "suppressions: [{scope: pattern, column: v, verdict: KNOWN, reason: by hand}]")
	b.says(1, "1 suppression waits", "compare", "book")
	b.says(0, "what has no number is not in the log yet", "log", "book")
	b.says(0, "by hand", "log", "book")
	b.must(os.Remove(b.path(".tieout")))
	b.write(".tieout", "")
	b.says(1, "1 suppression waits", "compare", "book")
}

// The first edit of a released job migrates its history.
func TestAKilledMigrationLosesNothing(t *testing.T) {
	const fixture = "testdata/released/v1"
	answers := func(b *book) (all string) {
		for _, args := range []string{"history book", "report book changes", "suppress list book --as-of 2027-01-04"} {
			all += b.exits(0, strings.Fields(args+" --format csv")...)
		}
		all += b.exits(1, "golden", "book", "--explain", "--as-of", "2027-01-04", "--format", "csv")
		return all
	}
	want := answers(releasedBook(t, fixture))
	random := rand.New(rand.NewPCG(3, 4))
	interrupted := 0
	for try := 0; interrupted < 4 && try < 40; try++ {
		b := releasedBook(t, fixture)
		command, _ := b.command("log", "book")
		b.must(command.Start())
		ended := make(chan error, 1)
		go func() { ended <- command.Wait() }()
		journal := b.path(".tieout/book.history.db-journal")
		for len(ended) == 0 && !exists(journal) {
			time.Sleep(20 * time.Microsecond)
		}
		time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
		_ = command.Process.Kill() // it may have ended
		<-ended
		if exists(journal) {
			interrupted++
		}
		b.exits(0, "check", "book")
		b.says(0, "found", "log", "book")
		b.says(0, "3 entries", "check", "book")
		if got := answers(b); got != want || b.schemaVersion() != 5 {
			t.Fatalf("version %d answers\n%s\nand did\n%s", b.schemaVersion(), got, want)
		}
	}
	t.Logf("%d were killed while writing", interrupted)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (b *book) schemaVersion() (version int) {
	db, err := sql.Open("sqlite", b.path(".tieout/book.history.db"))
	b.must(err)
	b.must(db.QueryRow("PRAGMA user_version").Scan(&version))
	b.must(db.Close())
	return version
}
