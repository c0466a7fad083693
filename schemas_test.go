package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

func TestTwoSchemasPushDownAsOfTheirListing(t *testing.T) {
	address := serverFor(t, "TIEOUT_TEST_POSTGRES")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	conn, err := pgconn.Connect(t.Context(), address)
	check(err)
	defer conn.Close(context.Background()) //nolint:errcheck // all is committed
	exec := func(statements string) { check(conn.Exec(context.Background(), statements).Close()) }

	const tables = 12
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	var arguments []job.Argument
	for _, side := range []string{"old", "new"} {
		schema := fmt.Sprint(side, os.Getpid())
		exec("CREATE SCHEMA " + schema + "; SET search_path = " + schema)
		defer exec("DROP SCHEMA " + schema + " CASCADE")
		for n := range tables {
			exec(fmt.Sprintf("CREATE TABLE t%d (id int PRIMARY KEY, v text); INSERT INTO t%[1]d VALUES (1, 'a'), (2, '%s')",
				n, side))
		}
		arguments = append(arguments, job.Argument{Path: address + separator + "search_path=" + schema})
	}
	j, err := job.FromFiles(arguments)
	check(err)
	plan, err := tableset.Find(t.Context(), reconcile.Request{Job: j, Overrides: job.Overrides{Pushdown: true}})
	check(err)
	defer plan.Close()
	exec("UPDATE t0 SET v = 'later'; TRUNCATE t1")

	session := new(review.Session)
	defer session.Close()
	set, err := plan.Compare(t.Context(), session, nil, nil)
	check(err)
	if len(set.Tables) != tables {
		t.Fatalf("got %d tables", len(set.Tables))
	}
	for _, table := range set.Tables {
		if table.Name == "t1" {
			if table.Err == nil || !strings.Contains(table.Err.Error(), "was truncated") {
				t.Errorf("the truncated table gave %v", table.Err)
			}
			continue
		}
		check(table.Err)
		if r := table.Review; r.Outcome.Open != 1 || r.Result.Pushdown == nil || r.Result.Pushdown.RowsFetched != 2 {
			t.Errorf("%s: %d open, with the pushdown %+v", table.Name, r.Outcome.Open, r.Result.Pushdown)
		}
	}
}
