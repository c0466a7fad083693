package ui

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"
)

// migratedOrders returns the same orders as two systems export them, with four faults in the second.
func migratedOrders(t *testing.T) (before, after string) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	header := []string{"id", "paid", "doc", "placed_at", "seen_at", "weight", "tags"}
	old, migrated := [][]string{header}, [][]string{header}
	for n := 1; n <= 300; n++ {
		placed := time.Date(2026, 10, 22, 0, 20*n, 0, 0, time.UTC)
		seen := placed.Add(time.Duration(n) * 123457 * time.Microsecond)
		weight := float64(n) / 7
		old = append(old, []string{
			strconv.Itoa(n),
			[]string{"f", "t"}[n%2],
			fmt.Sprintf(`{"sku": "é", "lines": [%d, 1.50]}`, n),
			placed.Format(time.RFC3339),
			seen.Format("2006-01-02 15:04:05.000000"),
			strconv.FormatFloat(weight, 'f', -1, 32),
			fmt.Sprintf(`{red,"lot %d"}`, n),
		})
		migrated = append(migrated, []string{
			strconv.Itoa(n),
			strconv.Itoa(n % 2),
			fmt.Sprintf(`{"lines":[%d,1.5],"sku":"\u00e9"}`, n),
			placed.In(berlin).Format(time.DateTime),
			seen.Format("2006-01-02 15:04:05.000"),
			strconv.FormatFloat(weight, 'f', -1, 64),
			fmt.Sprintf("lot %d,red", n),
		})
	}
	migrated[10][1] = "1"
	migrated[20][2] = `{"lines":[1.5,20],"sku":"é"}`
	migrated[30][3] = "2026-10-22 11:00:00"
	migrated[40][5] = "5.7143"
	text := func(rows [][]string) string {
		var out strings.Builder
		if err := csv.NewWriter(&out).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	return text(old), text(migrated)
}

func TestAMigrationIsSixSettings(t *testing.T) {
	before, after := migratedOrders(t)
	d := openJob(t, twoSources, "a.csv", before, "b.csv", after).resize(120, 40).press("Patterns").shows(
		"paid Same boolean, written another way in theirs",
		"doc Same JSON, written another way in theirs",
		"placed_at Local time (Europe/Berlin) in theirs",
		"seen_at Times rounded to milliseconds in theirs",
		"weight Equal as 32-bit floats in theirs",
		"tags Same items, in another order in theirs")
	for range 6 {
		d.press("g", "w").shows("Just these").press("enter")
	}
	d.wrote("j.tieout.yaml", "paid: {type: boolean}", "doc: {type: json}", "timezone: Europe/Berlin",
		"seen_at: {tolerance: 1ms}", "weight: {type: float32}", "tags: {ignore_order: true}")
	d.press("1").shows("4 open", "10 paid", "20 doc", "30 placed_at", "40 weight")
	d.press("Columns").shows("paid boolean", "doc json", "seen_at ±1ms", "weight float32", "tags any order")
}

func TestAnotherZoneThanTheLikeliest(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", "id,at\n1,2026-01-15T12:00Z\n", "b.csv", "id,at\n1,2026-01-15 13:00\n")
	d.press("Patterns", "w").shows("+01:00").press("tab", "ctrl+u", "Paris").shows("is not a time zone")
	d.press("ctrl+u", "Europe/Paris").shows("Just these").press("enter").wrote("j.tieout.yaml", "timezone: Europe/Paris")
}

func TestTypesOrderAndZonesOnTheColumnsScreen(t *testing.T) {
	const ours = "id,paid,tags,at\n1,true,a;b,2026-01-15T12:00Z\n2,true,c,2026-01-16T12:00Z\n"
	const theirs = "id,paid,tags,at\n1,1,b;a,2026-01-15 13:00\n2,0,c,2026-01-18 13:00\n"
	d := onColumns(t, ours, theirs).shows("5 open")
	d.press("jY", "right", "right").shows("1, t, Y").press("enter").wrote("j.tieout.yaml", "paid: {type: boolean}")
	d.press("jO", "enter").wrote("j.tieout.yaml", "tags: {ignore_order: true}").shows("3 open")
	d.press("jZ", "tab", "Europe/Berlin", "enter").wrote("j.tieout.yaml", "timezone: Europe/Berlin")
	d.shows("2 open", "Europe/Berlin in theirs")
	d.press("t", "2d", "enter").wrote("j.tieout.yaml", "at: {tolerance: 2d}").shows("1 open")
}
