package compare_test

import (
	"strings"
	"testing"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/note"
)

func TestValuesAsExportsWriteThem(t *testing.T) {
	for _, c := range []struct {
		why, a, b     string
		different     int
		note, refusal string
	}{
		{why: "one currency is dropped", a: "1250.5|-18.4|0|7", b: "$1,250.50|($18.40)|$ -|7", note: "bare numbers"},
		{why: "accounts mark the first and last row", a: "5|6|7|8|9", b: "$5|6|7|8|$9", note: "bare numbers"},
		{why: "against a source that marks all", a: "$5|$6|$7", b: "$5|6|7"},
		{why: "a code on a few is an exception", a: "5|6|7", b: "5.00|6.00 JPY|7.00", different: 1, note: "only some"},
		{why: "zeros need no code", a: "0|0|7", b: "0.00|0|7.00 JPY"},
		{why: "a sign that moves", a: "5|€6|7", b: "€5|6|7", different: 2, note: "only some"},
		{why: "and one that stays", a: "$5|6|$7", b: "$5.00|6.0|$7.00"},
		{why: "a percentage is no amount", a: "5%|$6", b: "$0.05|$6.00", different: 1, note: "percentages"},
		{why: "versions vary their decimals", a: "PHP 8.10|PHP 7.4", b: "PHP 8.1|PHP 7.4", different: 1},
		{why: "in any source", a: "PHP 8.10|PHP 8.20", b: "PHP 8.1|PHP 8.2", different: 2},
		{why: "but have no thousands", a: "TRY 1,250.50|TRY 7.50", b: "TRY 1250.5|TRY 7.5"},
		{why: "other words show labels", a: "PHP 8.10|Java 17.0", b: "PHP 8.100|Java 17.0", different: 1},
		{why: "even beside a usual code", a: "100|200|SKU 3", b: "CAD 100|CAD 200|SKU 3", different: 2},
		{why: "CR in front needs a DR", a: "CR 1.10|CR 2.30", b: "CR 1.1|CR 2.3", different: 2},
		{why: "and is then a side", a: "CR 1.10|DR 2.30", b: "CR 1.1|DR 2.3"},
		{why: "a sign is its code", a: "USD 5|USD 1234.5", b: "$5.00|$1,234.50"},
		{why: "an amount shows the decimal mark", a: "1234.5|1234", b: "1.234,50 €|1.234 €"},
		{why: "dollars have thousands commas", a: "1234|5", b: "$1,234|$5"},
		{why: "euros may have either", a: "1234", b: "1.234 €", refusal: "the point could mark"},
		{why: "dollars are never euros", a: "$5|$7", b: "€5|€7", different: 2, note: "EUR and USD"},
		{why: "nor reais", a: "$5", b: "R$5", different: 1},
		{why: "several currencies never equal bare numbers", a: "5|7", b: "$5|€7", different: 2, note: "currencies"},
		{why: "but each equals itself", a: "USD 5|7 EUR|$9", b: "$5.00|€7.0|€9", different: 1},
		{why: "codes are no amounts", a: "12|5|10|100", b: "A12|ALL 5|TOP 10|EUR100", different: 4},
		{why: "nor is a currency among words", a: "5|red|blue", b: "CAD 5|red|blue", different: 1},
		{why: "nor a diagnosis", a: "45.81|10.9", b: "R45.81|R10.9", different: 2},
		{why: "decimals show that a code is a currency", a: "5|7.5", b: "TRY 5|TRY 7.50"},
		{why: "in every source", a: "TRY 5|TRY 7", b: "TRY 5.00|TRY 7.00"},
		{why: "a plus on amounts", a: "5|7.5", b: "+5|+7.50"},
		{why: "a plus beside a minus", a: "5|-7", b: "+5|-7"},
		{why: "dialling codes keep theirs", a: "44|1", b: "+44|+1", different: 2},
		{why: "and so do telephone numbers", a: "442079460001|-1", b: "+442079460001|-1", different: 1},
		{why: "a percentage is a fraction", a: "0.0425|5|-0.005", b: "4,25 %|5%|(0,5%)", different: 1},
		{why: "the sign of CR is never guessed", a: "5|-7", b: "5.00 CR|7.00 DR", refusal: "--negative b=DR"},
		{why: "nor need it be, between two such", a: "1,005.00CR|7 Dr|9 CR", b: "1005 CR|7.00 DR|9 DR", different: 1},
		{why: "a change request is no credit", a: "123", b: "CR 123", different: 1},
		{why: "true is True", a: "true|false|true", b: "True|FALSE|False", different: 1},
		{why: "whatever else each source has", a: "true|True", b: "True|true"},
		{why: "except as a name", a: "True|a|b|c|d|e", b: "TRUE|a|b|c|d|e", different: 1},
		{why: "guards are dropped", a: "00123|00124|1234.5|-x", b: `="00123"|'00124|="1.234,50"|'-x`},
		{why: "and their zeros are not", a: "123", b: `="00123"`, different: 1},
		{why: "wide digits and hard spaces", a: "1234|2024-01-05|5|007", b: "１２３４|２０２４－０１－０５|5\u00a0€|００７"},
		{why: "but not among words", a: "a b|No 12", b: "a\u00a0b|No １２", different: 2},
		{why: "a rounded id is named", a: "4001234567890011", b: "4.00123E+15", different: 1, note: "spreadsheet"},
		{why: "a round number is none", a: "1500000000000", b: "1.5E+12"},
	} {
		r, err := try(t, keyed("id"), column("a", c.a), column("b", c.b))
		switch {
		case err != nil && (c.refusal == "" || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s: %v", c.why, err)
		case err != nil:
		case c.refusal != "" || r.Cells.Different != c.different:
			t.Errorf("%s: got %q", c.why, describe(r))
		case !strings.Contains(strings.Join(note.Texts(r.Notes), "\n"), c.note):
			t.Errorf("%s: got the notes %q", c.why, r.Notes)
		}
	}
}

func TestKeysAsExportsWriteThem(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		paired int
	}{
		{"5|7.5", "$5.00|$7.50", 2},
		{"$5|$7", "€5|€7", 0},
		{"$5|€5", "EUR 5|USD 5", 2},
		{"true|false", "TRUE|FALSE", 2},
		{"007|008", `="007"|'008`, 2},
		{"2024-03-14T14:05:00Z|2024-03-15T00:00:00Z", "1710425100000|1710460800000", 2},
		{"2024-03-14 14:05|2024-03-15", "1710425100|1710460800", 2},
		{"2024-03-14 14:05", "20240314_140500", 1},
	} {
		if got := run(t, keyed("v"), column("a", c.a), column("b", c.b)).Rows.Paired; got != c.paired {
			t.Errorf("%s against %s: %d paired", c.a, c.b, got)
		}
	}
}

