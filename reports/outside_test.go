package reports

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
	"github.com/tieout-dev/tieout/jobs/review"
	"github.com/tieout-dev/tieout/jobs/tableset"
)

// withSecrets has two items of THEIR_BUG. All else that it has says "secret", in some case.
// The second job is of many tables, one of which fails.
func withSecrets(t *testing.T, name string) *tableset.Set {
	t.Chdir(t.TempDir())
	const rules = `key: id
tables: {log: secret-log.csv}
verdicts:
  - {name: SECRET_CAUSE, when: id == "secret-key", reason: a secret reason}
  - {name: THEIR_BUG, when: column == "fee", reason: charged twice, proof: {table: log, match: {id: id}}}
`
	const entries = `version: 1
suppressions:
  - {%s key: {id: lost}, kind: row, scope: any-value, verdict: THEIR_BUG, reason: never sent, author: secret author}
  - {%[1]s key: {id: lost}, kind: row, scope: any-value, owner: secret owner, author: secret}
  - {%[1]s key: {id: lost}, kind: row, scope: any-value, comment: a secret comment, author: secret}
`
	for path, text := range map[string]string{
		"secret-a/t.csv":               "id,fee,secret_cell\nitem,1.50,secret\nsecret-key,7,secret\nlost,2,secret\n",
		"secret-b/t.csv":               "id,fee,secret_cell\nitem,3.00,secret2\nsecret-key,8,secret\n",
		"secret-a/secret.csv":          "id,fee\n1,2\n",
		"secret-b/secret.csv":          "id,fee\n1,\"2\n",
		"secret-log.csv":               "id,by\nitem,secret evidence\n",
		"secret-one.tieout.yaml":       rules + "sources: {ours: secret-a/t.csv, theirs: secret-b/t.csv}\n",
		"secret-all.tieout.yaml":       rules + "sources: {ours: secret-a, theirs: secret-b}\n",
		"secret-one.suppressions.yaml": fmt.Sprintf(entries, ""),
		"secret-all.suppressions.yaml": fmt.Sprintf(entries, "table: t,"),
	} {
		must(path, os.MkdirAll(filepath.Dir(path), 0o777))
		must(path, os.WriteFile(path, []byte(text), 0o666))
	}
	session := &review.Session{Author: "secret", Today: today}
	t.Cleanup(session.Close)
	request := reconcile.Request{Job: must(job.Load(name + ".tieout.yaml")), AsOf: today, Totals: true}
	return must(tableset.Open(t.Context(), session, request, nil))
}

// everythingIn returns all the text of a file, whether or not it is shown.
func everythingIn(format Format, data []byte) (text string) {
	switch format {
	case output.PDF:
		return pdfText(data)
	case output.Parquet:
		return fmt.Sprint(flatReaders[format](data))
	case output.XLSX:
		for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
			text += string(must(io.ReadAll(must(file.Open()))))
		}
		return text
	}
	return string(data)
}

func TestAnOutsidePartySeesOnlyTheirItems(t *testing.T) {
	schema := publishedSchema(t)
	theirs := []string{"their bug"}
	for _, name := range []string{"secret-one", "secret-all"} {
		t.Run(name, func(t *testing.T) {
			s := withSecrets(t, name)
			grouped := job.Layout{Verdicts: theirs, Group: terms("column"), Sums: terms("gap")}
			for _, layout := range []job.Layout{{Verdicts: theirs}, grouped} {
				for _, format := range Formats {
					data := rendered(t, format, reportOfSet(t, s, layout))
					text := everythingIn(format, data)
					expectIn(t, text, "charged twice", "never sent")
					for _, ours := range []string{"secret", "SECRET", "EXPLAINED", "DIFFER:", "Explained", "match_rate", "Sign-off"} {
						if strings.Contains(text, ours) {
							t.Errorf("%s has %q", format, ours)
						}
					}
					if format == output.JSON {
						must(text, schema.Validate(parse(data)))
					}
				}
			}
			chosen := job.Layout{Verdicts: theirs, Columns: terms("theirs")}
			for _, format := range Formats {
				text := everythingIn(format, rendered(t, format, reportOfSet(t, s, chosen)))
				if strings.Contains(text, "charged twice") || strings.Contains(text, "1.50") || strings.Contains(text, "secret") {
					t.Errorf("%s has more than the columns that were chosen", format)
				}
			}
			failing := job.Layout{Verdicts: theirs, Filter: &terms(`id + 1 > 0`)[0]}
			_, err := OfSet(t.Context(), s, failing)
			expectIn(t, fmt.Sprint(err), "may not be for this outside party")
			internal := reportOfSet(t, s, job.Layout{Verdicts: theirs, Internal: true})
			expectIn(t, string(rendered(t, output.HTML, internal)), "secret owner", "secret comment", "secret2", "SECRET_CAUSE")
		})
	}
}
