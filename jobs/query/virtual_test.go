package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Between them, the columns are numeric, text, and text that holds numbers.
var columnsOfTexts = [][]string{
	{"", "7", "-7", "0", "1.5", "0.3", "1000", "100000000000000000000", "9007199254740993", "9007199254740992"},
	{"", "word", "Word", "007", "+7", "7.", "2027-01-04", "1.5 "},
	{"", "7", "007", "1.50", "1.5", "1000", "word", "2027-01-04", "99999999999999999999.01", "-7"},
}

// statements have the tables a and b, with the columns x, y and z. Those that are not nested have one right order.
var statements = []string{
	"select rowid, x, typeof(x), y from a where x in (1000, 7, 'word') or y = '7'",
	"select x, count(*), min(rowid) from a group by x",
	"select x, y, count(*) from a group by y, x",
	"select rowid from a order by x desc, y",
	"select rowid from a order by x nulls last, rowid",
	"select distinct x from a order by 1",
	"select a.rowid, b.rowid from a join b using (x)",
	"select a.rowid, b.rowid from a, b where a.x = b.y and b.z is a.z",
	"select a.rowid, b.rowid from a left join b on b.x = a.y + 0",
	"select a.rowid, b.rowid from a left join b on b.x = a.y || ''",
	"select a.rowid, b.rowid from a left join b on b.x = a.y / 10.0 * 2",
	"select a.rowid, b.rowid from a full join b on a.x = b.x and b.y = 7",
	"select a.rowid, b.rowid from a join b on a.x = b.x or a.y = b.y",
	"select rowid, (select count(*) from b where b.x = a.x) from a",
	"select rowid from a where x in (select y from b)",
	"select rowid from a where x not in (select y from b where y = a.y)",
	"select a.rowid, b.rowid from a join b on a.x = b.x collate nocase",
	"select a.rowid, b.rowid from a join b using (y) where a.x in (7, '7', '007', 7.0, '1.50', 1.5, 'word')",
	"select rowid from a where x = 'WORD' collate nocase order by y collate nocase, rowid",
	"select x, count(*) from a group by x collate nocase",
	"select a.y, count(*) from a join b using (x) group by 1",
}

func drawRelation(t *rapid.T) *relation {
	r := &relation{columns: []string{"x", "y", "z"}}
	texts := rapid.SliceOfN(rapid.SampledFrom(columnsOfTexts), 3, 3).Draw(t, "columns")
	for range rapid.IntRange(0, 12).Draw(t, "rows") {
		var row []any
		for _, own := range texts[:rapid.IntRange(2, 3).Draw(t, "width")] {
			row = append(row, valueOf([]byte(rapid.SampledFrom(own).Draw(t, "text"))))
		}
		must(t, r.add(row...))
		if rapid.Bool().Draw(t, "ends a segment") {
			must(t, r.flush())
		}
	}
	must(t, r.flush())
	return r
}

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func answer(t *rapid.T, statement string, a, b *relation, copied bool) (lines []string) {
	s := &session{mentions: mentionsOf(statement)}
	s.mentions.all = true
	if copied {
		s.mentions.nested, s.mentions.inexact = true, true
	}
	disconnect, err := s.connect(t.Context())
	must(t, err)
	defer disconnect()
	must(t, s.create(t.Context(), "a", a))
	must(t, s.create(t.Context(), "b", b))
	rows, err := s.conn.QueryContext(t.Context(), statement)
	must(t, err)
	columns, err := rows.Columns()
	must(t, err)
	for rows.Next() {
		values := make([]any, len(columns))
		into := make([]any, len(columns))
		for i := range into {
			into[i] = &values[i]
		}
		must(t, rows.Scan(into...))
		lines = append(lines, fmt.Sprintf("%#v", values))
	}
	must(t, rows.Err())
	if mentionsOf(statement).nested {
		slices.Sort(lines)
	}
	return lines
}

func TestVirtualTablesAnswerAsThoseOfSQLiteDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawRelation(t), drawRelation(t)
		for _, statement := range rapid.SliceOfN(rapid.SampledFrom(statements), 4, 4).Draw(t, "statements") {
			got, want := answer(t, statement, a, b, false), answer(t, statement, a, b, true)
			if !slices.Equal(got, want) {
				t.Fatalf("%s gives\n%s\nwant\n%s", statement, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	})
}
