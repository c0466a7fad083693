package pushdown

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout-dev/tieout/internal/sqldb"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/sources/database"
)

// The classes of cell that are told by name.
const (
	usualClass   = "usual"
	clockClass   = "time"
	foreignClass = "not ASCII"
)

const (
	// batchSize keeps an array within what Trino allows.
	batchSize = 200
	// longestAddend leaves room in a decimal of 38 digits for the sum of a trillion numbers.
	longestAddend = 26
)

// census counts one source's cells by class. Typed cells take a count and a sum.
// Text is grouped so that one example speaks for its whole class, however it is read.
type census struct {
	*Plan
	member *database.Member
	typed  []probe
	text   []probe
}

// probe is a field, or some of its cells.
type probe struct {
	*database.Field
	place int
	// part tells apart the classes of a list's items from those of the list.
	part string
	// value is the text to be sorted. With each set, every value is its own class.
	value string
	each  bool
	// unnest is set for the elements of lists.
	unnest string
	// folded is set for a key in which letter case does not matter.
	folded bool
}

func (p *Plan) newCensus(source int) *census {
	c := &census{Plan: p, member: p.server.Members[source]}
	for place := range c.member.Fields {
		field := &c.member.Fields[place]
		folded := slices.ContainsFunc(p.key, func(k *column) bool { return k.FoldCase && k.places[source] == place })
		c.add(probe{Field: field, place: place, folded: folded})
		if field.Only != nil {
			c.add(probe{Field: field.Only, place: place, part: "only "})
			c.add(probe{Field: field.Elements, place: place, part: "element ", unnest: field.Unnest})
		}
	}
	return c
}

func (c *census) add(p probe) {
	if p.Usual == "" {
		p.value = p.Text
		c.text = append(c.text, p)
		return
	}
	c.typed = append(c.typed, p)
	if c.addsText(p) {
		p.value = fmt.Sprintf("CASE WHEN %s THEN %s END", c.usual(p), p.Text)
		c.text = append(c.text, p)
	}
}

// addsText reports whether a field's numbers have to be added up as text.
func (c *census) addsText(p probe) bool {
	return c.options.Totals && p.Type == table.TypeNumber && p.Addend == ""
}

// usual is the condition that a typed cell is like any other of its type, in every source.
func (c *census) usual(p probe) string {
	nulls := nullsHeld(c.nulls, p.Field)
	if len(nulls) == 0 || p.Text == "" {
		return p.Usual
	}
	subject := p.Text
	for i, null := range nulls {
		nulls[i] = c.sql.Literal(null)
		if p.Float != "" {
			subject = p.Float
			nulls[i] = fmt.Sprintf("CAST(%s AS %s)", nulls[i], p.FloatType)
		}
	}
	return fmt.Sprintf("(%s AND %s NOT IN (%s))", p.Usual, subject, strings.Join(nulls, ", "))
}

// typedStatement selects the number of rows, and for each typed field its usual cells, its others, and a sum.
func (c *census) typedStatement() string {
	selected := []string{"count(*)"}
	for _, p := range c.typed {
		usual, others, sum := c.usual(p), "0", "0"
		if p.Text != "" {
			others = fmt.Sprintf("count(%s)", unless(usual, p.Text))
		}
		if c.options.Totals && p.Addend != "" {
			sum = fmt.Sprintf("sum(%s) FILTER (WHERE %s)", p.Addend, usual)
		}
		selected = append(selected, fmt.Sprintf("count(*) FILTER (WHERE %s), %s, %s", usual, others, sum))
	}
	return "SELECT " + strings.Join(selected, ",\n  ") + "\nFROM " + c.member.From
}

func unless(condition, value string) string {
	return fmt.Sprintf("CASE WHEN %s THEN NULL ELSE %s END", condition, value)
}

