package table

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// currency is what a sign or a code stands for.
type currency struct {
	code string
	// bare is what the mark shows before digits alone, as in USD 5 or TOP 10.
	bare Evidence
}

// currencySigns gives each code the signs that are taken for it. A sign that several
// countries use belongs to one of them, or to none, so that no two currencies meet through it.
var currencySigns = []string{
	"USD $ US$ U$S $US ＄", "EUR €", "GBP £ ￡", "JPY ¥ ￥ JP¥ 円", "CNY CN¥ 元 RMB", "INR ₹", "KRW ₩ ￦ 원",
	"CAD C$ CA$ $CA", "AUD A$ AU$", "NZD NZ$", "HKD HK$", "SGD S$", "TWD NT$", "MXN MX$ Mex$", "BRL R$",
	"CHF Fr Fr. SFr. SFr", "PLN zł", "CZK Kč", "HUF Ft", "RON lei", "BGN лв лв.", "RUB ₽ руб руб.", "UAH ₴ грн",
	"TRY ₺ TL", "ILS ₪", "THB ฿", "VND ₫", "PHP ₱", "NGN ₦", "KZT ₸", "IDR Rp Rp.", "MYR RM", "ZAR R",
	"kr kr. Kr Kr.", "Rs Rs. ₨",
}

// The codes of ISO 4217. The usual ones are rarely anything else, while many of the rest are also words.
const (
	usualCodes = "AED AUD BRL CAD CHF CNH CNY CZK DKK EUR GBP HKD HUF IDR ILS INR ISK JPY KRW MXN MYR NOK NZD PLN " +
		"SEK SGD THB TWD USD VND ZAR"
	otherCodes = "AFN ALL AMD ANG AOA ARS AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BSD BTN BWP BYN BZD CDF CLP " +
		"COP CRC CUP CVE DJF DOP DZD EGP ERN ETB FJD FKP GEL GHS GIP GMD GNF GTQ GYD HNL HRK HTG IQD IRR JMD JOD " +
		"KES KGS KHR KMF KPW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MZN " +
		"NAD NGN NIO NPR OMR PAB PEN PGK PHP PKR PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SHP SLE SOS SRD SSP STN " +
		"SYP SZL TJS TMT TND TOP TRY TTD TZS UAH UGX UYU UZS VES VUV WST XAF XCD XCG XOF XPF YER ZMW ZWG"
)

// currencies has every sign and code.
var currencies = sync.OnceValue(func() map[string]currency {
	all := map[string]currency{}
	for _, line := range currencySigns {
		marks := strings.Fields(line)
		for _, mark := range marks {
			bare := Sure
			if isLetter(mark[0]) && !strings.ContainsFunc(mark, func(r rune) bool { return r == '$' || r > 'z' }) {
				bare = Likely
			}
			if bare == Likely && (mark == "Fr" || len(mark) <= 2 && strings.ToUpper(mark) == mark) {
				bare = Doubtful
			}
			all[mark] = currency{marks[0], bare}
		}
	}
	for code := range strings.FieldsSeq(usualCodes) {
		all[code] = currency{code, Likely}
	}
	for code := range strings.FieldsSeq(otherCodes) {
		all[code] = currency{code, Doubtful}
	}
	return all
})

// CurrencyMarks returns every sign and code of a currency, in order.
func CurrencyMarks() []string { return slices.Sorted(maps.Keys(currencies())) }

// writtenWithDollar reports whether a currency's own country writes it as $.
func writtenWithDollar(code string) bool {
	const codes = "USD CAD AUD NZD HKD SGD TWD MXN ARS CLP COP"
	return strings.Contains(codes, code)
}

// writtenWithPoint reports whether a currency's own country has a decimal point.
func writtenWithPoint(code string) bool {
	const codes = "USD GBP JPY CNY INR Rs KRW AUD NZD HKD SGD TWD MXN CHF ILS THB PHP MYR NGN"
	return strings.Contains(codes, code)
}

// isCurrencyCode tells a mark such as JPY from a sign.
func isCurrencyCode(mark string) bool {
	return len(mark) == len("JPY") && currencies()[mark].code == mark
}
