package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/signature/signaturetest"
)

// desk is a folder with the job j, whose two sources differ in one cell.
type desk struct {
	*book
	maker, checker signaturetest.Key
}

func newDesk(t *testing.T, more string) *desk {
	d := &desk{book: &book{T: t, folder: t.TempDir()}, maker: signaturetest.NewKey(t), checker: signaturetest.NewKey(t)}
	d.write("a.csv", "id,v\n1,10\n2,20\n")
	d.write("b.csv", "id,v\n1,11\n2,20\n")
	more = strings.NewReplacer("MAKER", d.maker.Public, "CHECKER", d.checker.Public).Replace(more)
	d.write("j.tieout.yaml", "key: [id]\nsources: {a: a.csv, b: b.csv}\n"+more)
	return d
}

const withApprovers = "approvers: {maker: MAKER, checker: CHECKER}\n"

// says runs tieout, and checks its exit status and something that it prints.
func (d *desk) says(status int, want string, args ...string) {
	d.Helper()
	if said := d.exits(status, args...); !strings.Contains(said, want) {
		d.Errorf("%q does not say %q:\n%s", args, want, said)
	}
}

func (d *desk) sign() {
	d.Helper()
	d.exits(0, "sign", "prepare", "j", "--author", "maker", "--ssh-key", d.maker.File)
	d.exits(0, "sign", "review", "j", "1", "--author", "checker", "--ssh-key", d.checker.File)
}

// pack is the members of an evidence pack, by their names.
type pack map[string][]byte

func (d *desk) pack() pack {
	d.Helper()
	d.exits(0, "evidence", "j", "-o", "e.zip")
	return d.packed()
}

func (d *desk) packed() pack {
	d.Helper()
	archive, err := zip.OpenReader(d.path("e.zip"))
	d.must(err)
	defer archive.Close() //nolint:errcheck // nothing was written
	members := pack{}
	for _, file := range archive.File {
		contents, err := file.Open()
		d.must(err)
		members[file.Name], err = io.ReadAll(contents)
		d.must(err)
	}
	return members
}

func (p pack) replace(name, old, with string) {
	p[name] = bytes.Replace(p[name], []byte(old), []byte(with), 1)
}

// verifies writes a pack into an empty folder, checks the answer there, and that nothing else appears.
func (d *desk) verifies(p pack, status int, want string) {
	d.Helper()
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, contents := range p {
		member, err := archive.Create(name)
		d.must(err)
		_, err = member.Write(contents)
		d.must(err)
	}
	d.must(archive.Close())
	auditor := &book{T: d.T, folder: d.TempDir()}
	auditor.write("e.zip", zipped.String())
	command, said := auditor.command("verify", "e.zip")
	command.Env = append(command.Environ(), "TMPDIR="+auditor.folder)
	if got := exitStatus(command.Run()); got != status || !strings.Contains(said.String(), want) {
		d.Errorf("want status %d and %q, got %d:\n%s", status, want, got, said)
	}
	if left, _ := os.ReadDir(auditor.folder); len(left) != 1 {
		d.Errorf("verifying leaves %v", left)
	}
}

func TestApproversMustSign(t *testing.T) {
	d := newDesk(t, withApprovers)
	d.exits(1, "run", "j")
	d.says(2, "not among the job's approvers", "sign", "prepare", "j", "--author", "stranger")
	d.says(2, "does not list this key", "sign", "prepare", "j", "--author", "checker", "--ssh-key", d.maker.File)
	d.sign()
	d.says(0, "with the key SHA256:", "sign", "show", "j")
	p := d.pack()
	d.verifies(p, 0, "YES: 1 run repeats as recorded, with 1 difference open; prepared by maker and reviewed by checker")

	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		return
	}
	d.write("signers", string(p["signatures/allowed_signers"]))
	d.write("sig", string(p["signatures/reviewed.txt.sig"]))
	check := exec.Command("ssh-keygen", "-Y", "verify", "-n", "tieout-sign-off", "-I", "checker",
		"-f", d.path("signers"), "-s", d.path("sig"))
	check.Stdin = bytes.NewReader(p["signatures/reviewed.txt"])
	if said, err := check.CombinedOutput(); err != nil {
		t.Errorf("ssh-keygen says %s", said)
	}
}

func TestAChangedPackSaysNo(t *testing.T) {
	d := newDesk(t, withApprovers+"approval: required\n")
	d.exits(0, "suppress", "add", "j", "--column", "v", "--verdict", "KNOWN", "--reason", "x", "--author", "maker")
	d.exits(0, "submit", "j", "--all", "--author", "maker", "--ssh-key", d.maker.File)
	d.exits(0, "approve", "j", "--all", "--author", "checker", "--ssh-key", d.checker.File)
	d.exits(0, "run", "j", "--as-of", "2026-03-02")
	d.sign()
	d.says(0, "approved by checker", "sign", "show", "j")
	whole := d.pack()
	d.verifies(whole, 0, "YES")
	for name := range whole {
		changed, lacking := maps.Clone(whole), maps.Clone(whole)
		changed[name] = append([]byte("x"), whole[name]...)
		d.verifies(changed, 1, "NO")
		if delete(lacking, name); name != "pack.json" {
			d.verifies(lacking, 1, "NO")
		}
	}
	for want, change := range map[string]func(pack){
		"the signature is of something else": func(p pack) { p.replace("signed.json", `"clean"`, `"open"`) },
		"both prepared and reviewed it": func(p pack) {
			p.replace("pack.json", `"By": "checker"`, `"By": "maker"`)
		},
		"is not as it was signed": func(p pack) {
			p.replace("runs/2026-03-02/summary.json", `"Open":0`, `"Open":1`)
		},
		"is not the file that the run read":       func(p pack) { p.replace("runs/2026-03-02/inputs/b/b.csv", "11", "10") },
		`"../outside", which no run accounts for`: func(p pack) { p["../outside"] = []byte("x") },
	} {
		changed := maps.Clone(whole)
		change(changed)
		d.verifies(changed, 1, want)
	}
}

