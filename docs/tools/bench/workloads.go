package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/internal/atomicfile"
)

// workload is one kind of job.
type workload struct {
	name  string
	shape shape
	files []file
	// key is given to tieout unless findKey is set. A peer always gets it.
	key     string
	findKey bool
	// rules apply to both sources, and job is added to the job's file.
	rules, job string
	// from is how DuckDB does what the rules do, given a source.
	from string
	// suppressed is how many differences have a suppression.
	suppressed int
	// settings say how both sources are read, and report is the format of one that is written too.
	settings, report string
	// inFolders makes each source a folder of tables, and matched has the rows matched without a key.
	inFolders, matched bool
	peerless           bool
	// source, if set, takes the place of a source's path in the job, given its number. It may name the further files.
	source  string
	further map[string]file
	// recorded has the check of scale make a run.
	recorded bool
}

func workloads(rows int) []workload {
	all := []workload{
		{name: "plain"},
		{name: "five-sources", files: slices.Repeat([]file{plainCSV}, 5)},
		{name: "30%-differ", shape: shape{changed: 300}},
		{
			name:  "composite-key",
			shape: shape{id: func(i int) string { return strconv.Itoa(500_000 + i/40) }},
			key:   "trade_id,book",
		},
		{
			name:  "text-key",
			shape: shape{id: func(i int) string { return fmt.Sprint("Fundo Ipê ", firms[i%2], " série ", i) }},
		},
		{name: "repeated-key", shape: shape{id: func(i int) string { return tradeID(i / 200) }}},
		{name: "found-key", findKey: true},
		{
			name:    "found-composite",
			shape:   shape{id: func(i int) string { return strconv.Itoa(500_000 + i/40) }},
			key:     "trade_id,book",
			findKey: true,
		},
		{name: "1000-columns", shape: shape{rows: rows / 50, extra: 1000 - len(columns)}},
		{name: "quoted-crlf", files: []file{quotedCSV, quotedCSV}},
		{name: "reordered", files: []file{plainCSV, reorderedCSV}},
		{name: "local-spellings", files: []file{plainCSV, localCSV}},
		{name: "csv-vs-xlsx", shape: shape{rows: rows / 4}, files: []file{plainCSV, workbook}},
		{name: "inline-xlsx", shape: shape{rows: rows / 4}, files: []file{workbook, workbook}},
		{name: "shared-xlsx", shape: shape{rows: rows / 4}, files: []file{sharedWorkbook, sharedWorkbook}},
		{name: "xls", shape: shape{rows: min(rows/16, 65_000), extra: 10}, files: []file{oldWorkbook, oldWorkbook}},
		{name: "xlsb", shape: shape{rows: rows * 3 / 10, extra: 10}, files: []file{binaryWorkbook, binaryWorkbook}},
		{name: "attribute-xml", shape: shape{rows: rows / 2}, files: []file{attributeXML, attributeXML}},
		{name: "gzip", files: []file{gzipCSV, gzipCSV}},
		{name: "json-lines", files: []file{jsonl, jsonl}},
		{name: "parquet", files: []file{parquet, parquet}},
		{name: "typed-parquet", files: []file{typedParquet, typedParquet}},
		{
			name: "rules",
			job:  "tables: {fx: fx.csv}\n",
			rules: `[{lookup: [{table: fx, match: {code: currency}, take: [rate]}]}, ` +
				`{set: {net_amount: "round(net_amount * rate, 2)", fee: fee + 1}}, {drop: [rate]}]`,
			from: `(SELECT t.* REPLACE (round(net_amount::DECIMAL(18,2) * rate::DECIMAL(9,4), 2) AS net_amount, ` +
				`fee + 1 AS fee) FROM %s t JOIN 'fx.csv' ON code = currency)`,
		},
		{
			name:  "verdicts",
			shape: shape{changed: 100},
			job: `verdicts: [{name: LATE, when: 'column == "status"'}, ` +
				`{name: ADDED, when: 'column == "quantity" && s1.quantity > s0.quantity'}]` + "\n",
		},
		{name: "suppressions", shape: shape{changed: 20}, suppressed: rows / 100},
	}
	return completed(append(all, features(rows)...), rows)
}

// completed fills in what workloads leave unsaid.
func completed(all []workload, rows int) []workload {
	for i := range all {
		w := &all[i]
		w.key = cmp.Or(w.key, "trade_id")
		w.from = cmp.Or(w.from, "%s")
		w.shape.rows = cmp.Or(w.shape.rows, rows)
		w.shape.changed = cmp.Or(w.shape.changed, 5)
		if w.shape.id == nil {
			w.shape.id = tradeID
		}
		if w.files == nil {
			w.files = []file{plainCSV, plainCSV}
		}
	}
	return all
}

const jobFile = "job.tieout.yaml"

const suppressionEntry = `  - key: {trade_id: %s}
    column: quantity
    values: {s0: %d, s1: %d}
    verdict: KNOWN
    reason: amended
`

func (w *workload) path(source int) string {
	if w.inFolders {
		return fmt.Sprint("s", source)
	}
	return fmt.Sprint("s", source, w.files[source].extension)
}

// arguments are those that every command is given.
func (w *workload) arguments() []string {
	if w.matched {
		return []string{jobFile, "--match"}
	}
	return []string{jobFile}
}

// generate writes the workload into a folder, unless it is there. The job is written last.
func (w *workload) generate(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, jobFile)); err == nil {
		return nil
	}
	for source, f := range w.files {
		for n := range max(1, w.shape.tables) {
			path := filepath.Join(folder, w.path(source))
			if w.inFolders {
				path = filepath.Join(path, fmt.Sprint("desk", n, f.extension))
			} else if n > 0 {
				break
			}
			if err := atomicfile.Write(path, func(out io.Writer) error { return f.write(out, w.shape, source) }); err != nil {
				return err
			}
		}
	}
	for name, f := range w.further {
		write := func(out io.Writer) error { return f.write(out, w.shape, 0) }
		if err := atomicfile.Write(filepath.Join(folder, name), write); err != nil {
			return err
		}
	}
	return w.writeJob(folder)
}

func (w *workload) writeJob(folder string) error {
	job := w.job + "sources:\n"
	if !w.findKey {
		job = "key: [" + w.key + "]\n" + job
	}
	for source := range w.files {
		from := "path: " + w.path(source)
		if w.source != "" {
			from = fmt.Sprintf(w.source, source)
		}
		job += fmt.Sprintf("  s%d:\n    %s\n    %s\n", source, from, w.settings)
		if w.rules != "" {
			job += "    rules: " + w.rules + "\n"
		}
	}
	var list strings.Builder
	list.WriteString("suppressions:\n")
	for row, n := 0, 0; n < w.suppressed && row < w.shape.rows; row++ {
		quantity := 1 + noise(row, 6, 100_000)
		if w.shape.differs(row) {
			fmt.Fprintf(&list, suppressionEntry, tradeID(row), quantity, quantity+100_000)
			n++
		}
	}
	rates := "code,rate\nUSD,1\nEUR,1.0842\nGBP,1.2711\nJPY,0.0067\nCHF,1.1308\nBRL,0.1789\n"
	for _, file := range [][2]string{{"fx.csv", rates}, {"job.suppressions.yaml", list.String()}, {jobFile, job}} {
		if err := os.WriteFile(filepath.Join(folder, file[0]), []byte(file[1]), 0o666); err != nil {
			return err
		}
	}
	return nil
}
