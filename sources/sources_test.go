package sources_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	check(w.Close())
	return out.String()
}

func zstandard(text string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil))
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		must(io.WriteString(must(w.Create(member[0])), member[1]))
	}
	check(w.Close())
	return out.String()
}

// workbook takes the names and rows of sheets in turn. A name in brackets is hidden.
func workbook(sheets ...string) string {
	book := excelize.NewFile()
	for sheet := range slices.Chunk(sheets, 2) {
		name := strings.Trim(sheet[0], "()")
		must(book.NewSheet(name))
		for i, line := range strings.Split(sheet[1], "\n") {
			row := strings.Split(line, ",")
			check(book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
		check(book.SetSheetVisible(name, name == sheet[0]))
	}
	return must(book.WriteToBuffer()).String()
}

func options(settings ...string) (o sources.Options) {
	for _, text := range settings {
		name, value, _ := strings.Cut(text, "=")
		check(sources.SettingNamed(name).Set(&o, value))
	}
	return o
}

// open takes the names and contents of files in turn.
func open(t *testing.T, o sources.Options, files ...string) (*sources.Opened, error) {
	folder := t.TempDir()
	var paths []string
	for file := range slices.Chunk(files, 2) {
		paths = append(paths, filepath.Join(folder, file[0]))
		check(os.MkdirAll(filepath.Dir(paths[len(paths)-1]), 0o700))
		check(os.WriteFile(paths[len(paths)-1], []byte(file[1]), 0o600))
	}
	return sources.Open(context.Background(), paths, o, nil)
}

// read returns the table in some files as text.
func read(t *testing.T, o sources.Options, files ...string) (string, error) {
	opened, err := open(t, o, files...)
	if err != nil {
		return "", err
	}
	defer func() { check(opened.Close()) }()
	text := strings.Join(opened.Names(), "|")
	err = opened.EachRow(context.Background(), func(_ table.Place, cells []table.Cell) error {
		separator := " / "
		for _, cell := range cells {
			text = text + separator + string(cell.Bytes)
			separator = "|"
		}
		return nil
	})
	return text, err
}

func TestOneTableInEveryWrapping(t *testing.T) {
	const csv = "id,name\n1,Zoë\n2,Søren\n"
	const xml = "<f><r><id>1</id><name>Zoë</name></r><r><id>2</id><name>Søren</name></r></f>"
	const json = `[{"id":1,"name":"Zoë"},{"id":2,"name":"Søren"}]`
	const lines = "{\"id\":1,\"name\":\"Zoë\"}\n{\"id\":2,\"name\":\"Søren\"}\n"
	latin := charmap.Windows1252.NewEncoder()
	utf16 := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()
	for _, c := range []struct {
		name, content string
		settings      []string
	}{
		{"a.csv.gz", gzipped(csv), nil},
		{"joined.csv.gz", gzipped(csv[:12]) + gzipped(csv[12:]), nil},
		{"a.zst", zstandard(lines), nil},
		{"a.zip", zipped("data/a.xml", xml, "README.txt", "hello", "__MACOSX/._a.xml", "x"), nil},
		{"a.zip", zipped("a.json.gz", gzipped(json)), nil},
		{
			"a.zip",
			zipped("1.csv", "id,name\n1,Zoë", "2.csv", "name;id\nSøren;2", "other.json", "[]"),
			[]string{"member=*.csv"},
		},
		{"a.zip", zipped("a.xlsx", workbook("Data", csv)), nil},
		{"a.xlsx.gz", gzipped(workbook("(Old)", "x\ny", "Data", "Report\n\n"+csv+"Total,2")), []string{"skip-footer=1"}},
		{"misnamed.csv", workbook("Notes", "hello", "Data", csv), []string{"sheet=data"}},
		{"no-extension", "\ufeff " + json, nil},
		{"no-extension", xml, nil},
		{"a.json", must(utf16.String(json)), nil},
		{"a.xml", must(utf16.String(`<?xml version="1.0" encoding="UTF-16"?>` + xml)), nil},
		{"a.xml", `<?xml version="1.0" encoding="utf-16"?>` + xml, nil},
		{"a.xml", must(latin.String(`<?xml version='1.0' encoding='ISO-8859-1'?>` + xml)), nil},
		{"a.txt", must(latin.String(csv)), []string{"encoding=windows-1252"}},
		{"a.xml", csv, []string{"input-format=csv"}},
		{
			"a.dat",
			"ID  NAME\r\n0001Zoë\r\n\r\n0002Søren\r\nTRAILER 2 RECORDS\r\n",
			[]string{"layout=id:4 (0 decimals)", "layout=name:5-9", "skip-footer=1"},
		},
	} {
		if got, err := read(t, options(c.settings...), c.name, c.content); err != nil || got != "id|name / 1|Zoë / 2|Søren" {
			t.Errorf("%s %q: got %q, error %v", c.name, c.settings, got, err)
		}
	}
}

func TestFilesUniteTheirColumnsByName(t *testing.T) {
	got, err := read(t, options(),
		"a.csv", "id,Unit Price\n1,5",
		"b.json", `[{"new":"x","unit_price":6,"ID":2}]`,
		"c.csv", "id\n3",
	)
	if want := "id|Unit Price|new / 1|5| / 2|6|x / 3||"; err != nil || got != want {
		t.Errorf("got %q, error %v", got, err)
	}
}

func TestTextThatOnlyLooksLikeMarkup(t *testing.T) {
	if got, err := read(t, options(), "a.txt", "<TICKER>,<DATE>\nX,1"); err != nil || got != "<TICKER>|<DATE> / X|1" {
		t.Errorf("got %q, error %v", got, err)
	}
}

func TestImpliedDecimals(t *testing.T) {
	got, err := read(t, options("layout=v:7 (2 decimals)"), "a.dat", "0012345\n000005-\n+000000\n")
	if want := "v / 123.45 / -0.05 / 0.00"; err != nil || got != want {
		t.Errorf("got %q, error %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	whole := gzipped("id\n" + strings.Repeat("12345\n", 1000))
	for _, c := range []struct {
		name, content, want string
		settings            []string
	}{
		{"a.gz", whole[:len(whole)-6], "a.gz: the compressed data is cut short or damaged", nil},
		{"a.zst", zstandard("id\n1\n")[:10], "cut short or damaged", nil},
		{"a.zip", zipped("a.csv", "id\n1")[:40], "cut short or damaged", nil},
		{"a.zip", zipped("a.csv", "id\n1", "b.csv", "code\n2"), "choose with --member", nil},
		{"a.zip", zipped("a.csv", "id\n1"), `did you mean "a.csv"`, []string{"member=b.csv"}},
		{"a.zip", zipped("a.csv", "id\n\"1"), "a.zip/a.csv:2: a quote opens", nil},
		{"a.gz", gzipped(gzipped(whole)), "compressed more than 2 times", nil},
		{"a.xlsx", workbook("Data", "id\n1"), `did you mean "Data"`, []string{"sheet=Date"}},
		{"a.xlsx", workbook("(Data)", "id\n1"), "only hidden sheets have data", nil},
		{"a.csv", "id\n\x81\x20\n", "a.csv:2: this is not text in the encoding given", []string{"encoding=shift_jis"}},
		{"a.csv", "\xff\xfea\x00\n\x001", "a.csv:2: this is not text in the encoding given", nil},
		{"a.dat", "12\n345\n", `a.dat:2: "5" stands after the layout's last position`, []string{"layout=id:2"}},
		{"a.dat", "1x\n", `a.dat:1: field "id": "1x" is not digits`, []string{"layout=id:2 (0 decimals)"}},
	} {
		_, err := read(t, options(c.settings...), c.name, c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
}

func TestUnpackingIsLimited(t *testing.T) {
	bomb := strings.Repeat(zstandard(strings.Repeat("0,0\n", 2<<20)), 40)
	_, err := read(t, options(), "a.csv.zst", bomb)
	if err == nil || !strings.Contains(err.Error(), "unpacks to more than") {
		t.Errorf("got %v", err)
	}
}

func TestFileChangedWhileBeingRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file change")
	}
	text := []byte("id,v\n" + strings.Repeat("1234567,abcdefgh\n", 200_000))
	for name, change := range map[string]func(path string) error{
		"truncated": func(path string) error { return os.Truncate(path, 1000) },
		"rewritten": func(path string) error { return os.WriteFile(path, append(bytes.ToUpper(text), "1,x"...), 0o600) },
		"removed":   os.Remove,
		"rewritten, with its time put back": func(path string) error {
			before := must(os.Stat(path)).ModTime()
			// File times are coarse, and a change within the same tick leaves no trace.
			for must(os.Stat(path)).ModTime().Equal(before) {
				check(os.WriteFile(path, bytes.ToUpper(text), 0o600))
			}
			return os.Chtimes(path, before, before)
		},
		"replaced": func(path string) error {
			check(os.WriteFile(path+".new", text, 0o600))
			return os.Rename(path+".new", path)
		},
	} {
		path := filepath.Join(t.TempDir(), "feed.csv")
		check(os.WriteFile(path, text, 0o600))
		opened := must(sources.Open(context.Background(), []string{path}, options(), nil))
		err := opened.EachRow(context.Background(), func(place table.Place, _ []table.Cell) error {
			if place.Line == 50_000 {
				return change(path)
			}
			return nil
		})
		if err == nil || !strings.Contains(err.Error(), "feed.csv: the file changed while it was being read") {
			t.Errorf("%s: got %v", name, err)
		}
		check(opened.Close())
	}
}
