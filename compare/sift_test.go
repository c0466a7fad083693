package compare_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/input"
	"github.com/tieout-dev/tieout/sources/parquet"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// stored is a sort of Parquet column.
type stored struct {
	nodes []library.Node // that a source may choose from
	// usual is different for each number, and odd are values that try the comparison.
	usual func(n int) any
	odd   []any
}

func texts(all ...string) (values []any) {
	for _, text := range all {
		values = append(values, text)
	}
	return values
}

func storedSorts(r *rand.Rand) []stored {
	text := []library.Node{library.String()}
	whole := func(n int) any { return int64(n) }
	format := func(layout string) func(int) any { return func(n int) any { return fmt.Sprintf(layout, n) } }
	nodes := func(all ...library.Node) []library.Node { return all }
	return []stored{
		{text, format("key%05d"), texts("key00001 ", "KEY00002", "", " ", "é", "e\u0301", "a\r\nb", "a\nb", "4.00123E+15")},
		{text, format("%d"), texts("1.0", "01", " 2", "3e0", "", "1,000", "2024-01-01")},
		{text, format("ü%d" + strings.Repeat("x", 130)), texts(pick(r, families...)...)},
		{text, format("w%d"), texts(pick(r, families...)...)},
		{nodes(library.Int(64), library.Int(64), library.Int(32)), whole, []any{int64(0), int64(-1), int64(1)}},
		{
			nodes(library.Decimal(2, 18, library.Int64Type), library.Decimal(2, 18, library.FixedLenByteArrayType(8)),
				library.Decimal(2, 18, library.Int64Type), library.Decimal(3, 18, library.Int64Type)),
			whole, []any{int64(0), int64(-5), int64(10)},
		},
		{nodes(library.Date()), whole, []any{int64(math.MaxInt32), int64(-800_000), int64(3_000_000), int64(1)}},
		{nodes(library.Timestamp(library.Microsecond)), whole, []any{int64(math.MaxInt64), int64(-1)}},
		{
			nodes(library.Leaf(library.DoubleType), library.Leaf(library.DoubleType), library.Leaf(library.FloatType)),
			func(n int) any { return float64(n) / 4 },
			[]any{math.NaN(), math.Inf(-1), 0.0, math.Copysign(0, -1), 0.26},
		},
		{nodes(library.Leaf(library.BooleanType)), func(n int) any { return n%2 == 0 }, []any{true, false}},
		{nodes(library.List(library.Int(64))), func(n int) any { return []int{n, 1} }, []any{[]int{1}, []int{1, 2, 3}}},
	}
}

// drawnFiles are sources that are mostly the same, in files that are written in different ways.
type drawnFiles struct {
	files   [][][]byte // by source and part
	options compare.Options
	nulls   table.Nulls
}

func drawFiles(t *testing.T, r *rand.Rand) drawnFiles {
	all := storedSorts(r)
	sorts := make([]stored, 3+r.IntN(3))
	distinct, oddity := make([]int, len(sorts)), make([]int, len(sorts))
	for c := range sorts {
		sorts[c] = pick(r, all...)
		distinct[c] = pick(r, 3, 50, 100_000)
		oddity[c] = pick(r, 20, 2000, 1_000_000, 1_000_000)
	}
	sorts[0], distinct[0] = pick(r, all[:9]...), 100_000
	odd := func(c int) any { return pick(r, append(slices.Clone(sorts[c].odd), nil)...) }
	rows := make([][]any, 4200+r.IntN(500))
	empty := r.IntN(4*len(sorts)) + 1
	for i := range rows {
		for c, sort := range sorts {
			value := sort.usual(i % distinct[c])
			if r.IntN(oddity[c]) == 0 {
				value = odd(c)
			}
			if c == empty {
				value = nil
			}
			rows[i] = append(rows[i], value)
		}
	}
	drawn := drawnFiles{options: drawSiftOptions(t, r)}
	if r.IntN(8) == 0 {
		drawn.nulls = table.NullsOf([]string{"0", "1"})
	}
	for range pick(r, 2, 2, 3) {
		own := slices.Clone(rows)
		for range pick(r, 0, 5, 40) {
			i, c := r.IntN(len(own)), r.IntN(len(sorts))
			changed := slices.Clone(own[i])
			changed[c] = odd(c)
			switch r.IntN(5) {
			case 0:
				own = slices.Delete(own, i, i+1)
			case 1:
				own = append(own, pick(r, own[i], changed))
			default:
				own[i] = changed
			}
		}
		if r.IntN(2) == 0 {
			r.Shuffle(len(own), func(a, b int) { own[a], own[b] = own[b], own[a] })
		}
		width := len(sorts) - pick(r, 0, 0, 0, 0, 1)
		var parts [][]byte
		for part := range slices.Chunk(own, pick(r, len(own), len(own), 4150)) {
			parts = append(parts, writeParquet(t, r, sorts[:width], part))
		}
		drawn.files = append(drawn.files, parts)
	}
	return drawn
}

