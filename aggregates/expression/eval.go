package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// environment is the name under which any variable can be reached.
const environment = "$env"

// run is one evaluation. Besides canonical values it handles time.Time,
// time.Duration and *time.Location.
type run struct {
	scope Scope
	steps int
	// work never passes limit.
	work, limit int
	patterns    map[string]pattern
	// bindings holds what let has named, the innermost last.
	bindings []binding
	cursor   cursor
}

type binding struct {
	name  string
	value any
}

func (r *run) eval(node ast.Node) any {
	r.spend(1)
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return r.variable(n.Value)
	case *ast.PointerNode:
		return r.cursor.pointer(n.Name)
	case *ast.UnaryNode:
		return r.unary(n.Operator, r.eval(n.Node))
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.ChainNode:
		value, _ := r.link(n.Node)
		return value
	case *ast.MemberNode, *ast.SliceNode, *ast.CallNode:
		value, _ := r.link(n)
		return value
	case *ast.BuiltinNode:
		if takesPredicate(n.Name) {
			return r.iterate(n)
		}
		return r.call(n.Name, n.Arguments)
	case *ast.PredicateNode:
		return r.eval(n.Node)
	case *ast.ConditionalNode:
		if asBool("the condition", r.eval(n.Cond)) {
			return r.eval(n.Exp1)
		}
		return r.eval(n.Exp2)
	case *ast.VariableDeclaratorNode:
		bound := binding{n.Name, r.eval(n.Value)}
		r.bindings = append(r.bindings, bound)
		value := r.eval(n.Expr)
		r.bindings = r.bindings[:len(r.bindings)-1]
		return value
	case *ast.SequenceNode:
		return r.evalAll(n.Nodes)[len(n.Nodes)-1]
	case *ast.ArrayNode:
		return r.evalAll(n.Nodes)
	case *ast.MapNode:
		return r.object(n)
	}
	value, ok := literal(node)
	if !ok {
		fail("%T is not supported", node)
	}
	return value
}

func (r *run) evalAll(nodes []ast.Node) []any {
	results := make([]any, len(nodes))
	for i, node := range nodes {
		results[i] = r.eval(node)
	}
	return results
}

func (r *run) variable(name string) any {
	r.spend((1 + len(r.bindings)) * (1 + len(name)/bytesPerStep) / 8)
	for _, bound := range slices.Backward(r.bindings) {
		if bound.name == name {
			return bound.value
		}
	}
	return r.scope.Variable(name)
}

func (r *run) object(n *ast.MapNode) map[string]any {
	r.spend(objectSteps)
	object := make(map[string]any, len(n.Pairs))
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		object[r.key(r.eval(pair.Key))] = r.eval(pair.Value)
	}
	return object
}

// objectSteps is what even an empty map costs in memory.
const objectSteps = 16

// key turns a value into the name of a member.
func (r *run) key(value any) string {
	switch value.(type) {
	case string:
		r.weigh(value, 0)
	case int:
		r.weighAt(3, value, 0)
	default:
		r.weighAt(2*jsonSurcharge, value, 0)
	}
	return text(value)
}

func (r *run) call(name string, arguments []ast.Node) any {
	f, _ := findFunction(name)
	args := r.evalAll(arguments)
	if f.shallow {
		return must(f.call(r, args))
	}
	r.payForArguments(name, args)
	result := must(f.call(r, args))
	r.weigh(result, 0)
	return result
}

func isEnvironment(node ast.Node) bool {
	identifier, ok := node.(*ast.IdentifierNode)
	return ok && identifier.Value == environment
}
