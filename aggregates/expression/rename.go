package expression

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/flowledger/flowledger/model"
)

// RenameVariable makes an expression read a variable by another name, and keeps the rest of its text. One that does
// not compile stays as it is.
func RenameVariable(source model.Expression, old, name string) model.Expression {
	return replace(source, name, func(root ast.Node) (found []ast.Node) {
		var others []ast.Node
		for _, part := range partsOf(root) {
			switch n := part.(type) {
			case *ast.IdentifierNode:
				if n.Value == old {
					found = append(found, n)
				}
			case *ast.MemberNode:
				if isEnvironment(n.Node) && isText(n.Property, old) {
					found = append(found, n.Property)
				}
			case *ast.CallNode:
				others = append(others, n.Callee)
			case *ast.VariableDeclaratorNode:
				if n.Name == old {
					others = append(others, partsOf(n.Expr)...)
				}
			}
		}
		return slices.DeleteFunc(found, func(n ast.Node) bool { return slices.Contains(others, n) })
	})
}

// RenameColumn is RenameVariable for a table's column, as in table[0].old or sum(table, .old).
func RenameColumn(source model.Expression, table, old, name string) model.Expression {
	return replace(source, name, func(root ast.Node) (found []ast.Node) {
		for _, part := range partsOf(root) {
			switch n := part.(type) {
			case *ast.MemberNode:
				if isText(n.Property, old) && isFrom(n.Node, table) {
					found = append(found, n.Property)
				}
			case *ast.BuiltinNode:
				if len(n.Arguments) > 1 && isFrom(n.Arguments[0], table) {
					found = append(found, ofElement(n.Arguments[1], old)...)
				}
			}
		}
		return found
	})
}

// isFrom reports whether a value is a table, or some of its rows.
func isFrom(node ast.Node, table string) bool {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value == table
	case *ast.MemberNode:
		_, isName := n.Property.(*ast.StringNode)
		return isEnvironment(n.Node) && isText(n.Property, table) || !isName && isFrom(n.Node, table)
	case *ast.ChainNode:
		return isFrom(n.Node, table)
	case *ast.SliceNode:
		return isFrom(n.Node, table)
	case *ast.BinaryNode:
		return n.Operator == "??" && isFrom(n.Left, table)
	case *ast.BuiltinNode:
		return n.Name != "map" && len(n.Arguments) > 0 && isFrom(n.Arguments[0], table)
	}
	return false
}

// ofElement finds where a predicate reads a member of its own element, and not of an inner predicate's.
func ofElement(predicate ast.Node, member string) (found []ast.Node) {
	var inner []ast.Node
	for _, part := range partsOf(predicate) {
		if n, ok := part.(*ast.PredicateNode); ok && part != predicate {
			inner = append(inner, partsOf(n)...)
		}
		if n, ok := part.(*ast.MemberNode); ok && isText(n.Property, member) {
			if pointer, ok := n.Node.(*ast.PointerNode); ok && pointer.Name == "" {
				found = append(found, n.Property)
			}
		}
	}
	return slices.DeleteFunc(found, func(n ast.Node) bool { return slices.Contains(inner, n) })
}

func isText(node ast.Node, text string) bool {
	n, ok := node.(*ast.StringNode)
	return ok && n.Value == text
}

type collector []ast.Node

func (c *collector) Visit(node *ast.Node) { *c = append(*c, *node) }

func partsOf(root ast.Node) []ast.Node {
	var parts collector
	ast.Walk(&root, &parts)
	return parts
}

// replace writes a name, which must be an identifier, in the place of some of an expression's parts.
func replace(source model.Expression, name string, find func(root ast.Node) []ast.Node) model.Expression {
	program, err := Compile(source)
	if err != nil {
		return source
	}
	found, text := find(program.root), []rune(source)
	slices.SortFunc(found, func(a, b ast.Node) int { return cmp.Compare(b.Location().From, a.Location().From) })
	for _, part := range slices.Compact(found) {
		at, written := part.Location(), name
		if slices.Contains([]rune("\"'`"), text[at.From]) {
			written = strconv.Quote(name)
		}
		text = slices.Replace(text, at.From, at.To, []rune(written)...)
	}
	return model.Expression(text)
}
