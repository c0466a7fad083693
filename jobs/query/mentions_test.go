package query

import (
	"slices"
	"testing"
)

func TestAStatementGetsTheColumnsThatItMayRead(t *testing.T) {
	columns := []string{"id", "Fee", `say "no"`, "fee", "price"}
	all := []int{0, 1, 2, 3, 4}
	for statement, want := range map[string][]int{
		`select count(*) from t`:                        {0},
		`select FEE * price from t where fee in (1)`:    {1, 3, 4},
		`select "fee (2)" from t`:                       {1, 3},
		`select "say ""no""" from t`:                    {2},
		`select [say "no"] from t join u using (price)`: {2, 4},
		`select * from t`:                               all,
		"SELECT DISTINCT\n*from t":                      all,
		`select 1, * from t`:                            all,
		`select t . * from t`:                           all,
		`select /* every */ * from t`:                   all,
		"select -- every\n * from t":                    all,
		`select fee from t natural join u`:              all,
		`select 1 where 1 in t`:                         all,
		`select name from t, pragma_table_info('t')`:    all,
	} {
		if got := mentionsOf(statement).among(columns); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", statement, got, want)
		}
	}
}
