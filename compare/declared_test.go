package compare_test

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/table"
)

func TestADeclaredKeyComesFirst(t *testing.T) {
	const ours = "sku|n|qty\np|1|5\nq|2|60\nr|3|700"
	for _, c := range []struct {
		why, ours, theirs, ignore string
		want                      string
		declared                  bool
	}{
		{"one source's is enough", ours, ours, "", "n", true},
		{"the other may repeat it", ours, ours + "\nr|3|700\nr|3|701", "", "n", true},
		{"rows that differ are no reason for another", ours, "sku|n|qty\np|1|6\nq|2|61\nr|3|701", "", "n", true},
		{"nor are other rows altogether", ours, "sku|n|qty\nx|4|1\ny|5|2\nz|6|3", "", "n", true},
		{"a surrogate pairs nothing", ours, "sku|n|qty\np|11|5\nq|12|60\nr|13|700", "", "sku", false},
		{"a surrogate pairs the wrong rows", ours, "sku|n|qty\np|2|5\nq|3|60\nr|1|700", "", "sku", false},
		{"the other source lacks it", ours, "sku|qty\np|5", "", "sku", false},
		{"it is ignored", ours, ours, "n", "sku", false},
		{"rules have multiplied its rows", ours + "\ns|3|8", ours + "\ns|3|8", "", "sku", false},
	} {
		sources := []compare.Source{parse("a", c.ours).source(t), parse("b", c.theirs).source(t)}
		sources[0].Table.Columns[1].Key = table.KeyPart{Number: 1, Of: 1}
		r, err := compare.Run(t.Context(), sources, compare.Options{Ignore: strings.Fields(c.ignore)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.KeyNames(), ","); got != c.want || r.KeyDeclared != c.declared {
			t.Errorf("%s: got %q, declared %v", c.why, got, r.KeyDeclared)
		}
		noted := len(r.Notes) > 0 && r.Notes[0].Cause == "declared-key"
		if noted != strings.HasPrefix(c.why, "a surrogate") {
			t.Errorf("%s: the notes are %v", c.why, r.Notes)
		}
	}
}
