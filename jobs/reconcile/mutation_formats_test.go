package reconcile_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/job"
)

// format writes feeds in one way.
type format struct {
	// reader is the name of its input format, if it has one of its own.
	reader, extension string
	holds             part
	write             func(f *feed, path string)
	settings          []job.Setting
	// key is the column that holds the ids, if it is not called id.
	key string
}

const grid = hasAbove | hasTrailer | hasHeader

var formats = map[string]format{
	"CSV":        {reader: "csv", extension: "csv", holds: grid, write: inFile(delimited(','))},
	"semicolons": {extension: "csv", holds: grid, write: inFile(delimited(';'))},
	"TSV":        {extension: "tsv", holds: grid, write: inFile(delimited('\t'))},
	"gzip":       {extension: "csv.gz", holds: grid, write: inFile(gzipped)},
	"zip":        {extension: "zip", holds: grid, write: inFile(zipped)},
	"fixed width": {
		reader:    "fixed",
		extension: "dat",
		holds:     hasTrailer,
		write:     inFile(fixedWidth),
		settings:  layoutOf("id", "name", "amount", "day", "code"),
	},
	"a sheet":    {reader: "xlsx", extension: "xlsx", holds: grid | hasFormulas, write: workbook(false)},
	"two sheets": {extension: "xlsx", holds: grid | hasFormulas | hasOtherSheet, write: workbook(true)},
	"XML": {
		reader:    "xml",
		extension: "xml",
		holds:     hasHeader | hasEnvelope | hasLists | hasSides,
		write:     inFile(asXML),
	},
	"JSON": {
		reader:    "json",
		extension: "json",
		holds:     hasHeader | hasEnvelope | hasLists | hasSides,
		write:     inFile(asJSON),
	},
	"JSON Lines": {
		reader:    "jsonl",
		extension: "jsonl",
		holds:     hasHeader | hasLists | hasSides,
		write:     inFile(asJSONLines),
	},
	"Parquet": {reader: "parquet", extension: "parquet", holds: hasLists, write: inFile(asParquet)},
	"SQLite": {
		extension: "db",
		holds:     hasHeader,
		write:     asSQLite,
		settings:  []job.Setting{{Name: "table", Value: "t"}},
	},
}

func check(err error) { must(0, err) }

func inFile(write func(*feed, io.Writer)) func(*feed, string) {
	return func(f *feed, path string) {
		var text bytes.Buffer
		write(f, &text)
		check(os.WriteFile(path, text.Bytes(), 0o666))
	}
}

func (f *feed) lines() [][]string {
	return slices.Concat(f.above, [][]string{f.header}, f.rows, [][]string{f.trailer})
}

func delimited(separator rune) func(*feed, io.Writer) {
	return func(f *feed, w io.Writer) {
		writer := csv.NewWriter(w)
		writer.Comma = separator
		check(writer.WriteAll(f.lines()))
	}
}

func gzipped(f *feed, w io.Writer) {
	packer := gzip.NewWriter(w)
	delimited(',')(f, packer)
	check(packer.Close())
}

func zipped(f *feed, w io.Writer) {
	archive := zip.NewWriter(w)
	delimited(',')(f, must(archive.Create("feed.csv")))
	check(archive.Close())
}

func layoutOf(names ...string) []job.Setting {
	var settings []job.Setting
	for _, name := range names {
		settings = append(settings, job.Setting{Name: "layout", Value: name + ":16"})
	}
	return settings
}

func fixedWidth(f *feed, w io.Writer) {
	for _, line := range slices.Concat(f.rows, [][]string{f.trailer}) {
		for _, cell := range line {
			fmt.Fprintf(w, "%-16s", cell)
		}
		fmt.Fprintln(w)
	}
}

