package rules

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/internal/table"
)

const vendorFeed = `<?xml version="1.0"?>
<!DOCTYPE v:feed SYSTEM "feed.dtd">
<v:feed xmlns:v="urn:vendor" from="gamma">
<v:bonds>
<v:bond id="X1"><v:ccy>DEM</v:ccy><v:call>1</v:call><v:call>2</v:call></v:bond>
<v:bond id="X2"><v:ccy><![CDATA[A&B]]></v:ccy></v:bond>
<v:bond id="X3"><v:ccy>Zoë</v:ccy><v:call>3</v:call><v:call>4</v:call></v:bond>
</v:bonds>
<v:trailer>end</v:trailer>
</v:feed>`

func TestXSLT(t *testing.T) {
	if _, err := exec.LookPath("xsltproc"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("xsltproc is not installed")
	}
	const bond = `<xsl:for-each select="/v:feed/v:bonds/v:bond"><bond><isin><xsl:value-of select="@id"/></isin>
		<ccy><xsl:value-of select="v:ccy"/></ccy>
		<around><xsl:value-of select="concat(/v:feed/@from, /v:feed/v:trailer)"/></around>
		<rate><xsl:value-of select="document('rates.xml')//rate[@code = current()/v:ccy]"/></rate>
		<xsl:for-each select="v:call">
		<call><price><xsl:value-of select="."/></price></call></xsl:for-each></bond></xsl:for-each>`
	const bonds = `isin,ccy,around,rate,call.price 5:X1,DEM,gammaend,1.95583,["1","2"] 6:X2,A&B,gammaend,, ` +
		`7:X3,Zoë,gammaend,,["3","4"]`
	for _, c := range []struct{ why, rules, body, csv, want string }{
		{"the vendor's own XML", "- xslt: a.xsl", bond, "", bonds},
		{"batches change nothing", "- xslt: {path: a.xsl, batch: 2}", bond, "", bonds},
		{"later steps see its columns", "- xslt: a.xsl\n- where: rate > 1\n- select: isin", bond, "", "isin 5:X1"},
		{
			"rows from the frame would repeat",
			"- xslt: {path: a.xsl, batch: 2}",
			bond + "<bond><isin>total</isin></bond>",
			"",
			"batch: all}",
		},
		{
			"a missing document is no empty one",
			"- xslt: a.xsl",
			strings.Replace(bond, "rates.xml", "gone.xml", 1),
			"",
			"gone.xml",
		},
		{
			"a stylesheet may stop the run",
			"- xslt: a.xsl",
			`<xsl:message terminate="yes">bad feed</xsl:message>`,
			"",
			"in.xml:5: xsltproc says: bad feed",
		},
		{"a skipped instruction is no empty one", "- xslt: a.xsl", `<xsl:sequence select="1"/>`, "", "skips xsl:sequence"},
		{
			"nor is a skipped attribute",
			"- xslt: a.xsl",
			`<r><xsl:attribute name="a" select="1"/></r>`,
			"",
			"a.xsl:1: xsltproc skips the attribute select of xsl:attribute",
		},
		{
			"a fallback is no skip", "- xslt: a.xsl",
			`<xsl:sequence select="1"><xsl:fallback><r n="1"/><r n="2"/></xsl:fallback></xsl:sequence>`, "a\n1", "n 2:1 2:2",
		},
		{
			"control characters survive",
			"- set: {l: '[a, b]'}\n- xslt: a.xsl",
			`<xsl:for-each select="//row"><r a="{a}"><xsl:copy-of select="b|l"/></r></xsl:for-each>`,
			"a,b\nx\x01,\U0010FF01\nx\x02,\uFFFF",
			"a,b,l 2:x\x01,\U0010FF01,[\"x\\u0001\",\"\U0010FF01\"] 3:x\x02,\uFFFF,",
		},
		{"a missing stylesheet", "- xslt: b.xsl", "", "", "job.yaml:1: the stylesheet cannot be read"},
		{
			"rows are simple XML, and others pass in order",
			"- set: {c: n * 2}\n- {when: n != 2, xslt: {path: a.xsl, batch: 2}}",
			`<xsl:for-each select="/rows/row"><r n="{c}" name="{Full_Name}!"/></xsl:for-each>`,
			"n,Full Name\n1,<a>\n2,b\n3,c\nx,d\n4,e",
			`n,name,Full Name,c 2:2,<a>!,, 3:2,,b,4 4:6,c!,, 6:8,e!,, !5:x,d (formula "n * 2"`,
		},
		{
			"it sees every record at once, however many", "- xslt: a.xsl", `<r n="{count(/rows/row)}"/><r n="end"/>`,
			"a" + strings.Repeat("\n"+strings.Repeat("x", 10_000), 500), "n 2:500 2:end",
		},
		{
			"or attributes", "- xslt: {path: a.xsl, root: bonds, row: bond, attributes: true}",
			`<xsl:copy-of select="/bonds/bond"/>`, "a,b\n1,\"x\"\"y\"\n2,z", `a,b 2:1,x"y 3:2,z`,
		},
	} {
		folder := filepath.Join(t.TempDir(), "my rules & co")
		sheet := `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:v="urn:vendor">` +
			`<xsl:output encoding="ISO-8859-1"/><xsl:template match="/"><out>` + c.body + `</out></xsl:template>` +
			`</xsl:stylesheet>`
		err := errors.Join(
			os.Mkdir(folder, 0o700),
			os.WriteFile(filepath.Join(folder, "rates.xml"), []byte(`<rates><rate code="DEM">1.95583</rate></rates>`), 0o600),
			os.WriteFile(filepath.Join(folder, "a.xsl"), []byte(sheet), 0o600),
		)
		if err != nil {
			t.Fatal(err)
		}
		source := Source{
			Feeds: []Feed{
				{
					Origin: table.Origin{File: "in.xml"},
					Open:   func() (io.Reader, error) { return strings.NewReader(vendorFeed), nil },
				},
			},
		}
		if c.csv != "" {
			source = Source{Table: csvTable("in.csv", c.csv)}
		}
		if got := outcome(filepath.Join(folder, "job.yaml"), c.rules, source, Env{}); !strings.Contains(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.why, got, c.want)
		}
	}
}

func TestMissingXSLTProcGivesTheInstallCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	got := outcome("job.yaml", "- xslt: xslt.go", Source{Table: csvTable("in.csv", "a\n1")}, Env{})
	if !strings.Contains(got, "apt-get install xsltproc") {
		t.Error(got)
	}
}
