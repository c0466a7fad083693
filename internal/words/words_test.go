package words

import "testing"

func TestPhrases(t *testing.T) {
	known := []string{"amount", "trade_date", "id"}
	for got, want := range map[string]string{
		Number(-1234567):              "-1,234,567",
		Number(-123):                  "-123",
		Count(3, "entry"):             "3 entries",
		Count(1, "row"):               "1 row",
		List([]string{"a", "b", "c"}): "a, b and c",
		Suggest("amuont", known):      `did you mean "amount"?`,
		Suggest("date", known):        `did you mean "trade_date"?`,
		Suggest("price", known):       `choose from "amount", "trade_date" and "id"`,
		// Neither an escape, its one-byte form, nor a change of direction may reach a terminal.
		Printable("\x1b[2J\u009b\u202e東\n"): "␛[2J\ufffd\ufffd東↵",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
