package statement

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/nested/nestedtest"
)

// samples are one statement in each format.
var samples = map[string]struct {
	format Format
	is     func(head []byte) bool
}{
	"march.xml": {Camt, IsCamt},
	"march.sta": {MT940, IsMT940},
	"march.bai": {BAI2, IsBAI2},
	"march.ofx": {OFX, IsOFX},
}

func sample(t testing.TB, name string) []byte {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(text, []byte("\r"), nil)
}

func (f Format) readText(text string) (*table.Table, []Statement, error) {
	return f.Read(context.Background(), File{Text: []byte(text), Origin: table.Origin{File: "f"}})
}

// cellsOf spells some columns of each row, as in "a|1 / b|2".
func cellsOf(t *table.Table, columns string) string {
	var rows []string
	for _, row := range nestedtest.Rows(t) {
		var texts []string
		for name := range strings.FieldsSeq(columns) {
			text := "no " + name
			if c := slices.Index(t.Names(), name); c >= 0 {
				text = string(row.Cells[c].Bytes)
			}
			texts = append(texts, text)
		}
		rows = append(rows, strings.Join(texts, "|"))
	}
	return strings.Join(rows, " / ")
}

// example is a text and the cells of some columns, or else a part of its error or of one of its notes.
type example struct {
	why, text      string
	columns, cells string
	refused, noted string
}

func (f Format) try(t *testing.T, examples []example) {
	for _, e := range examples {
		read, statements, err := f.readText(e.text)
		if err != nil || e.refused != "" {
			if e.refused == "" || !strings.Contains(fmt.Sprint(err), e.refused) {
				t.Errorf("%s: the error is %v, want %q", e.why, err, e.refused)
			}
			continue
		}
		if got := cellsOf(read, e.columns); e.columns != "" && got != e.cells {
			t.Errorf("%s:\n got %s\nwant %s", e.why, got, e.cells)
		}
		_, balances := Balances(statements)
		if notes := fmt.Sprint(note.Texts(append(read.Notes, balances...))); !strings.Contains(notes, e.noted) {
			t.Errorf("%s: the notes are %s, want %q", e.why, notes, e.noted)
		}
	}
}

// fuzz checks that whatever is read has the leading columns, and statements that cover its rows.
func (f Format) fuzz(fuzzer *testing.F, name string, examples []example) {
	fuzzer.Add(string(sample(fuzzer, name)))
	for _, e := range examples {
		fuzzer.Add(e.text)
	}
	fuzzer.Fuzz(func(t *testing.T, text string) {
		samples[name].is([]byte(text))
		read, statements, err := f.readText(text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if names := read.Names(); len(names) < 8 || !slices.Equal(names[:8], leadingColumns) {
			t.Fatalf("the columns are %q", names)
		}
		rows := nestedtest.Rows(read)
		covered := 0
		for i := range statements {
			if statements[i].FirstRow != covered {
				t.Fatalf("statement %d starts at row %d, not %d", i, statements[i].FirstRow, covered)
			}
			covered += statements[i].Rows
		}
		if covered != len(rows) {
			t.Fatalf("the statements cover %d rows of %d", covered, len(rows))
		}
		for _, row := range rows {
			if amount := string(row.Cells[3].Bytes); strings.Trim(amount, "-.0123456789") != "" {
				t.Fatalf("the amount %q is not plain", amount)
			}
		}
		Balances(statements)
	})
}

func TestEveryFormatGivesTheSameRowsAndBalances(t *testing.T) {
	const want = "DE02120300000000202051|2024-03-01|2024-03-01|EUR|INV-7|B1|250.50 / " +
		"DE02120300000000202051|2024-03-01|2024-03-02|EUR|RENT-3|B2|-80"
	for name, s := range samples {
		read, statements, err := s.format.readText(string(sample(t, name)))
		if err != nil {
			t.Fatal(name, err)
		}
		got := cellsOf(read, "account date value_date currency reference bank_reference amount")
		if strings.TrimSuffix(got, ".00") != want {
			t.Errorf("%s: got %s", name, got)
		}
		only := &statements[0]
		if only.Rows != 2 || plain(&only.Movement) != "170.50" || isoDate(only.Closing.Date) != "2024-03-01" {
			t.Errorf("%s: %d rows move %s until %s", name, only.Rows, plain(&only.Movement), only.Closing.Date)
		}
		if len(read.Notes) != 1 {
			t.Errorf("%s: a sound file has the notes %s", name, read.Notes)
		}
	}
}

func TestOnlyItsOwnFormatKnowsAFile(t *testing.T) {
	others := []string{
		"id,message\n1,\"{1:F01}{4:\n:20:A\n:25:B\n-}\"\n",
		"01,a,b,240101,5\n02x,c,d,240102,6\n",
		"<feed><!-- <BkToCstmrStmt> --><OFX>1</OFX></feed>",
	}
	for name, s := range samples {
		for other := range samples {
			if s.is(sample(t, other)) != (other == name) {
				t.Errorf("the format of %s is wrong about %s", name, other)
			}
		}
		for _, other := range others {
			if s.is([]byte(other)) {
				t.Errorf("the format of %s takes %q", name, other)
			}
		}
	}
}

// meaning spells all that is compared.
func (f Format) meaning(text []byte) (string, error) {
	read, _, err := f.readText(string(text))
	return nestedtest.Dump(read, err) + nestedtest.Outside(read, err), err
}

func TestEveryDigitCounts(t *testing.T) {
	// These only say how the file is written down.
	markup := []string{`version="1.0"`, "UTF-8", "urn:iso:std:iso:20022:tech:xsd:camt.053.001.08", "HEADER:100", ":102"}
	for name, s := range samples {
		text := sample(t, name)
		before, _ := s.format.meaning(text)
		for at, c := range text {
			isMarkup := func(m string) bool {
				start := bytes.Index(text, []byte(m))
				return start >= 0 && at >= start && at < start+len(m)
			}
			if c < '0' || c > '9' || slices.ContainsFunc(markup, isMarkup) {
				continue
			}
			changed := slices.Clone(text)
			changed[at] = '0' + (c-'0'+1)%10
			if after, _ := s.format.meaning(changed); after == before {
				t.Errorf("%s: nothing changes with the last digit of %q", name, changed[max(0, at-20):at+1])
			}
		}
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	// What may be lost unseen is a trailer's last digit, or the block that follows a message.
	ends := map[string]string{
		"march.xml": "</Document",
		"march.sta": "\n-",
		"march.bai": "99,275150,1,",
		"march.ofx": "</OFX",
	}
	for name, s := range samples {
		text := sample(t, name)
		for length := range bytes.Index(text, []byte(ends[name])) + len(ends[name]) {
			if _, err := s.format.meaning(text[:length]); err == nil {
				t.Errorf("%s is read though it ends with %q", name, text[max(0, length-20):length])
			}
		}
	}
}

func TestReadingCountsProgressAndStops(t *testing.T) {
	for name, s := range samples {
		file := File{Text: sample(t, name), Progress: new(table.Progress)}
		_, _, err := s.format.Read(t.Context(), file)
		if done, expected := file.Progress.Bytes(); err != nil || done != expected || done == 0 {
			t.Errorf("%s: %d bytes of %d, %v", name, done, expected, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, _, err := s.format.Read(ctx, file); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestACellPastTheLimitIsRefused(t *testing.T) {
	long := strings.Repeat("x", table.MaxCellBytes+1)
	for name, s := range samples {
		_, _, err := s.format.readText(strings.Replace(string(sample(t, name)), "Invoice 7", long, 1))
		if !errors.Is(err, table.ErrCellTooLarge) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}
