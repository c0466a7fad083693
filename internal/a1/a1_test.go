package a1_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout-dev/tieout/internal/a1"
)

func TestMoved(t *testing.T) {
	const formula = `LOG10(A1)+SUM($A1:Z$2,C:C,3:$4)&"A1"&'Q1 B2'!A1&FY24!A1&T1[A1]&TAX_A1&1.5E3`
	const want = `LOG10(B3)+SUM($A3:AA$2,D:D,5:$4)&"A1"&'Q1 B2'!B3&FY24!B3&T1[A1]&TAX_A1&1.5E3`
	if got := a1.Moved(formula, 2, 1); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Suppression lists and histories store the form.
func TestRelativeForm(t *testing.T) {
	const formula = `B5*C4+$E$1+SUM(6:6,Jan:Dec!A$1,T[[#This Row],[B5]])&"""B5"`
	const want = `=B{row}*C{row-1}+$E$1+SUM({row+1}:{row+1},Jan:Dec!A$1,T[[#This Row],[B5]])&"""B5"`
	if got := a1.Relative(formula, 5); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAFormulaIsShownAsItWasWritten(t *testing.T) {
	pieces := strings.Split(`A1|$B7|C$3|$D$4|A:C|2:9|S!B2|'a''b'!B2:C4|"x""A1"|T[a'[]|SUM(|)|{1,2;3}|1.5|é|#REF!`, "|")
	rapid.Check(t, func(t *rapid.T) {
		sign := rapid.SampledFrom([]string{"+", " ", ","}).Draw(t, "sign")
		formula := "=" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), sign)
		row, down := rapid.IntRange(1, 50).Draw(t, "row"), rapid.IntRange(0, 50).Draw(t, "down")
		form := a1.Relative(formula, row)
		if got := a1.Shown(form, row); got != formula {
			t.Fatalf("%s is shown as %s", formula, got)
		}
		if copied := a1.Relative(a1.Moved(formula, down, 0), row+down); copied != form {
			t.Fatalf("%s has the form %s, and its copy %s", formula, form, copied)
		}
	})
}

func TestSame(t *testing.T) {
	plain := &a1.Frame{Header: 1, Columns: map[int]int{1: 0, 2: 1, 3: 2}}
	lower := &a1.Frame{Header: 3, Columns: plain.Columns}
	swapped := &a1.Frame{Header: 1, Columns: map[int]int{1: 0, 2: 2, 3: 1}}
	for _, c := range []struct {
		why, ours, theirs string
		row               int // of theirs; ours is in row 5 of the plain frame
		frame             *a1.Frame
		want              bool
	}{
		{"a sorted row", "B5*2", "B9*2", 9, plain, true},
		{"it stayed behind when its row was sorted", "B5*2", "B5*2", 9, plain, false},
		{"so did a range in the first row", "SUM(B2:C2)", "SUM(B2:C2)", 9, plain, false},
		{"a total over more rows", "SUM(B2:B4)", "SUM(B2:B8)", 9, plain, true},
		{"a total that misses a row", "SUM(B2:B4)", "SUM(B3:B8)", 9, plain, false},
		{"a title above", "B5/$B$2*Rates!A1", "B7/$B$4*Rates!A1", 7, lower, true},
		{"another sheet does not move with this one", "Rates!$A$1", "Rates!$A$3", 7, lower, false},
		{"columns that changed places", "B5-C5", "C5-B5", 5, swapped, true},
		{"only one reference followed them", "B5-C5", "B5-B5", 5, swapped, false},
		{"fixed and not", "B5", "$B5", 5, plain, false},
		{"spaces, case, quotes and zeros", "IF( S!A1,1.50,TRUE)", "if('S'!a1, 1.5, TRUE())", 5, plain, true},
		{"text has case", `"a"`, `"A"`, 5, plain, false},
		{"and spaces", `"a b"`, `"ab"`, 5, plain, false},
		{"a space can be an operator", "A:A 1:1", "A:A,1:1", 5, plain, false},
	} {
		ours := a1.Placed{Form: a1.Relative(c.ours, 5), Row: 5, Frame: plain}
		theirs := a1.Placed{Form: a1.Relative(c.theirs, c.row), Row: c.row, Frame: c.frame}
		if a1.Same(ours, theirs) != c.want || a1.Same(theirs, ours) != c.want {
			t.Errorf("%s: %s against %s is not %v", c.why, c.ours, c.theirs, c.want)
		}
	}
	unreadable := a1.Placed{Form: a1.Unreadable("3a01"), Frame: plain}
	if a1.Same(unreadable, unreadable) {
		t.Error("what cannot be read passes for equal")
	}
}
