package main

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestDeclaredKeysOnPostgres(t *testing.T) {
	address := serverFor(t, "TIEOUT_TEST_POSTGRES")
	conn, err := pgconn.Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	schema := fmt.Sprint("declared", os.Getpid())
	t.Cleanup(func() {
		_ = conn.Exec(context.Background(), "DROP SCHEMA "+schema+" CASCADE").Close()
		_ = conn.Close(context.Background())
	})
	tables := "CREATE SCHEMA " + schema + "; SET search_path = " + schema + `;
		CREATE TABLE lines (sku text, ord int, line int, qty int, PRIMARY KEY (ord, line));
		INSERT INTO lines SELECT 'S' || i, i / 2, i % 2, 7 * i FROM generate_series(1, 100) i;
		CREATE TABLE heap AS SELECT sku, ord, line AS pos, qty + (qty = 70)::int AS qty FROM lines;
		CREATE TABLE old (id int PRIMARY KEY, sku text, qty int);
		CREATE TABLE new (LIKE old INCLUDING ALL);
		INSERT INTO old SELECT qty / 7, sku, qty FROM lines;
		INSERT INTO new SELECT 101 - id, sku, qty FROM old`
	if err := conn.Exec(t.Context(), tables).Close(); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/pushdown/declared.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "DB="+address, "SCHEMA="+schema)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "agrees": agrees},
	})
}
