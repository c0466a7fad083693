package feeds

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/scratch/scratchtest"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/sources/rules"
)

// tell returns all that a result says.
func tell(result *compare.Result) string {
	var told strings.Builder
	fmt.Fprintln(&told, result.Rows, result.Cells, result.Key)
	for _, source := range result.Sources {
		fmt.Fprintln(&told, source.Rows, source.Only, source.Missing, source.Rejected, source.Steps)
	}
	for _, column := range result.Columns {
		fmt.Fprintln(&told, column.Name, column.Cells)
	}
	for _, n := range result.Notes {
		fmt.Fprintln(&told, n.Text)
	}
	in := result.Inspect()
	for _, record := range result.Records {
		fmt.Fprint(&told, in.KeyText(record), record.Occurrence, len(record.Differences()))
		if record.Rejection != nil {
			fmt.Fprint(&told, record.Rejection.Message(), record.Rejection.Place, record.Rejection.Cells())
		}
		for s := range record.In.All() {
			origin, line := record.Where(s)
			fmt.Fprint(&told, " ", origin, line)
			for c := range result.Columns {
				fmt.Fprintf(&told, ";%s", in.Value(record, s, c).Text)
			}
		}
		told.WriteByte('\n')
	}
	return told.String()
}

// outcome compares a job's sources, and tells the result and how they are spelt afterwards.
// It also reports whether twins were found among rows, or could be among groups.
func outcome(t *testing.T, path string, surveyed bool) (told string, ofRows, ofGroups bool) {
	t.Helper()
	j, err := job.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	f := Open(j, time.Time{}, nil)
	defer f.Close()
	if surveyed {
		if _, err := f.Sources(t.Context()); err != nil {
			return err.Error(), false, false
		}
	}
	result, _, err := f.Compare(t.Context(), false)
	if err != nil {
		return err.Error(), false, false
	}
	defer result.Close()
	told = tell(result)
	opened, _ := f.guessSources(t.Context())
	var tables []*table.Table
	for _, source := range opened {
		tables = append(tables, source.Table)
		ofRows = ofRows || source.pipeline != nil && source.pipeline.Watched() == rules.AllButTwins
	}
	ofGroups = rules.GroupsOf(tables) != nil
	opened, err = f.Sources(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range opened {
		told += fmt.Sprintln(source.Table.Columns)
	}
	return told, ofRows, ofGroups
}

// writeTwins writes files that have most of their rows in common, with odd cells beyond any sample.
func writeTwins(t *testing.T, r *rand.Rand, names []string) {
	pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	odd := func() string {
		return pick("1.234", `"1,234"`, `"12,5"`, "(12)", "$5", "02/04/2024", "25/12/2024", "1.2.3", "'007", "2.5", "x", "",
			"1e3", "4.00123E+15", "True")
	}
	var rows [][]string
	for id := range 3000 {
		rows = append(rows, []string{
			fmt.Sprint(id), pick("12", "12.50", "-0.25", "", "9999999999999999"), pick("EUR", "USD", "JPY", `"A,B"`),
			pick("7", "8", ""), fmt.Sprintf("2024-01-%02d", 1+r.IntN(31)), strings.Repeat("p", 70+r.IntN(10)),
		})
	}
	for range r.IntN(3) {
		rows[1000+r.IntN(2000)][r.IntN(5)] = odd()
	}
	for _, name := range names {
		var lines []string
		for _, row := range rows {
			row = slices.Clone(row)
			switch r.IntN(300) {
			case 0:
				continue
			case 1:
				row[1+2*r.IntN(2)] = pick("3", "12.5")
			case 2:
				lines = append(lines, strings.Join(rows[r.IntN(len(rows))], ","))
			case 3:
				if r.IntN(20) == 0 {
					row[r.IntN(5)] = odd()
				}
			}
			lines = append(lines, strings.Join(row, ","))
		}
		late := lines[300:]
		r.Shuffle(len(late), func(a, b int) { late[a], late[b] = late[b], late[a] })
		half := len(lines) * r.IntN(3) / 2
		for i, part := range [][]string{lines[:half], lines[half:]} {
			write(t, fmt.Sprintf("%s-%d.csv", name, i), "id,a,code,b,day,pad\n"+strings.Join(part, "\n"))
		}
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Rules that are written differently have no twins. Within a small budget, twins
// and groups are found by partitions, and rejected rows are on disk.
func TestTwinsChangeNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "fx.csv", "code,rate\nEUR,1.1\nUSD,1\nJPY,0.0067\n")
	cases := []struct{ key, rules, other string }{
		{key: "id", rules: "{set: {a: a * 2}}"},
		{key: "id", rules: `{lookup: {table: fx, match: {code: code}, take: [rate]}}, {set: {a: "round(a * rate, 2)"}}`},
		{key: "id", rules: "{where: b != 7}, {drop: [a]}, {when: b == 8, set: {c: day}}"},
		{key: "id", rules: "{when: a == 12, reject: twelve}, {decode: {column: code, map: {EUR: e}, if_missing: keep}}"},
		{key: "code", rules: "{when: id > 9, reject: late}, {fill_down: [a, b]}"},
		{key: "id, day", rules: "{when: a == 3, abort: three}"},
		{key: "id", rules: "{set: {b: b + 1}}", other: "{set: {b: b + 2}}"},
		{key: "id", rules: "{set: {a: a * 1}}", other: "-"},
		{key: "id", rules: "{where: b != 7}", other: "-"},
		{key: "day, id", rules: "{group: {by: [id, day], sum: [a], count: n}}"},
		{key: "a, day, code", rules: "{group: {by: [a, day, code], sum: [b], max: pad}}"},
		{key: "day", rules: "{group: {by: [day, code], sum: [a]}}"},
	}
	r := rand.New(rand.NewPCG(3, 4))
	var want []string
	rows, groups := 0, 0
	for trial := range 4 * len(cases) {
		c := cases[trial%len(cases)]
		text := fmt.Sprintf("key: [%s]\ntables: {fx: fx.csv}\nsources:\n", c.key)
		var names []string
		for s := range 2 + r.IntN(4)/3 {
			names = append(names, fmt.Sprintf("t%ds%d", trial, s))
			own := ", rules: [" + c.rules + "]"
			if s == 1 && c.other != "" {
				own = strings.Replace(", rules: ["+c.other+"]", ", rules: [-]", "", 1)
			}
			text += fmt.Sprintf("  %s: {path: %[1]s-*.csv%s}\n", names[s], own)
		}
		writeTwins(t, r, names)
		write(t, fmt.Sprint(trial, ".yaml"), text)
		spaced := text
		for _, operator := range []string{" * ", " != ", " == "} {
			spaced = strings.Replace(spaced, operator, " "+operator, 1)
		}
		write(t, fmt.Sprint(trial, "-spaced.yaml"), spaced)
		told, ofRows, ofGroups := outcome(t, fmt.Sprint(trial, ".yaml"), false)
		want = append(want, told)
		if ofRows {
			rows++
		}
		if ofGroups {
			groups++
		}
	}
	if rows < 5 || groups < 5 {
		t.Errorf("only %d comparisons had twins among their rows, and %d among their groups", rows, groups)
	}
	scratchtest.Confine(t)
	rows = 0
	for trial := range want {
		name := fmt.Sprintf("trial %d of %v", trial, cases[trial%len(cases)])
		plain, ofRows, _ := outcome(t, fmt.Sprint(trial, "-spaced.yaml"), true)
		if ofRows {
			t.Errorf("%s has twins, although its rules differ", name)
		}
		expectTold(t, name, want[trial], plain)
		partitioned, ofRows, _ := outcome(t, fmt.Sprint(trial, ".yaml"), false)
		expectTold(t, name+", in partitions", partitioned, plain)
		if ofRows {
			rows++
		}
	}
	if rows < 5 {
		t.Errorf("only %d comparisons had twins in their partitions", rows)
	}
}

func expectTold(t *testing.T, name, got, want string) {
	t.Helper()
	lines := func(text string) []string {
		return append(strings.Split(strings.ReplaceAll(text, "-spaced", ""), "\n"), "the end")
	}
	wanted := lines(want)
	for i, line := range lines(got) {
		if !slices.Equal(strings.Fields(line), strings.Fields(wanted[i])) {
			t.Errorf("%s:\n%s\nwant\n%s", name, line, wanted[i])
			return
		}
	}
}