// reseal makes an unsigned pack of one run agree with itself again, as anyone can.
func (p pack) reseal(summary string) {
	digests := fmt.Sprintf("%x\n", sha256.Sum256(p[summary]))
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if strings.HasPrefix(name, "parts/") {
			digests += fmt.Sprintf("%x\n", sha256.Sum256(p[name]))
		}
	}
	seal := fmt.Appendf(nil, `"Seal": "%x"`, sha256.Sum256([]byte(digests)))
	p["signed.json"] = regexp.MustCompile(`"Seal": "\w+"`).ReplaceAll(p["signed.json"], seal)
}

func TestAMalformedPackGetsAnAnswer(t *testing.T) {
	const summary = "runs/2026-03-02/summary.json"
	d := newDesk(t, "")
	d.exits(1, "run", "j", "--as-of", "2026-03-02")
	d.exits(0, "evidence", "j", "--run", "1", "-o", "e.zip")
	whole := d.packed()
	var run map[string]any
	d.must(json.Unmarshal(whole[summary], &run))
	with := func(field string, value any) pack {
		changed, other := maps.Clone(whole), maps.Clone(run)
		other[field] = value
		changed[summary], _ = json.Marshal(other)
		changed.reseal(summary)
		return changed
	}
	d.verifies(with("Author", "anyone"), 0, "YES")
	for _, changed := range []pack{
		with("Result", run["Rulings"]),
		with("Rulings", run["Scores"]),
		with("Job", run["Result"]),
		with("Tables", map[string]any{"Count": 1 << 40}),
		with("Sources", nil),
	} {
		changed.replace("pack.json", "its files", "its kept rows")
		d.verifies(changed, 1, "NO")
	}
	for want, edit := range map[string][2]string{
		"has no clean run of that day": {`"Standing": "open"`, `"Standing": "clean"`},
		"its streak is broken":         {`"Job": "j",`, `"Job": "j", "Clean": 10, "Needed": 10,`},
	} {
		changed := maps.Clone(whole)
		changed.replace("signed.json", edit[0], edit[1])
		d.verifies(changed, 1, want)
	}
}

// Whoever writes a pack can say that a run is to be repeated from its files, whatever its job would then do.
func TestAPackRunsNothing(t *testing.T) {
	d := newDesk(t, "")
	d.exits(0, "golden", "j", "--into", "sqlite:own.db", "--table", "t")
	d.write("j.tieout.yaml", "key: [id]\nsources: {a: {path: own.db, query: select * from t}, b: b.csv}\n")
	d.exits(1, "run", "j", "--as-of", "2026-03-02")
	p := d.pack()
	p.replace("pack.json", "its kept rows", "its files")
	d.verifies(p, 1, "does not repeat")

	p.replace("signed.json", `"Job": "j"`, `"Job": "../j"`)
	d.verifies(p, 2, "cannot name a job")
}

func TestAPackHoldsNoSecretAndIsNoMoreReadable(t *testing.T) {
	d := newDesk(t, "tables: {unused: {url: 'postgres://me:hunter2@localhost/db', table: t}}\n"+
		"watch: {then: [notify, --token, hunter2]}\n")
	d.must(os.Chmod(d.path("b.csv"), 0o600))
	d.exits(1, "run", "j")
	d.must(os.Chmod(d.path("b.csv"), 0o644))
	d.write("e.zip", "an earlier one, which everyone can read")
	for name, contents := range d.pack() {
		if bytes.Contains(contents, []byte("hunter2")) {
			t.Errorf("%s has the password", name)
		}
	}
	if info, err := os.Stat(d.path("e.zip")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the pack of a private history is %v (%v)", info.Mode(), err)
	}
}

func TestDamageVoidsASignOff(t *testing.T) {
	for statement, want := range map[string]string{
		"UPDATE blobs SET data = x'00' WHERE id = 1":                 "is damaged",
		"DELETE FROM blobs WHERE id = 2":                             "is not as it was signed",
		"DELETE FROM runs":                                           "is gone",
		"DROP TRIGGER log_never_shrinks; DELETE FROM log WHERE id=1": "the log does not check",
	} {
		d := newDesk(t, "")
		d.exits(1, "run", "j")
		d.sign()
		d.alter(statement)
		d.says(1, want, "sign", "show", "j")
	}
}

var casesToRepeat = flag.String("repeat", "testdata/cases", "the folder of the cases that TestEveryCaseRepeats takes")

// Each case is recorded, and must then repeat from its files and from its rows.
func TestEveryCaseRepeats(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*casesToRepeat, "*", "*", "case.json"))
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			var c struct{ Args []string }
			d := &desk{book: &book{T: t, folder: t.TempDir()}}
			text, err := os.ReadFile(path)
			d.must(err)
			d.must(json.Unmarshal(text, &c))
			files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "[lr]*"))
			if len(files) != 2 {
				t.Skip("it is not of two files")
			}
			left, _ := filepath.Abs(files[0])
			right, _ := filepath.Abs(files[1])
			d.write("j.tieout.yaml", fmt.Sprintf("sources: {left: %q, right: %q}\n", left, right))
			run, _ := d.command(slices.Concat([]string{"run", "j"}, c.Args)...)
			if exitStatus(run.Run()) == 2 {
				return // it is a case of an error
			}
			d.says(0, "same    its files", "evidence", "j", "-o", "e.zip")
			d.says(0, "same    its kept rows", "evidence", "j", "-o", "e.zip", "--rows-only")
		})
	}
}
