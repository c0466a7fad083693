package suppress

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout-dev/tieout/compare"
	"github.com/tieout-dev/tieout/internal/formula"
	"github.com/tieout-dev/tieout/internal/optional"
	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// Subject is what formulas about differences are asked of.
type Subject struct {
	Result   *compare.Result
	Calendar formula.Calendar
	// Rulings, if set, give formulas the names verdict, reason, open, owner and comments.
	Rulings *Rulings
	// DaysOld, if set, gives them the name age. It is called only for a formula that has that.
	DaysOld func() (func(difference int) int, error)
	// Table, if set, gives them the name table.
	Table string

	// oneOfSeveral is set if the formula is also for other tables, whose columns and sources it may quote.
	oneOfSeveral bool
}

// vocabulary is the names that a formula about a difference may use.
type vocabulary struct {
	Subject
	names    []string
	getters  []getter
	readings [][]table.Reading // by source and column
	// absent are the texts that column was matched against, and that name no column.
	absent []string
	// duplicateSlot is the place of the name duplicate, or -1, and keySlots are those of the key's columns.
	duplicateSlot int
	keySlots      []int
	// lost says why the ages are not known, if they are wanted.
	lost error
}

// getter gives the cell that a name stands for, and how to read it.
type getter func(*cursor) (table.Cell, *table.Reading)

var asText = &table.Reading{Text: true}

// The places of the names kind and column.
const kindSlot, columnSlot = 0, 1

// newVocabulary lists the names of a subject. Of two that are the same the
// earlier wins, so a key column called kind is reached as key.kind. A source with
// no rows may not have shown its columns, so it has all that are mentioned.
func newVocabulary(s Subject, mentioned []string) *vocabulary {
	v, r := &vocabulary{Subject: s}, s.Result
	v.addText("kind", func(c *cursor) string { return c.Kind.String() })
	v.addText("column", func(c *cursor) string { return r.ColumnOf(c.Difference) })
	if s.Rulings != nil {
		v.addText("verdict", func(c *cursor) string { return s.Rulings.At(c.at).Verdict() })
		v.addText("reason", func(c *cursor) string { return s.Rulings.At(c.at).Reason() })
		v.addBool("open", func(c *cursor) bool { return s.Rulings.Open(c.at) })
	}
	v.add("gap", (*cursor).gap)
	v.add("outliers", func(c *cursor) (table.Cell, *table.Reading) { return c.sources(c.Outliers), asText })
	v.add("missing_from", func(c *cursor) (table.Cell, *table.Reading) {
		return c.sources(r.Missing(c.Difference)), asText
	})
	v.addText("rejection", func(c *cursor) string {
		if c.Kind != compare.KindRejected {
			return ""
		}
		return c.Record.Rejection.Message()
	})
	for source := range r.Sources {
		v.add(r.Sources[source].Name, func(c *cursor) (table.Cell, *table.Reading) { return c.differing(source) })
	}
	firstOfKey := len(v.names)
	for _, column := range r.Key {
		key := func(c *cursor) (table.Cell, *table.Reading) { return c.cell(c.In.First(), column) }
		v.addAlias(r.Columns[column].Name, key)
		v.add("key."+r.Columns[column].Name, key)
	}
	for slot := firstOfKey; slot < len(v.names); slot++ {
		v.keySlots = append(v.keySlots, slot)
	}
	v.duplicateSlot = -1
	if table.FindName(v.names, "duplicate") < 0 {
		v.duplicateSlot = len(v.names)
		v.addBool("duplicate", func(c *cursor) bool { return c.Duplicate })
	}
	if s.Table != "" && table.FindName(v.names, "table") < 0 {
		v.addText("table", func(*cursor) string { return s.Table })
	}
	v.addFollowUp(mentioned)
	for source := range r.Sources {
		v.addRow(source, mentioned)
	}
	return v
}

// addFollowUp adds the names owner, comments and age, unless a source or a key column has them.
func (v *vocabulary) addFollowUp(mentioned []string) {
	free := func(name string) bool { return v.Rulings != nil && table.FindName(v.names, name) < 0 }
	if free("owner") {
		v.addText("owner", func(c *cursor) string { return v.Rulings.At(c.at).Owner() })
	}
	if free("comments") {
		v.addCount("comments", func(at int) int { return len(v.Rulings.At(at).Comments()) })
	}
	if free("age") && v.DaysOld != nil {
		var days func(int) int
		if table.FindName(mentioned, "age") >= 0 {
			days, v.lost = v.DaysOld()
		}
		v.addCount("age", days)
	}
}

func (v *vocabulary) addCount(name string, count func(difference int) int) {
	v.add(name, func(c *cursor) (table.Cell, *table.Reading) {
		return table.Cell{Bytes: c.bytes(strconv.Itoa(count(c.at))), Type: table.TypeNumber}, nil
	})
}

func (v *vocabulary) addRow(source int, mentioned []string) {
	prefix := v.Result.Sources[source].Name + "."
	v.readings = append(v.readings, make([]table.Reading, len(v.Result.Columns)))
	for column, about := range v.Result.Columns {
		v.readings[source][column] = v.Result.Reading(source, column)
		if about.In.Has(source) {
			v.add(prefix+about.Name, func(c *cursor) (table.Cell, *table.Reading) { return c.cell(source, column) })
		}
	}
	for _, name := range mentioned {
		if v.Result.Sources[source].Rows == 0 && strings.HasPrefix(table.FoldName(name), table.FoldName(prefix)) {
			v.addAlias(name, func(*cursor) (table.Cell, *table.Reading) { return table.Cell{}, nil })
		}
	}
}

