package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/demo"
	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

func TestTheBankDemoReconcilesInFewKeys(t *testing.T) {
	path, err := demo.Create("bank", filepath.Join(t.TempDir(), "bank"))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Dir(path))
	j, err := job.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	d := drive(t, reconcile.Request{Job: j, AsOf: today}).settle().shows("13 open")
	d.press("7").shows("1 other line fits").press("enter").shows("11 open")
	d.press("k", "k", " ", "l", "g", " ", " ", " ").shows("gap 0.00")
	d.press("m", "paid by the parent", "enter").shows("7 open")
	d.press("2").shows(`Missing from ledger: "SERVICE CHARGE"`)
	d.press("t", "not booked", "enter", "t", "outstanding", "enter", "t", "fee", "enter").shows("nothing is open")
	d.press("e", "enter")
	book, err := excelize.OpenFile("cash-" + today.Format("2006-01-02") + ".xlsx")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Statement")
	text := strings.Join(strings.Fields(fmt.Sprint(rows)), " ")
	if !strings.Contains(text, "Remainder that nothing explains 0.00") || strings.Contains(text, " open ") {
		t.Errorf("the statement is %v, %v", rows, err)
	}
}
