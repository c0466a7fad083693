package rules

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/internal/table"
)

// awkward returns a few blocks of rows, with keys in several spellings, blanks, and words among the numbers of odd.
func awkward(seed uint64, rows int) string {
	r := rand.New(rand.NewPCG(seed, 0))
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	var text strings.Builder
	text.WriteString("k,name,n,odd,pad\n")
	for range rows {
		fmt.Fprintf(&text, "%d%s,%s,%s,%s,%s\n", r.IntN(rows/3), pick("", "", ".0"),
			pick("é", "e\u0301", " é", "", `"a ""b"""`),
			pick("", "1.5", "-20.25", "7", "1e-3", "123456789012345678901.5"),
			pick("1", "2.50", "3", "4", "", "x", "2027-01-31"), strings.Repeat("p", r.IntN(200)))
	}
	return text.String()
}

// account returns the output of some rules, their rejections and their counts, or their error.
func account(rules string, source *table.Table, env Env) string {
	p, err := must(parse("job.yaml", rules)).Apply(context.Background(), Source{Table: source}, env)
	if err != nil {
		return err.Error()
	}
	defer p.close()
	var all []string
	err = p.Table.EachRow(context.Background(), func(place table.Place, cells []table.Cell) error {
		all = append(all, fmt.Sprintf("%s %q", place, table.Pack(cells)))
		return nil
	})
	if err != nil {
		return err.Error()
	}
	for r := range p.Rejected() {
		all = append(all, fmt.Sprintf("!%s %s (%s)", r.Place, joined(r.Cells), r.Message))
	}
	return fmt.Sprintln(strings.Join(all, "\n"), p.Counts())
}

func sameAccount(t *testing.T, rules, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s\ngot  %s\nwant %s", rules, gotLines[i], wantLines[i])
		}
	}
	if got != want {
		t.Fatalf("%s\n%d lines, want %d", rules, len(gotLines), len(wantLines))
	}
}

func TestPartitionsOnDiskChangeNothing(t *testing.T) {
	text := csvTable("in.csv", awkward(1, 6000))
	reference := csvTable("t.csv", awkward(2, 1000))
	env := Env{Table: func(context.Context, string) (Reference, error) { return Reference{Whole: reference}, nil }}
	all := []string{
		"- group: {by: [k, name], sum: n, count: rows, first: {a: odd}, last: {z: odd}, join: {all: n}}",
		"- group: {by: k, sum: odd, max: n, min: {least: odd}, count: {filled: 1 / n}}",
		"- {when: n > 0, group: {by: name, sum: n}}",
		"- emit: [{}, {k: k + 1}]\n- group: {by: k, sum: n}\n- where: n > 0\n- distinct: n",
		"- distinct: [k, name]",
		"- lookup: {table: t, match: {k: k}, take: {m: n}}",
		"- lookup: {table: t, match: {k: k + odd}, take: [n], if_several: reject}",
		"- lookup: {table: t, match: {k: k, name: name}, take: [n, odd], if_several: all, if_missing: keep}",
		"- lookup:\n  - {table: t, match: {k: k}, take: {a: n}, if_several: first, if_missing: filter}\n" +
			"  - {table: t, match: {name: name}, take: {z: k}, if_several: last, when: n > 0}",
		"- keys: {table: t, match: {k: k}}",
	}
	inputs := []*table.Table{text, oneLine(text)}
	var want []string
	for i, rules := range all {
		want = append(want, account(rules, inputs[i%2], env))
	}
	held := scratchtest.Confine(t)
	for i, rules := range all {
		sameAccount(t, rules, account(rules, inputs[i%2], env), want[i])
	}
	scratchtest.Expect(t, held, 0)
}

// A step on a condition must read its input again, so it takes no shortcut.
func TestAShortcutChangesNothing(t *testing.T) {
	input := csvTable("in.csv", awkward(3, 6000))
	for _, rules := range []string{
		"- {%s group: {by: [k, name], sum: {total: n}, count: rows}}",
		"- {when: odd == 3, reject: three}\n- {%s group: {by: k, max: {most: n}}}",
		"- emit: [{}, {k: k + 1}]\n- {%s group: {by: k, sum: {s: n}}}\n- set: {s: 1 / s}\n- fill_down: s\n- distinct: s",
		"- {%s group: {by: [k, name], sum: {s: n}}}\n- group: {by: name, sum: s}\n- select: [s, name]",
	} {
		short, long := fmt.Sprintf(rules, ""), fmt.Sprintf(rules, "when: k == k,")
		sameAccount(t, short, account(short, input, Env{}), account(long, input, Env{}))
	}
}

func TestRejectedRowsShowColumnsThatNoStepReads(t *testing.T) {
	rules := "- emit: [{}, {n: 2}]\n- {when: n > 0, reject: no}\n- select: n"
	got := outcome("job.yaml", rules, Source{Table: csvTable("in.csv", "n,unread\n1,\"a\"\"b\"")}, Env{})
	if want := `n !2:1,a"b (no) !2:2,a"b (no)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSkimmingGivesTheSameRows(t *testing.T) {
	p := apply("- set: {n: n + 1}", numbered(3000, 400), Env{})
	var got []string
	err := p.Table.Skim(t.Context(), 1, func(_, part int, block *table.Block) error {
		var splitter table.Splitter
		for _, span := range block.Rows {
			cells := splitter.Split(p.Table.Parts[part].ProjectAll(), block.Row(span))
			got = append(got, fmt.Sprintf("%d:%s", block.Line+int(span.Line), joined(cells)))
		}
		return nil
	})
	if err != nil || !slices.Equal(got, must(lines(p.Table))[1:]) {
		t.Errorf("%d rows, %v", len(got), err)
	}
}
