package output

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// branch is one step in the dotted names of a table's columns. Nesting undoes what
// reading XML or JSON did, so that the file that is written gives the same cells.
type branch struct {
	name string
	// depth is its place among the steps, from 0.
	depth int
	// own is the column that ends at it, or -1, and columns are all those at or below it.
	own      int
	columns  []int
	children []*branch
	// repeats is set if it does in any row. idle is set if a column at or below it is blank in
	// every row, and so must be mentioned or it would be lost.
	repeats, idle bool
}

// nesting is the branches of a table, and the row that is being written.
type nesting struct {
	table Table
	root  *branch
	// steps counts those of each column.
	steps []int
	// values are the row's: nil, a string or a list of those. Within a repeat, they are that item's.
	values []any
	// marks say which steps of each column made its list. They are nil if the cell does not tell.
	marks [][]bool
}

// newNesting goes through the rows once, so that all of them can have one shape. split gives the steps of a name.
func newNesting(ctx context.Context, t Table, names []string, split func(name string) []string) (*nesting, error) {
	n := &nesting{
		table:  t,
		root:   &branch{depth: -1, own: -1},
		values: make([]any, len(names)),
		marks:  make([][]bool, len(names)),
	}
	for c, name := range names {
		steps := split(name)
		n.steps = append(n.steps, len(steps))
		n.root.add(c, steps)
	}
	filled := make([]bool, len(names))
	err := t.Each(ctx, func(row []Cell) error {
		n.load(row)
		for c, value := range n.values {
			filled[c] = filled[c] || holdsText(value)
		}
		n.findRepeats(n.root)
		return nil
	})
	n.root.findIdle(filled)
	return n, err
}

// stepsOf splits a name at its dots, unless they are those of a sentence, as in "Amt. due".
func stepsOf(name string) []string {
	steps := strings.Split(name, ".")
	if slices.ContainsFunc(steps, func(step string) bool { return step == "" || step != strings.TrimSpace(step) }) {
		return []string{name}
	}
	return steps
}

func (b *branch) add(column int, steps []string) {
	b.columns = append(b.columns, column)
	if len(steps) == 0 {
		b.own = column
		return
	}
	at := slices.IndexFunc(b.children, func(child *branch) bool { return child.name == steps[0] })
	if at < 0 {
		at = len(b.children)
		b.children = append(b.children, &branch{name: steps[0], depth: b.depth + 1, own: -1})
	}
	b.children[at].add(column, steps[1:])
}

func (b *branch) findIdle(filled []bool) {
	b.idle = slices.ContainsFunc(b.columns, func(c int) bool { return !filled[c] })
	for _, child := range b.children {
		child.findIdle(filled)
	}
}

func (n *nesting) findRepeats(parent *branch) {
	for _, b := range parent.children {
		count := n.count(b)
		b.repeats = b.repeats || count > 0
		if count == 0 {
			n.findRepeats(b)
		} else if b.children != nil {
			n.eachItem(b, count, func(int) { n.findRepeats(b) })
		}
	}
}

func (n *nesting) load(row []Cell) {
	for c := range row {
		cell := &row[c]
		n.marks[c] = nil
		elements, isList := cell.list()
		switch {
		case isList:
			n.values[c] = elements
			n.marks[c] = marksOf(cell.Format, n.steps[c])
		case cell.Null() && cell.Type != table.TypeText:
			n.values[c] = nil
		case len(cell.Text) == 0 && n.table.EmptyLists:
			n.values[c] = []any{}
		default:
			n.values[c] = string(cell.Text)
		}
	}
}

// marksOf reads a list's Format, such as leg[].flow. Rules may since have given the column another path.
func marksOf(format table.Format, steps int) []bool {
	var marks []bool
	for step := range strings.SplitSeq(format.String(), ".") {
		marks = append(marks, strings.HasSuffix(step, table.RepeatMark))
	}
	if len(marks) != steps || !slices.Contains(marks, true) {
		return nil
	}
	return marks
}

// marksHere returns a column's marks, unless its value here is all blank: repeats of blanks leave no mark.
func (n *nesting) marksHere(column int) []bool {
	if n.marks[column] == nil || !holdsText(n.values[column]) {
		return nil
	}
	return n.marks[column]
}

func holdsText(value any) bool {
	items, _ := value.([]any)
	text, _ := value.(string)
	return text != "" || slices.ContainsFunc(items, holdsText)
}

// count returns how often a branch repeats here, or 0 if it does not. Every column below
// it must have an item for each repeat, or the cells would not read back as they are.
func (n *nesting) count(b *branch) int {
	count, lists, marked := 0, 0, false
	for _, c := range b.columns {
		if n.values[c] == nil {
			continue
		}
		items, _ := n.values[c].([]any)
		marks := n.marksHere(c)
		if len(items) == 0 || count > 0 && len(items) != count || marks != nil && !marks[b.depth] {
			return 0
		}
		count = len(items)
		lists++
		marked = marked || marks != nil
	}
	// One repeat would read as none, and a lone list that does not tell is taken for its own field's.
	if b.children != nil && (count == 1 || !marked && lists == 1) {
		return 0
	}
	return count
}

// listsAgain reports whether an item of a branch is itself a list of such items, as only JSON can have.
func (n *nesting) listsAgain(b *branch) bool {
	told := false
	for _, c := range b.columns {
		if marks := n.marksHere(c); marks != nil {
			if slices.Contains(marks[b.depth+1:], true) {
				return false
			}
			told = true
		}
	}
	return told && n.count(b) > 0
}

// eachItem visits each repeat of a branch, with the values of that one in the place of the lists.
func (n *nesting) eachItem(b *branch, count int, visit func(item int)) {
	lists := make([]any, len(b.columns))
	for i, c := range b.columns {
		lists[i] = n.values[c]
	}
	for item := range count {
		for i, c := range b.columns {
			if items, isList := lists[i].([]any); isList {
				n.values[c] = items[item]
			}
		}
		visit(item)
	}
	for i, c := range b.columns {
		n.values[c] = lists[i]
	}
}

// empty reports whether a branch has nothing to say here.
func (n *nesting) empty(b *branch) bool {
	return !slices.ContainsFunc(b.columns, func(c int) bool { return n.values[c] != nil })
}
