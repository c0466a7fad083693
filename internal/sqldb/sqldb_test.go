package sqldb

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRedact(t *testing.T) {
	for _, c := range []struct{ url, want, why string }{
		{
			"postgres://ann:s3cret@db:5432/bonds?sslmode=require",
			"postgres://ann:***@db:5432/bonds?sslmode=require",
			"the rest names the source",
		},
		{"mysql://ann:s3@c/r#e%t?@db/bonds", "mysql://ann:***@db/bonds", "typed raw"},
		{"mysql://ann:123/s3cret@db/bonds", "mysql://ann:***@db/bonds", "it looks like a port and a path"},
		{"postgres://ann@corp:s3cret@[::1],b:2/bonds", "postgres://ann@corp:***@[::1],b:2/bonds", "a user may hold an @"},
		{
			"postgres://db/bonds?user=ann@corp&password=s3@c&r&e=t&sslmode=require",
			"postgres://db/bonds?user=ann@corp&password=***&sslmode=require",
			"a raw & may not end it",
		},
		{"trino://db/hive?accessToken=s3cret&extra_credentials=a:b", "trino://db/hive?accessToken=***", "tokens are secrets"},
		{"oracle://db/x?WALLET PASSWORD=s3cret", "oracle://db/x?WALLET PASSWORD=***", "any name with pass in it"},
		{"postgres://db/x?options=-c%20password=s3cret", "postgres://db/x?options=***", "inside another value"},
		{"postgres://ann:s3@cret?x=y@db/bonds", "postgres://***", "either @ could end the login"},
		{"sqlserver://db;user=sa;password=s3@cret", "sqlserver://***", "JDBC's form"},
		{"oracle://scott/s3cret@db/x", "oracle://***", "SQL*Plus's form"},
		{"postgres://ann:s3cret", "postgres://***", "the host is missing"},
		{"host=db password=s3cret", "***", "it is no URL at all"},
		{"sqlite:a b?.db", "sqlite:a b?.db", "a path has no secrets"},
	} {
		if got := Redact(c.url); got != c.want {
			t.Errorf("%s: got %s, want %s, because %s", c.url, got, c.want, c.why)
		}
	}
}

func TestAnyPasswordWorksOrIsRefusedUnseen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`[@/#%?:&=; \\"XY]{0,8}ZZ[@/#%?:&=;XY]{0,8}`).Draw(t, "password")
		for _, typed := range []string{password, escape(password)} {
			c, err := New("postgres://ann:"+typed+"@db:5432/bonds?sslmode=require", 0)
			if err == nil {
				if c.settings.password != password || c.settings.host != "db:5432" {
					t.Fatalf("%s was read as %+v", typed, c.settings)
				}
				err = c.explain(errors.New("cannot parse "+c.settings.url("postgres")+" or "+password), true)
			} else if !strings.Contains(typed, "?") {
				t.Fatalf("%s was refused", typed)
			}
			if strings.Contains(err.Error(), "ZZ") {
				t.Fatalf("the password shows in: %v", err)
			}
		}
	})
}

func TestIsURL(t *testing.T) {
	for text, want := range map[string]bool{
		"MariaDB://db/x":  true,
		"sqlite:a.db":     true,
		"postgres.csv":    false,
		`C:\a.csv`:        false,
		"https://a/b.csv": false,
	} {
		if IsURL(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestStatement(t *testing.T) {
	for _, c := range []struct {
		dialect          *Dialect
		query, want, why string
	}{
		{
			Postgres,
			"/* a /* ; */ ; */ (select $x$;$$ into$x$, E'\\';') ;; -- z",
			"(select $x$;$$ into$x$, E'\\';')",
			"nested comments and both kinds of string",
		},
		{Postgres, `select '\'; delete from t --'`, "", "a backslash escapes nothing in a plain string"},
		{MySQL, "select '\\';', `into` # ;x", "select '\\';', `into`", "here it does"},
		{MySQL, "select 1 --1 into outfile 'x'", "", "without a space, -- is two minus signs"},
		{
			SQLServer,
			";with a as (select [update] from t) select * from a",
			"with a as (select [update] from t) select * from a",
			"a common habit, and a quoted name",
		},
		{SQLServer, "select 1delete from t", "", "statements need nothing between them"},
		{SQLServer, "select 1.commit", "", "the point belongs to the number"},
		{Oracle, "select q'[it's; ok]' from dual;", "select q'[it's; ok]' from dual", "Oracle refuses the semicolon"},
		{Oracle, "begin null; end;", "", "a block could commit"},
		{SQLite, " -- nothing", "", "there is no statement"},
	} {
		if got, err := c.dialect.Statement(c.query); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s: got %q, %v; want %q, because %s", c.query, got, err, c.want, c.why)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		dialect    *Dialect
		name, want string
	}{
		{Postgres, `Sales."Q1.""a"""`, `"sales"."Q1.""a"""`},
		{Oracle, "hr.emp", `"HR"."EMP"`},
		{SQLServer, "db.dbo.[a]]b]", "[db].[dbo].[a]]b]"},
		{MySQL, "a`; drop table b", "`a``; drop table b`"},
	} {
		if _, parts := c.dialect.splitName(c.name); c.dialect.Quote(parts...) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, c.dialect.Quote(parts...), c.want)
		}
	}
}
