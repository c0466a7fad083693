package nested

import (
	"iter"

	"github.com/tieout-dev/tieout/internal/table"
)

// Place is one occurrence of a field in the record being built.
type Place int32

// Record is the place of the record itself.
const Record Place = 0

// maxPlaces counts each as the memory it takes, so that empty ones are bounded too.
const maxPlaces = table.MaxRowBytes / 64

// unset is the kind of a place that has no value of its own, not even a null.
const unset = ^table.Type(0)

type occurrence struct {
	field *Field
	value []byte
	// kind tells what no bytes stand for: a null if Untyped, and else empty text or an empty list.
	kind   table.Type
	parent Place
	// first is the earliest occurrence of this field in the same parent, and
	// index counts from it. The first one has the length of their list, or 0 if they make none.
	first  Place
	index  int32
	length int32
	// next is the column's next value, in a record that has lists.
	next Place
}

// Builder turns records into spooled rows. For each record call Begin, then
// Enter and Set in the order of the text, then End.
type Builder struct {
	// Root holds the fields of a record.
	Root *Field

	spool table.Spool
	slots []*Field

	places   []occurrence // only the first used are this record's
	used     Place
	hasLists bool
	kept     []byte
	cells    []table.Cell
	lists    lister
}

// NewBuilder returns a builder with no rows.
func NewBuilder() *Builder {
	root := NewTree()
	return &Builder{Root: root, places: []occurrence{{field: root, kind: unset}}}
}

// Begin starts a record.
func (b *Builder) Begin() {
	b.Root.Count++
	b.used = Record + 1
	b.hasLists = false
	b.kept = b.kept[:0]
}

// Enter adds an occurrence of a field, inside an occurrence of its parent.
func (b *Builder) Enter(parent Place, f *Field) (Place, error) {
	f.Occur()
	if f.index == 0 {
		f.first = b.used
	}
	return b.add(parent, f, f.first, f.index)
}

// Item adds an item to the array at a place, which must have just been added
// when index is 0.
func (b *Builder) Item(array Place, index int) (Place, error) {
	f := b.places[array].field
	f.Count++
	f.Repeats = true
	return b.add(array, f, array+1, int32(index))
}

// EndArray follows the last of an array's items. An array of one is that item, unless
// the item is blank or either is an array in an array: [[1],[2]] is not [1,2].
func (b *Builder) EndArray(array Place, count int) {
	o := &b.places[array]
	inArray := b.places[o.parent].field == o.field
	if inArray {
		b.keepList(o.first)
	}
	switch {
	case count == 0:
		b.Set(array, nil, table.TypeList)
	case inArray, b.places[array+1].kind != unset && table.Cell{Bytes: b.places[array+1].value}.Blank():
		b.keepList(array + 1)
	}
}

func (b *Builder) keepList(first Place) {
	b.places[first].length = max(1, b.places[first].length)
	b.hasLists = true
}

// Next returns the place that the next occurrence will have.
func (b *Builder) Next() Place { return b.used }

// Children yields the field of each occurrence in a parent, from a place on.
func (b *Builder) Children(parent, from Place) iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for _, o := range b.places[from:b.used] {
			if o.parent == parent && !yield(o.field) {
				return
			}
		}
	}
}

func (b *Builder) add(parent Place, f *Field, first Place, index int32) (Place, error) {
	place := b.used
	if int(place) == len(b.places) {
		if place == maxPlaces {
			return Record, table.ErrRowTooLarge
		}
		b.places = append(b.places, occurrence{})
	}
	b.used++
	o := &b.places[place]
	o.field = f
	o.value = nil
	o.kind = unset
	o.parent = parent
	o.first = first
	o.index = index
	o.length = 0
	if index > 0 {
		b.places[first].length = index + 1
		b.hasLists = true
	}
	return place, nil
}

// Set gives a place its value, which must stay unchanged until End. An empty
// value still makes its field a column.
func (b *Builder) Set(place Place, value []byte, kind table.Type) {
	o := &b.places[place]
	o.value, o.kind = value, kind
	if f := o.field; f.slot < 0 {
		f.slot = len(b.slots)
		b.slots = append(b.slots, f)
	}
}

// Mention makes a place's field a column, though the place has no value, not even a null.
func (b *Builder) Mention(place Place) { b.Set(place, nil, unset) }

// SetCopy is Set for untyped text that is about to be overwritten. Empty text is no null.
func (b *Builder) SetCopy(place Place, text []byte) error {
	if len(text) == 0 {
		b.Set(place, nil, table.TypeText)
		return nil
	}
	start := len(b.kept)
	if start > table.MaxRowBytes {
		return table.ErrRowTooLarge
	}
	b.kept = append(b.kept, text...)
	b.Set(place, b.kept[start:], table.Untyped)
	return nil
}

// End spools the record, which began on the given line.
func (b *Builder) End(line int) error {
	if grow := len(b.slots) - len(b.cells); grow > 0 {
		b.cells = append(b.cells, make([]table.Cell, grow)...)
	}
	places, width := b.places[:b.used], 0
	for i := range places {
		o := &places[i]
		switch {
		case len(o.value) > 0:
			cell := &b.cells[o.field.slot]
			cell.Bytes, cell.Type = o.value, o.kind
			o.field.Filled = true
		case o.kind == unset:
			continue
		case o.kind != table.Untyped:
			b.cells[o.field.slot].Type = table.TypeText
			o.field.wasEmpty = true
		}
		width = max(width, o.field.slot+1)
	}
	cells := b.cells[:width]
	defer clear(cells)
	if b.hasLists {
		if err := b.lists.fill(cells, places); err != nil {
			return err
		}
	}
	return b.spool.Add(line, cells)
}
