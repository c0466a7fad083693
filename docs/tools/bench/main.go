// Command bench times tieout on many kinds of job, through each of its interfaces,
// beside the fastest general tool that is installed. It prints a Markdown table.
//
//	go build . && go run ./docs/tools/bench [-rows N] [-runs N] ./tieout [WORKLOAD...]
//
// The name "features" stands for the workloads that have no peer. With -scale, it checks instead that
// every workload, rule and report takes about ten times as long for ten times the rows, within its memory:
//
//	go run ./docs/tools/bench -scale -rows 100000 ./tieout [WORKLOAD...]
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/creack/pty"
)

func main() {
	rows := flag.Int("rows", 1_000_000, "rows in each source")
	runs := flag.Int("runs", 3, "how often to time each command; the median counts")
	cache := flag.String("cache", filepath.Join(os.TempDir(), "tieout-bench"), "where generated files are kept")
	scale := flag.Bool("scale", false, "check how time and memory grow, up to ten times the rows")
	flag.Parse()
	log.SetFlags(0)
	binary, err := filepath.Abs(flag.Arg(0))
	if err != nil || flag.NArg() == 0 {
		log.Fatal("usage: bench [-rows N] [-runs N] [-scale] TIEOUT [WORKLOAD...]")
	}
	wanted := func(name string) bool { return flag.NArg() == 1 || slices.Contains(flag.Args()[1:], name) }
	if *scale {
		if err := checkScale(binary, *rows, wanted); err != nil {
			log.Fatal(err)
		}
		return
	}
	fmt.Println("| Workload | Rows | compare | run | Workbench | Peer | Peer / compare |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, w := range workloads(*rows) {
		if asFeature := w.peerless && wanted("features"); !asFeature && !wanted(w.name) {
			continue
		}
		b := bench{workload: w, binary: binary, runs: *runs, folder: filepath.Join(*cache, fmt.Sprint(w.name, "-", *rows))}
		if err := b.print(); err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
	}
}

type bench struct {
	workload
	binary, folder string
	runs           int
}

func (b *bench) print() error {
	if err := b.generate(b.folder); err != nil {
		return err
	}
	peerName, peer := b.peer()
	var times [4]time.Duration
	for i, once := range []func() (time.Duration, error){
		func() (time.Duration, error) { return b.tieout("compare") },
		func() (time.Duration, error) { return b.tieout("run") },
		b.workbench,
		func() (time.Duration, error) { return b.peerCount(peer) },
	} {
		var all []time.Duration
		for range b.runs {
			took, err := once()
			if err != nil {
				return err
			}
			all = append(all, took)
		}
		slices.Sort(all)
		times[i] = all[len(all)/2]
	}
	compare, run, workbench, peerTime := times[0], times[1], times[2], times[3]
	against := "not installed |"
	if b.peerless {
		against = "none |"
	} else if peerTime > 0 {
		against = fmt.Sprintf("%s %.3f s | %.1f", peerName, peerTime.Seconds(), float64(peerTime)/float64(compare))
	}
	fmt.Printf("| %s | %d | %.3f s | %.3f s | %.3f s | %s |\n",
		b.name, b.shape.rows, compare.Seconds(), run.Seconds(), workbench.Seconds(), against)
	return nil
}

// timed runs a command with its output going to a file, and returns that output.
func (b *bench) timed(args ...string) ([]byte, time.Duration, error) {
	path := filepath.Join(b.folder, "output")
	out, err := os.Create(path)
	if err != nil {
		return nil, 0, err
	}
	var stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Dir = b.folder
	command.Stdout = out
	command.Stderr = &stderr
	start := time.Now()
	err = command.Run()
	took := time.Since(start)
	closeErr := out.Close()
	text, readErr := os.ReadFile(path)
	if len(text) == 0 {
		return nil, 0, errors.Join(err, fmt.Errorf("%s printed nothing: %s", args[0], &stderr))
	}
	return text, took, errors.Join(readErr, closeErr)
}

func (b *bench) check(who string, different int) error {
	if want := b.shape.different(); different != want && !b.matched {
		return fmt.Errorf("%s counted %d differing cells, not %d", who, different, want)
	}
	return nil
}

// tieout times a command that writes the whole result. A run starts from an empty history.
func (b *bench) tieout(command string) (time.Duration, error) {
	if err := os.RemoveAll(filepath.Join(b.folder, ".tieout")); err != nil {
		return 0, err
	}
	outputs := []string{"--format", "json"}
	if b.report != "" {
		outputs = []string{"-o", "result.json", "-o", "report." + b.report}
	}
	text, took, err := b.timed(slices.Concat([]string{b.binary, command}, b.arguments(), outputs)...)
	if err == nil && b.report != "" {
		text, err = os.ReadFile(filepath.Join(b.folder, "result.json"))
	}
	if err != nil {
		return 0, err
	}
	var result struct{ Cells struct{ Different int } }
	if err := json.Unmarshal(text, &result); err != nil {
		return 0, err
	}
	return took, b.check("tieout", result.Cells.Different)
}

func (b *bench) peerCount(command []string) (time.Duration, error) {
	if b.peerless {
		return 0, nil
	}
	text, took, err := b.timed(command...)
	if errors.Is(err, exec.ErrNotFound) || err != nil && strings.Contains(err.Error(), "ModuleNotFoundError") {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	different, _ := strconv.Atoi(string(bytes.TrimSpace(text)))
	return took, b.check("the peer", different)
}

// workbench times how long the first frame with a result takes to appear.
func (b *bench) workbench() (time.Duration, error) {
	command := exec.Command(b.binary, b.arguments()...)
	command.Dir = b.folder
	command.Env = append(os.Environ(), "TERM=xterm-256color")
	start := time.Now()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		return 0, err
	}
	defer func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		_ = terminal.Close()
	}()
	var seen []byte
	buffer := make([]byte, 1<<16)
	for !bytes.Contains(seen, []byte("overall")) {
		n, err := terminal.Read(buffer)
		seen = append(seen, buffer[:n]...)
		if err != nil {
			return 0, fmt.Errorf("the workbench ended: %q", seen[max(0, len(seen)-300):])
		}
	}
	return time.Since(start), nil
}
