package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(data []byte) (*table.Table, error) {
	return Read(context.Background(), &input.File{Name: "a.parquet", Bytes: data}, nil)
}

// rowsOf returns each row's cells by name, as "type:text".
func rowsOf(t failer, data []byte) (rows []map[string]string) {
	t.Helper()
	all, err := read(data)
	must(t, err)
	var splitter table.Splitter
	must(t, all.Scan(context.Background(), 1, func(_, _ int, block *table.Block) error {
		for _, span := range block.Rows {
			row := map[string]string{}
			for i, cell := range splitter.Split(all.Parts[0].ProjectAll(), block.Row(span)) {
				row[all.Columns[i].Name] = fmt.Sprintf("%s:%s", cell.Type, cell.Bytes)
			}
			rows = append(rows, row)
			if block.Line+int(span.Line) != len(rows) {
				return fmt.Errorf("row %d has the line %d", len(rows), block.Line+int(span.Line))
			}
		}
		return nil
	}))
	return rows
}

func write[Row any](t failer, rows []Row, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	must(t, library.Write(&file, rows, options...))
	return file.Bytes()
}

func duckdbFile(t failer) []byte {
	data, err := os.ReadFile("testdata/duckdb.parquet")
	must(t, err)
	return data
}

// withFooter returns a file with its footer changed.
func withFooter(t failer, data []byte, change func(*metadata)) []byte {
	footer, err := readFooter(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	change(footer)
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), footer)
	must(t, err)
	return appendFooter(data, encoded)
}

func appendFooter(data, footer []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(slices.Concat(data, footer), uint32(len(footer))), magic...)
}

