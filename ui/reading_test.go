package ui

import (
	"strings"
	"testing"
)

const (
	amounts    = "id,name,amount\n1,ash,5\n2,elm,6\n"
	withTotals = amounts + "Total,,11\n"
)

func TestReadingSettingsArePreviewedAndSaved(t *testing.T) {
	d := openJob(t, twoSources, "a.csv", amounts+"3,fir,\n", "b.csv", amounts+"3,fir,n/a\n").shows("1 open")
	d.press("Sources", "j", "s").shows("How theirs is read", "id name amount", "4 3 fir n/a", ", (found)").hides("sheet")
	d.press(";").shows("id,name,amount", "3,fir,n/a").press("backspace")
	d.goTo("nulls").press(`n/a, "x,y"`).shows("after 0").press("enter")
	d.shows("Set nulls of theirs: 0 open, 1 before").wrote("j.tieout.yaml", `nulls: [n/a, "x,y"]`)
	d.press("s").goTo("nulls").shows(`n/a, "x,y"`).press("esc", "u").shows("1 open")
}

// goTo moves the cursor of a form to a field.
func (d *driver) goTo(label string) *driver {
	for range 30 {
		if strings.Contains(d.text(), "› "+label+" ") {
			return d
		}
		d.press("tab")
	}
	d.Fatalf("there is no field %s in\n%s", label, d.text())
	return d
}

func TestOtherHeadersFindAnotherKey(t *testing.T) {
	d := open(t, "id", amounts, amounts).press("R", "every", "enter").shows("are read")
	d.goTo("no-header").press("right").shows("A B C", `The key "A" was found`)
	d.press("enter").shows("0 open").wrote("a-vs-b.tieout.yaml", "no_header: true", "key: [A]")
}

func TestOneKeyAppliesANote(t *testing.T) {
	d := open(t, "id", amounts, withTotals).shows("1 open", "A sets skip-footer 1")
	d.press("A").shows("Set skip-footer of right: 0 open, 1 before").wrote("a-vs-b.tieout.yaml", "skip_footer: 1")
	d.press("u", "n").shows("1 sets skip-footer 1 for right").press("1").shows("0 open")
	d.press("A").shows("No note above the keys names a setting")
}

func TestASourceThatNeedsASettingOpensOnIt(t *testing.T) {
	d := open(t, "id", "id,name\n1,café\n", "id,name\n1,caf\xe9\n").shows("this is not UTF-8", "› encoding", "1 id,name")
	d.press("windows-1252").shows("1 café").press("enter").shows("Everything ties out")

	d = open(t, "id", "id,name\n1,café\n", "id,name\n1,caf\xe9\n").press("esc")
	if !d.exited || d.fatal == nil {
		t.Error("with no answer the error must stand")
	}
}
