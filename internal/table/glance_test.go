package table

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAGlanceAgreesWithACloseLook(t *testing.T) {
	var places [][]string
	for _, choices := range []string{
		"|||-|V|Mar |€ |Zoë|USD |true", "|0|1|02|12|25|31|123|2024|0999", "|.|,|/|-|−", "|5|02|12|13|234", "||.|,|/|-",
		"||2024|29|31|0024|x",
	} {
		places = append(places, strings.Split(choices, "|"))
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		var text []byte
		for _, choices := range places {
			text = append(text, choices[random.IntN(len(choices))]...)
		}
		if len(text) == 0 {
			continue
		}
		var parser Parser
		padded := append(slices.Clip(text), "00"...)
		value := func(text []byte) Value { return parser.Value(&Reading{}, Cell{Bytes: text}) }
		if ZeroPadded(text, padded) && !value(text).Equal(value(padded)) {
			t.Fatalf("%q is taken for %q", text, padded)
		}
		if quick, ok := usualShape(text); ok && quick != parser.shapeOf(text) {
			t.Fatalf("%q has shape %d at a glance, and %d otherwise", text, quick, parser.shapeOf(text))
		}
	}
}
