package output

import "testing"

func TestWhatASpreadsheetWouldRun(t *testing.T) {
	runs := []string{"=1", " =1+1", "\n@A1", "\x00\x1b+A1", "\u00a0-A1", "\ufeff\u200b=1", "\u3000＝1", "\tx", "+44 20"}
	for _, text := range runs {
		if !FormulaLike([]byte(text)) {
			t.Errorf("%q is not guarded", text)
		}
	}
	for _, text := range []string{"", " ", "a=1", " a", " -1.5 ", "+44", "-", "é=1", "'=1"} {
		if FormulaLike([]byte(text)) {
			t.Errorf("%q is guarded", text)
		}
	}
}
