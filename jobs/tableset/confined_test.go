package tableset_test

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func TestAConfinedJobReadsOnlyWhatItIsGiven(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.csv", "b.csv", "private.csv"} {
		if err := os.WriteFile(name, []byte("id,v\n1,2\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	db, _ := sql.Open("sqlite", "a.db")
	if _, err := db.Exec("CREATE TABLE t (id, v)"); err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	const notHere, query = "its files are not here", "has a query"
	for _, c := range []struct{ a, more, given, want string }{
		{"private.csv", "", "", notHere},
		{"{url: 'sqlite:a.db', table: t}", "", "", notHere},
		{"{path: x, query: select * from t}", "", "a.db", query},
		{"x", "per_table: {t: {sources: {a: {query: select * from t}}}}", "a.db", query},
		{"{path: x, table: '${HOME}'}", "", "a.db", "names a variable"},
		{"{path: x, rules: [{xslt: private.xsl}]}", "", "a.csv", "has a stylesheet"},
		{"{path: x, rules: [{lookup: {table: p, match: {id: id}}}]}", "tables: {p: private.csv}", "a.csv", notHere},
	} {
		j, err := job.FromText("j.tieout.yaml", []byte("key: [id]\nsources: {a: "+c.a+", b: y}\n"+c.more))
		if err != nil {
			t.Fatal(err)
		}
		request := reconcile.Request{Job: j.Confined()}
		request.Overrides.Files = []job.Argument{{Name: "b", Path: "b.csv"}}
		if c.given != "" {
			request.Overrides.Files = append(request.Overrides.Files, job.Argument{Name: "a", Path: c.given})
		}
		session := &review.Session{}
		s, err := tableset.Open(t.Context(), session, request, nil)
		if err == nil {
			err = s.Tables[len(s.Tables)-1].Err
		}
		session.Close()
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s gives %v, want %q", c.a, c.more, err, c.want)
		}
	}
}
