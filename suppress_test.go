package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tieout-dev/tieout/suppress"
)

// differingFiles writes a.csv and b.csv with n differences in a new folder, and returns their ids.
func differingFiles(t *testing.T, n int) (folder string, ids []string) {
	folder = t.TempDir()
	for _, name := range []string{"a", "b"} {
		text := "id,v\n"
		for i := range n {
			text += fmt.Sprintf("%d,%s\n", i, name)
		}
		if err := os.WriteFile(filepath.Join(folder, name+".csv"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	out, _ := tieoutIn(folder, "compare", "a.csv", "b.csv", "--format", "json").Output() // it exits 1
	var result struct{ Differences []struct{ ID string } }
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatal(err)
	}
	for _, d := range result.Differences {
		ids = append(ids, d.ID)
	}
	return folder, ids
}

func tieoutIn(folder string, args ...string) *exec.Cmd {
	command := exec.Command("tieout", args...)
	command.Dir = folder
	return command
}

func adding(folder, id string) *exec.Cmd {
	return tieoutIn(folder, "suppress", "add", "a.csv", "b.csv", id, "--verdict", "KNOWN", "--reason", "why")
}

func filesIn(folder string) string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

const tidyFolder = ".tieout a-vs-b.suppressions.yaml a-vs-b.tieout.yaml a.csv b.csv"

// The first twenty also race to save the job.
func TestTwentyProcessesLoseNoSuppression(t *testing.T) {
	t.Parallel()
	folder, ids := differingFiles(t, 40)
	for round := range 2 {
		var group sync.WaitGroup
		for _, id := range ids[20*round:][:20] {
			group.Go(func() {
				if out, err := adding(folder, id).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
		}
		group.Wait()
		entries, err := suppress.List.Load(filepath.Join(folder, "a-vs-b.suppressions.yaml"))
		if err != nil || len(entries) != 20*(round+1) || filesIn(folder) != tidyFolder {
			t.Fatalf("round %d left %d entries in %s (%v)", round, len(entries), filesIn(folder), err)
		}
	}
}

func TestAKilledSaveLeavesTheOldListOrTheNew(t *testing.T) {
	t.Parallel()
	const attempts = 30
	folder, ids := differingFiles(t, attempts+2)
	// A long reason keeps the draft there long enough to be seen.
	reason := strings.Repeat("why ", 5000)
	first := tieoutIn(folder, "suppress", "add", "a.csv", "b.csv", ids[0], "--verdict", "KNOWN", "--reason", reason)
	if out, err := first.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	path := filepath.Join(folder, "a-vs-b.suppressions.yaml")
	for _, id := range ids[1 : 1+attempts] {
		before, _ := os.ReadFile(path)
		killWhen(t, adding(folder, id), func() bool { return filesIn(folder) != tidyFolder })
		after, _ := os.ReadFile(path)
		entries, err := suppress.List.Load(path)
		isOld := bytes.Equal(before, after)
		isNew := len(entries) == bytes.Count(before, []byte("- id:"))+1 && bytes.Contains(after, []byte(id))
		if err != nil || !isOld && !isNew {
			t.Fatalf("the list is neither the old nor the new (%v):\n%s", err, after)
		}
		if filesIn(folder) == tidyFolder {
			continue
		}
		if out, err := adding(folder, ids[attempts+1]).CombinedOutput(); err != nil || filesIn(folder) != tidyFolder {
			t.Fatalf("the next save left %s (%v): %s", filesIn(folder), err, out)
		}
		return
	}
	t.Skip("every save was over before it could be killed")
}

// killWhen runs a command, and kills it as soon as a condition holds.
func killWhen(t *testing.T, command *exec.Cmd, holds func() bool) {
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	for len(done) == 0 && !holds() {
		continue
	}
	_ = command.Process.Kill() // it may have ended
	<-done
}