// batches divides the text probes among statements.
func (c *census) batches() (batches [][]probe) {
	var cells []probe
	for _, p := range c.text {
		if p.unnest == "" {
			cells = append(cells, p)
		} else {
			batches = append(batches, []probe{p})
		}
	}
	return slices.AppendSeq(batches, slices.Chunk(cells, batchSize))
}

// textStatement selects, for each class of each probe, an example, a count and the sum of the digits.
func (c *census) textStatement(batch []probe) string {
	values := make([]string, len(batch))
	for i, p := range batch {
		values[i] = fmt.Sprintf("(%d, %s)", i, p.value)
	}
	const v = "tieout_text"
	const everyCell = "%s\nCROSS JOIN %s AS tieout_cell (tieout_column, " + v + ")\nWHERE " + v + " IS NOT NULL"
	from := strings.TrimSpace(c.member.From + " " + batch[0].unnest)
	list := strings.Join(values, ",\n  ")
	cells := fmt.Sprintf(everyCell, from, "UNNEST(ARRAY[\n  "+list+"])")
	counted, times, digitsType := "count(*)", "", "DECIMAL(38)"
	if c.sql == sqldb.Postgres {
		// Its patterns cost ten times what grouping does, so each text meets them once.
		const distinct = "(SELECT tieout_column, " + v + ", count(*) AS tieout_count FROM %s GROUP BY 1, 2) tieout_texts"
		cells = fmt.Sprintf(distinct, fmt.Sprintf(everyCell, from, "LATERAL (VALUES\n  "+list+")"))
		counted, times, digitsType = "sum(tieout_count)", " * tieout_count", "NUMERIC"
	}
	sum := "0"
	if c.options.Totals {
		sum = fmt.Sprintf("sum(CASE WHEN length(%s) <= %d AND %s THEN CAST(nullif(%s, '') AS %s)%s END)",
			v, longestAddend, c.sql.Matches(v, number()), c.sql.Replace(v, table.Exponent+`|[^0-9]`, ""), digitsType, times)
	}
	const statement = "SELECT tieout_column, %s,\n  max(%s), %s, %s\nFROM %s GROUP BY 1, 2"
	return fmt.Sprintf(statement, c.class(v, batch), v, counted, sum, cells)
}

// class names the class of a text. A number's is its layout, and a date's is all but its minutes and seconds.
func (c *census) class(v string, batch []probe) string {
	var cases strings.Builder
	when := func(condition, class string) { fmt.Fprintf(&cases, "\n    WHEN %s THEN %s", condition, class) }
	itself := "'=' || " + v
	layout := fmt.Sprintf("translate(%s, '023456789', '111111111')", v)
	for i, p := range batch {
		if p.each {
			when(fmt.Sprint("tieout_column = ", i), itself)
		} else if p.folded {
			when(fmt.Sprintf("tieout_column = %d AND NOT %s", i, c.sql.Matches(v, `[\t-~]*`)), c.sql.Literal(foreignClass))
		}
	}
	if len(c.nulls) > 0 {
		when(c.sql.Matches(v, anyOf(c.nulls)), itself)
	}
	isCode := c.sql.Matches(v, padded(code)) + " AND NOT " + c.sql.Matches(v, notWords())
	when(
		fmt.Sprintf("strpos(%s, '.') > 0 AND %s", v, isCode),
		fmt.Sprintf("CASE WHEN length(%s) > %d THEN 'words' ELSE 'code' END", v, table.LongestSpelled),
	)
	when(c.sql.Matches(v, padded(table.Label))+" AND NOT "+c.sql.Matches(v, notWords()), "'label'")
	// Most text fails the short pattern, which costs a server far less than the long one.
	when(fmt.Sprintf("%[1]s >= 'A' AND %[1]s < '{' AND NOT %s", v, c.sql.Matches(v, nameFirst())), "'words'")
	when("NOT "+c.sql.Matches(v, notWords()), "'words'")
	when(c.sql.Matches(v, isoDate), "'ISO ' || "+layout)
	when(c.sql.Matches(v, padded(clock)), c.sql.Literal(clockClass))
	isDate := c.sql.Matches(v, padded(date)) + " AND NOT " + c.sql.Matches(v, number())
	when(isDate, layout+" || ' on ' || "+c.sql.Replace(v, minutesAndSeconds, ":"))
	// A zero says nothing of how many numbers have a currency.
	when(c.sql.Matches(v, `[^1-9]*`), itself)
	if c.options.Totals {
		when(fmt.Sprintf("length(%s) > %d AND %s", v, longestAddend, c.sql.Matches(v, number())), itself)
		// The code of SLE5 would be taken for the start of an exponent.
		when(c.sql.Matches(v, `.*[A-Z]`+table.Exponent+`.*`), itself)
	}
	when(c.sql.Matches(v, padded(address)), "'#address ' || "+layout)
	// A leading zero makes a code, and the exponent counts by its value.
	zeroAndExponent := c.sql.Replace(v, `\A[^0-9]*(0?)[^eE]*`, "$1")
	return fmt.Sprintf("CASE%s\n    ELSE '#' || %s || ' ' || %s END", &cases, layout, zeroAndExponent)
}