func TestAColumnThatIsNamedForCodesHasNoCurrencyCodes(t *testing.T) {
	for name, want := range map[string]int{"sku": 1, "part_no": 1, "price": 0, "cost_per_day": 0, "rate": 0} {
		r := run(t, keyed("id"), parse("a", "id|"+name+"\n1|CAD 100"), parse("b", "id|"+name+"\n1|100"))
		if r.Cells.Different != want {
			t.Errorf("%s: got %q", name, describe(r))
		}
	}
}

func TestABareNumberDoesNotJoinTwoCurrencies(t *testing.T) {
	r := run(t, keyed("id"), column("a", "$5"), column("b", "5"), column("c", "€5"))
	mustEqual(t, describe(r), []string{"value 0 v a=$5,b=5,c=€5"})
}

func TestAToleranceAppliesWithinACurrency(t *testing.T) {
	options := compare.Options{Key: []string{"id"}, Tolerance: tolerance(t, "0.01")}
	r := run(t, options, column("a", "$5.00|€7.00"), column("b", "$5.01|$7.01"))
	mustEqual(t, describe(r), []string{"value 1 v a=€7.00,b=$7.01"})
}

func TestARoundedKeyIsRefusedWhereverItIs(t *testing.T) {
	for _, rounded := range []string{"4.00123E+15", "4,00123E+15"} {
		ids := column("a", strings.Repeat("|", 150_000)+rounded)
		_, err := try(t, keyed("id", "v"), ids, ids)
		if err == nil || !strings.Contains(err.Error(), `a:150002: key column "v"`) {
			t.Errorf("%s: got %v", rounded, err)
		}
	}
}
