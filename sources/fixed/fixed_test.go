package fixed

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/grid"
)

func TestParseField(t *testing.T) {
	before := []Field{{Name: "id", First: 1, Last: 4}}
	for text, want := range map[string]string{
		"a: b: 6":                 "a: b: 5-10",
		"amount:7-9 (2 decimals)": "amount: 7-9 (2 decimals)",
		"name: 4-9":               `overlaps "id"`,
		"name: 0":                 "holds no character",
		"name":                    "is not a field",
	} {
		field, err := ParseField(text, before)
		if err == nil && field.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, error %v", text, field, err)
		}
	}
}

// FuzzAgainstRunes holds the reader to cutting each line as a slice of runes.
func FuzzAgainstRunes(f *testing.F) {
	f.Add("abcdef\r\nZoë Ω\r x\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		fields := []Field{{Name: "first", First: 1, Last: 2}, {Name: "second", First: 4, Last: 1 << 20}}
		read, err := Read(context.Background(), strings.NewReader(text), table.Origin{}, fields, grid.Options{})
		var got, want []string
		for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
			line = strings.TrimSuffix(line, "\x1a")
			if strings.TrimSpace(line) != "" {
				runes := []rune(line + "   ")
				want = append(want, strings.TrimSpace(string(runes[:2])), strings.TrimSpace(string(runes[3:])))
			}
		}
		if refused := len(want) == 0 || !utf8.ValidString(text); refused || err != nil {
			if refused != (err != nil) {
				t.Fatalf("error %v", err)
			}
			return
		}
		err = read.EachRow(context.Background(), func(_ table.Place, cells []table.Cell) error {
			got = append(got, string(cells[0].Bytes), string(cells[1].Bytes))
			return nil
		})
		if err != nil || strings.Join(got, "\n") != strings.Join(want, "\n") {
			t.Fatalf("got %q, want %q, error %v", got, want, err)
		}
	})
}
