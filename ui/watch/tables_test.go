package watch

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func (d *desk) folders(names ...string) *desk {
	for _, name := range names {
		d.must(os.MkdirAll(d.path(name), 0o777))
	}
	return d
}

func TestAFolderIsOneDelivery(t *testing.T) {
	d := newDesk(t, "key: id\nsources: {a: 'a/{date}', b: 'b/{date}'}\nper_table: {log: {skip: true}}\n", "")
	d.folders("a/2027-01-04", "b/2027-01-04").feed("a/2027-01-04/orders.csv", "1").feed("a/2027-01-04/stock.csv", "1")
	d.wait(time.Hour).ran("").logged(1, "waiting for b")
	d.feed("b/2027-01-04/orders.csv", "1").feed("b/2027-01-04/stock.csv.part", "1").wait(time.Hour).ran("")
	d.must(os.Rename(d.path("b/2027-01-04/stock.csv.part"), d.path("b/2027-01-04/stock.csv")))
	d.wait(time.Minute).ran("4").logged(1, "run 1 of 2027-01-04: match")

	// The same bytes again are no delivery, and a further table is.
	d.feed("b/2027-01-04/orders.csv", "1").restart().wait(time.Minute).ran("4")
	d.feed("a/2027-01-04/users.csv", "1").feed("a/2027-01-04/log.csv", "1").wait(time.Minute).ran("4 4")
	d.logged(1, `open in "users"`)
	// Files that were not compared, or could not be, belong to it all the same.
	d.restart().wait(time.Minute).ran("4 4")
	d.feed("b/2027-01-04/users.csv", `"1`).wait(time.Minute).ran("4 4 4").logged(1, "run 3 of 2027-01-04: error")
	if !d.watcher.summary.Failed {
		t.Error("a table could not be read, and the watch has not failed")
	}
	d.restart().wait(time.Hour).ran("4 4 4")
	d.must(os.Remove(d.path("b/2027-01-04/users.csv")))
	d.wait(time.Minute).ran("4 4 4 4")
}

func TestATableThatFailedIsTriedAgain(t *testing.T) {
	for name, c := range map[string]struct{ folder, more string }{
		"fixed names": {"", ""},
		"dated paths": {"/{date}", ""},
		"a schedule":  {"", "schedule: '0 6 * * *'\n"},
	} {
		t.Run(name, func(t *testing.T) {
			const failure = "2027-01-04 failed: "
			text := fmt.Sprintf("key: id\nsources: {a: 'a%s', b: 'b%[1]s'}\n", c.folder) +
				"tables: {rates: rates.csv}\n" +
				"per_table: {stock: {rules: [{lookup: {table: rates, match: {id: id}, take: [rate]}}]}}\n"
			d := newDesk(t, text+c.more, "").write("rates.csv", "id,rate\n1,\"2\n")
			for _, source := range []string{"a", "b"} {
				folder := source + strings.ReplaceAll(c.folder, "{date}", "2027-01-04")
				d.folders(folder).feed(folder+"/orders.csv", "1").feed(folder+"/stock.csv", "1")
			}
			d.wait(0).ran("4").logged(1, "run 1 of 2027-01-04: error").wait(time.Second).logged(0, failure)

			// The waits double, and the same failure is not recorded again.
			d.wait(time.Minute).logged(1, failure).wait(time.Minute).logged(1, failure)
			d.wait(time.Minute).logged(2, failure).restart().wait(0).logged(3, failure).ran("4")

			// No feed changes, as when a database comes back.
			d.write("rates.csv", "id,rate\n1,2\n").wait(time.Hour).ran("4 4").logged(1, "run 2 of 2027-01-04: match")
			d.wait(2 * time.Hour).ran("4 4")
		})
	}
}

func TestARunOfManyTablesIsPublishedAgain(t *testing.T) {
	d := newDesk(
		t,
		"key: id\nsources: {a: a, b: b}\nreports: [out/all.csv]\n",
		"",
	).folders("a", "b").
		write("out", "a file")
	d.feed("a/orders.csv", "1").feed("a/stock.csv", "1").feed("b/orders.csv", "1").feed("b/stock.csv", "2")
	d.wait(time.Minute).ran("4").logged(1, "are not published")
	d.must(os.Remove(d.path("out")))
	d.folders("out").restart().wait(time.Minute).ran("4").logged(1, "wrote ")
}
