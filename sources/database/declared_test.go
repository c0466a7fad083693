package database

import (
	"testing"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestDeclaredTypes(t *testing.T) {
	of := func(d *sqldb.Dialect, kind, size string) table.DeclaredType {
		c := classify(d, sqldb.Column{Type: kind, Declared: kind + size})
		return declaredType(d, &c)
	}
	pg, my, lite := sqldb.Postgres, sqldb.MySQL, sqldb.SQLite
	for _, c := range []struct {
		a, b table.DeclaredType
		same bool
	}{
		{of(pg, "INT4", ""), of(my, "INT", ""), true},
		{of(pg, "INT4", ""), of(my, "INT", " UNSIGNED"), false},
		{of(pg, "INT4", ""), of(my, "BIGINT", ""), false},
		{of(pg, "INT4", ""), of(pg, "INT4", "[]"), false},
		{of(pg, "INT8", ""), of(lite, "INTEGER", ""), true},
		{of(lite, "INT", ""), of(lite, "INTEGER", ""), true},
		{of(lite, "BIGINT", ""), of(lite, "INTEGER", ""), false},
		{of(pg, "NUMERIC", "(12,2)"), of(lite, "DECIMAL", " (12, 2)"), true},
		{of(pg, "NUMERIC", "(12,2)"), of(my, "DECIMAL", "(12,4)"), false},
		{of(pg, "NUMERIC", "(12,2)"), of(my, "TEXT", ""), false},
		{of(pg, "NUMERIC", ""), of(my, "DECIMAL", "(10,0)"), false},
		{of(pg, "VARCHAR", "(20)"), of(sqldb.Oracle, "NCHAR", "(20)"), true},
		{of(pg, "VARCHAR", "(20)"), of(my, "CHAR", "(20)"), false},
		{of(pg, "VARCHAR", "(20)"), of(my, "TEXT", ""), false},
		{of(pg, "FLOAT4", ""), of(my, "FLOAT", ""), true},
		{of(pg, "FLOAT4", ""), of(sqldb.SQLServer, "FLOAT", ""), false},
		{of(pg, "BOOL", ""), of(sqldb.SQLServer, "BIT", ""), true},
		{of(pg, "TIMESTAMP", "(6)"), of(my, "DATETIME", "(6)"), true},
		{of(pg, "TIMESTAMP", "(6)"), of(my, "TIMESTAMP", "(6)"), false},
		{of(pg, "INET", ""), of(my, "GEOMETRY", ""), false},
	} {
		if c.a.Same(c.b) != c.same || c.b.Same(c.a) != c.same {
			t.Errorf("%+v against %+v is not %v", c.a, c.b, c.same)
		}
	}
}
