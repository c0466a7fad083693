package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed peer.py
var pythonPeer string

// peer returns the command by which the fastest general tool counts a workload's differing cells.
func (w *workload) peer() (name string, command []string) {
	if slices.ContainsFunc(w.files, func(f file) bool { return f.sql == "" }) {
		name = "polars"
		if w.files[0].extension == ".xml" {
			name = "lxml"
		}
		return name, []string{"python3", "-c", pythonPeer, w.path(0), w.path(1), w.key}
	}
	return "DuckDB", []string{"duckdb", "-csv", "-noheader", "-c", "SET preserve_insertion_order = false; " + w.query()}
}

func (w *workload) query() string {
	key := strings.Split(w.key, ",")
	source := func(s int) string { return fmt.Sprintf(w.from, fmt.Sprintf(w.files[s].sql, w.path(s))) }
	if w.shape.id(0) == w.shape.id(1) && len(key) == 1 {
		// SQL cannot pair the rows of a repeated key; it can only find those with no twin.
		return fmt.Sprintf("SELECT count(*) FROM (FROM %s EXCEPT ALL FROM %s)", source(0), source(1))
	}
	from := source(0) + " s0"
	for s := 1; s < len(w.files); s++ {
		var on []string
		for _, column := range key {
			on = append(on, fmt.Sprintf("s0.%s = s%d.%[1]s", column, s))
		}
		from += fmt.Sprintf(" FULL JOIN %s s%d ON %s", source(s), s, strings.Join(on, " AND "))
	}
	var differing []string
	for _, column := range w.shape.header() {
		if slices.Contains(key, column) {
			continue
		}
		var tests []string
		for s := 1; s < len(w.files); s++ {
			tests = append(tests, fmt.Sprintf("s0.%s IS DISTINCT FROM s%d.%[1]s", column, s))
		}
		if tests != nil {
			differing = append(differing, "count_if("+strings.Join(tests, " OR ")+")")
		}
	}
	return fmt.Sprintf("SELECT list_sum([%s]) FROM %s", strings.Join(differing, ", "), from)
}
