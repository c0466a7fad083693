//go:build !windows

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/docs/tools/screenshot/terminal"
)

// session is the built program in a terminal.
type session struct {
	*testing.T
	terminal *terminal.Terminal
}

func startIn(t *testing.T, folder string, args ...string) session {
	t.Helper()
	command := exec.Command("tieout", args...)
	command.Dir = folder
	started, err := terminal.Start(command, 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.Close)
	return session{t, started}
}

func (s session) press(keys string) session {
	s.Helper()
	if err := s.terminal.Type(keys); err != nil {
		s.Fatal(err)
	}
	return s
}

func (s session) shows(text string) session {
	s.Helper()
	if err := s.terminal.Await(text); err != nil {
		s.Fatal(err)
	}
	return s
}

// query matches what asks a terminal for its colours, cursor, attributes, modes or version.
var query = regexp.MustCompile(`\x1b\][\d;]+\?|\x1b\[[?>=]?[\d;]*(n|c|\$p)|\x1b\[>\d*q|\x1b\[\?u|\x1bP[+$]q`)

// ends checks the exit status, that the terminal is as it was, and that it was asked nothing.
func (s session) ends(status int) {
	s.Helper()
	ending := s.terminal.Wait()
	if ending.Status != status {
		s.Errorf("exit status %d, want %d", ending.Status, status)
	}
	if len(ending.Faults) > 0 {
		s.Errorf("the terminal is not restored: %s", strings.Join(ending.Faults, "; "))
	}
	if asked := query.FindString(ending.Output); asked != "" {
		s.Errorf("the terminal was asked %q; one that never answers would stall the command", asked)
	}
	if strings.Contains(ending.Output, "\x1b]0;") {
		s.Error("an escape sequence in the data reached the terminal")
	}
}

const ours = "id,amount,note\n1,10.00,\x1b]0;title\a\n2,20.00,\n"

// pair writes a.csv, and b.csv with another amount, to a folder.
func pair(t *testing.T, folder, amount string) string {
	t.Helper()
	for name, text := range map[string]string{"a.csv": ours, "b.csv": strings.Replace(ours, "10.00", amount, 1)} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestReviewInATerminal(t *testing.T) {
	t.Parallel()
	folder := pair(t, t.TempDir(), "10.01")
	review := func() session { return startIn(t, folder, "a.csv", "b.csv") }

	s := review().shows("1 amount 10.00 10.01").
		press("t").shows("Covers 1 difference").
		press("rounds up\r").shows("Nothing is open")
	s.press("e").shows("Export").
		press("out.csv\r").shows("Exported out.csv").
		press("q").shows("0 open, 1 explained").
		ends(0)
	report, err := os.ReadFile(filepath.Join(folder, "out.csv"))
	if err != nil || !strings.Contains(string(report), "rounds up") {
		t.Errorf("the export lacks the reason: %q, %v", report, err)
	}

	review().shows("Nothing is open").shows("1 explained").press("q").ends(0)

	pair(t, folder, "10.02")
	review().shows("↺ 1 amount 10.00 10.02").shows("Values changed; was KNOWN: rounds up").press("q").ends(1)
}

func TestAWaitingCommandTellsWhatItDoesAndCanBeInterrupted(t *testing.T) {
	t.Parallel()
	folder := pair(t, t.TempDir(), "10.01")
	if err := syscall.Mkfifo(filepath.Join(folder, "silent.csv"), 0o666); err != nil {
		t.Fatal(err)
	}
	startIn(t, folder, "read", "silent.csv").shows("reading: ").press("\x03").shows("tieout: interrupted")
	startIn(t, folder, "compare", "a.csv", "silent.csv").shows("comparing: ").press("\x03").shows("tieout: interrupted")
}

func TestStartScreenInATerminal(t *testing.T) {
	t.Parallel()
	folder := pair(t, t.TempDir(), "10.01")
	startIn(t, folder).shows("What should tie out?").press("\x1b").ends(0)
	startIn(t, folder).shows("b.csv").
		press("a.csv\rb.csv\r\r").shows("Keep it, or try another").
		press("\r").shows("1 amount 10.00 10.01").
		press("\x03").ends(1)
}

func TestCommandsAskTheTerminalNothing(t *testing.T) {
	t.Parallel()
	folder := pair(t, t.TempDir(), "10.01")
	startIn(t, folder, "compare", "a.csv", "b.csv").shows("10.01").ends(1)
	startIn(t, folder, "read", "a.csv").shows("20.00").ends(0)
	startIn(t, folder, "--version").shows("tieout version").ends(0)
}

func TestAJobOpensOnItsLatestFiles(t *testing.T) {
	t.Parallel()
	folder := pair(t, t.TempDir(), "10.01")
	day := time.Now().AddDate(0, 0, -3).Format(time.DateOnly)
	job := []byte("sources: {a: a.csv, b: 'b-{date}.csv'}")
	err := errors.Join(
		os.Rename(filepath.Join(folder, "b.csv"), filepath.Join(folder, "b-"+day+".csv")),
		os.WriteFile(filepath.Join(folder, "j.tieout.yaml"), job, 0o666),
	)
	if err != nil {
		t.Fatal(err)
	}
	startIn(t, folder, "j").shows(day + ", the latest day").press("q").ends(1)
	startIn(t, folder, "compare", "j").shows("there is no file").ends(2)
}
