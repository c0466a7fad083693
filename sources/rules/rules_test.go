package rules

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/yamlfile"
	"github.com/tieout-dev/tieout/sources/delimited"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func csvTable(name, text string) *table.Table {
	file := must(input.Copy(context.Background(), name, strings.NewReader(text)))
	return must(delimited.Dialect{Separator: ","}.Open(context.Background(), file, grid.Options{HeaderRow: 1}))
}

func parse(file, text string) (*Rules, error) {
	document, err := yamlfile.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return new(Library).Parse(file, document.Content[0])
}

func withTables(tables map[string]string) Env {
	return Env{Table: func(_ context.Context, name string) (Reference, error) {
		if tables[name] == "" {
			return Reference{}, fmt.Errorf("no table %s", name)
		}
		return Reference{Whole: csvTable(name+".csv", tables[name])}, nil
	}}
}

// lines scans a table on several cores, and returns its header and its rows, each after its line.
func lines(t *table.Table) ([]string, error) {
	type run struct {
		part, line int
		rows       []string
	}
	var runs []run
	var mu sync.Mutex
	err := t.Scan(context.Background(), 3, func(_, part int, block *table.Block) error {
		var splitter table.Splitter
		r := run{part: part, line: block.Line + int(block.Rows[0].Line)}
		projection := t.Parts[part].ProjectAll()
		for _, span := range block.Rows {
			cells := splitter.Split(projection, block.Row(span))
			r.rows = append(r.rows, fmt.Sprintf("%d:%s", block.Line+int(span.Line), joined(cells)))
		}
		mu.Lock()
		defer mu.Unlock()
		runs = append(runs, r)
		return nil
	})
	slices.SortFunc(runs, func(a, b run) int { return (a.part-b.part)<<32 + a.line - b.line })
	all := []string{strings.Join(t.Names(), ",")}
	for _, r := range runs {
		all = append(all, r.rows...)
	}
	return all, err
}

func joined(cells []table.Cell) string {
	var texts []string
	for _, cell := range cells {
		texts = append(texts, string(cell.Bytes))
	}
	return strings.Join(texts, ",")
}

// outcome returns the output and the rejected rows as one line, or the error.
func outcome(file, rules string, source Source, env Env) string {
	r, err := parse(file, rules)
	if err != nil {
		return err.Error()
	}
	p, err := r.Apply(context.Background(), source, env)
	if err != nil {
		return err.Error()
	}
	all, err := lines(p.Table)
	if err != nil {
		return err.Error()
	}
	for r := range p.Rejected() {
		all = append(all, fmt.Sprintf("!%d:%s (%s)", r.Place.Line, joined(r.Cells), r.Message))
	}
	return strings.Join(all, " ")
}

