package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/output"
)

// file is a way to save a source, and the SQL by which DuckDB reads it, given its name.
type file struct {
	extension string
	write     func(w io.Writer, s shape, source int) error
	sql       string
}

// These options measure faster than DuckDB's defaults.
const readCSV = `read_csv('%s', header=true, sample_size=2048, buffer_size=4000000`

var (
	plainCSV = file{".csv", as(output.CSV), readCSV + `, delim=',', quote='"')`}
	jsonl    = file{".jsonl", as(output.JSONLines), `read_json('%s', format='newline_delimited')`}
	parquet  = file{".parquet", as(output.Parquet), `read_parquet('%s')`}
	// Where tieout's writer has text without dictionaries, typedParquet is as a database exports it.
	typedParquet = file{".parquet", writeTypedParquet, parquet.sql}
	// The workbooks of tieout's writer have inline strings.
	workbook = file{extension: ".xlsx", write: as(output.XLSX)}

	gzipCSV = file{".csv.gz", func(w io.Writer, s shape, source int) error {
		packed := gzip.NewWriter(w)
		err := plainCSV.write(packed, s, source)
		return errors.Join(err, packed.Close())
	}, plainCSV.sql}

	quotedCSV = file{".csv", lines(true, func(w *bufio.Writer, _, row []string) {
		for c, text := range row {
			if c > 0 {
				w.WriteByte(',')
			}
			w.WriteString(`"` + strings.ReplaceAll(text, `"`, `""`) + `"`)
		}
		w.WriteString("\r\n")
	}), plainCSV.sql}

	localCSV = file{".csv", lines(true, func(w *bufio.Writer, header, row []string) {
		if isHeader := &row[0] == &header[0]; !isHeader {
			row[1] = row[1][8:] + "." + row[1][5:7] + "." + row[1][:4]
			for c := 7; c <= 9; c++ {
				row[c] = strings.Replace(row[c], ".", ",", 1)
			}
		}
		w.WriteString(strings.Join(row, ";") + "\n")
	}), readCSV + `, delim=';', quote='', decimal_separator=',', dateformat='%%d.%%m.%%Y')`}

	// reorderedCSV has its columns the other way round, and a further zero after its amounts.
	reorderedCSV = file{".csv", lines(true, func(w *bufio.Writer, header, row []string) {
		isHeader := &row[0] == &header[0]
		for c, text := range slices.Backward(row) {
			if 7 <= c && c <= 9 && !isHeader {
				text += "0"
			}
			if strings.Contains(text, ",") {
				text = `"` + text + `"`
			}
			w.WriteString(text)
			if c > 0 {
				w.WriteByte(',')
			}
		}
		w.WriteByte('\n')
	}), plainCSV.sql}

	attributeXML = framed(".xml", "<feed>\n", lines(false, func(w *bufio.Writer, header, row []string) {
		w.WriteString("<trade")
		for c, text := range row {
			w.WriteString(" " + header[c] + `="` + html.EscapeString(text) + `"`)
		}
		w.WriteString("/>\n")
	}), "</feed>\n")
)

func as(format output.Format) func(io.Writer, shape, int) error {
	return func(w io.Writer, s shape, source int) error {
		return output.WriteTable(context.Background(), w, format, s.table(source), output.Options{Raw: true})
	}
}

func lines(withHeader bool, line func(w *bufio.Writer, header, row []string)) func(io.Writer, shape, int) error {
	return func(w io.Writer, s shape, source int) error {
		return output.Buffered(w, func(w *bufio.Writer) error {
			header := s.header()
			if withHeader {
				line(w, header, header)
			}
			return s.each(source, func(row []string) error {
				line(w, header, row)
				return nil
			})
		})
	}
}
