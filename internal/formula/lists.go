package formula

import (
	"bytes"
	"slices"

	"github.com/tieout-dev/tieout/internal/table"
)

// itemCost is what one item of a list takes from the budget: about its size.
const itemCost = 200

func listFunctions() []function {
	return []function{
		{
			usage:   "list(value?...)",
			about:   "A list of the values. `[a, b]` is the same.",
			example: "2 in list(1, 2.0)",
			makes:   makesList,
			build:   buildList,
		},
		{
			usage:   "count(list)",
			about:   "The number of items that are not blank.",
			example: `count(["A", nil, "B"]) == 2`,
			makes:   makesNumber,
			call: func(e *Evaluator, out *value, args []*value) *value {
				count := 0
				e.eachFilled(args, func(*value) { count++ })
				return out.setNumber(whole(count))
			},
		},
		{
			usage:   "item(list, index)",
			about:   "An item, or a blank. The first is 0 and the last -1. `list[index]` is the same.",
			example: `["A", "B"][1] == "B"`,
			passes:  true,
			call:    func(e *Evaluator, _ *value, args []*value) *value { return item(args[0], e.integer(args, 1)) },
		},
		{
			usage:   "first(list)",
			about:   "The first item.",
			example: "first([5, 6]) == 5",
			passes:  true,
			call:    func(_ *Evaluator, _ *value, args []*value) *value { return item(args[0], 0) },
		},
		{
			usage:   "last(list)",
			about:   "The last item.",
			example: "last([5, 6]) == 6",
			passes:  true,
			call:    func(_ *Evaluator, _ *value, args []*value) *value { return item(args[0], -1) },
		},
		{
			usage:   "sort(list)",
			about:   "The items from least to greatest, without blanks.",
			example: "sort([10, 9]) == [9, 10]",
			makes:   makesList,
			passes:  true,
			call: func(e *Evaluator, out *value, args []*value) *value {
				var items []value
				e.eachFilled(args, func(v *value) { items = append(items, *v) })
				slices.SortStableFunc(items, func(a, b value) int { return e.order(&a, &b) })
				return out.setList(items)
			},
		},
		{
			usage:   "split(text, separator)",
			about:   "A list of the parts of a text.",
			example: `split("A; B", ";") == ["A", "B"]`,
			makes:   makesList | makesText,
			call:    split,
		},
		{
			usage:   "join(list, separator)",
			about:   "The items that are not blank, as one text.",
			example: `join(["A", nil, "B"], "/") == "A/B"`,
			makes:   makesText,
			call: func(e *Evaluator, out *value, args []*value) *value {
				var parts [][]byte
				e.eachFilled(args[:1], func(v *value) { parts = append(parts, e.written(v)) })
				return e.join(out, parts, e.written(args[1]))
			},
		},
		{
			usage:   "any(list, condition)",
			about:   "Whether the condition holds for some item, which it calls `#`.",
			example: "any([99, 101], # > 100)",
			makes:   makesBool,
			build: overItems(func(e *Evaluator, _ *value, _, results []value) *value {
				return boolean(slices.ContainsFunc(results, func(v value) bool { return e.truth(&v) }))
			}),
		},
		{
			usage:   "all(list, condition)",
			about:   "Whether it holds for every item.",
			example: "all([99, 101], # > 0)",
			makes:   makesBool,
			build: overItems(func(e *Evaluator, _ *value, _, results []value) *value {
				return boolean(!slices.ContainsFunc(results, func(v value) bool { return !e.truth(&v) }))
			}),
		},
		{
			usage:   "filter(list, condition)",
			about:   "The items for which it holds.",
			example: "filter([99, 101, 102], # > 100) == [101, 102]",
			makes:   makesList,
			build: overItems(func(e *Evaluator, out *value, items, results []value) *value {
				var kept []value
				for i := range items {
					if e.truth(&results[i]) {
						kept = append(kept, items[i])
					}
				}
				return out.setList(kept)
			}),
		},
		{
			usage:   "map(list, formula)",
			about:   "The result of the formula for each item.",
			example: "map([99, 101], # / 100) == [0.99, 1.01]",
			makes:   makesList,
			build:   overItems(func(_ *Evaluator, out *value, _, results []value) *value { return out.setList(results) }),
		},
	}
}

