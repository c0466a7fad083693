package tableset_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

const (
	five   = "id,v\n1,5"
	six    = "id,v\n1,6"
	second = "id,v\n2,7"
	both   = "id,v\n1,5\n2,7"
	rates  = "code,rate\nEUR,2"

	ordersSQL = "create table ORDERS as select 1 id, 5 v;"
	ratesSQL  = "create table fx_rates as select 'EUR' code, 2 rate;"
)

type findCase struct {
	why   string
	files files
	// arguments are "a b" unless they are given.
	arguments, want string
}

func runCases(t *testing.T, cases []findCase) {
	for _, c := range cases {
		t.Run(c.why, func(t *testing.T) {
			c.files.lay(t)
			if c.arguments == "" {
				c.arguments = "a b"
			}
			got := outcome(t, requestOf(strings.Fields(c.arguments)...))
			part, isError := strings.CutPrefix(c.want, "error: ")
			if got != c.want && (!isError || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestWhatSourcesHold(t *testing.T) {
	runCases(t, []findCase{
		{
			"every filled sheet, hidden or not",
			files{"a": book("Cover", five, "(FX)", five, "Old", five), "b": book("fx", six, "Cover", five)},
			"", "Cover: match, fx: differ, Old: not in right",
		},
		{
			"files that are known by their content",
			files{"a/x.csv": book("P", five, "Q", five), "b/x.dat": gzipped(book("P", five, "Q", six))},
			"", "x/P: match, x/Q: differ",
		},
		{
			"a workbook with one sheet is named for its file, unless its like has more",
			files{
				"a/orders.xlsx": book("S", five), "b/orders.csv": five,
				"a/q.xlsx": book("S", five), "b/q.xlsx": book("S", five, "T", five),
			},
			"", "orders: match, q/S: match, q/T: not in left",
		},
		{
			"zips within zips",
			files{
				"a.zip":     zipped("top/x.zip", zipped("b.xlsx", book("P", five, "Q", five), "c.csv", five), "top/y.csv", five),
				"b/x/b.ods": book("P", five, "Q", six), "b/x/c.csv": five, "b/y.zip": zipped("export.csv", five),
			},
			"a.zip b", "x/b/P: match, x/b/Q: differ, x/c: match, y: match",
		},
		{
			"a zip stands for its workbook",
			files{"a.zip": zipped("x.xlsx", book("P", five, "Q", five)), "b": book("P", five, "Q", six)},
			"a.zip b", "P: match, Q: differ",
		},
		{
			"a database in a folder",
			files{"a/x.db": ordersSQL + ratesSQL, "b/x/orders.csv": five, "b/x/FX Rates.csv": rates},
			"", "x/fx_rates: match, x/orders: match",
		},
		{
			"litter",
			files{
				"a/x.csv": five, "b/x.csv": five, "a/.DS_Store": "x", "a/~$x.xlsx": "x", "a/_SUCCESS": "", "a/.x.csv.crc": "x",
				"a/.git/HEAD": "x", "a/.tieout/j.history.db": "x", "a/j.tieout.yaml": "x", "a/sub/.keep": "",
			},
			"", "x: match",
		},
		{
			"files that are no tables go by their bytes",
			files{
				"a/x.csv":     five,
				"a/README":    "a,b\n1,2",
				"a/logo.png":  "\x89PNG\r\n1",
				"a/notes.txt": "Hello, you.",
				"a/.env":      "A B",
				"b/x.csv":     five,
				"b/README":    "a,b\n1,2",
				"b/logo.png":  "\x89PNG\r\n2",
				"b/notes.txt": "Hello,you",
				"a/w.docx":    zipped("[Content_Types].xml", "", "word/document.xml", ""),
				"b/w.docx":    "%PDF-",
			},
			"",
			".env: not in right, logo.png: differ, notes.txt: differ, README: match, w.docx: differ, x: match",
		},
		{
			"empty files",
			files{
				"a/x.csv": five, "a/y.csv": "", "a/z.csv": "", "a/w.csv": "", "a/v.xlsx": book(),
				"b/x.csv": five, "b/y.csv": "", "b/z.csv": "id,v", "b/w.csv": five, "b/v.xlsx": book(),
			},
			"", "v: empty, w: differ, x: match, y: empty, z: empty",
		},
		{
			"a bad file fails its own table, even if no other source has it",
			files{"a/x.csv": five, "b/x.csv": five, "a/y.xlsx": "PK\x03\x04\x00\x00", "a/z.csv": "%PDF-", "b/z.csv": five},
			"", "x: match, y: error, z: error",
		},
		{"a bad zip fails the whole", files{"a.zip": "PK\x03\x04\x00", "b/x.csv": five}, "a.zip b", "error: damaged"},
		{"an empty folder lacks every table", files{"a/.keep": "", "b/x.csv": five}, "", "x: not in left"},
		{"no tables", files{"a/README": "x", "b/README": "x"}, "", "error: there is no table in a and b"},
		{"one folder twice", files{"a/x.csv": five}, "a ./a/", "error: are the same folder"},
		{"one workbook twice", files{"a": book("P", five, "Q", five)}, "a a", "error: are the same folder, file"},
		{"a file that is not there", files{"a/x.csv": five, "a/y.csv": rates}, "", "error: b: there is no such file"},
		{
			"two files of one name in a zip",
			files{"a.zip": zipped("x.csv", five, "x.csv", six), "b/x.csv": five},
			"a.zip b", `error: two files called "x.csv"`,
		},
	})
}

func TestOneTableOrMany(t *testing.T) {
	const saved = "sources: {left: a, right: b}\n"
	hidden := files{"a": book("P", five, "(Q)", five), "b": book("P", five, "(Q)", five), "j.yaml": saved}
	withReadme := files{
		"a":      zipped("x.csv", five, "README", "x"),
		"b":      zipped("x.csv", five, "README", "x"),
		"j.yaml": saved,
	}
	runCases(t, []findCase{
		{"a workbook against a plain table", files{"a": book("P", five, "Q", six), "b": five}, "", "one: match"},
		{"one sheet each", files{"a": book("P", five), "b": book("Q", five)}, "", "one: match"},
		{
			"one sheet that pairs",
			files{"a": book("P", six, "Q", five), "b": book("q", five)},
			"",
			"P: not in right, q: match",
		},
		{"one sheet that pairs with none", files{"a": book("P", five, "Q", five), "b": book("R", five)}, "", "one: differ"},
		{"hidden sheets", hidden, "", "P: match, Q: match"},
		{"a saved job that was one comparison stays one", hidden, "j.yaml", "one: differ"},
		{"a zip with a README", withReadme, "", "README: match, x: match"},
		{"and its saved job", withReadme, "j.yaml", "one: differ"},
		{
			"a saved job that was refused",
			files{"a": book("P", five, "Q", five), "b": book("P", five, "Q", five), "j.yaml": saved},
			"j.yaml", "P: match, Q: match",
		},
		{
			"a job for many",
			files{"a": book("P", five), "b": book("P", five), "j.yaml": saved + "per_table: {}\n"},
			"j.yaml", "P: match",
		},
		{
			"one header is enough against a plain table",
			files{"a/jan.csv": five, "a/feb.csv.gz": gzipped("V,ID\n7,2"), "a/mar.csv": "", "b": both},
			"", "one: match",
		},
		{
			"but not against another folder, where a row may have moved",
			files{"a/t0.csv": five, "a/t1.csv": second, "b/t0.csv": second, "b/t1.csv": five},
			"", "t0: differ, t1: differ",
		},
		{
			"parts by their names",
			files{"a/part-00000-1c2d.csv": five, "a/part-00001-1c2d.csv": second, "a/_SUCCESS": "", "b/000000_0": both},
			"", "one: match",
		},
		{
			"parts in a zip",
			files{"a": zipped("x/data_0.csv", five, "x/data_1.csv", second), "b/0.csv": second, "b/1.csv": five},
			"", "one: match",
		},
		{
			"names of parts are not enough",
			files{"a/data_0.csv": five, "a/data_1.csv": rates, "b/data_0.csv": five, "b/data_1.csv": rates},
			"", "data_0: match, data_1: match",
		},
		{
			"a file among parts is not passed over",
			files{"a/part-0.csv": five, "a/README": "x", "b": five},
			"", "one: differ",
		},
		{
			"and passes if it is the same",
			files{"a/part-0.csv": five, "a/README": "x", "b/part-0.csv": five, "b/README": "x"},
			"", "one: match",
		},
		{
			"partitions, whose folders are a column",
			files{"a/d=1/x.csv": five, "a/d=2/x.csv": second, "b": "id,v,d\n1,5,1\n2,7,2"},
			"", "one: match",
		},
		{
			"in a folder of tables",
			files{
				"a/orders/d=1/x.csv": five, "a/orders/d=2/x.csv": second, "a/fx/chunk1.csv": rates, "a/log_part1.csv": five,
				"a/log_part2.csv": second, "b/orders.csv": "id,v,d\n1,5,1\n2,7,3", "b/fx.csv": rates, "b/log.csv": both,
			},
			"", "fx: match, log: match, orders: differ",
		},
		{
			"partitions of several tables",
			files{"a/d=1/x.csv": five, "a/d=1/y.csv": second, "b/d=1/x.csv": second, "b/d=1/y.csv": five},
			"", "d=1/x: differ, d=1/y: differ",
		},
		{
			"parts beside another table",
			files{"a/d=1/x.csv": five, "b/d=1/x.csv": five, "b/fx.csv": rates},
			"", "fx: not in left, parts: match",
		},
		{
			"parts against a database are named for their folder",
			files{"orders/part-0.csv": five, "b": ordersSQL},
			"orders b", "ORDERS: match",
		},
		{
			"a plain file is one named table",
			files{"orders_20270104.csv": five, "b": ordersSQL + ratesSQL},
			"orders_20270104.csv b", "fx_rates: not in left, orders: match",
		},
		{
			"and so is a workbook of one sheet",
			files{"orders.xlsx": book("S", five), "b/orders.csv": five, "b/refunds.csv": five},
			"orders.xlsx b", "orders: match, refunds: not in left",
		},
	})
}

func TestPickingTables(t *testing.T) {
	books := files{
		"a": book("P1", five, "P2", five, "Q", five, "x,y", five),
		"b": book("P1", five, "P2", five, "Q", six, "x,y", six),
	}
	mixed := files{
		"a/orders.csv": five, "a/refunds.csv": five, "c.csv": five,
		"b": ordersSQL + ratesSQL + "create view refunds as select * from orders; create view top as select 1 n",
	}
	runCases(t, []findCase{
		{"one name is one comparison", books, "a b --sheet=p1", "one: match"},
		{"even with a comma", books, "a b --sheet=x,y", "one: differ"},
		{"commas", books, "a b --sheet=P1,q", "P1: match, Q: differ, P2: skipped, x,y: skipped"},
		{"repeats", books, "a b --sheet=P1 --sheet=x,y", "P1: match, x,y: differ, P2: skipped, Q: skipped"},
		{"a glob", books, "a b --table=p*", "P1: match, P2: match, Q: skipped, x,y: skipped"},
		{"a name that fits nothing", books, "a b --sheet=P1,P3", `error: there is no table or sheet "P3"; did you mean`},
		{"a glob that fits nothing", books, "a b --sheet=Z*", `error: there is no table or sheet "Z*"`},
		{"a view needs a table of its name", mixed, "", "fx_rates: not in left, orders: match, refunds: match"},
		{
			"or to be named",
			mixed,
			"a b --table=top,orders",
			"orders: match, top: not in left, fx_rates: skipped, refunds: skipped",
		},
		{"one name among many", mixed, "a b --table=orders", "orders: match, fx_rates: skipped, refunds: skipped"},
		{"a schema", mixed, "a b --table=right=main.*s", "fx_rates: not in left, orders: match, refunds: match"},
		{
			"a name with its schema",
			mixed,
			"a b --table=main.orders",
			"orders: match, main.fx_rates: skipped, refunds: skipped",
		},
		{
			"all of a schema has no more views",
			mixed,
			"a b --table=main.*",
			"fx_rates: not in left, orders: match, refunds: match",
		},
		{"a plain file against one of them", mixed, "c.csv a --table=refunds", "refunds: match, orders: skipped"},
		{
			"a name for each source",
			mixed, "a b --table=left=refunds --table=right=orders",
			"refunds: match, fx_rates: skipped, orders: skipped",
		},
		{"a member of no zip", mixed, "a b --member=x", "error: member cannot apply"},
		{
			"flags take the place of the job's",
			files{"a": books["a"], "b": books["b"], "j.yaml": "sources: {l: {path: a, sheet: [P1, Q]}, r: {path: b, sheet: Q}}"},
			"j.yaml --sheet=P2", "one: match",
		},
	})
}

func TestPairingByName(t *testing.T) {
	for _, c := range []struct{ left, right, want string }{
		{"order_items.csv", "OrderItems.tsv.gz", "order_items"},
		{"Order-Items.txt", "dbo.ORDERITEMS.csv", "Order-Items"},
		{"orders_2027-01-04.csv", "20270105T0130_orders.csv", "orders"},
		{"fx_04.01.2027_eu.csv", "fx_05Jan2027_09-30-00_eu.csv", "fx_eu"},
		{"2027-01-04.csv", "2027-01-05.csv", "2027-01-04 2027-01-05"},
		{"acct_12345678.csv", "acct_12345679.csv", "acct_12345678 acct_12345679"},
		{"eu/orders.csv", "us/orders.csv", "eu/orders us/orders"},
		{"eu/orders.csv", "orders.csv", "eu/orders orders"},
		{"x.csv x.tsv", "x.csv", "x.csv x.tsv"},
		{"x_20270104.csv x_20270105.csv", "x_20270105.tsv", "x_20270104 x_20270105"},
		{"x_20270104.csv x_20270104.tsv", "x_20270105.csv x_20270105.tsv", "x.csv x.tsv"},
		{"orders_2026-12.csv", "Orders_(January_2027).csv", "orders"},
		{"orders_202612.csv", "orders_3-1-2027.csv", "orders"},
		{"orders_03-Jan-27.csv", "orders_4_January_2027.csv", "orders"},
		{"grammar_2026.csv", "grammar_2027.csv", "grammar_2026 grammar_2027"},
		{"sales.orders.csv", "orders.csv", "orders"},
		{"old.x.csv old.y.csv", "new.x.csv new.y.csv", "x y"},
		{"orders.old.csv", "refunds.old.csv", "orders.old refunds.old"},
		{"eu.x.csv us.x.csv", "x.csv", "eu.x us.x x"},
		{"a_b.csv ab.csv", "A-B.csv AB.csv", "a_b ab"},
		{"a_b.csv a-b.csv", "a_b.csv a-b.csv", "a-b a_b (2)"},
	} {
		all := files{}
		for folder, names := range map[string]string{"a/": c.left, "b/": c.right} {
			for name := range strings.FieldsSeq(names) {
				all[folder+name] = five
			}
		}
		all.lay(t)
		for _, order := range [][]string{{"a", "b"}, {"b", "a"}} {
			plan := must(tableset.Find(t.Context(), requestOf(order...)))
			var names []string
			for _, pair := range plan.Pairs {
				names = append(names, pair.Name)
			}
			plan.Close()
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("%s against %s, as %v: got %s, want %s", c.left, c.right, order, got, c.want)
			}
		}
	}
	runCases(t, []findCase{{
		"a database has no folders",
		files{"a/eu/orders.csv": five, "a/sales.fx_rates.csv": rates, "b": ordersSQL + ratesSQL},
		"", "fx_rates: match, ORDERS: match",
	}})
}

func TestRenamedTables(t *testing.T) {
	const saved = "sources: {left: a, right: b}\n"
	files{
		"a/fx.csv": rates, "a/sales.csv": five, "a/people.csv": "name,age\nAnn,3", "b": ordersSQL + ratesSQL, "j.yaml": saved,
	}.lay(t)
	plan := must(tableset.Find(t.Context(), requestOf("a", "b")))
	plan.Close()
	want := []tableset.Rename{{"fx", "right", "fx_rates"}, {"sales", "right", "ORDERS"}}
	if !slices.Equal(plan.Renames, want) {
		t.Fatalf("got %v", plan.Renames)
	}
	_, advice, _ := strings.Cut(plan.Notes[0].Text, "write in the job: ")
	check(os.WriteFile("j.yaml", []byte(saved+advice), 0o600))
	if got := outcome(t, requestOf("j.yaml")); !strings.HasPrefix(got, "fx: match, ORDERS: not in left, people") {
		t.Errorf("after the note's advice: %s", got)
	}
}

func TestLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links take a privilege")
	}
	files{"a/x.csv": five, "b/x.csv": five, "b/sub/y.csv": five, "c/y.csv": six, "a/hard.csv": five}.lay(t)
	check(os.Symlink("../c", "a/sub"))
	check(os.Symlink("..", "a/up"))
	check(os.Symlink(".", "c/again"))
	check(os.Symlink("nowhere", "a/gone.csv"))
	check(os.Link("a/hard.csv", "b/hard.csv"))
	if got := outcome(t, requestOf("a", "b")); got != "gone: error, hard: match, sub/y: differ, x: match" {
		t.Errorf("got %s", got)
	}
}

func TestChangeAfterListing(t *testing.T) {
	for name, write := range map[string]func(...string) string{"a.xlsx": book, "a.zip": zipped} {
		files{name: write("P", five, "Q", rates), "b/P.csv": five, "b/Q.csv": rates}.lay(t)
		plan := must(tableset.Find(t.Context(), requestOf(name, "b")))
		check(os.WriteFile(name, []byte(write("P", five, "Q", rates, "R", six)), 0o600))
		session := new(review.Session)
		for _, table := range must(plan.Compare(t.Context(), session, nil, nil)).Tables {
			if !strings.Contains(fmt.Sprint(table.Err), "changed while it was being read") {
				t.Errorf("%s, table %s: got %v", name, table.Name, table.Err)
			}
		}
		session.Close()
		plan.Close()
	}
}

func TestMoreWorkbooksThanTheShelfHolds(t *testing.T) {
	const n = 70
	all, content := files{}, book("P", five, "Q", five)
	for i := range n {
		all[fmt.Sprintf("a/t%d.xlsx", i)], all[fmt.Sprintf("b/t%d.xlsx", i)] = content, content
	}
	all.lay(t)
	if got := outcome(t, requestOf("a", "b")); strings.Count(got, ": match") != 2*n {
		t.Errorf("got %s", got)
	}
}
