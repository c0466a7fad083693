package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyStylesheetsThatTreatRecordsAloneAreBatched(t *testing.T) {
	top := func(body string) string { return `<x:template match="/"><out>` + body + `</out></x:template>` }
	each := func(body string) string {
		return top(`<x:for-each select="/v:feed/bonds/bond">` + body + `</x:for-each>`)
	}
	value := func(xpath string) string { return each(`<x:value-of select="` + xpath + `"/>`) }
	for want, sheets := range map[bool][]string{
		true: {
			value("concat(@id, '../', call[2]/price, .//x)"), value("sum(call/price) div count(call)"), value("/v:feed/@date"),
			value("/v:feed/header/vendor"),
			value("document('r.xml')//rate[@code = current()/ccy]"),
			each(`<x:for-each select="call"><x:sort select="@on"/><c n="{position()}"/></x:for-each>`),
			`<x:variable name="r" select="document('r.xml')/rates"/>` + value("$r/rate"),
			top(`<x:apply-templates select="//bond[@live = 'Y']"/>`) +
				`<x:template match="bond"><x:call-template name="n"/></x:template><x:template name="n"><r a="{a}"/></x:template>`,
			`<x:template match="@*|node()"><x:copy><x:apply-templates select="@*|node()"/></x:copy></x:template>`,
		},
		false: {
			value("position()"), value("count(//bond)"), value("1 -/v:feed/bonds/bond/x"), value("x or/v:feed"), value("/"),
			value("/v:feed/*/bond"),
			value("/v:feed/node()"), value("/v:feed/child::bonds"), value("/v:feed/./bonds"), value("/v:feed[1]/bonds"),
			value("/v:feed /bonds"),
			value("../bond[1]"), value("preceding-sibling::bond"), value("generate-id()"),
			each(`<r n="{last()}"/>`), each(`<x:number/>`), each(`<x:sort select="a"/>`),
			each(`<x:for-each select="/v:feed/bonds/bond"/>`),
			top(`<x:for-each select="//bond[1]"/>`), top(`<x:for-each select="//bond[count(a[b = 1])]"/>`),
			top(`<x:for-each select="//bond[a = //max]"/>`),
			top(`<x:for-each select="//bonds"><r n="{count(bond)}"/></x:for-each>`), top(`<x:call-template name="n"/>`),
			top(`<x:apply-templates select="//bond"><x:with-param name="n" select="count(*/*/*)"/></x:apply-templates>`),
			`<x:variable name="all" select="v:feed/bonds/bond"/>`,
			`<x:variable name="all"><x:for-each select="//bond"><a/></x:for-each></x:variable>`,
			`<x:template match="*"><x:value-of select="."/></x:template>`, `<x:template match="bond[1]"/>`,
			`<x:key name="k" match="bond" use="a"/>`, `<x:import href="other.xsl"/>`, `<unclosed>`,
		},
	} {
		for _, sheet := range sheets {
			path := filepath.Join(t.TempDir(), "a.xsl")
			text := `<x:stylesheet xmlns:x="http://www.w3.org/1999/XSL/Transform" xmlns:v="urn:v">` + sheet + `</x:stylesheet>`
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := treatsRecordsAlone(path, "/feed/bonds/bond"); got != want {
				t.Errorf("got %v for %s", got, sheet)
			}
		}
	}
}

func TestALargeDocumentIsDividedOrRefused(t *testing.T) {
	large := &batch{xml: make([]byte, batchBytes), records: 1}
	alone := transformation{stylesheet: &stylesheet{}, alone: true}
	whole := transformation{stylesheet: &stylesheet{}}
	if !alone.full(large) || alone.admit(mostUnbatched+1) != nil {
		t.Error("a stylesheet that treats records alone does not get batches")
	}
	err := whole.admit(mostUnbatched + 1)
	if whole.full(large) || err == nil || !strings.Contains(err.Error(), "batch: all") {
		t.Errorf("any other must get the whole document, or be refused: %v", err)
	}
}
