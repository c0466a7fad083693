package database

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func (s server) quote(name string) string {
	mark := `"`
	if s.kind == "mariadb" {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// listed returns the names of the tables at a URL, with a mark on each view.
func listed(t *testing.T, url string) (names []string) {
	t.Helper()
	tables, err := Tables(t.Context(), Options{URL: url})
	must(t, err)
	for _, found := range tables {
		if found.View {
			found.Table += " (view)"
		}
		names = append(names, found.Table)
	}
	return names
}

func TestEachListedTableCanBeRead(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		names := []string{" lead", "1st", "Issuer", "[x]", "a", "a.b", "bond", "order", `q"u` + "`o", "x; --", "Übersicht"}
		if s.kind != "sqlite" {
			names = append(names, "Bond")
		}
		slices.Sort(names)
		for i, name := range names {
			s.exec(fmt.Sprintf("CREATE TABLE %s AS SELECT %d AS n", s.quote(name), i))
		}
		tables, err := Tables(t.Context(), Options{URL: s.url})
		must(t, err)
		if len(tables) != len(names) {
			t.Fatalf("got %v, want %q", tables, names)
		}
		for i, found := range tables {
			read, err := Read(t.Context(), Options{URL: s.url, Table: found.Table})
			must(t, err)
			if got := cellsOf(t, read)[0][0]; found.Name != names[i] || got != fmt.Sprint("number:", i) {
				t.Errorf("%q: listed as %+v, which holds %s", names[i], found, got)
			}
		}
	})
}

func TestWhatIsListed(t *testing.T) {
	onEach(t, everyKind, func(t *testing.T, s server) {
		s.exec("CREATE TABLE bond (id int); CREATE VIEW live AS SELECT * FROM bond; CREATE TABLE tieout_appends (id int)")
		s.exec(map[string]string{
			"postgres": `CREATE SEQUENCE ids; CREATE MATERIALIZED VIEW more AS SELECT 1;
				CREATE TABLE parted (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parted DEFAULT`,
			"mariadb": `CREATE SEQUENCE ids; CREATE TABLE more (id int) WITH SYSTEM VERSIONING;
				CREATE TABLE parted (id int) PARTITION BY HASH (id) PARTITIONS 2`,
			"sqlite": `CREATE TABLE more (id INTEGER PRIMARY KEY AUTOINCREMENT); ANALYZE;
				CREATE VIRTUAL TABLE parted USING fts5(body)`,
		}[s.kind])
		if got, want := listed(t, s.url), []string{"bond", "live (view)", "more", "parted"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestURLWithNoSchemaListsAll(t *testing.T) {
	onEach(t, "postgres mariadb", func(t *testing.T, s server) {
		s.exec("CREATE TABLE bond (id int)")
		u, err := url.Parse(s.url)
		must(t, err)
		if s.kind == "postgres" {
			u = serverURL(t, "TIEOUT_TEST_POSTGRES")
		} else {
			u.Path = ""
		}
		names := listed(t, u.String())
		isSystem := func(name string) bool { return strings.HasPrefix(name, "pg_") || strings.HasPrefix(name, "mysql.") }
		if !slices.Contains(names, scratchName(t)+".bond") || slices.ContainsFunc(names, isSystem) {
			t.Errorf("got %q", names)
		}
	})
}

func TestSchemasOfASearchPath(t *testing.T) {
	t.Parallel()
	s := postgres(t)
	first := scratchName(t)
	second := `"Z, ` + first + `"`
	s.exec("CREATE TABLE bond (id int); CREATE TABLE parted (id int) PARTITION BY LIST (id); CREATE SCHEMA " + second)
	defer s.exec("DROP SCHEMA " + second + " CASCADE")
	s.exec("CREATE TABLE " + second + ".bond (id int); CREATE TABLE " + second + ".part PARTITION OF parted DEFAULT")
	withPath := func(path string) string {
		return strings.Replace(s.url, "search_path="+first, "search_path="+url.PathEscape(path), 1)
	}
	for path, want := range map[string][]string{
		strings.ToUpper(first) + ", " + second: {second + ".bond", "bond", "parted"},
		second:                                 {"bond", "part"}, // nothing else here has that partition's rows
	} {
		if got := listed(t, withPath(path)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	_, err := Tables(t.Context(), Options{URL: withPath(first + ",misspelt")})
	if err == nil || !strings.Contains(err.Error(), `there is no schema "misspelt"`) {
		t.Errorf("got %v", err)
	}
}
