package ui

import "testing"

func TestLayoutAndFormulas(t *testing.T) {
	book := func(header, formula string) string {
		return `<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet Name="S"><Table>` +
			`<Row><Cell><Data Type="String">id</Data></Cell><Cell><Data Type="String">` + header + `</Data></Cell></Row>` +
			`<Row><Cell><Data Type="Number">1</Data></Cell><Cell ` + formula + `><Data Type="Number">2</Data></Cell></Row>` +
			`</Table></Worksheet></Workbook>`
	}
	d := openJob(t, "key: [id]\nstrict: true\nsources: {old: old.xml, new: new.xml}",
		"old.xml", book("net", `Formula="=RC[-1]*2"`), "new.xml", book("Net", ""))
	d.shows("2 open", `(layout) header of net "net" "Net"`, "A header is spelled differently")
	d.press("j").shows("≠ net 2 ‹=A2*2› 2 ‹no formula›")
	d.press("t").shows(`old is "2" (=A{row}*2)`).press("pasted", "enter").shows("1 open")
	d.press("tab").shows("A constant in place of the formula in new", "A header is spelled differently")
}
