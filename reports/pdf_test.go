package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/note"
	"github.com/tieout-dev/tieout/internal/output"
	"github.com/tieout-dev/tieout/jobs/job"
)

// flowing is the text of a PDF on one line.
func flowing(t *testing.T, d *Document) string {
	return strings.Join(strings.Fields(pdfText(rendered(t, output.PDF, d))), " ")
}

func TestPDFForSigningKeepsToItsPages(t *testing.T) {
	for name, document := range map[string]func(t *testing.T) *Document{
		"many differences": func(t *testing.T) *Document { return reportOf(many(t, 3000), nil) },
		"a wide table":     func(t *testing.T) *Document { return reportOf(wide(t), nil) },
		"many tables":      func(t *testing.T) *Document { return reportOfSet(t, crowd(t, 25, 25), job.Layout{}) },
		"many rows":        func(*testing.T) *Document { return numbered(3000, 2, "") },
		"many columns":     func(*testing.T) *Document { return numbered(30, 2000, "") },
		"many notes and sections": func(*testing.T) *Document {
			d := numbered(3, 2, "")
			for i := range 2000 {
				d.Notes = append(d.Notes, note.Inform("test", "note %d", i))
			}
			for range 200 {
				d.Appendices = append(d.Appendices, d.Sections[0])
			}
			return d
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := flowing(t, document(t))
			if !strings.Contains(text, "Page 1 of ") || strings.Contains(text, fmt.Sprintf("Page %d of ", signingPages+1)) {
				t.Errorf("it has %d pages", strings.Count(text, "Page "))
			}
			if !strings.Contains(text, "Left out") && !strings.Contains(text, "Only the first") {
				t.Errorf("it does not say what it leaves out: %.2000s", text)
			}
		})
	}
}

func TestPDFForSigningListsTheLargestFirst(t *testing.T) {
	const header = "id,amount,account_no,status\n"
	r := compared(t, byID,
		header+"small,1.00,1,a\nlarge,5.00,1,a\nlone,-50.00,1,a\nmoved,1.00,1,a\nword,1.00,1,a\n",
		header+"small,1.50,1,a\nlarge,-95.00,1,a\nmoved,1.00,999999,a\nword,1.00,1,b\n")
	_, rest, _ := strings.Cut(flowing(t, reportOf(r, nil)), "Sign-off")
	order := []string{"in amounts", "large amount", "lone", "50.00", "small", "other numbers", "moved", "word"}
	for _, want := range order {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is not in its place", want)
		}
	}
}

func TestPDFForSigningCountsWhatIsExplained(t *testing.T) {
	expectIn(t, flowing(t, reportOf(ordinary(t), nil)),
		"Left out 1 explained difference, which it counts by reason;",
		"ROLLED moved to a business day analyst 1")
}

func TestLinesKeepTheirIndentation(t *testing.T) {
	d := &Document{Title: "Job", Facts: []Fact{{"Of", "a job"}}}
	d.Sections = []Section{linesSection("The job", "Its settings", []string{"sources:", "  a: <a>.csv"})}
	expectIn(t, pdfText(rendered(t, output.PDF, d)), "\n    a: <a>.csv\n")
	expectIn(t, string(rendered(t, output.Text, d)), "\n  a: <a>.csv\n")
	expectIn(t, string(rendered(t, output.Markdown, d)), "\n\n    sources:\n      a: <a>.csv\n")
	expectIn(t, string(rendered(t, output.HTML, d)), "\n  a: &lt;a&gt;.csv\n")
}
