package spreadsheetml

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/sources/workbook/booktest"
)

var formulaCases = []booktest.Case{
	{
		Why:  "they read as in an .xlsx, with whole rows and columns",
		Text: row(one + cell(`ss:Formula="=RC[-1]*R1C1+SUM(C[1],R2:R3,Rates!R1C1:R[1]C)"`, "Number", "1")),
		Want: "B1=A1*$A$1+SUM(C:C,$2:$3,Rates!$A$1:B2)",
	},
	{
		Why: "an array is in all its cells",
		Text: sheet("<Row>" + cell(`ss:ArrayRange="RC:R[1]C" ss:Formula="=RC[2]:R[1]C[2]"`, "Number", "1") + "</Row>" +
			"<Row>" + one + "</Row><Row>" + one + "</Row>"),
		Want: "A1{=C1:C2} A2{=C1:C2}",
	},
	{
		Why: "a name brings what it stands for, and a sheet's own outranks the workbook's",
		Text: document(`<Names><NamedRange ss:Name="rate" ss:RefersTo="=0.2"/><NamedRange ss:Name="fee" ss:RefersTo="=5"/>` +
			`</Names><Worksheet ss:Name="S"><Names><NamedRange ss:Name="rate" ss:RefersTo="=S!R1C6"/></Names>` +
			`<Table><Row>` + cell(`ss:Formula="=rate+fee"`, "Number", "1") + `</Row></Table></Worksheet>`),
		Want: "A1=rate+fee where rate=S!$F$1 and fee=5",
	},
}

func dumpFormulas(t *testing.T, text string) (string, error) {
	t.Helper()
	book, err := Open(t.Context(), strings.NewReader(text), int64(len(text)))
	if err != nil {
		return "", err
	}
	return booktest.CheckedFormulas(t, book)
}

func TestFormulas(t *testing.T) { booktest.Check(t, formulaCases, dumpFormulas) }
