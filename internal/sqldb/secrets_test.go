package sqldb

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/words"
)

var secretForms = []string{
	"host=db user=u password=%s",
	"password = '%s' host=db",
	"Server=db;Password=%s;Database=x",
	"DRIVER={x};UID=u;PWD={%s}",
	"u:%s@tcp(db:3306)/x",
	"ann:%s@db/x",
	"jdbc:oracle:thin:u/%s@//db/x",
	"jdbc:postgresql://db/x?user=u&password=%s",
	"jdbc:sqlserver://db;password=%s",
	"postgres:/u:%s@db/x",
	"postgres//u:%s@db/x",
	"postgres:u:%s",
	"postgress://u:%s@db/x",
	"mysql://u:%s@tcp(db)/x",
	"old=postgres://u:%s@db/x",
	"--into=u:%s@db/x",
	"# log in with password: %s",
	"# see https://wiki/db and the password is %s",
	"PGPASSWORD=%s psql",
	"mysql -u ann -p%s",
	"db:5432:bonds:ann:%s",
	"select *\nfrom dblink('host=db password=%s', 'select 1') t(n int)",
	"select f(password =\n  '%s')",
	"select * from openrowset('MSOLEDBSQL', 'db'; 'sa'; '%s', 'select 1')",
}

func TestNoFormShowsItsPassword(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`X[@/#%?:&=; XY]{0,6}ZZ[@/#%?:&=;XY]{0,60}`).Draw(t, "password")
		for _, form := range secretForms {
			given := fmt.Sprintf(form, password)
			quoting := fmt.Sprintf("%s, %q, %s or %s", given, given, words.Quote(given), filepath.Clean(given))
			for _, shown := range []string{HideSecrets(given), HideQuoted(quoting, given)} {
				if strings.Contains(shown, "ZZ") {
					t.Fatalf("%s shows as %s", given, shown)
				}
			}
		}
	})
}

func TestWhatIsLeftOfAText(t *testing.T) {
	for text, want := range map[string]string{
		"scott/tiger@orcl":                        "scott/***",
		"sqlplus scott/tiger@//db.example.com/x":  "sqlplus scott/***",
		"a\nhost=db password=x\r\nb":              "a\nhost=db password=***\r\nb",
		"was postgres://me:x@db/old":              "was postgres://me:***@db/old",
		"c##ann/tiger@//db/x.db":                  "c##ann/***",
		"u:/tiger@db":                             "u:***",
		"feeds/ann@corp/a.csv":                    "",
		"/home/ann@corp/feeds":                    "",
		`C:\Users\ann@corp\a.csv`:                 "",
		"token=ETH/part-0.parquet":                "",
		"# owner: ann@corp.example":               "",
		"select a::text, password_hash from t":    "",
		"where at > '10:00' and mail like '%@x'":  "",
		"postgres/bonds-2027-01-04T10:00:00.json": "",
	} {
		if want == "" {
			want = text
		}
		if got := HideSecrets(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAMessageKeepsItsOwnWords(t *testing.T) {
	const message = "check the host and the password"
	if got := HideQuoted(message, "user=u password=host"); got != message {
		t.Errorf("got %q, which gives the password away", got)
	}
}
