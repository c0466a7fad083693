package feeds

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
)

// feedMaker makes records whose fields come and go, repeat, and have fields of their own.
type feedMaker struct{ *rand.Rand }

func (m feedMaker) text() string {
	return []string{"x", "4.50", "a <b> & \"c\"", "é", "007"}[m.IntN(5)]
}

// The names ending in v hold values, and the others hold fields. In XML, w has both.
func (m feedMaker) xml(out *strings.Builder, depth int) {
	for _, name := range []string{"av", "bv", "w", "g", "h"}[:3+2*min(depth, 1)] {
		for range []int{0, 1, 1, 2, 3}[m.IntN(5)] {
			text := output.AppendXML(nil, []byte(m.text()))
			switch {
			case name == "w":
				fmt.Fprintf(out, `<w ccy="%d">%s</w>`, m.IntN(3), text)
			case !strings.HasSuffix(name, "v"):
				fmt.Fprintf(out, "<%s><n>%d</n>", name, m.IntN(9))
				m.xml(out, depth-1)
				fmt.Fprintf(out, "</%s>", name)
			case m.IntN(8) == 0:
				fmt.Fprintf(out, "<%s/>", name)
			default:
				fmt.Fprintf(out, "<%s>%s</%[1]s>", name, text)
			}
		}
	}
}

func (m feedMaker) json(depth int) map[string]any {
	object := map[string]any{"n": m.IntN(9), "never": nil}
	for _, name := range []string{"av", "bv", "g", "h"}[:2+2*min(depth, 1)] {
		one := func() any {
			if !strings.HasSuffix(name, "v") {
				return m.json(depth - 1)
			}
			return []any{nil, m.text(), m.text()}[m.IntN(3)]
		}
		switch m.IntN(5) {
		case 2:
			object[name] = []any{}
		case 0:
			object[name] = one()
		case 1:
			object[name] = []any{one(), one(), one()}[:2+m.IntN(2)]
		}
	}
	return object
}

func (m feedMaker) feed(format output.Format) []byte {
	var records []any
	var out strings.Builder
	for id := range 1 + m.IntN(4) {
		record := m.json(2)
		record["id"] = id
		records = append(records, record)
		fmt.Fprintf(&out, "<trade><id>%d</id>", id)
		m.xml(&out, 2)
		out.WriteString("</trade>")
	}
	if format == output.XML {
		return []byte("<trades>" + out.String() + "</trades>")
	}
	text, _ := json.Marshal(records)
	return text
}

func TestNestedOutputsReadBackTheSame(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	for seed := range uint64(90) {
		from := []output.Format{output.XML, output.JSON}[seed%2]
		to := []output.Format{output.XML, output.JSON, output.JSONLines}[seed%3]
		feed := feedMaker{rand.New(rand.NewPCG(seed, 0))}.feed(from)
		original, copied := filepath.Join(folder, "a."+string(from)), filepath.Join(folder, "b."+string(to))
		must(os.WriteFile(original, feed, 0o600))
		j, err := job.FromFiles([]job.Argument{{Path: original}, {Path: copied}})
		must(err)
		j.Compare.Key = []string{"id"}
		f := Open(j, time.Time{}, nil)
		source, err := f.Source(t.Context(), "left")
		must(err)
		rows, _, err := f.Export(t.Context(), source, nil, false)
		must(err)
		var written bytes.Buffer
		must(output.WriteTable(t.Context(), &written, to, rows, output.Options{Nested: true}))
		must(os.WriteFile(copied, written.Bytes(), 0o600))
		result, _, err := f.Compare(t.Context(), false)
		must(err)
		if len(result.Differences) > 0 || result.Rows.Paired == 0 {
			t.Errorf("seed %d: this reads back as another table:\n%s\nIt was made of:\n%s", seed, &written, feed)
		}
		result.Close()
		f.Close()
	}
}
