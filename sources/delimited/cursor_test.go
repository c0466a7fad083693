package delimited

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
	"github.com/tieout-dev/tieout/sources/input"
)

func TestALateCallerHoldsUpNoOther(t *testing.T) {
	const row, rows = "1,\"two\nlines\"\n", table.BlockSize / 4
	text := "id,note\n" + strings.Repeat(row, rows)
	file := &input.File{Name: "f", Bytes: []byte(text)}
	opened, err := Dialect{Separator: ","}.Open(t.Context(), file, grid.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, _ := opened.Parts[0].Rows.Blocks().(*cursor)
	late, _ := c.take()

	seen := map[int]bool{}
	var block table.Block
	see := func(more bool, err error) bool {
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; more && i < len(block.Rows); i++ {
			line := block.Line + int(block.Rows[i].Line)
			if got := string(block.Row(block.Rows[i])) + "\n"; got != row || line%2 != 0 || seen[line] {
				t.Fatalf("line %d has %q", line, got)
			}
			seen[line] = true
		}
		return more
	}
	for more := true; more; {
		more = see(c.Next(&block))
	}
	see(c.rows.fill(late, &block))
	if len(seen) != rows || !seen[2*rows] {
		t.Errorf("%d of %d rows were read", len(seen), rows)
	}
}
