package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/reports"
)

const (
	budget    = "128MiB"
	memoryCap = "--data=268435456"
	// Ten times the rows may take mostRatio times as long, since past the budget they go through temporary files.
	mostRatio = 20
)

// everyRule has a use of each rule, by name.
var everyRule = [][2]string{
	{"rename", "{rename: {note: remark}}"},
	{"drop", "{drop: [note]}"},
	{"select", "{select: [trade_id, quantity]}"},
	{"where", "{where: fee > 10}"},
	{"keys", "{keys: {table: large, match: {trade_id: trade_id}}}"},
	{"set", "{set: {fee: fee * 2}}"},
	{"fill_down", "{fill_down: [note]}"},
	{"decode", "{decode: {column: currency, map: {USD: U, EUR: E, GBP: G, JPY: J, CHF: C, BRL: B}}}"},
	{"emit", `{emit: [{book: book}, {trade_id: 'replace(trade_id, "T", "C")'}]}`},
	{"explode", `{set: {part: 'split(trade_date, "-")'}}, {explode: {columns: part, index: n}}, {where: n == 1}`},
	{"unpivot", "{select: [trade_id, fee, price]}, {unpivot: {keep: [trade_id], name: field, value: amount}}"},
	{"group", "{group: {by: [trade_id], sum: [quantity, fee], count: trades}}"},
	{"distinct", "{distinct: [trade_id]}"},
	{"lookup", "{lookup: {table: large, match: {trade_id: trade_id}, take: {first_fee: fee}}}"},
	{"reject", "{when: fee < 100, reject: the fee is too low}"},
	{"abort", "{when: fee < 0, abort: a fee is negative}"},
}

var (
	desksCSV = file{write: lines(true, func(w *bufio.Writer, header, row []string) {
		desk := "desk"
		if &row[0] != &header[0] {
			desk += row[4]
		}
		w.WriteString(row[0] + "," + desk + "\n")
	})}

	copyingStylesheet = file{write: func(w io.Writer, _ shape, _ int) error {
		_, err := io.WriteString(w, `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">`+
			`<xsl:template match="rows"><rows><xsl:apply-templates select="row"/></rows></xsl:template>`+
			`<xsl:template match="row"><xsl:copy-of select="."/></xsl:template></xsl:stylesheet>`)
		return err
	}}
)

// scaled returns every workload, one for each rule and for each format of report, and some that strain memory.
func scaled(rows int) []workload {
	var more []workload
	for _, rule := range everyRule {
		more = append(more, workload{name: "rule-" + rule[0], rules: "[" + rule[1] + "]", job: "tables: {large: s0.csv}\n"})
	}
	for _, format := range reports.Formats.Names() {
		more = append(more, workload{name: "report-" + format, shape: shape{changed: 300}, report: format})
	}
	desks := map[string]file{"desks.csv": desksCSV}
	more = append(more,
		workload{name: "join", source: "path: [s%d.csv, desks.csv]", settings: "join: [trade_id]", further: desks},
		workload{
			name:    "merge",
			job:     "tables: {t0: s0.csv, t1: s1.csv, desks: desks.csv}\n",
			source:  "merge: {prefer: [t%d, desks]}",
			further: desks,
		},
		workload{
			name:    "xslt",
			shape:   shape{rows: rows / 4},
			rules:   "[{xslt: copy.xsl}]",
			further: map[string]file{"copy.xsl": copyingStylesheet},
		},
		workload{name: "long-list", shape: shape{changed: 300}, suppressed: rows / 5},
		workload{name: "all-differ-recorded", shape: shape{changed: 1000}, recorded: true},
	)
	return append(workloads(rows), completed(more, rows)...)
}

// cost is what one command took.
type cost struct {
	cpu time.Duration
	// peak is in KiB, and leaves out mapped files, which the system takes back at will.
	peak int
}

// checkScale compares at a size and at ten times that, under a cap on memory of twice the budget. It needs Linux.
func checkScale(binary string, rows int, wanted func(name string) bool) error {
	folder, err := os.MkdirTemp("", "tieout-scale")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	fmt.Println("| Workload | Rows | CPU | At ten times | Ratio | Peak memory |\n|---|--:|--:|--:|--:|--:|")
	var failures []error
	small, large := scaled(rows), scaled(10*rows)
	for i, w := range small {
		if !wanted(w.name) {
			continue
		}
		usual, errUsual := w.capped(binary, filepath.Join(folder, "usual"))
		tenfold, errTenfold := large[i].capped(binary, filepath.Join(folder, "tenfold"))
		if err := cmp.Or(errUsual, errTenfold); err != nil {
			fmt.Printf("| %s | %d | failed | | | |\n", w.name, w.shape.rows)
			failures = append(failures, fmt.Errorf("%s: %w", w.name, err))
			continue
		}
		ratio := float64(tenfold.cpu) / float64(usual.cpu)
		fmt.Printf("| %s | %d | %.2f s | %.2f s | %.1f | %d MiB |\n",
			w.name, w.shape.rows, usual.cpu.Seconds(), tenfold.cpu.Seconds(), ratio, tenfold.peak>>10)
		if ratio > mostRatio {
			failures = append(failures, fmt.Errorf("%s: ten times the rows took %.0f times as long", w.name, ratio))
		}
	}
	return errors.Join(failures...)
}

// prepare writes the workload in the place of the one before it. Rules share their sources, and so do reports.
func (w *workload) prepare(folder string) error {
	family, _, _ := strings.Cut(w.name, "-")
	mark := filepath.Join(folder, family)
	if _, err := os.Stat(mark); err == nil && slices.Contains([]string{"rule", "report"}, family) {
		return w.writeJob(folder)
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := w.generate(folder); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o666)
}

func (w *workload) capped(binary, folder string) (cost, error) {
	if err := w.prepare(folder); err != nil {
		return cost{}, err
	}
	name := "compare"
	if w.recorded {
		name = "run"
	}
	args := []string{memoryCap, binary, name, "--memory", budget, "--format", cmp.Or(w.report, "json")}
	command := exec.Command("prlimit", append(args, w.arguments()...)...)
	command.Dir = folder
	var stderr bytes.Buffer
	command.Stderr = &stderr
	if err := command.Start(); err != nil {
		return cost{}, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	peak := 0
	for {
		select {
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, ownMemory(command.Process.Pid))
		case err := <-ended:
			state := command.ProcessState
			if code := state.ExitCode(); code != 0 && code != 1 {
				return cost{}, fmt.Errorf("%w: %.300s", err, &stderr)
			}
			return cost{state.UserTime() + state.SystemTime(), peak}, nil
		}
	}
}

// ownMemory is 0 for a process that has ended.
func ownMemory(pid int) (kibibytes int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, figure, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(figure, &kibibytes)
	return kibibytes
}
