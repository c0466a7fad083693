package patterns

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/audit"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
	"github.com/tieout-dev/tieout/suppress"
)

// openFolders reviews the folders old and new. Each row of a table is its two values, between a bar.
func openFolders(t *testing.T, tables map[string][]string) *tableset.Set {
	t.Helper()
	t.Chdir(t.TempDir())
	for side, folder := range []string{"old", "new"} {
		must(t, os.Mkdir(folder, 0o777))
		for name, rows := range tables {
			table, column, _ := strings.Cut(name, ".")
			text := "id," + column + "\n"
			for i, row := range rows {
				text += fmt.Sprintf("%d,%s\n", i+1, strings.Split(row, "|")[side])
			}
			write(t, filepath.Join(folder, table+".csv"), text)
		}
	}
	return openSet(t, "")
}

// openSet reviews the folders old and new, with some more settings.
func openSet(t *testing.T, more string) *tableset.Set {
	t.Helper()
	write(t, "j.tieout.yaml", "key: [id]\nsources: {old: old, new: new}\n"+more)
	j, err := job.Load("j.tieout.yaml")
	must(t, err)
	set, err := tableset.Open(t.Context(), new(review.Session), reconcile.Request{Job: j}, nil)
	must(t, err)
	return set
}

func across(t *testing.T, set *tableset.Set) (all []Spanning, titles []string) {
	t.Helper()
	all, err := Across(t.Context(), set)
	must(t, err)
	for i := range all {
		titles = append(titles, fmt.Sprint(all[i].Count(), " ", all[i].Title()))
	}
	return all, titles
}

// settle writes the first remedy of a cause, which must cover just that.
func settle(t *testing.T, set *tableset.Set, cause *Spanning) (after *tableset.Set, written string) {
	t.Helper()
	remedies, err := cause.Remedies(t.Context(), set, nil)
	must(t, err)
	edit := remedies[0].Edit(Terms{Verdict: cause.Verdict()})
	proposal, err := set.Propose(t.Context(), edit, remedies[0].Tables, nil)
	must(t, err)
	got := WeighAcross(set, proposal.After, cause.Positions())
	if want := (Coverage{Inside: cause.Count(), Of: cause.Count()}); got != want {
		t.Errorf("%s covers %+v", remedies[0].Kind, got)
	}
	after, err = proposal.Commit("rule")
	must(t, err)
	lines, err := YAML(edit)
	must(t, err)
	return after, strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

var flags = []string{"t|1", "f|0", "t|1"}

func TestOneCauseInManyTables(t *testing.T) {
	set := openFolders(t, map[string][]string{
		"orders.paid":  append([]string{"t|0"}, flags...),
		"users.active": flags,
		"stock.level":  {"5|7", "ab|cd"},
		"prices.level": {"5|9", "ef|gh"},
	})
	all, titles := across(t, set)
	want := []string{
		"6 2 tables: Same boolean, written another way in new",
		"2 prices · level: No common cause",
		"2 stock · level: No common cause",
		"1 orders · paid: No common cause",
	}
	if !slices.Equal(titles, want) {
		t.Fatalf("the causes are\n%s", strings.Join(titles, "\n"))
	}
	after, _ := settle(t, set, &all[0])
	if open := after.Figures().Open; open != 5 {
		t.Errorf("%d are open after the rule", open)
	}
	undone, _, err := after.Retrace(t.Context(), audit.Undo, nil)
	must(t, err)
	if open := undone.Figures().Open; open != 11 {
		t.Errorf("%d are open after undoing it", open)
	}
}

func TestWhereARuleForManyTablesIsWritten(t *testing.T) {
	summer := []string{"2026-07-15T12:00Z|2026-07-15 14:00", "2026-08-15T12:00Z|2026-08-15 14:00"}
	year := append([]string{"2026-01-15T12:00Z|2026-01-15 13:00"}, summer...)
	for _, c := range []struct {
		why    string
		tables map[string][]string
		want   string
	}{
		{
			"every table with the column has the cause, so tomorrow's will too",
			map[string][]string{"a.paid": flags, "b.paid": flags, "c.other": {"1|1"}},
			"columns: paid: {type: boolean}",
		},
		{
			"another table's column of that name must stay as it is compared",
			map[string][]string{"a.paid": flags, "b.paid": flags, "c.paid": {"1|1"}},
			"per_table: a: {columns: {paid: {type: boolean}}} b: {columns: {paid: {type: boolean}}}",
		},
		{
			"a zone is the whole source's, though one table shows only its summer",
			map[string][]string{"a.placed": year, "b.sent": summer},
			"sources: new: timezone: Europe/Berlin",
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			set := openFolders(t, c.tables)
			all, titles := across(t, set)
			if len(all) != 1 {
				t.Fatalf("the causes are %q", titles)
			}
			if after, written := settle(t, set, &all[0]); written != c.want || after.Figures().Open != 0 {
				t.Errorf("%d are open after %s", after.Figures().Open, written)
			}
		})
	}
}