func TestTypes(t *testing.T) {
	want := map[string]string{
		"d32":                 "number:-4.20",
		"d64":                 "number:-0.000001",
		"d128":                "number:-12345678901234567890123456.0001",
		"u32":                 "number:4294967295",
		"u64":                 "number:18446744073709551615",
		"i8":                  "number:-5",
		"f32":                 "number:0.1",
		"f64":                 "text:NaN",
		"day":                 "date:1969-12-31",
		"forever":             "text:infinity",
		"clock":               "date:01:02:03.5",
		"ms":                  "date:1969-12-31T23:59:59.999",
		"ns":                  "date:2024-02-29T10:00:00.123456789",
		"instant":             "date:2024-02-29T04:15:00Z",
		"span":                "text:P1M2DT3.500S",
		"id":                  "text:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
		"choice":              "text:b",
		"doc":                 `text:{"a": 1}`,
		"bytes":               "text:ff00",
		"letters":             "text:abc",
		"flag":                "boolean:true",
		"nothing":             "untyped:",
		"issuer.name":         "text:Acme",
		"issuer.address.city": "text:Oslo",
		"gaps":                `list:["1",null,"3",null]`,
		"one":                 "number:7",
		"none":                "text:",
		"matrix":              `list:[["1","2"]]`,
		"ragged":              `list:[["1","2"],[],["3"]]`,
		"call.price":          "number:101.5",
		"call.days":           `list:["1","2"]`,
		"puts.price":          `list:[null,"2"]`,
		"puts.note":           `list:["a \"b\"",null]`,
		"tags.key":            `list:["x","y"]`,
		"tags.value":          `list:["1","2"]`,
	}
	if got := rowsOf(t, duckdbFile(t))[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	legacy := rowsOf(t, withFooter(t, duckdbFile(t), func(footer *metadata) {
		for i := range footer.Schema {
			footer.Schema[i].LogicalType = format.LogicalType{}
		}
	}))[0]
	for _, name := range []string{"d32", "d128", "u32", "u64", "day", "clock", "instant", "doc", "gaps", "tags.key"} {
		if legacy[name] != want[name] {
			t.Errorf("%s, by its converted type alone: got %s, want %s", name, legacy[name], want[name])
		}
	}
}

func TestRarerTypes(t *testing.T) {
	for _, c := range []struct {
		spell          spelling
		raw, want, why string
	}{
		{spellHalf, "\x66\x2e", "0.1", "exactly, it is 0.0999755859375"},
		{spellHalf, "\xff\xfb", "-65500", "the largest"},
		{spellHalf, "\x01\x00", "0.00000006", "the smallest"},
		{spellHalf, "\x00\x7c", "Infinity", "it is no number"},
		{
			spellInt96,
			"\x01\x00\x00\x00\x00\x00\x00\x00\x8b\x3d\x25\x00",
			"1969-12-31T00:00:00.000000001",
			"the day before the epoch",
		},
		{decimalSpelling(2, true), "\xff", "-0.01", "one byte has a sign too"},
		{decimalSpelling(0, true), "\x00\x80\x00\x00\x00\x00\x00\x00\x00", "9223372036854775808", "just past int64"},
		{decimalSpelling(-2, true), "\x05", "500", "a negative scale"},
		{spellDate, "\x00\x00\x30\x00", "10582-09-17", "a fifth digit"},
	} {
		if got, _ := c.spell(nil, []byte(c.raw)); string(got) != c.want {
			t.Errorf("%x: got %s, want %s: %s", c.raw, got, c.want, c.why)
		}
	}
}

type encodedRow struct {
	Plain    string  `parquet:"plain,plain"`
	Dict     *string `parquet:"dict,dict"`
	Lengths  string  `parquet:"lengths"`
	Prefixed string  `parquet:"prefixed,delta"`
	Delta32  int32   `parquet:"delta32,delta"`
	Delta64  int64   `parquet:"delta64,delta"`
	Split    float64 `parquet:"split,split"`
	Flag     bool    `parquet:"flag"`
	List     []int64 `parquet:"list,list"`
	Bare     []int64 `parquet:"bare"`
}

func (r encodedRow) cells() map[string]string {
	var items []string
	for _, item := range r.List {
		items = append(items, strconv.FormatInt(item, 10))
	}
	list := `list:["` + strings.Join(items, `","`) + `"]`
	dict := "untyped:"
	if len(items) == 0 {
		list = "text:"
	} else if len(items) == 1 {
		list = "number:" + items[0]
	}
	if r.Dict != nil {
		dict = "text:" + *r.Dict
	}
	return map[string]string{
		"plain":    "text:" + r.Plain,
		"dict":     dict,
		"lengths":  "text:" + r.Lengths,
		"prefixed": "text:" + r.Prefixed,
		"delta32":  fmt.Sprint("number:", r.Delta32),
		"delta64":  fmt.Sprint("number:", r.Delta64),
		"split":    fmt.Sprint("number:", r.Split),
		"flag":     fmt.Sprint("boolean:", r.Flag),
		"list":     list,
		"bare":     list,
	}
}

var encodedRows = rapid.Custom(func(t *rapid.T) encodedRow {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("abé")), 0, 6, -1)
	list := rapid.SliceOfN(rapid.Int64(), 0, 4).Draw(t, "list")
	return encodedRow{
		text.Draw(t, "plain"),
		rapid.Ptr(text, true).Draw(t, "dict"),
		text.Draw(t, "lengths"),
		text.Draw(t, "prefixed"),
		rapid.Int32().Draw(t, "32"),
		rapid.Int64().Draw(t, "64"),
		float64(rapid.Int16().Draw(t, "split")) / 7,
		rapid.Bool().Draw(t, "flag"),
		list,
		list,
	}
})

func TestEveryEncodingAndCodec(t *testing.T) {
	codecs := []compress.Codec{
		&library.Uncompressed,
		&library.Snappy,
		&library.Gzip,
		&library.Brotli,
		&library.Zstd,
		&library.Lz4Raw,
	}
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.SampledFrom([]int{0, 1, 9, 33, 200}).Draw(t, "count")
		rows := rapid.SliceOfN(encodedRows, count, count).Draw(t, "rows")
		got := rowsOf(t, write(
			t,
			rows,
			library.Compression(rapid.SampledFrom(codecs).Draw(t, "codec")),
			library.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "version")),
			library.PageBufferSize(rapid.SampledFrom([]int{200, 1 << 16}).Draw(t, "page")),
			library.MaxRowsPerRowGroup(rapid.Int64Range(20, 300).Draw(t, "group")),
		))
		if len(got) != len(rows) {
			t.Fatalf("got %d rows, want %d", len(got), len(rows))
		}
		for i, row := range rows {
			if !reflect.DeepEqual(got[i], row.cells()) {
				t.Fatalf("row %d: got %q, want %q", i+1, got[i], row.cells())
			}
		}
	})
}