func workbook(twoSheets bool) func(*feed, string) {
	return func(f *feed, path string) {
		book := excelize.NewFile()
		fill := func(sheet string, lines [][]string) {
			for y, line := range lines {
				for x, text := range line {
					cell := must(excelize.CoordinatesToCellName(x+1, y+1))
					if amount, err := strconv.ParseFloat(text, 64); err == nil && x == amountColumn {
						check(book.SetCellFloat(sheet, cell, amount, -1, 64))
					} else if text != "" {
						check(book.SetCellStr(sheet, cell, text))
					}
				}
			}
		}
		fill("Sheet1", f.lines())
		headerRow := len(f.above) + 1
		check(book.SetCellStr("Sheet1", fmt.Sprint("F", headerRow), "gross"))
		for row := range f.rows {
			check(book.SetCellFormula("Sheet1", fmt.Sprint("F", headerRow+1+row), f.formulas[row]))
		}
		if twoSheets {
			must(book.NewSheet("More"))
			fill("More", f.otherSheet)
			check(book.SetSheetVisible("More", false))
		}
		check(book.SaveAs(path))
	}
}

func asXML(f *feed, w io.Writer) {
	fmt.Fprint(w, "<feed><header>")
	for _, pair := range f.envelope {
		fmt.Fprintf(w, "<%s>%s</%[1]s>", pair[0], pair[1])
	}
	fmt.Fprint(w, "</header>")
	for r, row := range f.rows {
		fmt.Fprintf(w, `<row %s="%s">`, f.header[0], row[0])
		for c := 1; c < len(row); c++ {
			fmt.Fprintf(w, "<%s>%s</%[1]s>", f.header[c], row[c])
		}
		for _, item := range f.lists[r] {
			fmt.Fprintf(w, "<item>%s</item>", item)
		}
		fmt.Fprintf(w, "<side><%s/></side></row>", f.sides[r])
	}
	fmt.Fprint(w, "</feed>")
}

func (f *feed) items(row int) []*string {
	var items []*string
	for _, item := range f.lists[row] {
		if item == "" {
			items = append(items, nil)
		} else {
			items = append(items, &item)
		}
	}
	return items
}

func (f *feed) objects() []map[string]any {
	var objects []map[string]any
	for r, row := range f.rows {
		object := map[string]any{"items": f.items(r), "side": map[string]any{f.sides[r]: struct{}{}}}
		for c, text := range row {
			object[f.header[c]] = text
			if c == amountColumn && json.Valid([]byte(text)) {
				object[f.header[c]] = json.Number(text)
			}
		}
		objects = append(objects, object)
	}
	return objects
}

func asJSON(f *feed, w io.Writer) {
	header := map[string]string{}
	for _, pair := range f.envelope {
		header[pair[0]] = pair[1]
	}
	check(json.NewEncoder(w).Encode(map[string]any{"header": header, "rows": f.objects()}))
}

func asJSONLines(f *feed, w io.Writer) {
	for _, object := range f.objects() {
		check(json.NewEncoder(w).Encode(object))
	}
}

func asParquet(f *feed, w io.Writer) {
	type item struct{ Value *string }
	type record struct {
		ID, Name, Day, Code string
		Amount              *float64
		Items               []item
	}
	var records []record
	for r, row := range f.rows {
		next := record{ID: row[idColumn], Name: row[nameColumn], Day: row[dayColumn], Code: row[codeColumn]}
		if amount, err := strconv.ParseFloat(row[amountColumn], 64); err == nil {
			next.Amount = &amount
		}
		for _, value := range f.items(r) {
			next.Items = append(next.Items, item{value})
		}
		records = append(records, next)
	}
	check(parquet.Write(w, records))
}

func asSQLite(f *feed, path string) {
	db := must(sql.Open("sqlite", path+"?_pragma=synchronous(0)"))
	h := f.header
	must(
		db.Exec(fmt.Sprintf("create table t (%s text, %s text, %s numeric, %s text, %s text)", h[0], h[1], h[2], h[3], h[4])),
	)
	for _, row := range f.rows {
		must(db.Exec("insert into t values (?, ?, ?, ?, ?)", row[0], row[1], row[2], row[3], row[4]))
	}
	check(db.Close())
}
