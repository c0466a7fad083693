package parquet

import (
	"strings"
	"testing"
	"time"
)

func TestDeclaredTypes(t *testing.T) {
	type row struct {
		ID     int32     `parquet:"id"`
		Count  uint64    `parquet:"count"`
		Amount int64     `parquet:"amount,decimal(2:12)"`
		Tags   []string  `parquet:"tags,list"`
		Seen   time.Time `parquet:"seen,timestamp(millisecond)"`
	}
	file, err := read(write(t, []row{{Seen: time.Unix(0, 0)}}))
	must(t, err)
	var names []string
	for _, heading := range file.Parts[0].Layout.Headings {
		names = append(names, heading.Type.Name)
	}
	const want = "int32; uint64; decimal(12,2); string[]; timestamp(3) in UTC"
	if got := strings.Join(names, "; "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
