package match

import (
	"slices"
	"testing"
)

func TestTextsShareWordsAsBanksRewriteThem(t *testing.T) {
	for _, c := range []struct {
		why, ledger, bank string
		shared            int
	}{
		{"a prefix and zeros do not count", "INV-004711", "REF:4711", 1},
		{"nor do the marks in a number", "2026/0417", "20260417", 1},
		{"a long word may be cut", "Interiordesign", "INTERIORD", 1},
		{"accents may be dropped or spelled out", "Müller Café Øre", "MUELLER CAFE OERE", 3},
		{"ß is two letters", "Weiß", "WEISS", 1},
		{"other alphabets have their cases too", "Ромашка", "РОМАШКА", 1},
		{"half-width kana are the same", "ヤマダ", "ﾔﾏﾀﾞ", 2},
		{"a code counts as a whole, besides its pieces", "ab12cd", "AB12CD", 4},
		{"neighbouring numbers differ", "INV-4711", "4712", 0},
		{"and so do very long ones", "1234567890123456789012345", "1234567890123456789012346", 0},
	} {
		var tokens tokenizer
		ledger, bank := tokens.appendKeys(nil, []byte(c.ledger)), tokens.appendKeys(nil, []byte(c.bank))
		shared := slices.DeleteFunc(ledger, func(k key) bool { return !slices.Contains(bank, k) })
		if len(shared) != c.shared {
			t.Errorf("%s: %q and %q share %d words, want %d", c.why, c.ledger, c.bank, len(shared), c.shared)
		}
	}
}
