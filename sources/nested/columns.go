package nested

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout-dev/tieout/internal/table"
)

// Piece is the rows of one stretch of a file.
type Piece struct {
	Rows *Builder
	// Lines is what to add to the line numbers that Rows was given.
	Lines int
}

// Table joins the pieces of a file, in order. Columns stand in the order in
// which they first appear, however the file was divided.
func Table(ctx context.Context, origin table.Origin, pieces ...Piece) (*table.Table, error) {
	all := union{root: NewTree()}
	var spools []*table.Spool
	var layouts [][]int // for each spool, the union's slot for each of its own
	for _, piece := range pieces {
		layout := all.absorb(piece.Rows)
		last := len(layouts) - 1
		if last < 0 || !agree(layouts[last], layout) {
			spools = append(spools, new(table.Spool))
			layouts = append(layouts, nil)
			last++
		}
		if len(layout) > len(layouts[last]) {
			layouts[last] = layout
		}
		spools[last].Extend(&piece.Rows.spool, piece.Lines)
	}
	columns, hollows := splitHollows(all.slots)
	names, err := columnNames(columns)
	if err != nil {
		return nil, err
	}
	columns = withHollows(columns, hollows)
	t := &table.Table{Columns: make([]table.Column, len(columns))}
	for c, name := range names {
		t.Columns[c] = table.Column{Name: name, Types: columns[c].itemTypes}
	}
	for i, spool := range spools {
		own := slices.Repeat([]int{-1}, len(all.slots))
		for slot, united := range layouts[i] {
			own[united] = slot
		}
		part := &table.Part{Origin: origin, Rows: spool}
		types := spool.Types()
		for c, f := range columns {
			slot := own[f.slot]
			part.Fields = append(part.Fields, slot)
			if slot >= 0 && slot < len(types) {
				t.Columns[c].Types |= types[slot]
			}
		}
		t.Parts = append(t.Parts, part)
	}
	if len(hollows) > 0 {
		if t, err = spread(ctx, t, hollows); err != nil {
			return nil, err
		}
	}
	headings := make([]table.Heading, len(t.Columns))
	for c := range t.Columns {
		t.Columns[c].Group = groupOf(columns[c])
		headings[c].Text = t.Columns[c].Name // Fields have no order.
	}
	for _, part := range t.Parts {
		part.Layout.Headings = headings
	}
	return t, nil
}

// groupOf returns the path of the outermost field that repeats on the way to one, or "".
func groupOf(f *Field) (group string) {
	for ; f.parent != nil; f = f.parent {
		if f.Repeats {
			group = dotted(f, spellings[0])
		}
	}
	return group
}

// agree reports whether one layout starts with the other.
func agree(a, b []int) bool {
	n := min(len(a), len(b))
	return slices.Equal(a[:n], b[:n])
}

// union holds the fields of several builders.
type union struct {
	root  *Field
	slots []*Field
}

// absorb adds a builder's fields, and returns the union's slot for each of its own.
func (u *union) absorb(b *Builder) []int {
	layout := make([]int, len(b.slots))
	for i, f := range b.slots {
		same := u.counterpart(f)
		if same.slot < 0 {
			same.slot = len(u.slots)
			u.slots = append(u.slots, same)
		}
		same.Filled = same.Filled || f.Filled
		same.wasEmpty = same.wasEmpty || f.wasEmpty
		same.itemTypes |= f.itemTypes
		layout[i] = same.slot
	}
	return layout
}

func (u *union) counterpart(f *Field) *Field {
	if f.parent == nil {
		return u.root
	}
	parent := u.counterpart(f.parent)
	same := parent.byName[key{f.Name, f.Space}]
	if same == nil {
		same = parent.add(f.Name, f.Space)
		same.Alias, same.Added = f.Alias, f.Added
	}
	same.Repeats = same.Repeats || f.Repeats
	return same
}

// spellings are the ways to write one step of a path, plainest first.
var spellings = []func(*Field) string{
	func(f *Field) string { return f.Name },
	func(f *Field) string {
		if f.Added {
			return f.Alias
		}
		return f.Name
	},
	func(f *Field) string {
		if strings.Contains(f.Name, ".") {
			return `"` + f.Alias + `"`
		}
		return f.Alias
	},
	func(f *Field) string {
		if f.Space == "" || f.Space[0] == ' ' {
			return f.Alias
		}
		return "{" + f.Space + "}" + f.Name
	},
}

// columnNames gives each column the plainest name that no other has.
func columnNames(columns []*Field) ([]string, error) {
	if len(columns) > table.MaxColumns {
		return nil, table.ErrTooManyColumns
	}
	names, size := make([]string, len(columns)), 0
	uses := map[string]int{}
	for _, spell := range spellings {
		now := map[string]int{}
		for i, f := range columns {
			if names[i] == "" || uses[names[i]] > 1 {
				names[i] = dotted(f, spell)
				size += len(names[i])
				if size > table.MaxRowBytes {
					return nil, table.ErrRowTooLarge
				}
			}
			now[names[i]]++
		}
		uses = now
	}
	return names, nil
}

func dotted(f *Field, spell func(*Field) string) string {
	var steps []string
	for ; f.parent != nil; f = f.parent {
		step := spell(f)
		if step == "" {
			step = `""`
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, ".")
}
