package ui

import "testing"

func TestWarningsComeBeforeOtherNotes(t *testing.T) {
	const rows = "Sales of March\n\nclient,amount\nAcme,1\nAcme,1\nAcme,1\nAcme,1\nBolt,2\nBolt,2\n"
	d := open(t, "", rows, rows).shows("! no set of columns is unique", "no key").hides("title row")
	d.press("n").shows("· a.csv: 1 title row")
}

func TestTheKeyIsAlwaysOnScreen(t *testing.T) {
	d := open(t, "id", "Sales of March\n\n"+legacy, replica).shows("key id", "title row")
	for _, keys := range []string{"y", "/", "z", "t"} {
		d.press(keys).shows("key id").press("esc")
	}
	d.resize(110, 24).shows("key id", "title row").resize(200, 50).shows("key id", "title row")
}
