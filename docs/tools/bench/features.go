package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/tieout-dev/tieout/compare/match/matchtest"
)

// features are the workloads that no general tool does as tieout does, so they have no peer.
func features(rows int) []workload {
	both := func(f file) []file { return []file{f, f} }
	quarter := shape{rows: rows / 4}
	var layout []string
	for _, column := range columns {
		layout = append(layout, fmt.Sprint(column, ": ", fixedField))
	}
	all := []workload{
		{name: "titles", files: both(titledCSV)},
		{name: "strict", job: "strict: true\n"},
		{name: "totals", report: "html"},
		{name: "outputs", shape: quarter, job: "outputs: [golden.csv]\n"},
		{name: "currencies", files: both(moneyCSV)},
		{
			name:     "zones-and-types",
			files:    both(zonedCSV),
			job:      "columns: {status: {type: boolean}, trade_date: {tolerance: 1ms}}\n",
			settings: "timezone: Asia/Tokyo",
		},
		{name: "repeating-groups", files: both(callsJSON), job: "groups: {call: {by: date}}\n"},
		{name: "json", shape: shape{rows: rows / 2}, files: both(arrayJSON)},
		{
			name:     "fixed-width",
			shape:    shape{rows: rows / 2},
			files:    both(fixedWidth),
			settings: "layout: {" + strings.Join(layout, ", ") + "}",
		},
		{name: "strict-xlsx", shape: quarter, files: both(workbook), job: "strict: true\n"},
		{name: "ods", shape: shape{rows: rows / 8}, files: both(ods)},
		{name: "flat-ods", shape: shape{rows: rows / 8}, files: both(flatODS)},
		{name: "spreadsheetml", shape: quarter, files: both(spreadsheetML)},
		{name: "html", shape: quarter, files: both(page)},
		{name: "mhtml", shape: quarter, files: both(archive)},
		{name: "camt", shape: quarter, files: both(camt), key: "reference"},
		{name: "mt940", shape: quarter, files: both(mt940), key: "reference"},
		{name: "bai2", shape: quarter, files: both(bai2), key: "reference"},
		{name: "ofx", shape: quarter, files: both(ofx), key: "reference"},
		{name: "200-files", shape: shape{rows: rows / 200, tables: 200}, inFolders: true},
		{name: "50-sheets", shape: shape{rows: rows / 200, tables: 50}, files: both(manySheets)},
		{name: "matching", shape: shape{rows: rows / 10}, files: both(cardBook), findKey: true, matched: true},
	}
	for i := range all {
		all[i].peerless = true
	}
	return all
}

// cardBook has a few lines for each of a shape's rows, and no key.
var cardBook = file{extension: ".csv", write: func(w io.Writer, s shape, source int) error {
	_, err := io.WriteString(w, matchtest.Cards(1, s.rows)[source].CSV())
	return err
}}
