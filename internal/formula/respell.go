package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/tieout-dev/tieout/internal/table"
)

// operands compiles the two sides of an operator. Quoted text that is matched
// against a name is first shown to the scope's Respell.
func (c *compiler) operands(tree *ast.BinaryNode) ([]*node, error) {
	sides := []ast.Node{tree.Left, tree.Right}
	nodes, err := c.compileAll(sides...)
	if err != nil || c.scope.Respell == nil || tree.Operator != "==" && tree.Operator != "!=" && tree.Operator != "in" {
		return nodes, err
	}
	for i, side := range sides {
		name, named := c.dotted(sides[1-i])
		if named && nodes[1-i].isName && quoted(side) {
			c.matched = c.scope.Names[table.FindName(c.scope.Names, name)]
			nodes[i], err = c.compile(side)
			c.matched = ""
		}
	}
	return nodes, err
}

// quoted reports whether a part of a formula is quoted text, or a list of such.
func quoted(tree ast.Node) bool {
	if list, ok := tree.(*ast.ArrayNode); ok {
		for _, item := range list.Nodes {
			if !quoted(item) {
				return false
			}
		}
		return true
	}
	_, ok := tree.(*ast.StringNode)
	return ok
}

func (c *compiler) quotedText(text string) (*node, error) {
	var err error
	if c.matched != "" && text != "" {
		text, err = c.scope.Respell(c.matched, text)
	}
	return c.text(text), err
}
