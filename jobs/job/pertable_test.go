package job

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/compare/mapping"
	"github.com/tieout-dev/tieout/sources"
)

const twoFolders = "sources: {a: a, b: {path: b, timezone: UTC}}\n"

func jobOf(t *testing.T, text string) *Job {
	t.Helper()
	t.Chdir(t.TempDir())
	create(t, map[string]string{"j.tieout.yaml": text})
	j, err := Open("j")
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func tableOf(t *testing.T, j *Job, name string, o Overrides) *Job {
	t.Helper()
	own, err := j.ForTable(&Pair{Name: name, Locations: map[string]*sources.Location{"a": {}, "b": {}}}, o)
	if err != nil {
		t.Fatal(err)
	}
	return own
}

func TestWhatOutranksWhat(t *testing.T) {
	j := jobOf(t, twoFolders+`
key: id
ignore: [loaded]
tolerance: 1
columns: {net: {tolerance: 1, ignore_case: true}}
verdicts: {name: TOP, when: gap > 1}
per_table:
  Order Lines:
    key: [order, line]
    compare: loaded
    columns: {NET: {tolerance: 4, ignore_case: false}}
    verdicts: {name: OWN, when: gap > 1}
    sources: {b: {default: timezone, table: lines}}
  order*: {tolerance: 2, ignore: note, skip: true, sources: {b: {timezone: Asia/Tokyo}}}
  "*s": {tolerance: 3, skip: false, columns: {net: {type: text}}}
`)
	describe := func(name string, o Overrides) string {
		own := tableOf(t, j, name, o)
		c, net := own.Compare, own.Compare.Column("net")
		var verdicts []string
		for _, rule := range own.Verdicts {
			verdicts = append(verdicts, rule.Name)
		}
		return fmt.Sprintf("%v %v %s net:%s,%s,%v %v %s %v", c.Key, c.Ignore, c.Tolerance,
			net.Tolerance, net.Type(), net.FoldCase, verdicts, own.Sources[1].Options.Zone, j.Skips(name))
	}
	flags := Overrides{Key: []string{"k"}, Tolerances: []string{"5", "net=6"}}
	flags.Settings = []Setting{{Name: "timezone", Value: "UTC"}}
	for _, c := range []struct{ why, got, want string }{
		{"the top alone", describe("new", Overrides{}), "[id] [loaded] 1 net:1,,true [TOP] UTC false"},
		{"a glob over the top", describe("order", Overrides{}), "[id] [loaded note] 2 net:1,,true [TOP] Asia/Tokyo true"},
		{"a later glob", describe("orders", Overrides{}), "[id] [loaded note] 3 net:,text,true [TOP] Asia/Tokyo false"},
		{"a name, wherever it is", describe("order_lines", Overrides{}),
			"[order line] [note] 3 net:4,text,false [OWN TOP]  false"},
		{"flags over all", describe("order_lines", flags), "[k] [note] 5 net:6,text,false [OWN TOP] UTC false"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, c.got, c.want)
		}
	}
	if names, _ := j.NamesIn("b", time.Time{}); len(names) != 1 || names["Order Lines"] != "lines" {
		t.Errorf("b calls them %v", names)
	}
}

func TestEditsInsideATable(t *testing.T) {
	const top = twoFolders + "ignore: [loaded]\ncolumns: {net: {tolerance: 1}}\n"
	rename := AddRenames("b", []mapping.Match{{From: "x", To: "y"}})
	for _, c := range []struct {
		why, before, after string
		edit               Edit
	}{
		{"a short entry is one line", "", "  orders: {key: [id], ignore: [x]}\n",
			Together(SetKey([]string{"id"}), SetIgnored("x", true))},
		{"its spelling is kept, and a glob is left alone", "  ord*: {strict: true}\n  ORDERS: {key: [a]} # why\n",
			"  ord*: {strict: true}\n  ORDERS: {key: [id]} # why\n", SetKey([]string{"id"})},
		{"steps get lines of their own", "  orders: {key: [id]} # why\n",
			"  orders: # why\n    key: [id]\n" +
				"    sources:\n      b:\n        rules:\n          - rename:\n              x: y\n", rename},
		{"nothing empty is left", "  orders: {ignore: [x], sources: {a: {timezone: UTC}}}\n", "",
			Together(SetIgnored("x", false), SetZone("a", ""), SetColumn("x", "type", ""), SetKey(nil))},
		{"an inherited ignore is taken back", "", "  orders: {compare: [loaded]}\n", SetIgnored("loaded", false)},
		{"and given again", "  orders: {compare: [loaded]}\n", "  orders: {ignore: [loaded]}\n", SetIgnored("loaded", true)},
		{"so is a tolerance", "", "  orders: {columns: {net: {tolerance: none}}}\n", SetColumn("net", "tolerance", "")},
		{"but not to ignore its column", "", "  orders: {ignore: [net]}\n", SetIgnored("net", true)},
		{"and a reading setting", "", "  orders: {sources: {b: {default: [timezone]}}}\n", SetZone("b", "")},
		{"an alias keeps what it stood for", "  orders: &same {key: [a]}\n  other: *same\n",
			"  orders: {key: [id]}\n  other: {key: [a]}\n", SetKey([]string{"id"})},
	} {
		j := jobOf(t, top+"per_table:\n"+c.before)
		revision, err := tableOf(t, j, "orders", Overrides{}).Revise(c.edit, Draft{})
		if err == nil {
			_, err = revision.Job()
		}
		if want := top + "per_table:\n" + c.after; err != nil || string(revision.after) != want {
			t.Errorf("%s: error %v, job:\n%s", c.why, err, revision.after)
		}
	}
}

func TestAnyNameStandsForItselfAlone(t *testing.T) {
	names := []string{"*", "a?", "a*b", "[*]", "x: y", `"q"`, "it's", "#1", "<<", "007", "true", "~", "{a}", "a,b", "a\nb",
		strings.Repeat("long", 50)}
	for _, name := range names {
		j := jobOf(t, twoFolders)
		edit := Together(SetSkipped(name, true), SetNameIn(name, "b", name))
		revision, err := j.Revise(edit, Draft{})
		if err == nil {
			j, err = revision.Job()
		}
		if err != nil {
			t.Fatalf("%q: %v", name, err)
		}
		skipped := slices.DeleteFunc(append(slices.Clone(names), "ab"), func(other string) bool { return !j.Skips(other) })
		called, _ := j.NamesIn("b", time.Time{})
		if !slices.Equal(skipped, []string{name}) || called[name] != name {
			t.Errorf("%q skips %q in:\n%s", name, skipped, revision.after)
		}
	}
}

func TestATableIsTakenBackFromAGlobThatSkips(t *testing.T) {
	j := jobOf(t, twoFolders+"per_table: {tmp*: {skip: true}}\n")
	revision, err := j.Revise(SetSkipped("tmp1", false), Draft{})
	if err == nil {
		j, err = revision.Job()
	}
	if err != nil || j.Skips("tmp1") || !j.Skips("tmp2") {
		t.Errorf("error %v, job:\n%s", err, revision.after)
	}
}