func TestPagesAndTheirHeadersMayBeLong(t *testing.T) {
	type row struct {
		Text string `parquet:"text,plain"`
	}
	var rows []row
	for n := range 400 {
		size := n * n % 3001
		if n%100 == 50 {
			size = 200_000 // its page's header repeats it
		}
		rows = append(rows, row{strings.Repeat(string(rune('a'+n%26)), size+1)})
	}
	options := []library.WriterOption{
		library.Compression(&library.Uncompressed),
		library.PageBufferSize(5000),
		library.DataPageStatistics(true),
	}
	got := rowsOf(t, write(t, rows, options...))
	if len(got) != len(rows) {
		t.Fatalf("got %d rows, want %d", len(got), len(rows))
	}
	for i, want := range rows {
		if got[i]["text"] != "text:"+want.Text {
			t.Fatalf("row %d is %.20q, of %d bytes", i+1, got[i]["text"], len(got[i]["text"]))
		}
	}
}

func TestWhatArrowWrites(t *testing.T) {
	data, err := os.ReadFile("testdata/arrow.parquet")
	must(t, err)
	rows := rowsOf(t, data)
	for name, want := range map[string][2]string{
		"s":                 {"date:00:00:05", "text:-25:00:00"},
		"ms":                {"date:00:00:00.005", "date:00:00:05"},
		"leg.ns":            {"date:00:00:00.000000005", "untyped:"},
		"count":             {"number:5", "number:6"},
		"bytes":             {"text:ff", "text:6666"},
		"digits":            {"text:6666", "text:3130"},
		"padded":            {"text:7820", "text:78"},
		"words":             {"text:ash", "text:10"},
		"name":              {"text:", "untyped:"},
		"tags":              {`list:["",null]`, `list:[null]`},
		"rates.key":         {`list:[["a","b"],["c","d"]]`, `list:[["a","b"],["c","d"]]`},
		"rates.value.key":   {`list:[[["x","y"],"z"],[null,"w"]]`, `list:[[["x","y"],"z"],[null,"w"]]`},
		"rates.value.value": {`list:[[["1","2"],"3"],[null,"4"]]`, `list:[[["1","2"],"3"],[null,"4"]]`},
	} {
		if got := [2]string{rows[0][name], rows[1][name]}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestListsSayWhichLevelRepeats(t *testing.T) {
	type leg struct{ Flow []int64 }
	type trade struct{ Leg []leg }
	all, err := read(write(t, []trade{{[]leg{{[]int64{1, 2}}}}, {[]leg{{[]int64{1}}, {[]int64{2}}}}}))
	must(t, err)
	rows := nestedtest.Rows(all)
	if got := fmt.Sprint(rows[0].Cells[0].Format, rows[1].Cells[0].Format); got != "Leg.Flow[] Leg[].Flow" {
		t.Error(got)
	}
	if group := all.Columns[0].Group; group != "Leg" {
		t.Errorf("the column is in the group %q", group)
	}
}

func TestAKeyNeedsNoValue(t *testing.T) {
	data := withFooter(t, duckdbFile(t), func(f *metadata) { f.Properties = []property{{Key: "reviewed"}} })
	if len(rowsOf(t, data)) != 1 {
		t.Error("the row is missing")
	}
}

func TestOurOwnPanicIsNotDamage(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the panic was swallowed")
		}
	}()
	var none []error
	t.Error(guard(func() error { return none[len(t.Name())] }))
}

