package reconcile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout-dev/tieout/jobs/job"
	"github.com/tieout-dev/tieout/jobs/reconcile"
)

func TestAWorkbookHasTheCurrencyThatItShows(t *testing.T) {
	const dollars, euros = `"$"#,##0.00`, `#,##0.00\ [$€-407]`
	for _, c := range []struct {
		formats   [2]string
		text      string
		different int
	}{
		{[2]string{dollars, dollars}, "1,$5.50\n2,$7.25\n", 0},
		{[2]string{euros, euros}, "1,$5.50\n2,$7.25\n", 2},
		{[2]string{euros, euros}, "1,5.5\n2,7.25\n", 0},
		{[2]string{dollars, euros}, "1,$5.50\n2,€7.25\n", 0},
		{[2]string{dollars, euros}, "1,€5.50\n2,€7.25\n", 1},
		{[2]string{`#,##0.00\ _€`, "0.00"}, "1,$5.50\n2,$7.25\n", 0},
	} {
		folder := t.TempDir()
		book := excelize.NewFile()
		errs := []error{book.SetSheetRow("Sheet1", "A1", &[]any{"id", "amount"})}
		for i, amount := range []float64{5.5, 7.25} {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.formats[i]})
			row := strconv.Itoa(i + 2)
			errs = append(errs, err, book.SetSheetRow("Sheet1", "A"+row, &[]any{i + 1, amount}))
			errs = append(errs, book.SetCellStyle("Sheet1", "B"+row, "B"+row, style))
		}
		files := []job.Argument{{Path: filepath.Join(folder, "a.xlsx")}, {Path: filepath.Join(folder, "b.csv")}}
		errs = append(errs, book.SaveAs(files[0].Path), os.WriteFile(files[1].Path, []byte("id,amount\n"+c.text), 0o600))
		j, err := job.FromFiles(files)
		if err := errors.Join(append(errs, err)...); err != nil {
			t.Fatal(err)
		}
		compared, err := reconcile.Open(t.Context(), reconcile.Request{Job: j}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(compared.Result.Differences); got != c.different {
			t.Errorf("%q against %q: %d differences, want %d", c.formats, c.text, got, c.different)
		}
		compared.Close()
	}
}

func TestAPageHasItsCurrencyAtAnySize(t *testing.T) {
	for _, padding := range []int{0, 3000} {
		folder := t.TempDir()
		rows := "<meta charset=utf-8><table><tr><th>id<th>amount<th>text"
		for i := range 600 {
			rows += "<tr><td>" + strconv.Itoa(i) + "<td>1.5<td>" + strings.Repeat("x", padding)
		}
		var files []job.Argument
		for i, sign := range []string{"$", "€"} {
			path := filepath.Join(folder, strconv.Itoa(i)+".html")
			if err := os.WriteFile(path, []byte(rows+"<tr><td>600<td sdval=5>"+sign+"5.00</table>"), 0o600); err != nil {
				t.Fatal(err)
			}
			files = append(files, job.Argument{Path: path})
		}
		j, err := job.FromFiles(files)
		if err != nil {
			t.Fatal(err)
		}
		compared, err := reconcile.Open(t.Context(), reconcile.Request{Job: j}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(compared.Result.Differences); got != 1 {
			t.Errorf("padded by %d: %d differences, want 1", padding, got)
		}
		compared.Close()
	}
}