func TestSteps(t *testing.T) {
	env := withTables(map[string]string{"t": "k,v\n1,one\n2,two\n2,deux\n007,bond\n"})
	for _, c := range []struct{ why, rules, in, want string }{
		{"names swap", `- rename: {a: b, b: a}`, "a,b\n1,2", "b,a 2:1,2"},
		{"a conditional rename moves cells", `- {when: a == 1, rename: {b: c}}`, "a,b\n1,x\n2,y", "a,b,c 2:1,,x 3:2,y,"},
		{"a conditional drop empties cells", `- {when: a == 1, drop: b}`, "a,b\n1,x\n2,y", "a,b 2:1, 3:2,y"},
		{"so does a conditional select", `- {when: a == 1, select: b}`, "a,b\n1,x\n2,y", "b,a 2:x, 3:y,2"},
		{"a copy is as written", `- set: {b: a, a: a + 0}`, "a\n1.50", "a,b 2:1.5,1.50"},
		{
			"a failing formula rejects the row as it arrived",
			`- set: {a: a + 1, b: 1 / (a - 2)}`,
			"a\n1\n3",
			`a,b 3:4,0.5 !2:1 (formula "1 / (a - 2)": division by zero`,
		},
		{
			"emitted rows swap cells, and later steps do not leak between them",
			"- emit: [{}, {a: b, b: a, c: 1}, {}]\n- set: {a: a * 10}",
			"a,b\n1,2",
			"a,b,c 2:10,2, 2:20,1,1 2:10,2,",
		},
		{"a contra never goes out without its trade", `- emit: [{}, {a: -a}]`, "a\nx", `a !2:x (formula "-a"`},
		{
			"codes can be kept",
			`- decode: {column: a, into: b, map: {1: A, "": none}, if_missing: keep}`,
			"a,z\n1.0,z\n01,z\n,z",
			"a,z,b 2:1.0,z,A 3:01,z,01 4:,z,none",
		},
		{
			"lists are decoded and exploded",
			"- set: {a: 'split(a, \";\")'}\n- decode: {column: a, map: {1: A}, default: '?'}\n- explode: a",
			"a\n1;2",
			"a 2:A 2:?",
		},
		{
			"a conditional unpivot keeps the columns",
			`- {when: k == 1, unpivot: {columns: "m*"}}`,
			"k,m1,m2\n1,a,b\n2,c,d",
			"k,m1,m2,name,value 2:1,,,m1,a 2:1,,,m2,b 3:2,c,d,,",
		},
		{
			"distinct goes by value, also among the rows of one line",
			"- emit: [{}, {}]\n- distinct: all",
			"a\n1\n1.0\n2",
			"a 2:1 4:2",
		},
		{
			"a faulty row adds to no aggregate",
			`- group: {by: k, count: n, sum: v}`,
			"k,v\na,x\na,1\na,2\nb,",
			`k,n,v 3:a,2,3 5:b,1, !2:a,x (sum of "v": "x" is not a number`,
		},
		{
			"min and max go by value",
			`- group: {min: {lo: v}, max: {hi: v}, first: v, last: {z: v}}`,
			"v\n9\n10\n-1.50\n3",
			"lo,hi,v,z 2:-1.50,10,9,3",
		},
		{
			"other rows pass a conditional group",
			`- {when: k == "a", group: {by: k, sum: v}}`,
			"k,v\na,1\nb,5\nb,6\na,2",
			"k,v 2:a,3 3:b,5 4:b,6",
		},
		{
			"007 is not 7",
			`- lookup: {table: t, match: {k: a}, take: v}`,
			"a\n1.0\n007\n7",
			`a,v 2:1.0,one 3:007,bond !4:7 (table "t" has no row with k "7")`,
		},
		{
			"several matches stop the run",
			`- lookup: {table: t, match: {k: a}, take: v}`,
			"a\n2",
			`in.csv:2: table "t" has 2 rows with k "2", first t.csv:3 and t.csv:4`,
		},
		{
			"unless one is chosen",
			"- lookup:\n  - {table: t, match: {k: a}, take: {f: v}, if_several: first}\n" +
				"  - {table: t, match: {k: a}, take: {l: v}, if_several: last}\n" +
				"  - {table: t, match: {k: a}, take: v, if_several: all}",
			"a\n2",
			`a,f,l,v 2:2,two,deux,["two","deux"]`,
		},
		{
			"a stage sees the row as it arrived, and applies in order",
			"- lookup:\n  - {table: t, match: {k: a}, take: {a: v, x: v}}\n" +
				"  - {table: t, match: {k: a + 8}, take: {x: v}, if_missing: keep}\n" +
				"  - {table: t, match: {k: a}, take: {y: v}, when: a > 1}",
			"a\n1",
			"a,x,y 2:one,one,",
		},
		{
			"a miss can abort",
			`- lookup: {table: t, match: {k: a}, if_missing: abort, message: stop}`,
			"a\n5",
			`in.csv:2: stop: table "t" has no row with k "5" (lookup at job.yaml:1)`,
		},

		{"unknown step", "- drop: a\n- renam: {a: b}", "a\n1", `job.yaml:2: unknown field "renam"; did you mean "rename"?`},
		{"two steps in one", "- drop: a\n  set: {b: 1}", "a\n1", "job.yaml:2: this step has both drop and set"},
		{
			"renamed away",
			"- rename: {amount: net}\n- set:\n    b: 1\n    c: nett",
			"amount\n1",
			`job.yaml:4: formula "nett": unknown name "nett"; did you mean "net"?`,
		},
		{"a rename overwrites nothing", "- rename: {a: B}", "a,b\n1,2", `job.yaml:1: there is already a column "b"`},
		{
			"YAML would drop the first word",
			"- where: !blank(a) or a",
			"a\n1",
			"job.yaml:1: put quotes around a formula that starts with !",
		},
		{
			"YAML would drop the !",
			"- where: ! blank(a)",
			"a\n1",
			"job.yaml:1: put quotes around a formula that starts with !",
		},
		{
			"YAML cuts at the comma",
			"- set: {b: round(a, 2)}",
			"a\n1",
			`job.yaml:1: the formula "round(a" is cut off at a comma`,
		},
		{"a condition is no message", "- reject: a < 0", "a\n1", "job.yaml:1: reject gives only the message"},
		{
			"table's column",
			"- lookup:\n  - {table: t, match: {k: a}, take: vv}",
			"a\n1",
			`job.yaml:2: table "t" has no column "vv"; did you mean "v"?`,
		},
		{"equal codes", "- decode: {column: a, map: {1: A, 1.0: B}}", "a\n1", `job.yaml:1: code "1.0" equals an earlier one`},
	} {
		got := outcome("job.yaml", c.rules, Source{Table: csvTable("in.csv", c.in)}, env)
		isStart := strings.Contains(c.want, " (") || strings.Contains(c.want, ": ")
		if got != c.want && (!isStart || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

func TestRulesetFaultsNameTheirFile(t *testing.T) {
	for shared, want := range map[string]string{
		"a: [use: b]\nb: [use: a]":  `shared.yaml:2: ruleset "a" uses itself, through "a" and "b"`,
		"a: [use: bb]\nb: []":       `shared.yaml:1: there is no ruleset "bb"; did you mean "b"?`,
		"a: []\nunused: [where: 1]": `shared.yaml:2: formula "1"`,
		"a:\n- drop: x\n- drop: x":  `shared.yaml:3: there is no column "x"`,
	} {
		var library Library
		err := library.Define("shared.yaml", must(yamlfile.Parse([]byte(shared))).Content[0])
		if err == nil {
			err = library.Check()
		}
		if err == nil {
			r := must(library.Parse("job.yaml", must(yamlfile.Parse([]byte("- use: a"))).Content[0]))
			_, err = r.Apply(t.Context(), Source{Table: csvTable("in.csv", "x,y\n1,2")}, Env{})
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCookbook(t *testing.T) {
	page := strings.ReplaceAll(string(must(os.ReadFile(filepath.Join("..", "..", "docs", "rules.md")))), "\r\n", "\n")
	tables := map[string]string{}
	for _, match := range regexp.MustCompile("(?s)Table `(\\w+)`:\n\n```csv\n(.*?)```").FindAllStringSubmatch(page, -1) {
		tables[match[1]] = match[2]
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1)
	for name := range filters {
		if name != "xslt" && !strings.Contains(fmt.Sprint(examples), name+":") {
			t.Errorf("%s has no example", name)
		}
	}
	for _, example := range examples {
		var library Library
		var rules *Rules
		var rejected, messages []string
		given, expect := &table.Table{}, &table.Table{}
		err := yamlfile.Fields(must(yamlfile.Parse([]byte(example[1]))).Content[0], map[string]yamlfile.Reader{
			"rulesets": func(n *yamlfile.Node) error { return library.Define("rules.md", n) },
			"rules":    func(n *yamlfile.Node) (err error) { rules, err = library.Parse("rules.md", n); return err },
			"given":    func(n *yamlfile.Node) (err error) { given, err = Literal("rules.md", n); return err },
			"expect":   func(n *yamlfile.Node) (err error) { expect, err = Literal("rules.md", n); return err },
			"rejected": yamlfile.Strings(&rejected),
		})
		if err != nil {
			t.Fatalf("%s\n%v", example[1], err)
		}
		p := must(rules.Apply(t.Context(), Source{Table: given}, withTables(tables)))
		got, want := records(p.Table), records(expect)
		for r := range p.Rejected() {
			messages = append(messages, r.Message)
		}
		if got != want || !slices.Equal(messages, rejected) {
			t.Errorf("%s\ngives %s %q", example[1], got, messages)
		}
	}
}

// records returns each row's filled cells, by name.
func records(t *table.Table) string {
	var all []map[string]string
	err := t.EachRow(context.Background(), func(_ table.Place, cells []table.Cell) error {
		all = append(all, map[string]string{})
		for i, cell := range cells {
			if !cell.Blank() {
				all[len(all)-1][t.Columns[i].Name] = string(cell.Bytes)
			}
		}
		return nil
	})
	return fmt.Sprint(all, err)
}
