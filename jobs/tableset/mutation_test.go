package tableset_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// estate has the lines of some tables, by name. They all have one header, which tempts a reader to unite them.
type estate map[string][]string

func newEstate(random *rand.Rand) estate {
	e := estate{}
	for t, name := range []string{"orders", "refunds", "fees"} {
		e[name] = []string{"id,amount"}
		for row := range 2 + random.IntN(4) {
			e[name] = append(e[name], fmt.Sprintf("K%d%d,%d", t, row, 1+random.IntN(999)))
		}
	}
	return e
}

// inTurn returns the names and the contents of the files or sheets that spread makes of each table.
func (e estate) inTurn(spread func(name string, lines []string) []string) (all []string) {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		all = append(all, spread(name, e[name])...)
	}
	return all
}

func whole(form string) func(string, []string) []string {
	return func(name string, lines []string) []string {
		return []string{fmt.Sprintf(form, name), strings.Join(lines, "\n")}
	}
}

func inParts(name string, lines []string) (parts []string) {
	for i, line := range lines[1:] {
		parts = append(parts, fmt.Sprintf("%s/part-%05d.csv", name, i), lines[0]+"\n"+line)
	}
	return parts
}

// containers are the ways to hold an estate. Each returns the paths below a source, and their contents, in turn.
var containers = map[string]func(e estate) []string{
	"folder":           func(e estate) []string { return e.inTurn(whole("%s.csv")) },
	"dated files":      func(e estate) []string { return e.inTurn(whole("%s_2027-01-04.csv")) },
	"folders of parts": func(e estate) []string { return e.inTurn(inParts) },
	"zip":              func(e estate) []string { return []string{"", zipped(e.inTurn(whole("export/%s.csv"))...)} },
	"zip of parts":     func(e estate) []string { return []string{"", zipped(e.inTurn(inParts)...)} },
	"workbook":         func(e estate) []string { return []string{"", book(e.inTurn(whole("%s"))...)} },
	"hidden sheets":    func(e estate) []string { return []string{"", book(e.inTurn(whole("(%s)"))...)} },
	"nested": func(e estate) []string {
		return []string{"sub/x.zip", zipped("y.xlsx", book(e.inTurn(whole("%s"))...), "README", "x")}
	},
}

var mutations = map[string]func(e estate, name string){
	"a value":        func(e estate, name string) { e[name][1] += "1" },
	"a header":       func(e estate, name string) { e[name][0] = "id,total" },
	"a row less":     func(e estate, name string) { e[name] = e[name][:len(e[name])-1] },
	"a row twice":    func(e estate, name string) { e[name] = append(e[name], e[name][1]) },
	"no rows":        func(e estate, name string) { e[name] = e[name][:1] },
	"a table less":   func(e estate, name string) { delete(e, name) },
	"a table more":   func(e estate, name string) { e["extra"] = e[name] },
	"a like name":    func(e estate, name string) { e[name[:2]+"_"+name[2:]] = e[name] },
	"tables swapped": func(e estate, _ string) { e["orders"], e["fees"] = e["fees"], e["orders"] },
	"a table renamed": func(e estate, name string) {
		e["other"] = e[name]
		delete(e, name)
	},
	"a row in another table": func(e estate, _ string) {
		e["fees"] = append(e["fees"], e["orders"][1])
		e["orders"] = slices.Delete(e["orders"], 1, 2)
	},
}

// TestNoMutationOfManyTablesMatches extends the promise that a match is true to all that holds many tables.
func TestNoMutationOfManyTablesMatches(t *testing.T) {
	isClean := func(left, right []string) bool {
		all := files{}
		for source, contents := range map[string][]string{"a": left, "b": right} {
			for file := range slices.Chunk(contents, 2) {
				all[strings.TrimSuffix(source+"/"+file[0], "/")] = file[1]
			}
		}
		all.lay(t)
		session := new(review.Session)
		defer session.Close()
		s, err := tableset.Open(t.Context(), session, requestOf("a", "b"), nil)
		return err == nil && s.Figures().Status.Clean()
	}
	kinds := slices.Sorted(maps.Keys(containers))
	for seed, kind := range kinds {
		fresh := func() estate { return newEstate(rand.New(rand.NewPCG(uint64(seed), 1))) }
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		for _, other := range kinds {
			// The nested tables have longer names, and a README.
			if (kind == "nested") != (other == "nested") {
				continue
			}
			if !isClean(containers[kind](fresh()), containers[other](fresh())) {
				t.Fatalf("%s does not match %s", kind, other)
			}
			for _, name := range slices.Sorted(maps.Keys(mutations)) {
				// Each is tried between two of a kind, and some between any two.
				if kind != other && random.IntN(4) > 0 {
					continue
				}
				changed := fresh()
				mutations[name](changed, []string{"orders", "refunds", "fees"}[random.IntN(3)])
				if isClean(containers[kind](fresh()), containers[other](changed)) {
					t.Errorf("%s against %s: a match after %s", kind, other, name)
				}
			}
		}
	}
}
