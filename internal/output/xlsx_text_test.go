package output

import (
	"bytes"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/xlsx"
)

func TestTextThatLooksLikeAnEscapeReadsBack(t *testing.T) {
	for _, text := range []string{"Deal_xd83d__xde00_Name", "_x0041_x0042_", "_x005F_x0041_", "a <&> _x000D_\r\n b_x"} {
		data := written(t, XLSX, oneColumn(TextCell(text)), Options{})
		book := checked(xlsx.Open(bytes.NewReader(data), int64(len(data))))
		got := ""
		_, err := book.Read(t.Context(), book.Sheets()[0], nil, func(_ int, cells []table.Cell) error {
			got = string(cells[0].Bytes)
			return nil
		})
		if err != nil || got != text {
			t.Errorf("got %q, %v, want %q", got, err, text)
		}
	}
}
