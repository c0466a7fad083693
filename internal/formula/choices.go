package formula

import "github.com/tieout-dev/tieout/internal/table"

func choiceFunctions() []function {
	return []function{
		{
			usage:   "blank(value)",
			about:   "Whether the value is empty.",
			example: `blank(" ")`,
			makes:   makesBool,
			call:    func(_ *Evaluator, _ *value, args []*value) *value { return boolean(args[0].kind == table.Empty) },
		},
		{
			usage:   "coalesce(value...)",
			about:   "The first value that is not blank. `a ?? b` is the same.",
			example: `coalesce("", nil, 5) == 5`,
			build:   buildCoalesce,
		},
		{
			usage:   "if(condition, then, otherwise?)",
			about:   "One value or the other, which is blank if left out. `c ? a : b` is the same.",
			example: `if(2 > 1, "up", "down") == "up"`,
			build:   buildIf,
		},
	}
}

func buildCoalesce(_ *compiler, _ *function, args []*node) (*node, error) {
	n := &node{eval: func(e *Evaluator) *value {
		for _, arg := range args {
			if v := arg.eval(e); v.kind != table.Empty {
				return v
			}
		}
		return &blank
	}}
	return n.include(args...), nil
}

func buildIf(_ *compiler, _ *function, args []*node) (*node, error) {
	args = append(args, constant(blank, 0))
	n := &node{eval: func(e *Evaluator) *value {
		if e.truth(args[0].eval(e)) {
			return args[1].eval(e)
		}
		return args[2].eval(e)
	}}
	return n.include(args[1], args[2]), nil
}
