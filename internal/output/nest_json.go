package output

import (
	"context"
	"slices"
	"strings"
)

// jsonNesting writes each row as nested objects and arrays.
type jsonNesting struct{ *nesting }

// nestedJSON returns what appends a row of a table as an object.
func nestedJSON(ctx context.Context, t Table) (rowEncoder, error) {
	names := distinct(t.Columns)
	isColumn := map[string]bool{}
	for _, name := range names {
		isColumn[name] = true
	}
	// A member has a value or members, never both, so price.ccy stands beside price under that name.
	split := func(name string) []string {
		steps := stepsOf(name)
		for i := 1; i < len(steps); i++ {
			if isColumn[strings.Join(steps[:i], ".")] {
				return append(slices.Clone(steps[:i-1]), strings.Join(steps[i-1:], "."))
			}
		}
		return steps
	}
	n, err := newNesting(ctx, t, names, split)
	return func(dst []byte, row []Cell) []byte {
		n.load(row)
		return jsonNesting{n}.appendObject(dst, n.root)
	}, err
}

func (n jsonNesting) appendObject(dst []byte, b *branch) []byte {
	dst = append(dst, '{')
	for i, child := range b.children {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = n.appendMember(append(AppendJSON(dst, child.name), ": "...), child)
	}
	return append(dst, '}')
}

// appendMember writes an array wherever any row has one, since an array of one reads as its item.
func (n jsonNesting) appendMember(dst []byte, b *branch) []byte {
	if b.children == nil {
		value := n.values[b.own]
		if text, plain := value.(string); plain && b.repeats && strings.TrimSpace(text) != "" {
			value = []any{text}
		}
		return appendJSONElement(dst, value)
	}
	switch {
	case n.empty(b) && !b.idle:
		return append(dst, "null"...)
	case !b.idle && !slices.ContainsFunc(b.columns, n.notEmptyList):
		return append(dst, "[]"...)
	case n.count(b) > 0:
		return n.appendArray(dst, b)
	case b.repeats:
		return append(n.appendObject(append(dst, '['), b), ']')
	}
	return n.appendObject(dst, b)
}

func (n jsonNesting) notEmptyList(column int) bool {
	items, isList := n.values[column].([]any)
	return !isList || len(items) > 0
}

func (n jsonNesting) appendArray(dst []byte, b *branch) []byte {
	dst = append(dst, '[')
	n.eachItem(b, n.count(b), func(item int) {
		if item > 0 {
			dst = append(dst, ", "...)
		}
		if n.listsAgain(b) {
			dst = n.appendArray(dst, b)
		} else {
			dst = n.appendObject(dst, b)
		}
	})
	return append(dst, ']')
}