func (c *census) take(ctx context.Context) (*table.Census, error) {
	rows, err := c.server.Texts(ctx, c.typedStatement())
	if err != nil {
		return nil, err
	}
	taken := &table.Census{Rows: count(rows[0][0]), Columns: make([][]table.Figure, len(c.member.Fields))}
	for i, p := range c.typed {
		usual := count(rows[0][1+3*i])
		others := count(rows[0][2+3*i])
		sum := rows[0][3+3*i]
		if usual > 0 && !c.addsText(p) {
			figure := table.Figure{Class: p.part + usualClass, Cell: c.usualCell(p), Count: usual, Digits: sum}
			taken.Columns[p.place] = append(taken.Columns[p.place], figure)
		}
		if others > 0 {
			p.value = unless(c.usual(p), p.Text)
			p.each = true
			c.text = append(c.text, p)
		}
	}
	for _, batch := range c.batches() {
		if rows, err = c.server.Texts(ctx, c.textStatement(batch)); err != nil {
			return nil, err
		}
		slices.SortFunc(rows, slices.Compare) // so that a message always gives the same example
		for _, row := range rows {
			p := batch[count(row[0])]
			figure := table.Figure{Class: p.part + row[1], Cell: p.Cell(row[2]), Count: count(row[3]), InList: p.unnest != ""}
			if row[1][0] == '#' {
				figure.Digits = row[4]
			}
			if p.Float != "" && p.each {
				figure.Class = p.part + "=" + string(figure.Cell.Bytes)
			} else if p.Float != "" {
				figure.Cell.Bytes = []byte(row[2]) // whose layout the digits follow
			}
			taken.Columns[p.place] = append(taken.Columns[p.place], figure)
		}
	}
	return taken, nil
}

func count(text string) int {
	n, _ := strconv.Atoi(text) // the server wrote it as a whole number
	return n
}

// usualCell makes up a cell to stand for the usual ones of a type. A number's
// digits are its value, so the sum of the column can stand for the sum of theirs.
func (c *census) usualCell(p probe) table.Cell {
	for i := 0; ; i++ {
		var text string
		switch p.Type {
		case table.TypeNumber:
			text = strconv.Itoa(1 + i)
		case table.TypeDate:
			text = time.Time{}.AddDate(0, 0, i).Format(time.DateOnly)
		case table.TypeBool:
			text = strconv.FormatBool(i == 0)
		case table.TypeList:
			text = "[" + strings.Repeat(" ", i) + "]"
		case table.TypeText:
			text = strings.Repeat("x", 1+i)
		}
		// If both true and false are nulls, no boolean is usual.
		if !slices.Contains(c.nulls, text) {
			return table.Cell{Bytes: []byte(text), Type: p.Type}
		}
	}
}
