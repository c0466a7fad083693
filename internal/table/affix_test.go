package table

import "testing"

func TestAffixes(t *testing.T) {
	all := Spelling{Decimal: DecimalPoint, Extras: affixes | Wrapping, Negative: Debit}
	comma, kept, undecided := all, all.KeepingCurrency(), all
	comma.Decimal = DecimalComma
	undecided.Negative = 0
	for _, c := range []struct {
		spelling Spelling
		want     string
		texts    []string
	}{
		{all, "1234.5", []string{
			"$1,234.50", "$ 1234.5", "USD 1,234.50", "1234.50USD", "US$1234.5", "$1,234.50 CAD", "R$\u00a01234.5",
			"CHF 1'234.50", "+1,234.50", "+$1234.5", "1234.50+", "1,234.50 CR", "Cr. 1234.5", "123,450%", "Rs.1234.5",
			`="1,234.50"`, "'1234.5", "１，２３４．５", "￥１２３４．５",
		}},
		{all, "-12", []string{
			"-$12", "$-12", "$12-", "($12.00)", "$(12.00)", "$ (12.00)", "(12 €)", "(12) EUR", "−£12", "- 12 €",
			"12.00DR", "$12 Dr", "(1200%)", "(1200)%", "'-12", "－１２",
		}},
		{comma, "-1234.5", []string{"-1.234,50 €", "1 234,50- zł", "R$ -1.234,50", "-123450,0\u202f%"}},
		{all, "0", []string{"$ -", "- €", "-$0.00", "0%", "0.00 DR"}},
		{all, "0.5", []string{"$.50", "50 %"}},
		{kept, "USD -5", []string{"($5.00)", "USD -5", "5 US$ DR"}},
		{undecided, "1250.5 CR", []string{"1,250.50 CR", "1250.5Cr"}},
		{all, "00123", []string{`="00123"`, "'00123", "００１２３"}},
		{all, "", []string{`=""`}},
	} {
		for _, text := range c.texts {
			if got := read(Reading{Spelling: c.spelling}, text); string(got.Text) != c.want {
				t.Errorf("%q: got %q, want %q", text, got.Text, c.want)
			}
		}
	}
	for _, text := range []string{
		"A12", "ABC 5", "usd 5", "$5 EUR", "€5%", "-$-5", "($5", "-5 DR", "5 CR DR", "$007", "$5k", "$5 - $7", "%20", "$",
		"Fr. 5.-", "+442079460001", "+44 207 946 000", "+0100", "'90s", "'A1'", "'t Hooft", `="a"&"b"`,
	} {
		if got := read(Reading{Spelling: all}, text); got.Kind != Text || string(got.Text) != text {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
}

func TestJoinsAndZones(t *testing.T) {
	dayFirst := Reading{Spelling: Spelling{Dates: DayFirst}}
	for want, texts := range map[string][]string{
		"2024-01-05T10:15:00": {
			"2024-01-05, 10:15", "2024-01-05 at 10:15 a.m.", "2024-01-05 - 10:15", "2024-01-05_10-15-00", "2024-01-05;10:15:00",
			"2024-01-05-10.15.00.000000", "2024-01-05\u00a010:15\u202fAM", "20240105T101500", "20240105T1015", "20240105;101500",
			"20240105 10:15:00", "20240105-10:15:00.000", "05/01/2024,10:15", "Jan 5, 2024 at 10:15 AM", "05JAN2024:10:15:00",
			"05-JAN-24 10.15.00.000000 AM", "5.1.2024 um 10:15 Uhr", "5\u00a0janv.\u00a02024 à 10:15",
		},
		"2024-01-05T09:15:00Z": {
			"20240105T091500Z", "2024-01-05 10:15 CET", "2024-01-05 10:15:00 +0100 CET", "2024-01-05 10:15 GMT+1",
			"2024-01-05 10:15 (UTC+01:00)", "2024-01-05T10:15+01:00[Europe/Paris]", "05/Jan/2024:04:15:00 -0500",
			"05/01/2024 04:15 EST", "2024-01-05 09:15 (UTC)",
		},
	} {
		for _, text := range texts {
			if got := read(dayFirst, text); string(got.Text) != want {
				t.Errorf("%q: got %q, want %q", text, got.Text, want)
			}
		}
	}
	for _, text := range []string{
		"2024-01-05-000123", "20240105_101500", "2024-01-05-05:00", "2024-01-05 10.15", "2024-01-05 10:15 CST",
		"2024-01-05 10:15 +0100 late", "2024-01-05 - ", "01.02.24-15.02.24", "2024-01-05 10:15 +1",
	} {
		if got := read(dayFirst, text); got.Kind != Text {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
}

func TestBesideADate(t *testing.T) {
	for _, c := range []struct {
		date, other string
		equal       bool
	}{
		{"2024-03-14T14:05:00Z", "1710425100", true},
		{"2024-03-14T15:05:00.25+01:00", "1710425100.25", true},
		{"2024-03-14 14:05:00.25", "1710425100250", true},
		{"2024-03-14T14:05:00.000001Z", "1710425100000001", true},
		{"2024-03-14T14:05:00.000000001Z", "1710425100000000001", true},
		{"2024-03-14T14:05:00Z", "1710425100000000001", false},
		{"1960-01-01", "-315619200000", true},
		{"2024-01-05 10:15", "20240105101500", true},
		{"2024-01-05 10:15", "202401051015", true},
		{"2024-01-05 10:15:00.25", "20240105101500250", true},
		{"2024-01-05 10:15", "20240105_101500", true},
		{"2024-01-05 10:15Z", "20240105101500", false},
		{"1710425100", "1710425100000", false},
	} {
		var p Parser
		if got := p.AllEqual([]Value{read(Reading{}, c.date), read(Reading{}, c.other)}); got != c.equal {
			t.Errorf("%s equals %s: %v", c.date, c.other, got)
		}
	}
}
