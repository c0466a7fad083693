package tableset_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// wideSetting is one field of a job, and the column that it needs.
type wideSetting struct {
	column, field, value string
}

var wideSettings = []wideSetting{
	{"a", "ignore", "[a]"},
	{"b", "columns", "{b: {tolerance: 1}}"},
	{"c", "verdicts", "{name: KNOWN, when: left.c == 1}"},
	{"d", "rules", "{where: d != 2}"},
}

// compareUnder compares left and right, or one file of each, under the settings for some columns.
func compareUnder(t *testing.T, file string, columns []string) *tableset.Set {
	t.Helper()
	text, rules := "key: id\n", ""
	for _, s := range wideSettings {
		switch {
		case !slices.Contains(columns, s.column):
		case s.field == "rules":
			rules = ", rules: " + s.value
		default:
			text += s.field + ": " + s.value + "\n"
		}
	}
	text += fmt.Sprintf("sources: {left: {path: left/%s%s}, right: {path: right/%[1]s%[2]s}}\n", file, rules)
	check(os.WriteFile("j.tieout.yaml", []byte(text), 0o600))
	s := openSet(t, requestOf("j.tieout.yaml"))
	check(s.Err())
	return s
}

func openSet(t *testing.T, request reconcile.Request) *tableset.Set {
	session := new(review.Session)
	t.Cleanup(session.Close)
	return must(tableset.Open(t.Context(), session, request, nil))
}

func TestASettingForAllDoesWhatItWouldInEachTableThatHasItsColumn(t *testing.T) {
	all := []string{"a", "b", "c", "d"}
	for seed := range uint64(10) {
		laid := files{}
		random := rand.New(rand.NewPCG(seed, 0))
		tables := map[string][]string{"whole": all}
		for i := range 4 {
			tables[fmt.Sprint("some", i)] = slices.DeleteFunc(
				slices.Clone(all),
				func(string) bool { return random.IntN(2) == 0 },
			)
		}
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			for _, side := range []string{"left", "right"} {
				text := strings.Join(append([]string{"id", name}, tables[name]...), ",")
				for id := range 8 {
					text += fmt.Sprint("\n", id, ",x")
					for range tables[name] {
						text += fmt.Sprint(",", random.IntN(3))
					}
				}
				laid[side+"/"+name+".csv"] = text + "\n"
			}
		}
		laid.lay(t)
		figures := func(r *review.Review) string {
			return fmt.Sprint(r.Outcome.Open, r.Outcome.Explained, r.Result.Rows, r.Result.Cells)
		}
		for _, one := range compareUnder(t, "", all).Tables {
			alone := compareUnder(t, one.Name+".csv", tables[one.Name]).One()
			if got, want := figures(one.Review), figures(alone); got != want {
				t.Errorf("seed %d: with %v it has %s, and alone %s", seed, tables[one.Name], got, want)
			}
		}
	}
}

func TestEditsInsideOneTableLeaveTheOthersAlone(t *testing.T) {
	const old, later = "id,net,at\n1,5,x\n2,NA,x\n", "id,net,at\n1,5.4,y\n2,,y\n"
	files{"old/a.csv": old, "old/b.csv": old, "new/a.csv": later, "new/b.csv": later}.lay(t)
	request := requestOf("old", "new", "--nulls=NA")
	request.Overrides.Ignore = []string{"at"}
	request.Overrides.Tolerances = []string{"net=0.5"}
	s := openSet(t, request)
	editing := func(edit job.Edit) func(*review.Review) (*review.Proposal, error) {
		return func(r *review.Review) (*review.Proposal, error) { return r.Propose(t.Context(), edit, nil) }
	}
	for _, c := range []struct {
		why     string
		open    int
		propose func(*review.Review) (*review.Proposal, error)
	}{
		{"a column that all ignore is compared", 2, editing(job.SetIgnored("at", false))},
		{"the tolerance for all is taken back", 3, editing(job.SetColumn("net", "tolerance", ""))},
		{"so is a reading setting", 4, func(r *review.Review) (*review.Proposal, error) {
			return r.ProposeReading(t.Context(), []string{"left"}, job.Values{"nulls": nil}, nil)
		}},
		{"its own tolerance", 3, editing(job.SetColumn("net", "tolerance", "1"))},
		{"its own key", 4, func(r *review.Review) (*review.Proposal, error) {
			return r.ProposeKey(t.Context(), []string{"id", "at"}, nil)
		}},
	} {
		r := s.Named("a").Review
		s = must(s.With(must(r.Commit(review.Edit{What: c.why, Job: must(c.propose(r))}))))
		for _, set := range []*tableset.Set{s, openSet(t, requestOf("old-vs-new.tieout.yaml"))} {
			a, b := set.Tables[0].Review.Outcome.Open, set.Tables[1].Review.Outcome.Open
			if a != c.open || b != 0 {
				t.Errorf("%s: %d and %d are open, under:\n%s", c.why, a, b, must(os.ReadFile(s.Job.Path)))
			}
		}
	}
}

func TestATableOfADatabaseCanBeAQuery(t *testing.T) {
	files{
		"a.db": "create table t as select 1 id, 5 v; create table u as select 1 id, 5 v",
		"b.db": "create table t as select 1 id, 500 cents; create table w as select 1 id, 5 v",
		"j.tieout.yaml": `
sources: {a: a.db, b: b.db}
per_table:
  t: {sources: {b: {query: "select id, cents / 100 v from t where '{date}' = '0001-01-01'"}}}
  u: {sources: {b: {table: w}}}`,
	}.lay(t)
	if got := outcome(t, requestOf("j.tieout.yaml")); got != "t: match, u: match" {
		t.Error(got)
	}
}

func TestOnlyASettingUnderATablesNameMustApply(t *testing.T) {
	const orders, rates = "id,v\n1,5\n2,5\n", "code,v\na,5\nb,5\n"
	laid := files{"j.tieout.yaml": "key: id\nsources: {a: a, b: b}\nper_table: {strict: {key: id}}"}
	for _, side := range []string{"a", "b"} {
		laid[side+"/orders.csv"], laid[side+"/rates.csv"], laid[side+"/strict.csv"] = orders, rates, rates
	}
	laid.lay(t)
	s := openSet(t, requestOf("j.tieout.yaml"))
	r := s.Named("rates").Review
	told := slices.ContainsFunc(r.Notes, func(n note.Note) bool { return n.Cause == "other-key" })
	if key := r.Result.KeyNames(); !slices.Equal(key, []string{"code"}) || !told {
		t.Errorf("rates has the key %v, and the notes %v", key, r.Notes)
	}
	if err := s.Named("strict").Err; err == nil || !strings.Contains(err.Error(), `no key column "id"`) {
		t.Errorf("the table with a key of its own has the error %v", err)
	}
}
