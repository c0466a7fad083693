package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/suppress"
)

var today = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// compared writes each text as a CSV file in a new working folder, and compares them.
func compared(t testing.TB, options compare.Options, texts ...string) *review.Review {
	t.Helper()
	t.Chdir(t.TempDir())
	var files []string
	for i, text := range texts {
		files = append(files, fmt.Sprintf("bonds-%c.csv", 'a'+i))
		if err := os.WriteFile(files[i], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return opened(t, options, files...)
}

func opened(t testing.TB, options compare.Options, files ...string) *review.Review {
	var arguments []job.Argument
	for _, file := range files {
		arguments = append(arguments, job.Argument{Path: file})
	}
	j := must(job.FromFiles(arguments))
	j.Compare = options
	return reviewed(t, reconcile.Request{Job: j, AsOf: today, Totals: options.Totals})
}

func reviewed(t testing.TB, request reconcile.Request) *review.Review {
	session := &review.Session{Author: "analyst", Today: today}
	t.Cleanup(session.Close)
	return must(session.Open(t.Context(), request, nil))
}

var byID = compare.Options{Key: []string{"id"}}

// ordinary has a difference that is open, one that is explained and one whose
// suppression has lapsed, an unpaired row on each side, and a column that only one has.
func ordinary(t testing.TB) *review.Review {
	r := compared(t, byID, `id,name,amount,due,desk
1,Alpha,1.50,2027-01-31,A
2,Beta,10,2027-02-28,A
3,Gamma,7,2027-03-31,B
4,Delta,1,2027-04-30,B
007,Bond,3,2027-05-31,B
`, `id,name,amount,due
1,Alpha,2,2027-01-31
2,,10.00,2027-03-01
3,Gamma,8,2027-03-31
4,Delta,1,2027-04-30
9,東京,5,2027-06-30
`)
	entry := func(id, column, verdict, reason, left, right string) *suppress.Entry {
		return &suppress.Entry{
			ID: "entry-" + id,
			Target: suppress.Target{
				Key: []suppress.Field{{Name: "id", Text: id}}, Column: column,
				Values: []suppress.Field{{Name: "left", Text: left}, {Name: "right", Text: right}},
			},
			Note: suppress.Note{
				Verdict: verdict,
				Reason:  reason,
				Author:  "analyst",
				Date:    today,
				Expires: today.AddDate(0, 1, 0),
			},
		}
	}
	r.Entries = []*suppress.Entry{
		entry("2", "due", "ROLLED", "moved to a business day", "2027-02-28", "2027-03-01"),
		entry("3", "amount", "FEE", "the fee of 0.5", "7", "7.5"),
	}
	r.Outcome = suppress.Apply(r.Result, nil, r.Entries, nil, formula.Calendar{Today: today})
	return r
}

// awkwardTexts are things that users' cells hold, and that mean something in some format.
var awkwardTexts = []string{
	`=SUM(A1:A9)`,
	`@name`,
	`-2+3`,
	`</script><img src="x.png" onerror="document.title='ran'">`,
	`<!-- ]]> &amp;`,
	"red \x1b[31m bell \a",
	"\u009b31m",
	"a|b *c* [d](e) `f` _g_",
	"two\nlines",
	`"quoted" \ back`,
	"東京 😀 \u202e",
	"_x0041_",
	"\uffff",
}

// awkward has each of those as a value, and markup in the name of its column.
func awkward(t testing.TB) *review.Review {
	left, right := "id,<b>=x</b>\n", "id,<b>=x</b>\n"
	for i, text := range awkwardTexts {
		left += fmt.Sprintf("%d,\"%s\"\n", i, strings.ReplaceAll(text, `"`, `""`))
		right += fmt.Sprintf("%d,plain\n", i)
	}
	return compared(t, byID, left, right)
}

// many has n differences, one to a row of twelve columns.
func many(t testing.TB, n int) *review.Review {
	var sides [2]strings.Builder
	for side := range sides {
		sides[side].WriteString("id,book,trader,product,currency,amount,price,traded,settled,party,status,note\n")
		for i := range n {
			amount, status := i%9000, "open"
			if side == 1 && i%4 == 0 {
				status = "closed"
			} else {
				amount += side * (i%7 + 1)
			}
			const line = "T%07d,B%d,u%d,swap,EUR,%d.50,99.125,2027-01-04,2027-01-06,Party %d,%s,\n"
			fmt.Fprintf(&sides[side], line, i, i%40, i%300, amount, i%999, status)
		}
	}
	return compared(t, byID, sides[0].String(), sides[1].String())
}

// workbooks has a difference of type and one of number format.
func workbooks(t testing.TB) *review.Review {
	t.Chdir(t.TempDir())
	formatted := numberCell("1.5")
	text := numberCell("4")
	formatted.Format = table.FormatOf("0.000")
	text.Type = table.TypeText
	for name, row := range map[string][]output.Cell{
		"a.xlsx": {integerCell(1), numberCell("1.5"), numberCell("4")},
		"b.xlsx": {integerCell(1), formatted, text},
	} {
		d := OfTable(output.TableOf("Data", []string{"id", "rate", "count"}, [][]output.Cell{row}))
		if err := writeFile(t.Context(), name, output.XLSX, d, nil); err != nil {
			t.Fatal(err)
		}
	}
	return opened(t, byID, "a.xlsx", "b.xlsx")
}

func threeWay(t testing.TB) *review.Review {
	return compared(t, byID, "id,price\n1,10\n2,5\n3,1\n", "id,price\n1,10\n2,7.5\n3,2\n", "id,price\n1,12\n2,4\n")
}

// fixtures between them have every kind of difference and every result.
var fixtures = map[string]func(testing.TB) *review.Review{
	"ordinary": ordinary, "awkward": awkward, "workbooks": workbooks, "three sources": threeWay, "rules": ruled,
	"match": func(t testing.TB) *review.Review { return compared(t, byID, "id,a\n1,1.0\n", "id,a\n1,1\n") },
	"empty": func(t testing.TB) *review.Review { return compared(t, byID, "id,a\n", "id,a\n") },
	"repeated and empty keys, strictly": func(t testing.TB) *review.Review {
		strict := compare.Options{Key: []string{"id"}, Strict: true}
		return compared(t, strict, "id,a\n1,x\n1,y\n,1.0\n", "id,a\n1,x\n1,z\n,1\n")
	},
	"whole rows": func(t testing.TB) *review.Review {
		return compared(t, compare.Options{}, "a,b\nx,1\nx,1\ny,2\n", "a,b\nx,1\nx,1\nx,1\n")
	},
}

func reportOf(r *review.Review, only []int) *Document { return OfReview(r, only) }

func inFull(d *Document) *Document {
	d.Full = true
	return d
}

// wide has 230 columns, of which 120 differ in one row each, and 100 unpaired rows. Its amounts, its
// sources' names and one of its texts are long.
func wide(t testing.TB) *review.Review {
	t.Chdir(t.TempDir())
	var arguments []job.Argument
	for side, name := range []string{"general_ledger_export_for_europe", "subledger_replica_after_cutover"} {
		text := "id,note,amount"
		for c := range 227 {
			text += fmt.Sprintf(",field_%d", c)
		}
		for r := range 220 - 100*side {
			note, amount := "short", 987654321987654+r
			if r == 7 {
				note = strings.Repeat("lorem ipsum ", 100) + name
				amount += side * 1234
			}
			text += fmt.Sprintf("\n%d,%s,%d.25", r, note, amount)
			for c := range 227 {
				if side == 1 && c == r {
					text += ",other"
				} else {
					text += ",same"
				}
			}
		}
		path := name + ".csv"
		arguments = append(arguments, must(job.Argument{Name: name, Path: path}, os.WriteFile(path, []byte(text), 0o666)))
	}
	j := must(job.FromFiles(arguments))
	j.Compare = byID
	return reviewed(t, reconcile.Request{Job: j, AsOf: today, Totals: true})
}

func rendered(t testing.TB, format Format, d *Document) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), &out, format, d); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// jsonResult is the part of the JSON result that other formats are held to.
type jsonResult struct {
	Result          string
	Open, Explained int
	Rows, Cells     map[string]int
	Sources         []struct {
		Name               string
		Filtered, Rejected *int
	}
	MatchRate   map[string]*json.Number `json:"match_rate"`
	Differences []struct {
		ID, Kind, Column, Verdict string
		Key, Values               map[string]string
		Open                      bool
	}
}

func resultOf(t testing.TB, d *Document) (result jsonResult) {
	t.Helper()
	if err := json.Unmarshal(rendered(t, output.JSON, d), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func expect(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func expectIn(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%.3000s", want, got)
		}
	}
}