func (v *vocabulary) add(name string, get getter) {
	v.names = append(v.names, name)
	v.getters = append(v.getters, get)
}

// addAlias adds a name unless another has its spelling.
func (v *vocabulary) addAlias(name string, get getter) {
	if !slices.Contains(v.names, name) {
		v.add(name, get)
	}
}

func (v *vocabulary) addText(name string, text func(*cursor) string) {
	v.add(name, func(c *cursor) (table.Cell, *table.Reading) {
		return table.Cell{Bytes: c.bytes(text(c)), Type: table.TypeText}, asText
	})
}

func (v *vocabulary) addBool(name string, holds func(*cursor) bool) {
	v.add(name, func(c *cursor) (table.Cell, *table.Reading) {
		return table.Cell{Bytes: c.bytes(strconv.FormatBool(holds(c))), Type: table.TypeBool}, nil
	})
}

// isPlace reports whether a name only says where a difference is.
func (v *vocabulary) isPlace(slot int) bool {
	return slot == columnSlot || slices.Contains(v.keySlots, slot)
}

func (v *vocabulary) scope() formula.Scope {
	return formula.Scope{Names: v.names, Calendar: v.Calendar, Respell: v.respell}
}

// respell makes column == "net amount" match as column names do, and refuses a
// misspelt column, kind or source, which would silently match nothing.
func (v *vocabulary) respell(name, text string) (string, error) {
	var known []string
	what := name
	switch {
	case name == "column" && v.Result.MayNameAside(text):
		return text, nil
	case name == "column":
		known = v.Result.ColumnNames()
	case name == "kind":
		known = compare.KindNames
	case name == "outliers" || name == "missing_from":
		what, known = "source", sourceNames(v.Result)
	case name == "verdict" && v.Rulings != nil:
		return VerdictName(text), nil
	case name == "table" && v.Table != "" && table.SameName(text, v.Table):
		return v.Table, nil
	default:
		return text, nil
	}
	if at := table.FindName(known, text); at >= 0 {
		return known[at], nil
	}
	if v.oneOfSeveral && name != "kind" {
		return text, nil
	}
	// A feed's optional field may be absent for a day.
	if _, near := words.Nearest(text, known); !near && name == "column" {
		v.absent = append(v.absent, text)
		return text, nil
	}
	err := fmt.Errorf("there is no %s %s; %s", what, words.Quote(text), words.Suggest(text, known))
	return "", optional.Lacking(err, text, known)
}

// cursor shows one difference after another to formulas. Each goroutine needs its own.
type cursor struct {
	*compare.Difference
	at int
	// evidence is the row of a proof's table that is being tried.
	evidence []table.Cell

	vocabulary *vocabulary
	inspector  *compare.Inspector
	evaluator  formula.Evaluator
	buf        []byte
	lists      map[compare.SourceSet]table.Cell
}

func (v *vocabulary) cursor() *cursor {
	return &cursor{vocabulary: v, inspector: v.Result.Inspect(), lists: map[compare.SourceSet]table.Cell{}}
}

func (c *cursor) move(at int) {
	c.Difference = &c.vocabulary.Result.Differences[at]
	c.at = at
	c.buf = c.buf[:0]
}

// Cell implements formula.Row.
func (c *cursor) Cell(slot int) (table.Cell, *table.Reading) { return c.vocabulary.getters[slot](c) }

func (c *cursor) bytes(text string) []byte {
	c.buf = append(c.buf, text...)
	return c.buf[len(c.buf)-len(text):]
}

// differing is what a source has in the cell or the aside that differs.
func (c *cursor) differing(source int) (table.Cell, *table.Reading) {
	if aside := c.vocabulary.Result.Aside(c.Difference); aside != nil {
		return table.Cell{Bytes: c.bytes(aside.Texts[source])}, nil
	}
	return c.cell(source, c.Column)
}

func (c *cursor) cell(source, column int) (table.Cell, *table.Reading) {
	if c.Record == nil || column < 0 {
		return table.Cell{}, nil
	}
	if c.Kind == compare.KindRejected {
		return c.inspector.Cell(c.Record, source, column), nil // already in the plain spelling
	}
	return c.inspector.ComparedCell(c.Record, source, column), &c.vocabulary.readings[source][column]
}

func (c *cursor) sources(set compare.SourceSet) table.Cell {
	list, known := c.lists[set]
	if !known {
		var items []table.Cell
		for _, name := range c.vocabulary.Result.Names(set) {
			items = append(items, table.Cell{Bytes: []byte(name)})
		}
		list = formula.List(items)
		c.lists[set] = list
	}
	return list
}

// gap is blank unless all the values of a cell are numbers.
func (c *cursor) gap() (table.Cell, *table.Reading) {
	if gap, found := c.inspector.Gap(c.Difference); found {
		if size, fits := gap.Size(); fits {
			return table.Cell{Bytes: size.Text, Type: table.TypeNumber}, nil
		}
	}
	return table.Cell{}, nil
}
