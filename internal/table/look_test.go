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