func TestDamageNeverPanics(t *testing.T) {
	arrow, err := os.ReadFile("testdata/arrow.parquet")
	must(t, err)
	rows := rapid.SliceOfN(encodedRows, 40, 40).Example(1)
	random := rand.New(rand.NewPCG(1, 2))
	for _, sound := range [][]byte{duckdbFile(t), arrow, write(t, rows)} {
		for range 1000 {
			data := slices.Clone(sound)
			data[random.IntN(len(data))] ^= byte(1 + random.IntN(255))
			if _, err := read(data); err != nil && !strings.HasPrefix(err.Error(), "a.parquet") {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	}
}

func TestHadoopLZ4(t *testing.T) {
	text := bytes.Repeat([]byte("bond"), 50)
	block := make([]byte, 300)
	n, err := lz4.CompressBlock(text, block, nil)
	must(t, err)
	framed := append([]byte{0, 0, 0, byte(len(text)), 0, 0, 0, byte(n)}, block[:n]...)
	for copies, page := range map[int][]byte{1: block[:n], 2: slices.Concat(framed, framed)} {
		got, err := (&column{codec: format.Lz4, unpacked: make([]byte, 400)}).unpack(page, copies*len(text))
		if err != nil || !bytes.Equal(got, bytes.Repeat(text, copies)) {
			t.Errorf("%d blocks: got %q, %v", copies, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	type named struct{ Name string }
	type indexed struct {
		Name string `parquet:",dict"`
	}
	sound := duckdbFile(t)
	changed := func(change func(*metadata)) []byte { return withFooter(t, sound, change) }
	for _, c := range []struct {
		why, want string
		data      []byte
	}{
		{"it is empty", "not a Parquet file", nil},
		{"its end is missing", "cut short", sound[:len(sound)-1]},
		{"its footer is encrypted", "encrypted", []byte("PARE\x00\x00\x00\x00PARE")},
		{
			"its columns are encrypted",
			"encrypted",
			changed(func(f *metadata) { f.Encryption.Value = &format.AesGcmV1{} }),
		},
		{"a list claims two billion items", "damaged", appendFooter([]byte(magic), []byte("\x29\xfc\xff\xff\xff\xff\x07"))},
		{"structures nest without end", "damaged", appendFooter([]byte(magic), bytes.Repeat([]byte{0xfc}, 8<<20))},
		{
			"it claims endless rows",
			"unpacks to more",
			changed(func(f *metadata) { f.RowGroups[0].NumRows = math.MaxInt64 }),
		},
		{
			"it claims a row too many",
			`:2: column "d32": the file is damaged`,
			changed(func(f *metadata) { f.NumRows, f.RowGroups[0].NumRows = 2, 2 }),
		},
		{"a row group is missing", "do not add up", changed(func(f *metadata) { f.NumRows = 2 })},
		{
			"LZO has no decoder",
			"snappy or zstd",
			changed(func(f *metadata) { f.RowGroups[0].Columns[0].Pages.Codec = format.LZO }),
		},
		{"a type cannot be stored so", "does not suit", changed(func(f *metadata) {
			f.Schema[1].LogicalType = format.LogicalType{}
			f.Schema[1].ConvertedType.V = deprecated.UTF8
		})},
		{
			"text is not UTF-8",
			`a.parquet:2: column "Name": the value is not valid UTF-8`,
			write(t, []indexed{{"a"}, {"\xff"}}),
		},
		{
			"a cell is too large",
			"larger than the limit",
			write(t, []named{{strings.Repeat("a", table.MaxCellBytes+1)}}, library.Compression(&library.Snappy)),
		},
	} {
		if _, err := read(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.why, err, c.want)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	data := duckdbFile(t)
	_, err := Read(ctx, &input.File{Bytes: data}, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead holds any bytes to an error that names the file, or to as many rows as the footer says.
func FuzzRead(f *testing.F) {
	f.Add(duckdbFile(f))
	f.Add(write(f, rapid.SliceOfN(encodedRows, 40, 40).Example(1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		all, err := read(data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.parquet") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		footer, err := readFooter(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		rows := 0
		must(t, all.Scan(t.Context(), 1, func(_, _ int, block *table.Block) error {
			rows += len(block.Rows)
			return nil
		}))
		if int64(rows) != footer.NumRows {
			t.Errorf("got %d of %d rows", rows, footer.NumRows)
		}
	})
}