func (v *value) setList(items []value) *value {
	*v = value{}
	if len(items) > 0 {
		v.kind, v.items = list, items
	}
	return v
}

// readList completes a value whose cell is a list.
func (e *Evaluator) readList(out *value) *value {
	out.kind, out.items = list, nil
	if !e.spend(itemCost * bytes.Count(out.cell.Bytes, []byte(","))) {
		return out
	}
	cells := Items(out.cell)
	out.items = make([]value, len(cells))
	for i, cell := range cells {
		if len(cell.Bytes) == len(out.cell.Bytes) {
			cell.Type = table.TypeText // a damaged list is its own only item
		}
		e.read(&out.items[i], cell, out.reading, true)
	}
	return out
}

func (e *Evaluator) listCell(items []value) table.Cell {
	if !e.spend(itemCost * len(items)) {
		return table.Cell{}
	}
	cells := make([]table.Cell, len(items))
	for i := range items {
		cells[i] = e.cell(&items[i])
		if !e.spend(len(cells[i].Bytes)) {
			return table.Cell{}
		}
		if items[i].fromRow {
			cells[i] = e.parser.Plain(items[i].reading.OrPlain(), cells[i])
		}
	}
	return List(cells)
}

// asList takes a blank as an empty list, and any other value as a list of one,
// since that is how feeds give them.
func asList(v *value) []value {
	switch v.kind {
	case list:
		return v.items
	case table.Empty:
		return nil
	}
	return []value{*v}
}

// eachFilled visits the values, and the items of lists in their place.
func (e *Evaluator) eachFilled(values []*value, visit func(*value)) {
	for _, v := range values {
		switch {
		case v.kind == table.Empty || !e.spend(itemCost+len(v.text)):
		case v.kind != list:
			visit(v)
		default:
			for i := 0; i < len(v.items) && e.spend(1); i++ {
				e.eachFilled([]*value{&v.items[i]}, visit)
			}
		}
	}
}

func (e *Evaluator) among(wanted, within *value) bool {
	if within.kind != list {
		return within.kind != table.Empty && e.equal(wanted, within)
	}
	for i := 0; i < len(within.items) && e.spend(16+len(wanted.text)); i++ {
		if e.equal(wanted, &within.items[i]) {
			return true
		}
	}
	return false
}

func item(v *value, index int) *value {
	items := asList(v)
	if index < 0 {
		index += len(items)
	}
	if index < 0 || index >= len(items) {
		return &blank
	}
	return &items[index]
}

func buildList(c *compiler, f *function, args []*node) (*node, error) {
	n := c.applyWith(f, args, func(e *Evaluator, out *value, args []*value) *value {
		items := make([]value, len(args))
		for i, arg := range args {
			items[i] = *arg
		}
		e.spend(itemCost * len(items))
		return out.setList(items)
	})
	return n.include(args...), nil
}

func split(e *Evaluator, out *value, args []*value) *value {
	text := e.written(args[0])
	separator := e.written(args[1])
	if len(text) == 0 || !e.spend(itemCost*bytes.Count(text, separator)) {
		return &blank
	}
	out.items = nil // each item is a copy of out, and would keep the last row's alive
	var items []value
	for part := range bytes.SplitSeq(text, separator) {
		items = append(items, *e.setText(out, bytes.TrimSpace(part)))
	}
	return out.setList(items)
}

// overItems builds a function that evaluates its second argument for each item of its first.
func overItems(finish func(e *Evaluator, out *value, items, results []value) *value) builder {
	return func(c *compiler, f *function, args []*node) (*node, error) {
		r := c.register(1)
		cost := itemCost + len(c.syntax.text)
		return &node{makes: f.makes, open: f.makes == makesList, eval: func(e *Evaluator) *value {
			items := asList(args[0].eval(e))
			outer := e.item
			if !e.spend(cost * len(items)) {
				return &blank
			}
			results := make([]value, len(items))
			for i := 0; i < len(items) && e.spend(len(items[i].text)); i++ {
				e.item = &items[i]
				results[i] = *args[1].eval(e)
			}
			e.item = outer
			return finish(e, &e.registers[r], items, results)
		}}, nil
	}
}
