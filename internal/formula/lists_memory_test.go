package formula

import "testing"

// An item that held on to the list of the row before would keep those of all rows in memory.
func TestSplitKeepsNothingOfEarlierRows(t *testing.T) {
	row := rowOf("text", "a-b")
	f, err := compileFor(`split(text, "-")`, row)
	if err != nil {
		t.Fatal(err)
	}
	var e Evaluator
	e.run(f, row)
	items := e.run(f, row).items
	if len(items) != 2 || items[0].items != nil || items[1].items != nil {
		t.Errorf("the second row gives %+v", items)
	}
}
