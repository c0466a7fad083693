package patterns

import (
	"slices"
	"testing"
)

func TestTheFirstRemedyOfAHabitBringsOutTheRowWithoutIt(t *testing.T) {
	for _, c := range []struct {
		why, kind string
		rows      []string
	}{
		{"cents in the first source", "convert", []string{"150/1.5", "275/2.75", "-99/-0.99", "1200/12", "700/700"}},
		{"pence in the second", "convert", []string{"1.5/150", "2.75/275", "0.99/99", "12/1200", "7/7"}},
		{"thousands in one of three", "convert", []string{"1500/1.5/1500", "2000/2/2000", "7000/7/7000", "9/9/9"}},
		{"another sign", "convert", []string{"1/-1", "-2.5/2.5", "3/-3", "4/4"}},
		{"other codes", "decode", append(slices.Repeat([]string{"A/active", "C/closed", "S/held"}, 8), "A/A")},
	} {
		t.Run(c.why, func(t *testing.T) {
			r := column(t, "Net (x)", c.rows...)
			p := &find(t, r)[0]
			remedies, err := p.Remedies(t.Context(), r, nil)
			if err != nil || remedies[0].Kind != c.kind {
				t.Fatalf("%s has the remedies %v: %v", p.Name, remedies, err)
			}
			faulty := len(c.rows) - 1
			want := Coverage{Inside: faulty, Of: faulty, Opened: 1}
			if got, _ := try(t, r, p.Positions, remedies[0]); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestAFewScaledRowsAreNotConverted(t *testing.T) {
	r := column(t, "v", "150/1.5", "275/2.75", "1/1", "2/2", "3/3")
	remedies, err := find(t, r)[0].Remedies(t.Context(), r, nil)
	if err != nil || slices.ContainsFunc(remedies, func(m Remedy) bool { return m.Kind == "convert" }) {
		t.Errorf("got %v: %v", remedies, err)
	}
}
