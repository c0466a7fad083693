package table

import "testing"

func TestRebuiltFormatsAreComparedByWhatTheyShow(t *testing.T) {
	for _, c := range []struct {
		stored, rebuilt string
		alike           bool
	}{
		{`yyyy\-mm\-dd;@`, "yyyy-mm-dd", true},
		{`[$-409]h:mm\ AM/PM`, "h:mm AM/PM", true},
		{`#,##0.00\ [$€-407]`, "#,##0.00 [$€]", true},
		{`_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)`, " [$$]#,##0 ; [$$](#,##0); [$$]-# ; @ ", true},
		{`"TRUE";"TRUE";"FALSE"`, "General", true},
		{"mm-dd-yy", "dd.mm.yyyy", true},
		{"mm-dd-yy", "d-mmm-yy", false},
		{"dd/mm/yyyy", "mm/dd/yyyy", false},
		{"0.00", "0.0", false},
		{"0.0#", "0.0", false},
		{"#,##0", "0", false},
		{"0%", `0"%"`, false},
		{`"$"0`, "[$€]0", false},
		{"0;[Red]0", "0;0", false},
		{"General", "0", false},
	} {
		if FormatOf(c.stored).Alike(RebuiltFormatOf(c.rebuilt)) != c.alike {
			t.Errorf("%s and %s: want %v", c.stored, c.rebuilt, c.alike)
		}
		if FormatOf(c.stored).Alike(FormatOf(c.rebuilt)) {
			t.Errorf("%s and %s are alike even as stored codes", c.stored, c.rebuilt)
		}
	}
}

func TestQuotingAndCaseMakeNoOtherFormat(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		alike bool
	}{
		{"yyyy-mm-dd", `yyyy\-mm\-dd`, true},
		{"dd.mm.yyyy hh:mm", `DD\.MM\.YYYY\ HH:MM`, true},
		{"dd/mm/yy", `dd"/"mm"/"yy`, true},
		{`"$"#,##0;[Red]("$"#,##0)`, `\$#,##0;[RED]\(\$#,##0\)`, true},
		{`0 "days"`, `0\ \d\a\y\s`, true},
		{"General", "GENERAL", true},
		{"0.00", `0\.00`, false},
		{"0%", `0\%`, false},
		{"d", `"d"`, false},
		{"0;0", `0";"0`, false},
		{"0 €", "0€", false},
		{"0_)", "0", false},
		{"[$-409]d-mmm", "d-mmm", false},
	} {
		if FormatOf(c.a).Alike(FormatOf(c.b)) != c.alike {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.alike)
		}
	}
}

func TestEveryCurrencyCanBeCarried(t *testing.T) {
	for _, mark := range CurrencyMarks() {
		carrier := Carrier(Cell{Bytes: []byte(mark + " 5")})
		if unit := carrier.Unit(); unit.Currency != currencies()[mark].code || !unit.Carried || !carrier.Alike(General) {
			t.Errorf("%s: got %+v", mark, unit)
		}
	}
	dollars := FormatOf(`"$"0.00`)
	if after := dollars.Recalculated(); after.Unit().Currency != "" || !after.Alike(dollars) {
		t.Error("a recalculated number must keep its format and lose its currency")
	}
}