func drawSiftOptions(t *testing.T, r *rand.Rand) compare.Options {
	options := compare.Options{Key: pick(r, []string{"c0"}, []string{"c0"}, []string{"c1", "c0"}, nil)}
	options.Totals = r.IntN(4) == 0
	options.Strict = r.IntN(6) == 0
	switch r.IntN(10) {
	case 0, 1:
		options.Ignore = []string{"c2"}
	case 2:
		options.Columns = []compare.ColumnOptions{{Name: "c0", FoldCase: true}}
	case 3:
		options.Columns = []compare.ColumnOptions{{Name: "c0", Text: true}}
	case 4:
		options.Tolerance = tolerance(t, pick(r, "0.5", "5%"))
	}
	return options
}

func writeParquet(t *testing.T, r *rand.Rand, sorts []stored, rows [][]any) []byte {
	group := library.Group{}
	for c, sort := range sorts {
		node := pick(r, sort.nodes...)
		if node.Leaf() && node.Type().Kind() != library.Boolean && r.IntN(3) > 0 {
			node = library.Encoded(node, &library.RLEDictionary)
		}
		// The fields are in the order of their names, of which case is no part to a comparison.
		group[fmt.Sprint(pick(r, "c", "c", "c", "C"), c)] = library.Optional(node)
	}
	schema := library.NewSchema("rows", group)
	var file bytes.Buffer
	writer := library.NewWriter(&file, schema,
		library.Compression(pick[compress.Codec](r, &library.Uncompressed, &library.Snappy)),
		library.MaxRowsPerRowGroup(pick[int64](r, 999, 3000, 10_000)),
		library.PageBufferSize(pick(r, 700, 1<<16)),
		library.DictionaryMaxBytes(pick[int64](r, 0, 0, 2000)),
		library.DataPageVersion(pick(r, 1, 2)))
	for _, row := range rows {
		var values library.Row
		for at, field := range schema.Fields() {
			values = appendValue(values, field, at, row[field.Name()[1]-'0'])
		}
		if _, err := writer.WriteRows([]library.Row{values}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func appendValue(row library.Row, node library.Node, column int, value any) library.Row {
	switch v := value.(type) {
	case nil:
		return append(row, library.NullValue().Level(0, 0, column))
	case []int:
		for i, item := range v {
			row = append(row, library.Int64Value(int64(item)).Level(min(i, 1), 2, column))
		}
		return row
	case int64:
		if node.Type().Kind() == library.Int32 {
			value = int32(v)
		} else if node.Type().Kind() == library.FixedLenByteArray {
			value = [8]byte(binary.BigEndian.AppendUint64(nil, uint64(v)))
		}
	case float64:
		if node.Type().Kind() == library.Float {
			value = float32(v)
		}
	}
	return append(row, library.ValueOf(value).Level(0, 1, column))
}

// outcome returns all that comparing the files gives, and whether that left rows of them unread.
func (d drawnFiles) outcome(t *testing.T, deferred bool) (text string, sifted bool) {
	ctx := context.Background()
	var sources []compare.Source
	for s, parts := range d.files {
		all := &table.Table{KeepsNull: true}
		for p, data := range parts {
			file := &input.File{Name: fmt.Sprint(s, "-", p), Bytes: data}
			part, err := parquet.Defer(ctx, file, nil)
			if !deferred {
				part, err = parquet.Read(ctx, file, nil)
			}
			if err != nil {
				return err.Error(), false
			}
			all.Unite(part)
		}
		defer all.Close() //nolint:errcheck // nothing was written
		if err := all.AssumeTypes(ctx); err != nil {
			t.Fatal(err)
		}
		for c := range all.Columns {
			all.Columns[c].Reading.Nulls = d.nulls
		}
		sources = append(sources, compare.Source{Name: fmt.Sprint("s", s), Table: all})
	}
	result, err := compare.Run(ctx, sources, d.options, nil)
	if err != nil {
		return err.Error(), false
	}
	defer result.Close()
	var out strings.Builder
	fmt.Fprintf(&out, "%+v\n%+v\n%+v\n%v\n", result.Rows, result.Cells, result.Sources, result.Key)
	for _, n := range result.Notes {
		fmt.Fprintln(&out, n.Place, n.Text)
	}
	for _, column := range result.Columns {
		fmt.Fprintln(&out, column.Name, column.Cells, column.Totals)
	}
	for _, source := range sources {
		fmt.Fprintln(&out, source.Table.Columns)
	}
	in := result.Inspect()
	for _, record := range result.Records {
		for s := range record.In.All() {
			origin, line := record.Where(s)
			fmt.Fprint(&out, "\n", origin.At(line))
			for c := range result.Columns {
				cell := in.Cell(record, s, c)
				fmt.Fprintf(&out, " %s:%q", cell.Type, cell.Bytes)
			}
		}
	}
	return out.String() + strings.Join(describe(result), "\n"), sources[0].Table.Unloaded()
}

func (d drawnFiles) expectOneOutcome(t *testing.T, seed int) (sifted bool) {
	t.Helper()
	want, _ := d.outcome(t, false)
	got, sifted := d.outcome(t, true)
	wanted := append(strings.Split(want, "\n"), "the end")
	for i, line := range append(strings.Split(got, "\n"), "the end") {
		if line != wanted[i] {
			t.Fatalf("seed %d, %+v: sifting gives\n%s\nand reading every row\n%s", seed, d.options, line, wanted[i])
		}
	}
	return sifted
}

const siftSeeds = 30

func TestSiftingChangesNothing(t *testing.T) { expectSiftingToChangeNothing(t) }

func expectSiftingToChangeNothing(t *testing.T) {
	sifted := 0
	for seed := range siftSeeds {
		if drawFiles(t, rand.New(rand.NewPCG(uint64(seed), 0))).expectOneOutcome(t, seed) {
			sifted++
		}
	}
	if sifted < siftSeeds/6 {
		t.Errorf("only %d of %d comparisons were sifted", sifted, siftSeeds)
	}
}

// plainFiles are two files of some rows, that sifting would take.
func plainFiles(t *testing.T, r *rand.Rand) drawnFiles {
	all := storedSorts(r)
	sorts := []stored{all[0], all[3], all[6], all[8]}
	rows := make([][]any, 5000)
	for i := range rows {
		rows[i] = []any{sorts[0].usual(i), sorts[1].usual(i % 5), sorts[2].usual(i % 70), pick(r, nil, sorts[3].usual(i))}
	}
	files := [][][]byte{{writeParquet(t, r, sorts, rows)}, {writeParquet(t, r, sorts, rows[1:])}}
	return drawnFiles{files: files, options: keyed("c0")}
}

func TestSiftingReportsDamageAsReadingDoes(t *testing.T) {
	for seed := range siftSeeds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		drawn := plainFiles(t, r)
		file := drawn.files[r.IntN(2)][0]
		file[r.IntN(len(file))] ^= 1 << r.IntN(8)
		drawn.expectOneOutcome(t, seed)
	}
}

func TestSiftingKeepsToTheBudget(t *testing.T) {
	drawn := plainFiles(t, rand.New(rand.NewPCG(1, 2)))
	if !drawn.expectOneOutcome(t, 1) {
		t.Error("the files were not sifted")
	}
	scratch.SetBudget(1 << 10)
	defer scratch.SetBudget(0)
	if drawn.expectOneOutcome(t, 1) {
		t.Error("the files were sifted in more memory than there is")
	}
}

func TestSiftingByPartitionsChangesNothing(t *testing.T) {
	scratch.SetBudget(300 << 10)
	defer scratch.SetBudget(0)
	expectSiftingToChangeNothing(t)
}

func TestSiftingStartsAgainForLongTextsAndManyCodes(t *testing.T) {
	const many = 1<<16 + 100
	longAtLast := func(row int) string {
		if row == 4*many-1 {
			return strings.Repeat("x", many)
		}
		return "x"
	}
	fourOfEach := func(row int) string { return fmt.Sprint("w", row/4) }
	for name, c := range map[string]struct {
		node library.Node
		cell func(row int) string
	}{
		"long text":  {library.String(), longAtLast},
		"many codes": {library.Encoded(library.String(), &library.RLEDictionary), fourOfEach},
	} {
		t.Run(name, func(t *testing.T) {
			var files [][][]byte
			for source := range 2 {
				var file bytes.Buffer
				schema := library.NewSchema("rows", library.Group{"c0": library.Int(64), "c1": c.node})
				writer := library.NewWriter(&file, schema)
				for row := range 4 * many {
					// In 16 bits, the code of the last text would be that of the hundredth.
					own := c.cell(row)
					if source == 1 && row == 4*many-1 {
						own = c.cell(4 * 99)
					}
					values := library.Row{library.ValueOf(row).Level(0, 0, 0), library.ValueOf(own).Level(0, 0, 1)}
					if _, err := writer.WriteRows([]library.Row{values}); err != nil {
						t.Fatal(err)
					}
				}
				if err := writer.Close(); err != nil {
					t.Fatal(err)
				}
				files = append(files, [][]byte{file.Bytes()})
			}
			if !(drawnFiles{files: files, options: keyed("c0")}).expectOneOutcome(t, 0) {
				t.Error("the files were not sifted")
			}
		})
	}
}
