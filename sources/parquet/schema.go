package parquet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tieout-dev/tieout/internal/table"
	"github.com/tieout-dev/tieout/internal/words"
)

// leaf is a field that holds values, and so is a column.
type leaf struct {
	name     string
	steps    []string // of its name
	physical format.Type
	width    int // of a value, or 0 if it varies
	spell    spelling
	declared table.DeclaredType
	// text is set if the file declares it so. Bytes with no type are untyped, and an
	// INT64 with none may be a duration.
	text, untyped, maybeDuration bool
	// present is the definition level of a value that is not null.
	present uint32
	// lists are the repeated fields on the way to the leaf, outermost first.
	lists []repetition
}

// statedTypes are those that its column has, whatever its cells are.
func (l *leaf) statedTypes() (types table.TypeSet) {
	if l.text {
		return types.With(table.TypeText)
	}
	return types
}

type repetition struct {
	// filled is the definition level from which the list has an item.
	filled uint32
	// named is how many steps of the column's name lead to the list. Two lists
	// with no step between them are a matrix.
	named int
}

// place is the way from the root to a field.
type place struct {
	steps   []string
	present uint32
	lists   []repetition
	depth   int
}

// schema walks the fields, which are stored depth first.
type schema struct {
	rest   []format.SchemaElement
	leaves []leaf
	maps   []mapping
	size   int
}

func readSchema(elements []format.SchemaElement) (*schema, error) {
	if len(elements) == 0 {
		return nil, damaged("it has no schema")
	}
	s := &schema{rest: elements[1:]}
	for range elements[0].NumChildren.V {
		if err := s.field(place{}, nil, true); err != nil {
			return nil, err
		}
	}
	if len(s.leaves) == 0 {
		return nil, errors.New("the file has no columns; export it again")
	}
	return s, nil
}

// field reads the next field and those below it. wrapper is its parent if that
// is a LIST or a MAP, and an item of a list is not named.
func (s *schema) field(at place, wrapper *format.SchemaElement, named bool) error {
	if len(s.rest) == 0 {
		return damaged("its schema lacks a field")
	}
	element := &s.rest[0]
	s.rest = s.rest[1:]
	at.depth++
	if at.depth > table.MaxNesting {
		return table.ErrTooDeep
	}
	repeated := element.RepetitionType.V == format.Repeated
	if !repeated {
		wrapper = nil
	}
	if named && wrapper == nil {
		at.steps = append(slices.Clip(at.steps), element.Name)
	}
	if element.RepetitionType.V != format.Required {
		at.present++
	}
	if repeated {
		at.lists = append(slices.Clip(at.lists), repetition{filled: at.present, named: len(at.steps)})
	}
	children := int(element.NumChildren.V)
	if children == 0 && element.Type.Valid {
		return s.addLeaf(at, element)
	}
	// Older writers repeat the item itself, and name it "array" or after the list.
	holdsItem := wrapper != nil && isList(wrapper) && children == 1 &&
		element.Name != "array" && element.Name != wrapper.Name+"_tuple"
	if children != 1 || !isList(element) && !isMap(element) {
		element = nil
	}
	first := len(s.leaves)
	for range children {
		if err := s.field(at, element, !holdsItem); err != nil {
			return err
		}
	}
	if wrapper != nil && isMap(wrapper) && len(s.leaves) > first {
		s.maps = append(s.maps, mapping{from: first, to: len(s.leaves), level: uint32(len(at.lists))})
	}
	return nil
}

func isList(e *format.SchemaElement) bool {
	_, logical := e.LogicalType.Value.(*format.ListType)
	return logical || e.ConvertedType.V == deprecated.List
}

func isMap(e *format.SchemaElement) bool {
	_, logical := e.LogicalType.Value.(*format.MapType)
	return logical || e.ConvertedType.V == deprecated.Map || e.ConvertedType.V == deprecated.MapKeyValue
}

func (s *schema) addLeaf(at place, element *format.SchemaElement) (err error) {
	l := leaf{name: strings.Join(at.steps, "."), physical: element.Type.V, present: at.present, lists: at.lists}
	l.steps = at.steps
	if strings.TrimSpace(l.name) == "" {
		l.name = fmt.Sprintf("column %d", len(s.leaves)+1)
	}
	s.size += len(l.name)
	if s.size > table.MaxRowBytes {
		return table.ErrRowTooLarge
	}
	if len(s.leaves) == table.MaxColumns {
		return table.ErrTooManyColumns
	}
	widths := [...]int{
		format.Boolean:           1,
		format.Int32:             4,
		format.Int64:             8,
		format.Int96:             12,
		format.Float:             4,
		format.Double:            8,
		format.ByteArray:         0,
		format.FixedLenByteArray: int(element.TypeLength.V),
	}
	if l.physical < 0 || int(l.physical) >= len(widths) {
		return damaged("a field has an unknown type")
	}
	l.width = widths[l.physical]
	if l.physical == format.FixedLenByteArray && l.width <= 0 {
		return damaged("a field has no length")
	}
	if l.spell, err = spellingOf(element, l.width); err != nil {
		return fmt.Errorf("column %s: %w", words.Quote(l.name), err)
	}
	switch logicalType(element).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		l.text = true
	case *format.IntType:
		l.maybeDuration = l.physical == format.Int64
	case nil:
		isBytes := l.physical == format.ByteArray || l.physical == format.FixedLenByteArray
		l.untyped = isBytes && element.ConvertedType.V != deprecated.Interval
		l.maybeDuration = l.physical == format.Int64
	}
	l.declared = declaredType(element, len(at.lists))
	s.leaves = append(s.leaves, l)
	return nil
}