func TestATagOfOneCauseInManyTables(t *testing.T) {
	for scope, entries := range map[suppress.Scope]int{suppress.Pinned: 6, suppress.Pattern: 1} {
		t.Run(scope.String(), func(t *testing.T) {
			set := openFolders(t, map[string][]string{"a.paid": flags, "b.paid": flags, "c.paid": {"1|2"}})
			all, _ := across(t, set)
			tag := review.Tag{Verdict: "KNOWN", Reason: "flags", Scope: scope}
			change, err := NewTagging(set, []*Spanning{&all[0]}).Change(set, tag)
			must(t, err)
			tagged, err := set.Commit("tag", change)
			must(t, err)
			if figures := tagged.Figures(); len(change.Add) != entries || figures.Explained != 6 || figures.Open != 1 {
				t.Errorf("%d entries give %+v", len(change.Add), figures)
			}
		})
	}
}

// calculated returns a workbook with one row, whose column has a formula unless that is empty.
func calculated(column, formula string) string {
	const cell = `<Cell Formula="%s"><Data Type="%s">%s</Data></Cell>`
	return `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><ExcelWorkbook/><Worksheet Name="S"><Table>` +
		fmt.Sprintf("<Row>"+cell+cell+"</Row>", "", "String", "id", "", "String", column) +
		fmt.Sprintf("<Row>"+cell+cell+"</Row>", "", "Number", "2", formula, "Number", "4") +
		"</Table></Worksheet></Workbook>"
}

func TestLayoutAndFormulasInManyTables(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("old", 0o777))
	must(t, os.Mkdir("new", 0o777))
	for name, texts := range map[string][2]string{
		"a.csv": {"id,net\n1,2\n", "ID,NET\n1,2\n"},
		"b.csv": {"id,tax\n1,2\n", "id,TAX\n1,2\n"},
		"c.csv": {"id,x,y,fee\n1,2,2,2\n", "fee,id,x,y\n2,1,2,2\n"},
		"d.csv": {"id,v,w,fee\n1,2,2,2\n", "fee,id,v,w\n2,1,2,2\n"},
		"e.csv": {"id,v,w,due\n1,2,2,2\n", "due,id,v,w\n2,1,2,2\n"},
		"f.xml": {calculated("gross", "=RC[-1]*2"), calculated("gross", "=RC[-1]+2")},
		"g.xml": {calculated("gross", "=RC[-1]*2"), calculated("gross", "=RC[-1]+2")},
		"h.xml": {calculated("area", "=RC[-1]*2"), calculated("area", "=RC[-1]^2")},
		"i.xml": {calculated("gross", "=RC[-1]*2"), calculated("gross", "")},
		"j.xml": {calculated("area", "=RC[-1]^2"), calculated("area", "")},
	} {
		write(t, filepath.Join("old", name), texts[0])
		write(t, filepath.Join("new", name), texts[1])
	}
	set := openSet(t, "strict: true\n")
	all, titles := across(t, set)
	want := []string{
		"3 2 tables: A header is spelled differently",
		"2 2 tables · place of fee: A column is at another place",
		"2 2 tables · gross: Another formula in new",
		"2 2 tables: A constant in place of the formula in new",
		"1 e · place of due: A column is at another place",
		"1 h · area: Another formula in new",
	}
	if !slices.Equal(titles, want) {
		t.Fatalf("the causes are\n%s", strings.Join(titles, "\n"))
	}
	for range all {
		causes, _ := across(t, set)
		at := slices.IndexFunc(causes, func(s Spanning) bool { return s.OpenCount(set) > 0 })
		set, _ = settle(t, set, &causes[at])
	}
	if open := set.Figures().Open; open != 0 {
		t.Errorf("%d are open after a rule for each cause", open)
	}
}
